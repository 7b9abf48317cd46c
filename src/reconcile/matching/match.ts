import type { Document } from '../../model/document.js';
import { groupBy } from '../../model/group.js';
import { type Issue, markerOf } from '../../model/issue.js';
import type { Item } from '../../model/item.js';
import { pairById } from './by-id.js';
import { pairBySimilarity } from './by-similarity.js';
import { type Duplicate, findDuplicates, findReplaced } from './duplicates.js';
import { Pairing } from './pairing.js';
import {
  goneSide,
  type IssueSide,
  type ItemSide,
  isGone,
  issueSide,
  itemSide,
  type KnownIssue,
  type Side,
} from './sides.js';

export interface MatchInput {
  /** The names in markers that mean this project. */
  names: readonly string[];
  documents: readonly Document[];
  issues: readonly Issue[];
  /** By the `referenceOf` the items that name them. */
  named: ReadonlyMap<string, Issue>;
  /** A linked issue that is not among `issues` is taken to be gone. */
  links: readonly KnownIssue[];
}

export interface Matching {
  pairs: Map<ItemSide, IssueSide>;
  /** Items that may well be these issues' own. Nothing is done to either until a person says. */
  closeCalls: Map<ItemSide, IssueSide[]>;
  newItems: ItemSide[];
  leftIssues: IssueSide[];
  twins: Duplicate[];
}

export const referenceOf = ({ issue }: Item): string | null => issue && (issue.url ?? issue.ref);

function issueSides({ names, issues, links }: MatchInput): { sides: IssueSide[]; twins: Duplicate[] } {
  const unseen = new Map(links.map((link) => [link.issue.id, link]));
  const marked = issues.filter((issue) => names.includes(markerOf(issue)?.project ?? ''));
  const twins = findDuplicates(marked.filter((issue) => !isGone(issue)));
  const surplus = new Set([...twins.map(({ twin }) => twin), ...findReplaced(marked)]);
  const sides = marked.filter((issue) => !surplus.has(issue)).map((issue) => issueSide(issue));
  for (const issue of issues) {
    const link = unseen.get(issue.id);
    unseen.delete(issue.id);
    if (issue.claim.kind === 'orphan' || (link && issue.claim.kind !== 'marked')) sides.push(issueSide(issue, link));
  }
  return { sides: [...sides, ...[...unseen.values()].map(goneSide)], twins };
}

const byPlaceAndTitle = ({ identity, plainTitle }: Side) => `${identity.path}\n${plainTitle}`;

/** Several items may name one issue. The one that it already belongs to keeps it, named or not, or else the first. */
function pairByIssueField(pairing: Pairing, { named }: MatchInput): void {
  if (named.size === 0) return;
  const known = new Map([...pairing.issues].map((side) => [side.handle.id, side]));
  const namingNone = [...pairing.items].filter(({ item }) => item.issue === null);
  const itemNames = new Set(namingNone.map(byPlaceAndTitle));
  const issueNames = new Set([...pairing.issues].map(byPlaceAndTitle));
  // Similarity yields to the field, which is how a close call is settled, unless the claimant has an issue already.
  const isAnothers = (side: IssueSide, claimant: ItemSide): boolean =>
    itemNames.has(byPlaceAndTitle(side)) ||
    (issueNames.has(byPlaceAndTitle(claimant)) &&
      namingNone.some((item) => pairing.similarity.of(item, side).verdict === 'same'));
  for (const [issue, items] of groupBy(pairing.items, ({ item }) => named.get(referenceOf(item) ?? ''))) {
    if (!issue) continue;
    const side = known.get(issue.id) ?? (issue.claim.kind === 'marked' ? null : issueSide(issue));
    const owner = items.find(({ plainTitle }) => plainTitle === side?.plainTitle) ?? items[0];
    if (!side || !owner || (owner.finished && !known.has(issue.id))) continue;
    if (side.certain && owner.plainTitle !== side.plainTitle && isAnothers(side, owner)) continue;
    pairing.issues.add(side);
    pairing.pair(owner, side);
  }
}

const byTitle = ({ plainTitle }: Side) => plainTitle;

/** The steps run from the surest sign to the weakest, each on what the others left. */
export function match(input: MatchInput): Matching {
  const { sides, twins } = issueSides(input);
  const readable = input.documents.filter((document) => document.readable);
  const pairing = new Pairing(
    readable.flatMap(({ items }) => items.map(itemSide)),
    sides,
  );
  const { similarity } = pairing;
  const sameFile = (item: Side, issue: Side) => item.identity.path === issue.identity.path;

  pairByIssueField(pairing, input);
  pairing.pairBy(({ identity: { path, id, section, sketch }, plainTitle }) =>
    JSON.stringify([path, id, plainTitle, sketch, id === null && section]),
  );
  pairing.pairBy(byTitle, (item, issue) => similarity.bodiesAgree(item, issue));
  pairing.pairBy((side) => side.identity.id && `${side.identity.id}\n${byPlaceAndTitle(side)}`);
  pairing.pairBy(byTitle, (item, issue) => sameFile(item, issue) && pairing.hasUsedId(item));
  const reusedIds = pairById(pairing, new Set(input.documents.map(({ path }) => path)));
  pairing.pairBy(byTitle, (item, issue) => !similarity.bodiesDisagree(item, issue));
  const resemblances = pairBySimilarity(pairing);
  // A title alone, over an unrelated text, does not reopen finished work.
  pairing.pairBy(byTitle, (item, issue) => !issue.finished || (item.finished && sameFile(item, issue)));

  const doubts = [...reusedIds, ...resemblances].filter(
    ({ item, issue }) => pairing.items.has(item) && pairing.issues.has(issue) && !item.finished && issue.issue,
  );
  const closeCalls = new Map<ItemSide, IssueSide[]>();
  for (const [item, edges] of groupBy(doubts, (edge) => edge.item)) {
    closeCalls.set(
      item,
      edges.map((edge) => edge.issue),
    );
  }
  // An item may still be in a document that we cannot read, so nothing takes its issue away.
  const unreadable = new Set(input.documents.filter((document) => !document.readable).map(({ path }) => path));
  for (const [item, issue] of pairing.pairs) {
    if (!unreadable.has(issue.identity.path)) continue;
    pairing.pairs.delete(item);
    pairing.issues.add(issue);
    if (!item.finished) closeCalls.set(item, [issue]);
  }
  const newItems = [...pairing.items].filter((item) => !closeCalls.has(item));
  return { pairs: pairing.pairs, closeCalls, newItems, leftIssues: [...pairing.issues], twins };
}
