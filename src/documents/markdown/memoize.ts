/** Keeps the results for up to `count` texts of up to `length` characters, and starts afresh when it is full. */
export function memoize<Result>(
  limits: { count: number; length: number },
  compute: (text: string) => Result,
): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    if (text.length > limits.length) return compute(text);
    const known = results.get(text);
    if (known !== undefined) return known;
    if (results.size >= limits.count) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}
