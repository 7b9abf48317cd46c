import { markerOf } from '../../model/issue.js';
import type { KnownIssue } from '../../reconcile/matching/sides.js';
import type { Plan } from '../../reconcile/plan.js';
import { linkOf } from '../../state/project-state.js';
import type { Survey } from './fetch.js';

/** The rows of the links table that a plan changes. A quiet night changes none. */
export function linkUpdates(
  project: string,
  known: ReadonlyMap<string, KnownIssue>,
  { issues, matching }: Survey,
  { staleness, losses }: Pick<Plan, 'staleness' | 'losses'>,
): [string, KnownIssue | null][] {
  const next = new Map<string, KnownIssue | null>();
  for (const issue of issues) {
    const marker = markerOf(issue);
    if (marker) next.set(issue.id, marker.project === project ? linkOf(issue) : null);
  }
  // An issue that is gone has no marker to follow its item, so its link does, until the item is finished or leaves.
  if (staleness === null && losses.length === 0) {
    for (const [item, { issue, handle, adopted }] of matching.pairs) {
      if (!issue) next.set(handle.id, item.finished ? null : { issue: handle, identity: item.identity, adopted });
    }
    for (const { issue, handle } of matching.leftIssues) if (!issue) next.set(handle.id, null);
  }
  return [...next].filter(([id, link]) => JSON.stringify(link) !== JSON.stringify(known.get(id) ?? null));
}
