/** `Map.groupBy`, which Node 20 lacks. Groups come in the order of their first members. */
export function groupBy<T, K>(all: Iterable<T>, keyOf: (member: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const member of all) {
    const key = keyOf(member);
    const group = groups.get(key);
    if (group) group.push(member);
    else groups.set(key, [member]);
  }
  return groups;
}

/** The first `limit` members and how many are left out, which is never just one: saying so would take its line. */
export function abridge<T>(all: readonly T[], limit: number): { shown: readonly T[]; rest: number } {
  return all.length <= limit + 1 ? { shown: all, rest: 0 } : { shown: all.slice(0, limit), rest: all.length - limit };
}
