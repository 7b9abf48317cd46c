import { groupBy } from '../../model/group.js';
import type { MatchCandidate, Matcher } from './matcher.js';
import { type ItemSide, isClosedByHand, type KnownSide } from './sides.js';
import type { Score } from './similarity.js';

/** A rival within this much of the best makes it a close call. */
const MARGIN = 0.1;
const WEAKER = { same: 'unsure', unsure: 'other', other: 'other' } as const;

type Scored = MatchCandidate<KnownSide> & Score;

function candidatesIn(matcher: Matcher<KnownSide>): Scored[] {
  const { similarity } = matcher;
  const neighboursOf = similarity.indexOf(matcher.before);

  const couldBe = (item: ItemSide, known: KnownSide): boolean => {
    const [now, before] = [item.identity, known.identity];
    // Those with one title and different texts wait for the last step, so that the text can find its owner first.
    if (item.plainTitle === known.plainTitle || matcher.rulesOut(item, known)) return false;
    if (similarity.bodiesAgree(item, known)) return true;
    // A fresh ID is the author's word that this is a new item.
    if (now.id !== null && before.id !== null && now.id !== before.id && !matcher.hasUsedId(item)) return false;
    // A ticked "Upgrade to Node 18" does not close "Upgrade to Node 20", and an open one does not reopen it.
    return item.finished ? !similarity.titlesDiverge(item, known) : !known.finished;
  };

  const scored = (item: ItemSide, known: KnownSide): Scored => {
    const { verdict, rank } = similarity.of(item, known);
    const needsText = () =>
      // The item of an issue that was closed by hand may have left long ago: the marker does not say.
      (!item.finished && isClosedByHand(known)) ||
      // Another document may well have work of its own under a title that differs by one word.
      (!matcher.isSameDocument(item, known) && similarity.titlesDiverge(item, known));
    const isWeak = verdict !== 'other' && needsText() && !similarity.bodiesAgree(item, known);
    return { item, known, rank, verdict: isWeak ? WEAKER[verdict] : verdict };
  };

  return [...matcher.now].flatMap((item) =>
    neighboursOf(item)
      .map((known) => scored(item, known))
      .filter(({ known, verdict }) => verdict !== 'other' && couldBe(item, known)),
  );
}

/** Pairs those that are clearly each other's best match. The other resemblances of open items become doubts. */
export function pairBySimilarity(matcher: Matcher<KnownSide>): void {
  if (matcher.now.size === 0 || matcher.before.size === 0) return;
  const { similarity } = matcher;
  const candidates = candidatesIn(matcher).sort((a, b) => b.rank - a.rank);
  const byItem = groupBy(candidates, ({ item }) => item);
  const byKnown = groupBy(candidates, ({ known }) => known);
  const isFree = ({ item, known }: Scored) => matcher.areFree(item, known);
  const siblingsOf = similarity.indexOf(candidates.length > 0 ? matcher.pairs.values() : []);
  // In a list of near-identical titles, a new item is as like those that stayed as the one that left.
  const isJustAnotherSibling = ({ item, known, rank }: Scored) =>
    !similarity.bodiesAgree(item, known) &&
    siblingsOf(item).some(
      (sibling) => similarity.of(item, sibling).rank >= rank && !similarity.singlesOut(item, known, sibling),
    );

  for (const candidate of candidates) {
    const { item, known, verdict, rank } = candidate;
    if (verdict !== 'same' || !isFree(candidate)) continue;
    // A like title over another text is no rival to the same text.
    const isOutdone = (other: Scored) =>
      similarity.bodiesAgree(item, known) && similarity.bodiesDisagree(other.item, other.known);
    const isRival = (other: Scored) =>
      other !== candidate && isFree(other) && other.rank > rank - MARGIN && !isOutdone(other);
    const isContested = byItem.get(item)?.some(isRival) || byKnown.get(known)?.some(isRival);
    if (!isContested && !isJustAnotherSibling(candidate) && matcher.accepts(item, known)) matcher.pair(item, known);
  }
  for (const candidate of candidates) if (!candidate.item.finished) matcher.doubts.push(candidate);
}

/** For each open issue that is left: the newly finished item that is most likely its own, in other words. */
export function findLikelyFinished<Known extends KnownSide>(matcher: Matcher<Known>): Map<Known, ItemSide> {
  const { similarity } = matcher;
  const open = [...matcher.before].filter(({ issue }) => issue?.closure === null);
  const neighboursOf = similarity.indexOf(open.length > 0 ? [...matcher.now].filter((item) => item.finished) : []);
  const likely = new Map<Known, ItemSide>();
  for (const known of open) {
    const [best] = neighboursOf(known)
      .filter((item) => similarity.couldBeConfused(item, known) && !matcher.rulesOut(item, known))
      .sort((a, b) => similarity.of(b, known).rank - similarity.of(a, known).rank);
    if (best) likely.set(known, best);
  }
  return likely;
}
