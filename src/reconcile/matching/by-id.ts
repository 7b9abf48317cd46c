import { groupBy } from '../../model/group.js';
import type { MatchCandidate, Matcher } from './matcher.js';
import { type ItemSide, isClosedByHand, isUntitled, type KnownSide, type Side, titleOf } from './sides.js';
import { plainTitle } from './words.js';

const natural = new Intl.Collator('en', { numeric: true });

const hasBareNumber = ({ identity }: Side): boolean => /^[\d.]+$/.test(identity.id ?? '');

/** For each document, the lowest ID that the pairs so far show to have been renumbered. */
function renumberingIn({ pairs, renamedTo }: Matcher<KnownSide>): Map<string, string> {
  const renumberedFrom = new Map<string, string>();
  for (const [{ identity: now }, { identity: before }] of pairs) {
    const stayed = (renamedTo.get(before.path) ?? before.path) === now.path;
    if (stayed && now.id !== null && before.id !== null && now.id !== before.id) {
      const ids = [now.id, before.id, renumberedFrom.get(now.path) ?? now.id];
      renumberedFrom.set(now.path, ids.sort(natural.compare)[0] ?? now.id);
    }
  }
  return renumberedFrom;
}

/** Whether the two have something in common besides the ID. Reopening takes more than a shared word. */
function areRelated(item: ItemSide, known: KnownSide, { similarity }: Matcher<KnownSide>): boolean {
  if (isUntitled(item.identity) || isUntitled(known.identity)) return true;
  if (similarity.of(item, known).verdict !== 'other') return true;
  // The marker of finished work may hold only its closing note, while the issue still has the title.
  if (known.issue && plainTitle(titleOf(known.issue)).endsWith(item.plainTitle)) return true;
  return !known.finished && !isClosedByHand(known) && similarity.shareSubject(item, known);
}

/** The documents in which most open IDs now stand for something else. A few closing notes do not make one. */
function replacedDocuments(matcher: Matcher<KnownSide>, byId: (side: Side) => string | null): Set<string> {
  const open = (sides: Iterable<KnownSide>) => [...sides].filter(({ finished }) => !finished);
  const knownById = new Map(open(matcher.before).map((known) => [byId(known), known]));
  const unrelated = [...matcher.now].flatMap((item): MatchCandidate<KnownSide> | [] => {
    const known = byId(item) !== null && knownById.get(byId(item));
    return known && !areRelated(item, known, matcher) ? { item, known } : [];
  });
  const all = groupBy(open([...matcher.before, ...matcher.pairs.values()]), ({ identity }) => identity.path);
  const replaced = [...groupBy(unrelated, ({ known }) => known.identity.path)].filter(([path, rows]) => {
    const least = rows.some(({ item }) => !item.finished) ? 2 : 3;
    return rows.length >= least && rows.length > (all.get(path)?.length ?? 0) / 2;
  });
  return new Set(replaced.map(([path]) => path));
}

/**
 * An ID holds within its own document, unless it has passed to another row. A finished item may have a closing note in
 * place of all its text. An open one that has nothing else in common may be new work under an old ID, which is a doubt.
 */
export function pairById(matcher: Matcher<KnownSide>): void {
  if (matcher.now.size === 0 || matcher.before.size === 0) return;
  const { similarity, renamedTo } = matcher;
  const byId = ({ identity: { path, id } }: Side) => (id === null ? null : `${renamedTo.get(path) ?? path}\n${id}`);
  const renumberedFrom = renumberingIn(matcher);
  const replaced = replacedDocuments(matcher, byId);
  const neighboursOf = similarity.indexOf(matcher.before);

  const hasPassedOn = (item: ItemSide, known: KnownSide): boolean => {
    const firstShifted = renumberedFrom.get(item.identity.path);
    if (firstShifted !== undefined && natural.compare(item.identity.id ?? '', firstShifted) >= 0) return true;
    if (similarity.of(item, known).verdict === 'same') return false;
    // A bare row number that is used again does not reopen finished work.
    if (known.finished && !item.finished && hasBareNumber(item)) return true;
    // Closing notes resemble each other, so what a finished item looks like proves nothing.
    if (item.finished) return false;
    return neighboursOf(item).some(
      (other) => matcher.before.has(other) && similarity.of(item, other).verdict === 'same',
    );
  };

  const holds = (item: ItemSide, known: KnownSide): boolean => {
    if (hasPassedOn(item, known) || matcher.rulesOut(item, known)) return false;
    // A title that was already there while the item was open is no closing note. Nor is an ID enough across a rename.
    const { path } = known.identity;
    const isInDoubt = replaced.has(path) || path !== item.identity.path || known.askedAbout === item.plainTitle;
    const mayBeNote = item.finished && (known.finished || !isInDoubt);
    if (mayBeNote || areRelated(item, known, matcher)) return true;
    matcher.doubts.push({ item, known });
    return false;
  };
  // Of two issues that have had one ID, the open one is the later.
  matcher.pairBy(byId, (item, known) => known.issue?.closure === null && holds(item, known));
  matcher.pairBy(byId, (item, known) => known.issue?.closure !== null && holds(item, known));
}
