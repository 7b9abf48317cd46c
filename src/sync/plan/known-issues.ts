import { type Issue, markerOf } from '../../model/issue.js';
import { pairOrphans } from '../../reconcile/matching/orphans.js';
import { isUntitled, type KnownIssue } from '../../reconcile/matching/sides.js';
import type { Plan } from '../../reconcile/plan.js';
import { type Create, linkOf } from '../../state/project-state.js';
import type { MatchedProject } from './match.js';

/** Links for the issues that a run made just before it died, and that it left without a marker. */
export function unmarkedCreates(
  creates: Iterable<Create>,
  issues: readonly Issue[],
  known: ReadonlyMap<string, KnownIssue>,
): [string, KnownIssue][] {
  const unanswered = [...creates].flatMap(({ issue, identity }) => (issue || !identity ? [] : identity));
  const orphans = issues.filter(({ id, claim }) => claim.kind === 'orphan' && !known.has(id));
  return [...pairOrphans(unanswered, orphans)].map(([identity, issue]) => [
    issue.id,
    { issue, identity, adopted: false },
  ]);
}

/** The rows of the links table that a plan changes. A quiet night changes none. */
export function knownIssueUpdates(
  known: ReadonlyMap<string, KnownIssue>,
  { input, matching }: MatchedProject,
  { staleness, losses }: Pick<Plan, 'staleness' | 'losses'>,
): [string, KnownIssue | null][] {
  const next = new Map<string, KnownIssue | null>();
  for (const issue of input.issues)
    if ((markerOf(issue)?.project ?? input.project) !== input.project) next.set(issue.id, null);
  for (const issue of input.ours) next.set(issue.id, linkOf(issue));
  for (const { id } of matching.surplus) {
    const link = next.get(id);
    if (link) link.isSurplus = true;
  }
  for (const [item, candidates] of matching.closeCalls) {
    const asked = candidates.find(({ identity }) => identity.id !== null && identity.id === item.identity.id);
    const link = asked && next.get(asked.handle.id);
    if (link) link.askedAbout = item.plainTitle;
  }
  // An issue that is gone has no marker to follow its item, so its link does, until the item is finished or leaves.
  if (staleness === null && losses.length === 0) {
    for (const [item, { issue, handle, adopted }] of matching.pairs) {
      // A line that was cut down to its ID must not erase what the item was.
      if (issue || (isUntitled(item.identity) && !item.finished)) continue;
      const link = { issue: handle, identity: item.identity, adopted, target: item.target ?? undefined };
      next.set(handle.id, item.finished ? null : link);
    }
    const inDoubt = new Set([...matching.closeCalls.values()].flat());
    for (const side of matching.leftIssues) if (!side.issue && !inDoubt.has(side)) next.set(side.handle.id, null);
  }
  return [...next].filter(([id, link]) => JSON.stringify(link) !== JSON.stringify(known.get(id) ?? null));
}

/** The same for the issues that hold back a create. */
export function blockerUpdates(known: ReadonlyMap<string, true>, { claims }: MatchedProject): [string, true | null][] {
  const next = new Set([...claims.blocked.values()].map(({ id }) => id));
  const changed = [...next, ...known.keys()].filter((id) => next.has(id) !== known.has(id));
  return changed.map((id) => [id, next.has(id) || null]);
}
