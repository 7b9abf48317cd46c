import type { Pairing } from './pairing.js';
import { type IssueSide, type ItemSide, isClosedByHand, type Side, titleOf } from './sides.js';
import { plainTitle } from './words.js';

const natural = new Intl.Collator('en', { numeric: true });

const hasBareNumber = ({ identity }: Side): boolean => /^[\d.]+$/.test(identity.id ?? '');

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

/**
 * An ID holds within its own file, whatever became of the text, unless it has passed to another row.
 * Returns those that share an ID which may have been handed out twice.
 */
export function pairById(pairing: Pairing, paths: ReadonlySet<string>): { item: ItemSide; issue: IssueSide }[] {
  const { similarity } = pairing;
  const { renamedTo, renumberedFrom } = shiftsIn(pairing, paths);
  const neighboursOf = similarity.indexOf(pairing.issues);

  const hasPassedOn = (item: ItemSide, issue: IssueSide): boolean => {
    const { path, id } = item.identity;
    const firstShifted = renumberedFrom.get(path);
    if (firstShifted !== undefined && natural.compare(id ?? '', firstShifted) >= 0) return true;
    if (similarity.of(item, issue).verdict === 'same') return false;
    // A bare row number that comes round again does not reopen finished work.
    if (issue.finished && !item.finished && hasBareNumber(item)) return true;
    // Closing notes resemble each other, so what a finished item looks like proves nothing.
    if (item.finished) return false;
    return neighboursOf(item).some(
      (other) => pairing.issues.has(other) && similarity.of(item, other).verdict === 'same',
    );
  };

  // The marker of finished work may hold only its closing note, while the issue still has the title.
  const mayBeReused = (item: ItemSide, side: IssueSide): boolean =>
    !item.finished &&
    (side.finished || isClosedByHand(side) || (hasBareNumber(item) && similarity.bodiesDisagree(item, side))) &&
    similarity.of(item, side).verdict === 'other' &&
    item.plainTitle !== (side.issue && plainTitle(titleOf(side.issue)));

  const doubts: { item: ItemSide; issue: IssueSide }[] = [];
  const holds = (item: ItemSide, issue: IssueSide): boolean => {
    if (hasPassedOn(item, issue)) return false;
    const isDoubtful = mayBeReused(item, issue);
    if (isDoubtful) doubts.push({ item, issue });
    return !isDoubtful;
  };
  const byId = ({ identity: { path, id } }: Side) => (id === null ? null : `${renamedTo.get(path) ?? path}\n${id}`);
  // Of two issues that have had one ID, the open one is the later.
  pairing.pairBy(byId, (item, issue) => issue.issue?.closure === null && holds(item, issue));
  pairing.pairBy(byId, (item, issue) => issue.issue?.closure !== null && holds(item, issue));
  return doubts;
}
