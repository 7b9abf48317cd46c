import { withSeverities } from '../../findings/severities.js';
import { type Offer, ticksIn } from '../../model/dashboard.js';
import { dayIn } from '../../model/day.js';
import { InputError, ServiceError } from '../../model/errors.js';
import { runFinding } from '../../model/finding.js';
import { isFinished } from '../../model/item.js';
import { emptyResult, type ProjectResult } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { encodeState, type StoredAnswer } from '../../state/dashboard-state.js';
import { credentialOf, type TrackerOptions } from '../../trackers/registry.js';
import type { Batch, Run } from '../handlers.js';
import { type SyncDeps, takeOver } from '../plan/context.js';
import { FetchedIssues } from '../plan/fetch.js';
import { openSource, type Project } from '../project.js';
import { isTurnedOff } from './find.js';
import { type DashboardPayload, needsWrite, pageOf, shownBy } from './payload.js';
import { type DashboardContext, type DashboardReading, readDashboardAgain, wouldLeak } from './read.js';

/** What a plan has for its dashboard. */
export interface DashboardPlan {
  at: DashboardContext;
  reading: DashboardReading;
  answers: StoredAnswer[];
  offers: Offer[];
  /** Approvals that are kept for a later run, because this one does something else. */
  postponed?: string[];
  isUndo?: boolean;
}

/** Ticks that contradict each other, or whose box no longer describes anything. */
function idleTicks({ reading: { ticks, stored, approvals }, postponed = [] }: DashboardPlan): string[] {
  const [lists, kept] = [new Map(Object.entries(stored.lists)), new Set(postponed)];
  const isUsed = (token: string) => approvals.used.has(token) || kept.has(token);
  const { length } = ticks.filter((token) => !(lists.get(token) ?? [token]).some(isUsed));
  const causes = 'what a box listed has changed or was done already, or two ticks contradicted each other';
  return length > 0 ? [`${countOf(length, 'tick')} had no effect: ${causes}.`] : [];
}

function payloadOf(plan: DashboardPlan, { items }: ProjectResult): DashboardPayload {
  const { at, reading, answers, offers, postponed = [], isUndo = false } = plan;
  const { issue, duplicates, stored, approvals } = reading;
  const today = at.run.today ?? dayIn(at.project.entry.timezone, at.run.startedAt);
  return {
    version: 1,
    memory: at.state.key,
    issue: issue && { id: issue.id, shows: issue.listed ? shownBy(issue) : null, isClosed: issue.closure !== null },
    duplicates: duplicates.map(({ id }) => id),
    ticks: ticksIn(issue?.claim.text ?? ''),
    state: encodeState({ ...stored, lists: {}, approved: postponed, answers }),
    used: [...approvals.used].flatMap(([token, item]): [string, string][] => (item === null ? [] : [[token, item]])),
    offers,
    notes: [...reading.notes, ...idleTicks(plan)],
    snoozed: items.flatMap(({ key, status, snoozedUntil }) =>
      !isFinished(status) && today < (snoozedUntil ?? '') ? key : [],
    ),
    isUndo,
    isWithheld: false,
    lagMs: at.config.runtime.jobs.listingLagSeconds * 1000,
  };
}

/**
 * The result with its link to the dashboard, and the job that writes it after the project's other jobs. On a quiet
 * night there is no such job. Nor is there unless the plan `isWhole`: of all items, and from the latest documents.
 */
export async function planDashboard(
  plan: DashboardPlan,
  result: ProjectResult,
  isWhole = true,
): Promise<{ result: ProjectResult; batches: Batch[] }> {
  const { project, run, env, dryRun } = plan.at;
  const { issue } = plan.reading;
  if (!project.tracker || (issue && isTurnedOff(issue))) return { result, batches: [] };
  const linked = { ...result, dashboardUrl: issue?.url ?? null };
  const payload = payloadOf(plan, result);
  const isOutdated = () => needsWrite(payload, pageOf(payload, result, run));
  const mayChange = payload.duplicates.length > 0 || result.changes.some(({ outcome }) => outcome === 'planned');
  if (!mayChange && !isOutdated()) return { result: linked, batches: [] };

  payload.isWithheld = await wouldLeak(plan.at);
  const isDue = isWhole && !dryRun && (!payload.isWithheld || (issue !== null && isOutdated()));
  const failure = runFinding('dashboard', {}, 'The dashboard was not updated.');
  const dashboard = { onFailure: withSeverities([failure], project.entry.findings) };
  return {
    result: payload.isWithheld ? result : linked,
    batches: isDue ? [{ credential: credentialOf(project.tracker, env), changes: [], payload, dashboard }] : [],
  };
}

async function showError(deps: SyncDeps, run: Run, project: Project, tracker: TrackerOptions, error: string) {
  const snapshot = await (await openSource(project, deps)).read();
  const at = { ...deps, run, project, snapshot, ...(await takeOver(deps, run, project, tracker)) };
  const fetched = new FetchedIssues(at.tracker);
  await fetched.fetchKnown(await at.state.dashboardIds());
  const reading = await readDashboardAgain(at, fetched, [], null);
  if (!reading) return null;
  const plan = { at, reading, answers: reading.stored.answers, offers: [], postponed: [...reading.approvals.tokens] };
  return planDashboard(plan, { ...emptyResult(project.ref.name), error });
}

/**
 * The plan job's answer for a project that a mistake of its own team has stopped. The dashboard then shows the mistake
 * alone. It keeps its answers, and what was ticked waits. Where there is no dashboard to show it, this throws `error`.
 */
export async function errorOnDashboard(deps: SyncDeps, run: Run, project: Project, error: InputError) {
  const { tracker, entry } = project;
  if (!tracker || !entry.dashboard || deps.dryRun || run.overrides.item !== undefined) throw error;
  const shown = await showError(deps, run, project, tracker, error.message).catch((failure: unknown) => {
    if (failure instanceof InputError || (failure instanceof ServiceError && failure.kind !== 'throttled')) return null;
    throw failure;
  });
  if (!shown) throw error;
  return shown;
}
