import { groupBy } from '../model/group.js';
import { type Issue, markerOf } from '../model/issue.js';
import { isSelected, type PlanInput } from './input.js';
import type { Lookalike } from './lookalikes.js';
import type { Matching } from './matching/match.js';
import type { IssueSide, ItemSide } from './matching/sides.js';
import { plainTitle } from './matching/words.js';

/** Another project of the same configuration that writes to the same tracker, as its documents stand tonight. */
export interface Sibling {
  id: string;
  name: string;
  /** It reads the same files and comes first in the configuration, so an item that both read is its to create. */
  goesFirst: boolean;
  /** By key. `isWanted` says that the item is one to have an issue. */
  items: ReadonlyMap<string, { plainTitle: string; isWanted: boolean }>;
  titles: ReadonlySet<string>;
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

function blocks({ issue, isSameDocument, isSameText }: Lookalike, input: PlanInput): boolean {
  const marker = markerOf(issue);
  if (!marker) return issue.claim.kind !== 'none' || input.holdsSameTitle;
  // Projects may well share titles, and those made from one template share texts too.
  const isKnown = marker.project !== input.project && input.isConfigured(marker.project);
  return isSameDocument || (isSameText === true && issue.closure === null && !isKnown);
}

export function settleClaims(
  lookalikes: ReadonlyMap<ItemSide, readonly Lookalike[]>,
  siblings: readonly Sibling[],
  input: PlanInput,
): Claims {
  const { overrides } = input;
  const byId = new Map(siblings.map((sibling) => [sibling.id, sibling]));
  const hasLeftItsProject = ({ issue, side, isSameText }: Lookalike): boolean => {
    const sibling = byId.get(markerOf(issue)?.project ?? '');
    const isThere = sibling?.items.has(side.identity.key) || sibling?.titles.has(side.plainTitle);
    return sibling !== undefined && !isThere && !side.finished && isSameText !== false && issue.lifecycle === 'live';
  };
  const claims: Claims = { takenOver: new Map(), blocked: new Map(), shared: new Map() };
  const taken = new Set<Issue>();
  for (const [item, all] of lookalikes) {
    const free = all.filter(({ issue }) => !taken.has(issue));
    const blocker = free.find((each) => blocks(each, input));
    const reclaims = overrides.reclaim && isSelected(item.item, overrides.item) && blocker?.issue.claim.kind !== 'none';
    const own = free.find(hasLeftItsProject) ?? (reclaims ? blocker : undefined);
    const reader = siblings.find(({ goesFirst, items }) => goesFirst && items.get(item.item.key)?.isWanted);
    if (reader) claims.shared.set(item, reader.name);
    else if (own) {
      taken.add(own.issue);
      claims.takenOver.set(item, { ...own.side, adopted: markerOf(own.issue)?.adopted ?? false });
    } else if (blocker) claims.blocked.set(item, blocker.issue);
  }
  return claims;
}

/** The issues whose item now stands in another project, which has no issue for it yet and will take this one. */
export function movedToSiblings({ leftIssues }: Matching, siblings: readonly Sibling[], issues: readonly Issue[]) {
  const markers = groupBy(
    issues.flatMap((issue) => (issue.closure === null && markerOf(issue)) || []),
    ({ project }) => project,
  );
  const waiting = new Map<string, number>();
  for (const { id, items } of siblings) {
    const synced = groupBy(markers.get(id) ?? [], ({ title }) => plainTitle(title));
    for (const { plainTitle: title, isWanted } of items.values()) {
      if (isWanted && !synced.get(title)?.pop()) waiting.set(title, (waiting.get(title) ?? 0) + 1);
    }
  }
  return leftIssues.filter(({ plainTitle: title, finished }) => {
    const count = finished ? 0 : (waiting.get(title) ?? 0);
    if (count > 0) waiting.set(title, count - 1);
    return count > 0;
  });
}
