import { type DashboardIssue, isDashboard, ticksIn } from '../../model/dashboard.js';
import { ServiceError } from '../../model/errors.js';
import type { Issue } from '../../model/issue.js';
import type { Clock } from '../../model/service.js';
import type { Tracker } from '../../model/tracker.js';
import { decodeState } from '../../state/dashboard-state.js';
import { ProjectState } from '../../state/project-state.js';
import { CLOCK_SKEW_MS } from '../apply/creates.js';
import { type ApplyJobDeps, tokenOf } from '../apply/job.js';
import type { Applied, Batch, JobHandlers, Run } from '../handlers.js';
import { findDashboard, isTurnedOff } from './find.js';
import { type DashboardPage, type DashboardPayload, dashboardPayload, needsWrite, pageOf, shownBy } from './payload.js';

interface DashboardJob {
  payload: DashboardPayload;
  page: DashboardPage;
  tracker: Tracker;
  state: ProjectState;
  clock: Clock;
  /** Throws if another run has planned the project since. */
  checkToken: () => Promise<unknown>;
}

/** The dashboard as it is now. After a create that was never answered, the listing's lag is waited out first. */
async function current({ payload, page, tracker, state, clock }: DashboardJob): Promise<DashboardIssue | null> {
  const known = await state.dashboard();
  const id = payload.issue?.id ?? known?.issue;
  let issues: Issue[] = [];
  if (id) issues = await tracker.read([id]);
  else if (known) {
    const startedAt = Math.min(known.startedAt, clock.now());
    await clock.sleep(Math.max(0, startedAt + payload.lagMs - clock.now()));
    issues = await tracker.listAll({ createdSince: new Date(startedAt - CLOCK_SKEW_MS).toISOString() });
  }
  const self = decodeState(payload.state);
  return findDashboard(issues.filter(isDashboard), { names: self ? [self] : [], title: page.draft.title, knownId: id })
    .issue;
}

async function create({ page, tracker, state, clock, checkToken }: DashboardJob): Promise<Issue | null> {
  const before = (await state.dashboard()) ?? null;
  const announce = () => state.rememberDashboard({ issue: null, startedAt: clock.now(), state: page.draft.state });
  await announce();
  try {
    await checkToken();
    return await tracker.saveDashboard(page.draft, null);
  } catch (error) {
    // The request may have waited for its time-out: the listing's lag counts from now.
    await (error instanceof ServiceError && !error.mayHaveLanded ? state.rememberDashboard(before) : announce());
    throw error;
  }
}

/** Null, with nothing written, if someone has ticked or closed it since the plan. The next run takes that up. */
async function rewrite(
  { payload, page, tracker, checkToken }: DashboardJob,
  issue: DashboardIssue,
): Promise<Issue | null> {
  if (issue.listed && issue.closure === null && shownBy(issue) === page.shows) return issue;
  if (isTurnedOff(issue) || ticksIn(issue.claim.text).join() !== payload.ticks.join()) return null;
  await checkToken();
  return tracker.saveDashboard({ ...page.draft, isClosed: issue.closure !== null && !page.needsPerson }, issue);
}

async function closeDuplicates({ payload, tracker, checkToken }: DashboardJob, survivor: Issue): Promise<void> {
  for (const duplicate of payload.duplicates.length > 0 ? await tracker.read(payload.duplicates) : []) {
    await checkToken();
    if (duplicate.closure === null) await tracker.closeAsDuplicate(duplicate, survivor);
    await tracker.detach(duplicate);
  }
}

async function work(run: Run, batch: Batch, { ledger, context, trackerFor }: ApplyJobDeps): Promise<Issue | null> {
  const [payload, result] = [dashboardPayload.safeParse(batch.payload).data, batch.dashboard?.result];
  if (!payload || !result)
    throw new ServiceError('permanent', 'Its job is damaged, or was queued by a newer debtsync.');
  const page = pageOf(payload, result, run);
  if (!needsWrite(payload, page) && payload.duplicates.length === 0) return null;

  const state = new ProjectState(ledger, payload.memory);
  const checkToken = () => tokenOf(state, run);
  const tracker = await trackerFor(payload.memory, await checkToken(), batch.credential);
  const job = { payload, page, tracker, state, clock: context.clock, checkToken };
  const existing = await current(job);
  if (!existing && payload.isWithheld) return null;
  const written = existing ? await rewrite(job, existing) : await create(job);
  if (written)
    await state.rememberDashboard({ issue: written.id, startedAt: context.clock.now(), state: page.draft.state });
  if (existing) await closeDuplicates(job, existing);
  return payload.isWithheld ? null : written;
}

/** The last job of a project's run. Running it again is safe: it reads before it writes, and looks before it creates. */
export async function writeDashboard(run: Run, batch: Batch, deps: ApplyJobDeps): ReturnType<JobHandlers['apply']> {
  const applied: Applied = { change: -1, outcome: 'applied', reason: null, issue: null };
  try {
    const issue = await work(run, batch, deps);
    return { applied: [{ ...applied, issue: issue && { ref: issue.ref, url: issue.url } }], retry: null };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    const retry = error.kind === 'throttled' || error.kind === 'transient' ? error : null;
    return { applied: [{ ...applied, outcome: 'failed', reason: error.message }], retry };
  }
}
