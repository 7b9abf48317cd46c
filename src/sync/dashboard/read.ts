import { type DashboardIssue, ticksIn } from '../../model/dashboard.js';
import { type Issue, markerOf } from '../../model/issue.js';
import type { Snapshot } from '../../model/source.js';
import type { Tracker, TrackerProfile } from '../../model/tracker.js';
import { listOf } from '../../model/words.js';
import { Approvals } from '../../reconcile/approvals.js';
import { homeOf } from '../../reconcile/home.js';
import { type DashboardState, decodeState, refuseLaterVersion } from '../../state/dashboard-state.js';
import type { ProjectState } from '../../state/project-state.js';
import type { Run } from '../handlers.js';
import { arePrivate } from '../plan/brakes.js';
import type { SyncDeps } from '../plan/context.js';
import type { FetchedIssues } from '../plan/fetch.js';
import type { Project } from '../project.js';
import { dashboardTitle, findDashboard, isTakenOver, isTurnedOff, type ProjectName } from './find.js';

/** What a dashboard is read and planned with. A project whose documents cannot be read has this much. */
export interface DashboardContext extends SyncDeps {
  run: Run;
  project: Project;
  snapshot: Snapshot;
  tracker: Tracker;
  profile: TrackerProfile;
  state: ProjectState;
}

/** A project's dashboard as a plan finds it. */
export interface DashboardReading {
  issue: DashboardIssue | null;
  duplicates: DashboardIssue[];
  /** As far as it can be trusted. */
  stored: DashboardState;
  /** The tokens of the ticked boxes that count. */
  ticks: string[];
  approvals: Approvals;
  /** Why ticks did not count, for those who made them. */
  notes: string[];
}

/** `--allow-public` is for one run, and a dashboard stays, so only the option counts. */
export const wouldLeak = async (at: DashboardContext): Promise<boolean> =>
  at.profile.isPublic && !at.project.entry.allowPublic && (await arePrivate(at));

const notCounted = (outsiders: readonly string[]): string =>
  `The last ticks did not count, because this text was edited by ${listOf(outsiders)}, whose write access cannot be confirmed. Tick again what you want.`;

/** Asks who has edited the dashboard only when that matters, so a quiet night makes no request for it. */
async function trustedContent({ tracker, run }: DashboardContext, issue: DashboardIssue, remembered: string | null) {
  const { text, state, isEdited } = issue.claim;
  const [written, isOff] = [decodeState(state), isTurnedOff(issue)];
  const isAsWritten = !isEdited || state === remembered;
  // A run for one item knows too little to act on ticks.
  const ticks = isOff || run.overrides.item !== undefined ? [] : ticksIn(text);
  const needsCheck = ticks.length > 0 || (!isAsWritten && (!isOff || Boolean(written?.answers.length)));
  const outsiders = needsCheck ? await tracker.outsideEditors(issue) : [];
  const isTrusted = outsiders.length === 0;
  if (isAsWritten || isTrusted) refuseLaterVersion(state, issue.ref);
  return {
    state: (isAsWritten || isTrusted) && written ? state : remembered,
    ticks: isTrusted ? ticks : [],
    notes: isTrusted || ticks.length === 0 ? [] : [notCounted(outsiders)],
  };
}

/** What the ledger remembers. Of two projects that took up one dashboard, the one that wrote first gives it up. */
async function knownDashboard({ state, tracker }: DashboardContext, fetched: FetchedIssues, self: ProjectName) {
  const known = await state.dashboard();
  const issue = fetched.dashboards.find(({ id }) => id === known?.issue);
  if (!known || !issue || !isTakenOver(issue, self, known.state)) return known;
  if (issue.claim.isEdited && (await tracker.outsideEditors(issue)).length > 0) return known;
  await state.rememberDashboard({ ...known, issue: null });
  return state.dashboard();
}

/** Null when the option is off. `ours` are the project's issues, whose markers may give a name that it had before. */
export async function readDashboard(
  at: DashboardContext,
  fetched: FetchedIssues,
  ours: readonly Issue[] = [],
  earlier: DashboardReading | null = null,
): Promise<DashboardReading | null> {
  const { project, snapshot, state, context } = at;
  if (!project.entry.dashboard) return null;
  const self = { project: project.ref.id, home: homeOf(snapshot) };
  const known = await knownDashboard(at, fetched, self);
  const names = [self, ...ours.flatMap((each) => markerOf(each) ?? [])];
  const owner = { names, title: dashboardTitle(project.ref.name), knownId: known?.issue };
  const { issue, duplicates } = findDashboard(fetched.dashboards, owner);
  if (earlier && earlier.issue?.id === issue?.id) return { ...earlier, duplicates };

  const remembered = known?.state ?? null;
  const content = issue ? await trustedContent(at, issue, remembered) : { state: remembered, ticks: [], notes: [] };
  if (issue && (known?.issue !== issue.id || remembered !== content.state)) {
    await state.rememberDashboard({ issue: issue.id, startedAt: context.clock.now(), state: content.state });
  }
  const stored = { lists: {}, approved: [], answers: [], lastRun: null, ...decodeState(content.state), ...self };
  const lists = new Map<string, string[]>(Object.entries(stored.lists));
  const waiting = issue && isTurnedOff(issue) ? [] : stored.approved;
  const approvals = new Approvals([...waiting, ...content.ticks.flatMap((token) => lists.get(token) ?? token)]);
  return { issue, duplicates, stored, ticks: content.ticks, approvals, notes: content.notes };
}

/**
 * Reads it again once the project's issues are known. Before one is made, every issue is listed, as before any create:
 * the dashboard may only have lost its label.
 */
export async function readDashboardAgain(
  at: DashboardContext,
  fetched: FetchedIssues,
  ours: readonly Issue[],
  earlier: DashboardReading | null,
): Promise<DashboardReading | null> {
  const reading = await readDashboard(at, fetched, ours, earlier);
  if (!reading || reading.issue || fetched.hasListedAll || (await wouldLeak(at))) return reading;
  await fetched.fetchAll({ titles: [] });
  return readDashboard(at, fetched, ours, reading);
}
