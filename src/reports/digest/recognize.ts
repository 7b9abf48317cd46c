import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import type { KnownItem } from './memory.js';

export type Names = Pick<KnownItem, 'key' | 'title' | 'issue'>;

export interface Sighting {
  item: Item;
  names: Names;
  known: KnownItem | undefined;
}

/** Surest first. A key alone comes last, and only without an issue: renumbered rows take each other's keys. */
const LIKENESSES: readonly { by: (names: Names) => string | undefined; unless?: typeof bothHaveIssues }[] = [
  { by: ({ issue, key }) => issue && issue + key },
  { by: ({ issue }) => issue },
  { by: ({ key, title }) => key + title },
  { by: ({ title }) => title, unless: bothHaveIssues },
  { by: ({ key }) => key, unless: bothHaveIssues },
];

function bothHaveIssues(a: Names, b: Names): boolean {
  return a.issue !== undefined && b.issue !== undefined;
}

/** Finds each item among those known from the last digest, through renames and moves. `missing` are the others. */
export function recognize(
  items: readonly Item[],
  known: readonly KnownItem[],
): { sightings: Sighting[]; missing: KnownItem[] } {
  const sightings = items.map((item): Sighting => {
    const names = {
      key: hashOf(item.key),
      title: hashOf(item.title),
      issue: item.issue ? hashOf(item.issue.ref) : undefined,
    };
    return { item, names, known: undefined };
  });
  const missing = new Set(known);
  for (const { by, unless } of LIKENESSES) {
    const candidates = groupBy([...missing].reverse(), by);
    candidates.delete(undefined);
    for (const sighting of sightings) {
      const alike = sighting.known ? undefined : candidates.get(by(sighting.names));
      const first = alike?.at(-1);
      if (!first || unless?.(first, sighting.names)) continue;
      sighting.known = alike?.pop();
      missing.delete(first);
    }
  }
  return { sightings, missing: [...missing] };
}
