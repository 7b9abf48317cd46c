import type { Document } from '../model/document.js';
import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import type { Item } from '../model/item.js';
import { isSelected, type PlanInput } from './input.js';
import { type Lookalike, lookalikesAmong } from './lookalikes.js';
import { type Matching, match } from './matching/match.js';
import { byPathAndTitle, type IssueSide, type ItemSide } from './matching/sides.js';
import { Similarity } from './matching/similarity.js';
import { plainTitle } from './matching/words.js';
import { verdictOn } from './tokens.js';

/** Another project of the same configuration that writes to the same tracker, as its documents stand tonight. */
export interface Sibling {
  id: string;
  name: string;
  owns: (issue: Issue) => boolean;
  /** It reads some of the same files. */
  overlaps: boolean;
  /** It also comes first in the configuration, so an item that both read is its to create. */
  goesFirst: boolean;
  documents: readonly Document[];
  /** Its items that are to have an issue, by key. */
  wanted: ReadonlyMap<string, Item>;
}

/** What becomes of the new items that other projects, or people, have a claim on. */
export interface Claims {
  /** Issues that become this project's: their item has moved here, or `--reclaim` was given. */
  takenOver: Map<ItemSide, IssueSide>;
  /** Items that get no issue while this one looks like theirs. */
  blocked: Map<ItemSide, Issue>;
  /** Items that another project reads too, by its name. */
  shared: Map<ItemSide, string>;
}

function blocks({ issue, isSameDocument, isSameText, isUnfinished }: Lookalike, input: PlanInput): boolean {
  const marker = markerOf(issue);
  if (issue.claim.kind === 'none') return issue.claim.isAnothers ? isSameDocument : input.holdsSameTitle;
  if (issue.claim.kind === 'orphan') return isSameText === true;
  if (!marker) return true;
  // Projects may well share titles, and those made from one template share texts too.
  const isKnown = marker.project !== input.project && input.isConfigured(marker.project);
  return isSameDocument || (isSameText === true && isUnfinished && !isKnown);
}

/** Matches a sibling's items with those of its issues that were fetched, as its own plan will. */
function matchingOf({ owns, documents }: Sibling, issues: readonly Issue[]): Matching {
  const ours = issues.filter(owns);
  return match({ documents, issues: ours, ours, named: new Map(), remembered: [] });
}

/** Tells whether an issue is that of a sibling, whose item is no longer there or has given way to other text. */
function movedFrom(siblings: readonly Sibling[], issues: readonly Issue[]): (lookalike: Lookalike) => boolean {
  const matchings = siblings.map((sibling) => matchingOf(sibling, issues));
  const inDoubt = new Set(matchings.flatMap(({ closeCalls }) => [...closeCalls.values()].flat()));
  const unfinished = (sides: IssueSide[]) =>
    new Set(
      sides.flatMap((side) =>
        !inDoubt.has(side) && !side.finished && side.issue?.lifecycle === 'live' ? side.issue : [],
      ),
    );
  const left = unfinished(matchings.flatMap(({ leftIssues }) => leftIssues));
  const rewritten = unfinished(matchings.flatMap(rewrittenPairsIn).map(([, side]) => side));
  return ({ issue, isSameText }) =>
    left.has(issue) ? isSameText !== false : rewritten.has(issue) && isSameText === true;
}

/** By item key: the project that reads the item too, and has an issue for it or is the one to create it. */
function readersAmong(overlapping: readonly { sibling: Sibling; matching: Matching }[]): Map<string, string> {
  return new Map(
    overlapping.flatMap(({ sibling, matching: { pairs, closeCalls } }) => {
      const matched = [...pairs.keys(), ...closeCalls.keys()].map(({ item }) => item.key);
      return [...matched, ...(sibling.goesFirst ? sibling.wanted.keys() : [])].map(
        (key) => [key, sibling.name] as const,
      );
    }),
  );
}

/** For each open item, the best fit first, and without the issues that fit another item better, finished or not. */
function bestFits(lookalikes: ReadonlyMap<ItemSide, readonly Lookalike[]>): [ItemSide, Lookalike[]][] {
  const best = new Map<Issue, number>();
  for (const { issue, fit } of [...lookalikes.values()].flat()) best.set(issue, Math.max(fit, best.get(issue) ?? 0));
  return [...lookalikes]
    .filter(([item]) => !item.finished)
    .map(([item, all]) => [
      item,
      all.filter(({ issue, fit }) => fit === best.get(issue)).sort((a, b) => b.fit - a.fit),
    ]);
}

