import type { Document } from '../../model/document.js';
import { groupBy } from '../../model/group.js';
import { type Issue, markerOf } from '../../model/issue.js';
import type { Home } from '../../model/marker.js';
import { type Approvals } from '../approvals.js';
import { saysElsewhere } from '../home.js';
import { verdictOn } from '../tokens.js';
import { pairByIssueField } from './by-issue-field.js';
import { findLikelyFinished } from './by-similarity.js';
import { type Duplicate, findDuplicates, findReplaced } from './duplicates.js';
import { type MatchCandidate, Matcher } from './matcher.js';
import { goneSide, type IssueSide, type ItemSide, isGone, issueSide, itemSide, type KnownIssue } from './sides.js';
import { pairUp } from './steps.js';

export interface MatchInput {
  documents: readonly Document[];
  /** Files that are there with nothing in them. Such a file was not renamed, wherever some of its items went. */
  blankPaths?: readonly string[];
  home?: Home | null;
  issues: readonly Issue[];
  /** Those of `issues` whose marker is this project's. */
  ours: readonly Issue[];
  /** By the `referenceOf` the items that name them. */
  named: ReadonlyMap<string, Issue>;
  /** One that is not among `issues` is taken to be gone. */
  remembered: readonly KnownIssue[];
  approvals?: Approvals | undefined;
}

export interface Matching {
  pairs: Map<ItemSide, IssueSide>;
  /** Items that may well be these issues' own. Nothing is done to either until a person says. */
  closeCalls: Map<ItemSide, IssueSide[]>;
  newItems: ItemSide[];
  /** Items that only repeat another, and need no issue. */
  repeats: ItemSide[];
  leftIssues: IssueSide[];
  /** For some of `leftIssues`: the finished item that is probably theirs. */
  likelyFinished: Map<IssueSide, ItemSide>;
  duplicates: Duplicate[];
  /** Issues that take no part, because their item has had another: `duplicates`, and those replaced earlier. */
  surplus: ReadonlySet<Issue>;
}

function issueSides({
  issues,
  ours,
  remembered,
  home,
}: MatchInput): { sides: IssueSide[] } & Pick<Matching, 'duplicates' | 'surplus'> {
  const rememberedById = new Map(remembered.map((known) => [known.issue.id, known]));
  const seen = new Set(issues.map(({ id }) => id));
  const gone = remembered.filter(({ issue }) => !seen.has(issue.id));
  const duplicates = findDuplicates(ours.filter((issue) => !isGone(issue)));
  // A duplicate that we closed stays one, although its survivor may be gone by now, or its marker untrusted.
  const wasSurplus = ({ id, closure }: Issue) => closure?.by === 'duplicate' && rememberedById.get(id)?.isSurplus;
  const surplus = new Set([
    ...duplicates.map(({ duplicate }) => duplicate),
    ...findReplaced(ours),
    ...issues.filter(wasSurplus),
  ]);
  const sides = ours.filter((issue) => !surplus.has(issue)).map((issue) => issueSide(issue));
  const names = new Map(remembered.map(({ issue, identity }) => [issue.id, identity.key]));
  for (const issue of issues) {
    if (surplus.has(issue)) continue;
    const known = rememberedById.get(issue.id);
    // Without a marker to show it, the ledger tells a duplicate that we closed: it has the key of its survivor.
    const survivor = issue.closure?.by === 'duplicate' ? issue.closure.survivor : null;
    if (known && survivor && names.get(survivor.id) === known.identity.key) continue;
    const { kind } = issue.claim;
    if (known ? kind !== 'marked' : kind === 'orphan' && !saysElsewhere(issue, home))
      sides.push(issueSide(issue, known));
  }
  const asked = new Map(remembered.map(({ issue, askedAbout }) => [issue.id, askedAbout]));
  for (const side of sides) side.askedAbout = asked.get(side.handle.id);
  // The first release did not record `finishedAlike`. Once a later one has run, a marker without it has none.
  if (ours.some((issue) => markerOf(issue)?.finishedAlike)) for (const side of sides) side.finishedAlike ??= [];
  return { sides: [...sides, ...gone.map(goneSide)], duplicates, surplus };
}

/** An item marked `[>]` has moved to another of the same title. That one gets the issue, and this one none. */
function splitMoved(items: readonly ItemSide[]): { moved: ItemSide[]; rest: ItemSide[] } {
  const titles = new Set(items.flatMap(({ item, plainTitle }) => (item.moved ? [] : plainTitle)));
  const hasMoved = ({ item, plainTitle }: ItemSide) => Boolean(item.moved) && titles.has(plainTitle);
  return { moved: items.filter(hasMoved), rest: items.filter((item) => !hasMoved(item)) };
}

