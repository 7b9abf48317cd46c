import type { Pairing } from './pairing.js';
import type { IssueSide, ItemSide } from './sides.js';

const natural = new Intl.Collator('en', { numeric: true });

/** What the pairs so far show: files that were renamed, and the ID from which each file was renumbered. */
function shiftsIn({ pairs }: Pairing, paths: ReadonlySet<string>) {
  const renamedTo = new Map<string, string>();
  const renumberedFrom = new Map<string, string>();
  for (const [{ identity: now }, { identity: before }] of pairs) {
    if (!paths.has(before.path)) renamedTo.set(before.path, now.path);
    const stayed = (renamedTo.get(before.path) ?? before.path) === now.path;
    if (stayed && now.id !== null && before.id !== null && now.id !== before.id) {
      const ids = [now.id, before.id, renumberedFrom.get(now.path) ?? now.id];
      renumberedFrom.set(now.path, ids.sort(natural.compare)[0] ?? now.id);
    }
  }
  return { renamedTo, renumberedFrom };
}

/** An ID holds within its own file, whatever became of the text, unless it has passed to another row. */
export function pairById(pairing: Pairing, paths: ReadonlySet<string>): void {
  const { likeness } = pairing;
  const { renamedTo, renumberedFrom } = shiftsIn(pairing, paths);
  const neighboursOf = likeness.indexOf(pairing.issues);

  const hasPassedOn = (item: ItemSide, issue: IssueSide): boolean => {
    const { path, id } = item.identity;
    const firstShifted = renumberedFrom.get(path);
    if (firstShifted !== undefined && natural.compare(id ?? '', firstShifted) >= 0) return true;
    if (likeness.of(item, issue).verdict === 'same') return false;
    // A bare row number that comes round again does not reopen finished work.
    if (issue.finished && !item.finished && /^[\d.]+$/.test(id ?? '')) return true;
    // Closing notes resemble each other, so what a finished item looks like proves nothing.
    if (item.finished) return false;
    return neighboursOf(item).some((other) => pairing.issues.has(other) && likeness.of(item, other).verdict === 'same');
  };

  pairing.pairBy(
    ({ identity: { path, id } }) => (id === null ? null : `${renamedTo.get(path) ?? path}\n${id}`),
    (item, issue) => !hasPassedOn(item, issue),
  );
}
