/** Remembers results by text. It forgets everything when full, so that one-off queries cannot fill the memory. */
export function memoize(compute, capacity = 2000) {
  const known = new Map();
  return (text) => {
    if (!known.has(text)) {
      if (known.size >= capacity) known.clear();
      known.set(text, compute(text));
    }
    return known.get(text);
  };
}
