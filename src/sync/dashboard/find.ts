import { isDeepStrictEqual } from 'node:util';
import { DASHBOARD_TITLE, type DashboardIssue } from '../../model/dashboard.js';
import type { Home } from '../../model/marker.js';
import { cut } from '../../model/words.js';
import { isOrganizationProject } from '../../reconcile/ownership.js';
import { decodeState } from '../../state/dashboard-state.js';

const LONGEST_TITLE = 200;

export const dashboardTitle = (projectName: string): string => cut(DASHBOARD_TITLE + projectName, LONGEST_TITLE);

/** A project as a marker or a dashboard names it. */
export interface ProjectName {
  project: string;
  home?: Home | null | undefined;
}

export interface DashboardOwner {
  /** Its own, and those that it had before it was renamed or moved. */
  names: readonly ProjectName[];
  title: string;
  /** The issue that the ledger remembers. */
  knownId?: string | null | undefined;
}

/** Two folders may use one project name. An organisation's repository goes by its permanent id. */
const isSameProject = (a: ProjectName, b: ProjectName): boolean =>
  a.project === b.project &&
  (!a.home || !b.home || isOrganizationProject(a.project) || isDeepStrictEqual(a.home, b.home));

function isOwn({ id, claim, values, createdByUs }: DashboardIssue, { names, title, knownId }: DashboardOwner): boolean {
  if (id === knownId) return true;
  const state = decodeState(claim.state);
  return state ? names.some((name) => isSameProject(state, name)) : createdByUs && values.title === title;
}

/** Whether another project's state has replaced the one that this project last saw there. */
export function isTakenOver({ claim }: DashboardIssue, self: ProjectName, remembered: string | null): boolean {
  const state = claim.state === remembered ? null : decodeState(claim.state);
  return state !== null && !isSameProject(state, self);
}

/** An archived one still counts, since a person put it away, unless it was a tracker's rule that closed it. */
const counts = ({ lifecycle, closure }: DashboardIssue): boolean =>
  lifecycle === 'live' || (lifecycle === 'archived' && closure?.by !== 'automation');

/** The project's dashboard, which is our oldest if there are several, and the others that we made and should close. */
export function findDashboard(
  dashboards: readonly DashboardIssue[],
  owner: DashboardOwner,
): { issue: DashboardIssue | null; duplicates: DashboardIssue[] } {
  const rank = ({ closure, createdByUs }: DashboardIssue) =>
    2 * Number(closure?.by === 'duplicate') + Number(!createdByUs);
  const [issue = null, ...others] = dashboards
    .filter((each) => counts(each) && isOwn(each, owner))
    .sort((a, b) => rank(a) - rank(b) || Date.parse(a.createdAt) - Date.parse(b.createdAt));
  const duplicates = others.filter((each) => each.createdByUs && each.lifecycle === 'live' && each.closure === null);
  return { issue, duplicates };
}

/** A person has closed or archived it. A stale bot's close does not turn it off. */
export const isTurnedOff = ({ lifecycle, closure }: DashboardIssue): boolean =>
  lifecycle !== 'live' || (closure !== null && closure.by !== 'automation');
