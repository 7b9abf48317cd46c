import { type DashboardIssue, isDashboard } from '../../model/dashboard.js';
import { ServiceError } from '../../model/errors.js';
import type { Issue } from '../../model/issue.js';
import type { Tracker } from '../../model/tracker.js';
import { DETACHED_TEXT } from '../../reports/dashboard/render.js';
import { type DashboardOwner, findDashboard } from './find.js';

export function dashboardsOf(issues: readonly Issue[], owner: DashboardOwner): DashboardIssue[] {
  const { issue, duplicates } = findDashboard(issues.filter(isDashboard), owner);
  return issue ? [issue, ...duplicates] : [];
}

/** Comes before the dashboard is detached, so that a detach that was cut short finds it again. */
export async function closeDashboard(tracker: Tracker, issue: DashboardIssue, title: string): Promise<Issue> {
  if (issue.lifecycle !== 'live') return issue;
  const draft = { title, text: DETACHED_TEXT, state: issue.claim.state ?? '', isClosed: true };
  const closed = await tracker.saveDashboard(draft, issue);
  if (!closed) throw new ServiceError('transient', `${issue.ref} was edited just now. Run this again.`);
  return closed;
}
