import { groupBy } from '../../model/group.js';
import { type Issue, markerOf } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import type { Identity } from '../../model/marker.js';
import { isGone } from './sides.js';

export interface Duplicate {
  duplicate: Issue;
  survivor: Issue;
}

/** The oldest open issue comes first; failing that, one that was not closed as another's duplicate. */
function oldestOpenFirst(a: Issue, b: Issue): number {
  const spent = ({ closure, lifecycle }: Issue) =>
    closure?.by === 'duplicate' ? 2 : Number(closure !== null || lifecycle !== 'live');
  const age = a.createdAt.localeCompare(b.createdAt) || a.ref.localeCompare(b.ref, 'en', { numeric: true });
  return spent(a) - spent(b) || age;
}

/** A new item may take the title, and so the key, of one that was finished and cleared away. */
const areSeparateItems = (a: Issue, b: Issue): boolean =>
  markerOf(a)?.sketch !== markerOf(b)?.sketch &&
  [a, b].some((issue) => isFinished(markerOf(issue)?.baselines.state?.document));

/**
 * Issues that were made for the same item, by two runs that knew nothing of each other or by a person copying one.
 * The key alone would not show it: a renumbered row takes the key of the row that was deleted.
 */
export function findDuplicates(marked: readonly Issue[]): Duplicate[] {
  const families = groupBy(marked, (issue) => {
    const marker = markerOf(issue);
    return JSON.stringify([marker?.born, marker?.key, marker?.title, marker?.section]);
  });
  return [...families.values()].flatMap((family) => {
    const [survivor, ...duplicates] = family.sort(oldestOpenFirst);
    return duplicates.flatMap((duplicate) =>
      survivor && !areSeparateItems(duplicate, survivor) ? { duplicate, survivor } : [],
    );
  });
}

/** Being born under a key is not enough: items trade keys when rows are renumbered, or items of one title change places. */
const isOneItem = (a: Identity | null, b: Identity | null): boolean =>
  (a?.key === b?.key && a?.title === b?.title) || (a?.sketch !== undefined && a.sketch === b?.sketch);

/** Issues that have a successor: duplicates closed on an earlier night, and those that `--recreate` replaced. */
export function findReplaced(marked: readonly Issue[]): Issue[] {
  const byBirth = groupBy(marked, (issue) => markerOf(issue)?.born);
  return marked.filter((issue) => {
    const { closure } = issue;
    const marker = markerOf(issue);
    if (closure?.by === 'duplicate') {
      const sameBirth = byBirth.get(marker?.born) ?? [];
      if (sameBirth.some(({ id }) => id === closure.survivor?.id)) return true;
    }
    const isSuccessor = (other: Issue) =>
      other.lifecycle === 'live' && other.createdAt > issue.createdAt && isOneItem(marker, markerOf(other));
    return isGone(issue) && byBirth.get(marker?.key)?.some(isSuccessor);
  });
}
