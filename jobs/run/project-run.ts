import type { ProjectResult } from '../../src/model/run.js';
import type { Batch, ProjectRef, Run } from '../../src/sync/handlers.js';
import { AppliedPlan, failedResult } from './applied-plan.js';
import type { Dispatcher, RunDeps } from './dispatcher.js';
import type { Job, JobFault, JobResult } from './job.js';
import { type Lease, projectLease } from './leases.js';
import { awaitLease } from './waiting.js';

/** After this many in a row the tracker is taken to be down, and a long import does not retry its way to the end. */
const MOST_FAILED_JOBS = 3;
/** A lease is renewed from the event loop, which planning a very large project keeps busy. */
const KEEPS_LAPSING = 'Planning afresh did not help. If the process is short of CPU, raise jobs.leaseSeconds.';
const STOPPED = 'The run was stopped first. The next one takes it up.';

const permanent = (message: string): JobFault => ({ kind: 'permanent', message, retryAt: null });

/** `holder` is the lease's fencing token. It resolves to what ended it early, if anything did. */
type LeasedTask = (holder: string) => Promise<JobFault | null>;

interface ProjectRequest {
  run: Run;
  busyWaitMs: number;
  planOnly?: boolean;
}

/** One project's part in a run. */
export class ProjectRun {
  readonly project: ProjectRef;
  /** Counts of changes. */
  readonly progress = { done: 0, total: 0 };
  /** Why it is waiting. */
  note: string | null = null;
  /** Why it could not be planned. */
  fault: JobFault | null = null;
  isPlanned = false;
  /** For its first plan job; see `JobHandlers.plan`. */
  following: ProjectRef[] | null = null;
  /** The run was stopped while this project had work left. */
  isStopped = false;
  readonly #deps: RunDeps;
  readonly #request: ProjectRequest;
  readonly #jobs: Dispatcher;
  #plan: AppliedPlan | null = null;
  #unapplied: Batch[] = [];
  #plansAgain = false;
  #earlyLease: Lease | null = null;

  constructor(project: ProjectRef, deps: RunDeps, request: ProjectRequest, jobs: Dispatcher) {
    this.project = project;
    this.#deps = deps;
    this.#request = request;
    this.#jobs = jobs;
  }

  /** As things stand. Null for a repository with no document. */
  result(): ProjectResult | null {
    const error = this.fault?.message;
    if (this.#plan) return { ...this.#plan.result(), ...(error === undefined ? {} : { error }) };
    if (this.isPlanned) return null;
    return failedResult(this.project.name, error ?? `It has not been read yet. ${this.note ?? ''}`.trim());
  }

  /** Takes the lease for `underLease`, which must follow, if it is free now. A failure is left for that to meet. */
  async tryLease(): Promise<boolean> {
    this.#earlyLease = await this.#deps.leases.take(projectLease(this.project.id)).catch(() => null);
    return this.#earlyLease !== null;
  }

  /**
   * Runs the task while no other run can touch the project. A job is lost with the lease or with Redis's data.
   * Nobody knows then what it did, so it is never run again: the whole task is, under a new lease.
   */
  async underLease(task: LeasedTask): Promise<void> {
    const { options, logger } = this.#deps;
    let fault = await this.#leaseFor(task, 0);
    for (let plans = 1; fault?.kind === 'lost' && plans < Math.max(2, options.attempts); plans++) {
      logger.warn({ runId: this.#request.run.id, project: this.project.name }, `${fault.message} Planning afresh.`);
      // Leases are withheld for one term after such a loss, and that of the lost job may last for another.
      fault = await this.#leaseFor(task, 2 * options.leaseSeconds * 1000);
    }
    if (fault?.kind === 'lost') fault = { ...fault, message: `${fault.message} ${KEEPS_LAPSING}` };
    this.isStopped = !fault && this.#jobs.isStopped && (!this.isPlanned || this.#unapplied.length > 0);
    this.fault = this.isStopped && !this.isPlanned ? permanent(STOPPED) : fault;
    for (const batch of this.#unapplied.splice(0)) this.#plan?.abandon(batch, fault?.message ?? STOPPED);
    this.note = null;
  }

  async plan(holder: string): Promise<JobFault | null> {
    const { run, planOnly } = this.#request;
    const following = this.following && { following: this.following };
    this.following = null;
    const result = await this.#submit({ kind: 'plan', run, project: this.project, holder, ...following });
    if (!result || result.fault) return result?.fault ?? null;
    this.isPlanned = true;
    this.#plansAgain = result.plan?.plansAgain ?? false;
    this.#plan = result.plan ? new AppliedPlan(result.plan.result, this.#plan) : null;
    // Reversed, so that each batch is taken off the end and its payload can be freed.
    this.#unapplied = planOnly ? [] : (result.plan?.batches.toReversed() ?? []);
    this.progress.total = this.#unapplied.reduce((sum, { changes }) => sum + changes.length, this.progress.done);
    this.#jobs.tick();
    return null;
  }

  /** Applies the plan, and a second one if the first asks for that. */
  async apply(holder: string): Promise<JobFault | null> {
    const fault = await this.#applyBatches(holder);
    if (fault || !this.#plansAgain || this.#jobs.isStopped) return fault;
    return (await this.plan(holder)) ?? this.#applyBatches(holder);
  }

  async #applyBatches(holder: string): Promise<JobFault | null> {
    let failedInARow = 0;
    for (let batch = this.#unapplied.at(-1); batch; batch = this.#unapplied.at(-1)) {
      const result = await this.#submit({
        kind: 'apply',
        run: this.#request.run,
        project: this.project,
        holder,
        batch: this.#plan?.prepare(batch) ?? batch,
      });
      this.#plan?.record(result?.applied ?? []);
      if (!result || result.fault?.kind === 'lost') return result?.fault ?? null;
      if (!result.fault) this.#plan?.recordDashboard(batch, result.applied?.[0]);
      failedInARow = result.fault ? failedInARow + 1 : 0;
      const givesUp = failedInARow >= MOST_FAILED_JOBS || result.fault?.kind === 'throttled';
      for (const ended of this.#unapplied.splice(givesUp ? 0 : -1)) {
        if (result.fault) this.#plan?.abandon(ended, result.fault.message);
        this.progress.done += ended.changes.length;
      }
      this.#jobs.tick();
    }
    return null;
  }

  async #leaseFor(task: LeasedTask, graceMs: number): Promise<JobFault | null> {
    const { signal, tick } = this.#jobs;
    const busy = `Another run is working on ${this.project.name}.`;
    const onWait = () => {
      this.note = busy;
      tick();
    };
    const waitMs = this.#request.busyWaitMs + graceMs;
    const lease =
      this.#earlyLease ?? (await awaitLease(this.#deps, projectLease(this.project.id), waitMs, { signal, onWait }));
    this.#earlyLease = null;
    if (!lease) return signal.aborted ? null : permanent(`${busy} Try again when it is over.`);
    this.note = null;
    return task(lease.holder).finally(() => lease.release());
  }

  async #submit(job: Job): Promise<JobResult | null> {
    const result = await this.#jobs.submit(job, ({ applied = [], fault }) => {
      // What will be tried again has not failed yet, and a digest sent meanwhile must not say so.
      this.#plan?.record(applied.filter(({ outcome }) => outcome !== 'failed'));
      this.note = fault?.message ?? null;
    });
    this.note = null;
    return result;
  }
}