export function settleClaims(
  lookalikes: ReadonlyMap<ItemSide, readonly Lookalike[]>,
  siblings: readonly Sibling[],
  input: PlanInput,
): Claims {
  const { overrides } = input;
  const alike = [...lookalikes.values()].flat().map(({ issue }) => issue);
  const hasMovedHere = movedFrom(
    siblings.filter(({ owns }) => alike.some(owns)),
    input.issues,
  );
  const overlapping = siblings
    .filter(({ overlaps }) => overlaps && lookalikes.size > 0)
    .map((sibling) => ({ sibling, matching: matchingOf(sibling, input.issues) }));
  const readers = readersAmong(overlapping);
  const claims: Claims = { takenOver: new Map(), blocked: new Map(), shared: new Map() };
  const takenOver = new Set<Issue>();
  const taken = new Set(overlapping.flatMap(({ matching }) => [...matching.pairs.values()].map(({ issue }) => issue)));
  for (const [item, all] of bestFits(lookalikes)) {
    const free = all.filter(({ issue }) => !taken.has(issue) && !takenOver.has(issue));
    const blocker = free.find((each) => blocks(each, input));
    const reclaims = overrides.reclaim && isSelected(item.item, overrides.item) && blocker?.issue.claim.kind !== 'none';
    const verdict = blocker && verdictOn(item.item, [blocker], ({ issue }) => issue.id, input.approvals);
    const own =
      all.find((each) => hasMovedHere(each) && !takenOver.has(each.issue)) ??
      (reclaims || verdict === blocker ? blocker : undefined);
    const reader = readers.get(item.item.key);
    if (reader) claims.shared.set(item, reader);
    else if (own) {
      takenOver.add(own.issue);
      claims.takenOver.set(item, {
        ...own.side,
        adopted: markerOf(own.issue)?.adopted ?? own.issue.claim.kind === 'none',
      });
    } else if (blocker && verdict !== 'other') claims.blocked.set(item, blocker.issue);
  }
  return claims;
}

/** The pairs whose item has come from another document, or whose issue may be another project's. */
export const movedPairsIn = ({ pairs }: Matching): [ItemSide, IssueSide][] =>
  [...pairs].filter(([item, side]) => item.identity.path !== side.identity.path || !side.certain);

/** The pairs whose item has nothing of the issue's text. */
export function rewrittenPairsIn({ pairs }: Matching): [ItemSide, IssueSide][] {
  const similarity = new Similarity([]);
  return [...pairs].filter(
    ([item, side]) => item.identity.sketch !== side.identity.sketch && similarity.bodiesDisagree(item, side),
  );
}

/** The items that may have a better issue elsewhere: moved, reopened, over a new text, or in doubt. */
export function looseItemsIn(matching: Matching): ItemSide[] {
  const reopened = [...matching.pairs].filter(([item, side]) => side.finished && !item.finished);
  const pairs = [...movedPairsIn(matching), ...reopened, ...rewrittenPairsIn(matching)];
  return [...new Set([...pairs.map(([item]) => item), ...matching.closeCalls.keys()])];
}

/** Those of the loose items for which a project that reads them too does have a better issue. */
export function siblingsItemsIn(
  matching: Matching,
  siblings: readonly Sibling[],
  issues: readonly Issue[],
): ItemSide[] {
  const pairs = siblings.flatMap((sibling) => (sibling.overlaps ? [...matchingOf(sibling, issues).pairs] : []));
  const byKey = new Map(pairs.map(([{ item }, side]) => [item.key, side]));
  const similarity = new Similarity([]);
  return looseItemsIn(matching).filter((item) => {
    const { key, path } = item.item;
    const [ours, theirs] = [matching.pairs.get(item), byKey.get(key)];
    // A project that goes first cannot see a doubt about an issue that has no trusted marker, and will act.
    const isUnseen = ours
      ? !ours.certain
      : matching.closeCalls.get(item)?.every(({ issue }) => !issue || !markerOf(issue));
    if (isUnseen && siblings.some(({ goesFirst, wanted }) => goesFirst && wanted.has(key))) return true;
    if (!theirs) return false;
    const [isOurText, isTheirText] = [
      ours && !similarity.bodiesDisagree(item, ours),
      !similarity.bodiesDisagree(item, theirs),
    ];
    if (ours && isOurText !== isTheirText) return isTheirText;
    if (ours?.finished && !item.finished && !theirs.finished) return true;
    return theirs.identity.path === path && (!ours?.certain || ours.identity.path !== path);
  });
}

