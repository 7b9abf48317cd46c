import { groupBy } from '../../model/group.js';
import type { Pairing } from './pairing.js';
import { type IssueSide, type ItemSide, isClosedByHand } from './sides.js';
import type { Score } from './similarity.js';

/** A rival within this much of the best makes it a close call. */
const MARGIN = 0.1;
const WEAKER = { same: 'unsure', unsure: 'other', other: 'other' } as const;

interface Edge extends Score {
  item: ItemSide;
  issue: IssueSide;
}

function edgesOf(pairing: Pairing): Edge[] {
  const { similarity } = pairing;
  const neighboursOf = similarity.indexOf(pairing.issues);

  const couldBe = (item: ItemSide, issue: IssueSide): boolean => {
    const [now, before] = [item.identity, issue.identity];
    // Those with one title and different texts wait for the last step, so that the text can find its owner first.
    if (item.plainTitle === issue.plainTitle) return false;
    // A fresh ID is the author's word that this is a new item.
    const differentIds = now.id !== null && before.id !== null && now.id !== before.id;
    if (differentIds && !pairing.hasUsedId(item) && !similarity.bodiesAgree(item, issue)) return false;
    // An old, ticked "Upgrade to Node 18", which never had an issue, does not close that of "Upgrade to Node 20".
    if (item.finished && similarity.titlesDiverge(item, issue)) return similarity.bodiesAgree(item, issue);
    // "Upgrade to Node 22" does not reopen last year's "Upgrade to Node 20".
    return item.finished || !issue.finished || similarity.bodiesAgree(item, issue);
  };

  // The item of an issue that was closed by hand may have left long ago: the marker does not say.
  const edgeOf = (item: ItemSide, issue: IssueSide): Edge => {
    const { verdict, rank } = similarity.of(item, issue);
    const mayBeOver = !item.finished && isClosedByHand(issue) && !similarity.bodiesAgree(item, issue);
    return { item, issue, rank, verdict: mayBeOver ? WEAKER[verdict] : verdict };
  };

  return [...pairing.items].flatMap((item) =>
    neighboursOf(item)
      .map((issue) => edgeOf(item, issue))
      .filter(({ issue, verdict }) => verdict !== 'other' && couldBe(item, issue)),
  );
}

/** Pairs those that are clearly each other's best match, and returns the other resemblances, the strongest first. */
export function pairBySimilarity(pairing: Pairing): Edge[] {
  if (pairing.items.size === 0 || pairing.issues.size === 0) return [];
  const edges = edgesOf(pairing).sort((a, b) => b.rank - a.rank);
  const byItem = groupBy(edges, (edge) => edge.item);
  const byIssue = groupBy(edges, (edge) => edge.issue);
  const isFree = ({ item, issue }: Edge) => pairing.items.has(item) && pairing.issues.has(issue);
  const { similarity } = pairing;
  const siblingsOf = similarity.indexOf(edges.length > 0 ? pairing.pairs.values() : []);
  // In a list of near-identical titles, a newcomer is as like those that stayed as the one that left.
  const isFamilyLikeness = ({ item, issue, rank }: Edge) =>
    !similarity.bodiesAgree(item, issue) &&
    siblingsOf(item).some(
      (sibling) => similarity.of(item, sibling).rank >= rank && !similarity.singlesOut(item, issue, sibling),
    );

  for (const edge of edges) {
    if (edge.verdict !== 'same' || !isFree(edge)) continue;
    const isRival = (other: Edge) => other !== edge && isFree(other) && other.rank > edge.rank - MARGIN;
    const contested = byItem.get(edge.item)?.some(isRival) || byIssue.get(edge.issue)?.some(isRival);
    if (!contested && !isFamilyLikeness(edge)) pairing.pair(edge.item, edge.issue);
  }
  return edges.filter(isFree);
}
