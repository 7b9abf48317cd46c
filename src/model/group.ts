/** A list that is not empty. */
export type Some<Value> = [Value, ...Value[]];

/** `Map.groupBy`, which Node 20 lacks. Groups come in the order of their first members. */
export function groupBy<Value, Key>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Some<Value>> {
  const groups = new Map<Key, Some<Value>>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** The first `limit` members and how many are left out, which is never just one: saying so would take its line. */
export function abridge<T>(all: readonly T[], limit: number): { shown: readonly T[]; rest: number } {
  return all.length <= limit + 1 ? { shown: all, rest: 0 } : { shown: all.slice(0, limit), rest: all.length - limit };
}

/** The members in order, at most `size` to a list. */
export const chunksOf = <T>(all: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(all.length / size) }, (_, index) => all.slice(index * size, (index + 1) * size));