/**
 * The loose pairs that rest on a title alone, while an unclaimed issue from the item's own document fits it better.
 * That is one whose marker is untrusted, or names a project that is no longer configured.
 */
export function betterUnclaimedIn(
  matching: Matching,
  { issues, ours, home, isConfigured }: Pick<PlanInput, 'issues' | 'ours' | 'home' | 'isConfigured'>,
): Map<ItemSide, Issue> {
  const similarity = new Similarity([]);
  const own = new Set([...ours, ...[...matching.pairs.values()].map(({ issue }) => issue)]);
  const isUnclaimed = (issue: Issue) =>
    !own.has(issue) &&
    (issue.claim.kind === 'marked' ? !isConfigured(issue.claim.marker.project) : issue.claim.kind === 'forged');
  const lookalikesOf = lookalikesAmong(issues.filter(isUnclaimed), home);
  const newNames = new Set(matching.newItems.map(byPathAndTitle));
  const better = looseItemsIn(matching).flatMap((item) => {
    const side = matching.pairs.get(item);
    if (!side || item.finished || item.item.issue || similarity.bodiesAgree(item, side)) return [];
    const hasMovedAlone = side.identity.path !== item.identity.path && !newNames.has(byPathAndTitle(item));
    const found = lookalikesOf(item).find(
      ({ isSameDocument, isUnfinished, isSameText }) => isSameDocument && isUnfinished && (isSameText ?? hasMovedAlone),
    );
    return found ? [[item, found.issue] as const] : [];
  });
  return new Map(better);
}

/** For each issue whose item now stands in another project, which has no issue for it yet: the item as it is there. */
export function movedToSiblings(
  { leftIssues }: Pick<Matching, 'leftIssues'>,
  siblings: readonly Sibling[],
  { issues, documents }: Pick<PlanInput, 'issues' | 'documents'>,
) {
  const left = leftIssues.filter(({ finished }) => !finished);
  const titles = new Set(left.map((side) => side.plainTitle));
  const ownPaths = new Set(documents.map(({ path }) => path));
  const waitingIn = (sibling: Sibling) =>
    matchingOf(sibling, issues).newItems.filter(
      ({ item }) => sibling.wanted.has(item.key) && !(sibling.overlaps && ownPaths.has(item.path)),
    );
  const waiting = siblings
    .filter(({ wanted }) => [...wanted.values()].some(({ title }) => titles.has(plainTitle(title))))
    .flatMap(waitingIn);
  const byTitle = groupBy(waiting, (side) => side.plainTitle);
  const similarity = new Similarity(left);
  const moved = new Map<IssueSide, ItemSide>();
  for (const side of left) {
    const items: ItemSide[] = byTitle.get(side.plainTitle) ?? [];
    const item = items.find((each) => !similarity.bodiesDisagree(each, side));
    if (!item) continue;
    items.splice(items.indexOf(item), 1);
    moved.set(side, item);
  }
  return moved;
}

/** The items that only have the title of an issue, whose own item has gone to another project with its text. */
export function replacementsIn(
  matching: Matching,
  siblings: readonly Sibling[],
  input: Pick<PlanInput, 'issues' | 'documents'>,
): ItemSide[] {
  const rewritten = rewrittenPairsIn(matching).filter(([{ item }]) => item.issue === null);
  const moved = movedToSiblings({ leftIssues: rewritten.map(([, side]) => side) }, siblings, input);
  const similarity = new Similarity([]);
  return rewritten.flatMap(([item, side]) => {
    const elsewhere = moved.get(side);
    return elsewhere && similarity.bodiesAgree(elsewhere, side) ? item : [];
  });
}