function closeCallsOf(matcher: Matcher<IssueSide>): Matching['closeCalls'] {
  const matters = ({ item, known: { issue, finished } }: MatchCandidate<IssueSide>) =>
    issue ? !(item.finished && issue.closure) : !item.finished && !finished;
  const doubts = matcher.doubts.filter((doubt) => matcher.areFree(doubt.item, doubt.known) && matters(doubt));
  const byItem = groupBy(doubts, ({ item }) => item);
  return new Map([...byItem].map(([item, own]) => [item, [...new Set(own.map(({ known }) => known))]]));
}

/** Pairs those that a person has called the same, and leaves as new items those that they have told apart. */
function settleCloseCalls(matcher: Matcher<IssueSide>, approvals: Approvals | undefined): Matching['closeCalls'] {
  const toldApart = new Set<ItemSide>();
  for (const [item, candidates] of closeCallsOf(matcher)) {
    const verdict = verdictOn(item.item, candidates, ({ handle }) => handle.id, approvals);
    if (verdict === 'other') toldApart.add(item);
    else if (verdict) matcher.pair(item, verdict);
  }
  return new Map([...closeCallsOf(matcher)].filter(([item]) => !toldApart.has(item)));
}

function settleLikelyFinished(matcher: Matcher<IssueSide>, approvals: Approvals | undefined) {
  const likely = findLikelyFinished(matcher);
  for (const [issue, item] of likely) {
    if (verdictOn(item.item, [issue], ({ handle }) => handle.id, approvals) !== issue) continue;
    matcher.pair(item, issue);
    likely.delete(issue);
  }
  return likely;
}

/** The issues that a renamed document left behind now belong to its new name. Otherwise it would count as lost. */
function followRenames(matcher: Matcher<IssueSide>): void {
  const pathOf = ({ identity }: IssueSide) => identity.path;
  const moved = groupBy(matcher.pairs.values(), pathOf);
  for (const [path, left] of groupBy(matcher.before, pathOf)) {
    const to = matcher.renamedTo.get(path);
    const open = left.filter((side) => side.issue?.closure === null && !side.identity.isWholeFile);
    if (!path || !to || !(matcher.isNewDocument(to) || (moved.get(path)?.length ?? 0) >= open.length)) continue;
    for (const side of open) side.identity = { ...side.identity, path: to };
  }
}

/** Makes a close call of the item's pair. */
export function doubtPair({ pairs, closeCalls, leftIssues }: Matching, item: ItemSide): void {
  const side = pairs.get(item);
  if (!side) return;
  pairs.delete(item);
  closeCalls.set(item, [side]);
  leftIssues.push(side);
}

export function match(input: MatchInput): Matching {
  const { documents, blankPaths = [] } = input;
  const { sides, duplicates, surplus } = issueSides(input);
  const { moved, rest } = splitMoved(
    documents.flatMap(({ readable, items, isItem }) => (readable ? items.map((item) => itemSide(item, isItem)) : [])),
  );
  const matcher = new Matcher(rest, sides, new Set([...documents.map(({ path }) => path), ...blankPaths]));
  pairByIssueField(matcher, input.named);
  pairUp(matcher);
  // A moved item keeps an issue that the other did not take.
  for (const item of moved) matcher.now.add(item);
  matcher.pairBy(
    ({ plainTitle }) => plainTitle,
    (item, known) => Boolean(item.item.moved) && !known.finished,
  );
  for (const item of moved) matcher.now.delete(item);

  const closeCalls = settleCloseCalls(matcher, input.approvals);
  // An item may still be in a document that we cannot read, so nothing takes its issue away.
  const unreadable = new Set(documents.filter(({ readable }) => !readable).map(({ path }) => path));
  for (const [item, issue] of matcher.pairs) {
    if (!unreadable.has(issue.identity.path)) continue;
    matcher.pairs.delete(item);
    matcher.before.add(issue);
    closeCalls.set(item, [issue]);
  }
  const likelyFinished = settleLikelyFinished(matcher, input.approvals);
  followRenames(matcher);
  const newItems = [...matcher.now].filter((item) => !closeCalls.has(item));
  const { pairs, before } = matcher;
  const repeats = moved.filter((item) => !pairs.has(item));
  return { pairs, closeCalls, newItems, repeats, leftIssues: [...before], likelyFinished, duplicates, surplus };
}
