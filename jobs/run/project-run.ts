import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { ProjectResult } from '../../src/model/run.js';
import type { Clock, Logger } from '../../src/model/service.js';
import type { Batch, ProjectRef, Run } from '../../src/sync/handlers.js';
import type { Answer, Fault, Job } from './job.js';
import { type Leases, projectLease } from './leases.js';
import { failedResult, Tally } from './tally.js';
import { awaitLease } from './waiting.js';

/** After this many in a row the tracker is taken to be down, and a long import does not retry its way to the end. */
const MOST_FAILED_JOBS = 3;
/** A lease is renewed from the event loop, which reading a very large document keeps busy. */
const KEEPS_LAPSING = 'Planning afresh did not help. If the process is short of CPU, raise jobs.leaseSeconds.';
const STOPPED = 'The run was stopped first. The next one takes it up.';

/** What a project needs from the run that it is part of. */
export interface Stage {
  run: Run;
  leases: Leases;
  clock: Clock;
  logger: Logger;
  options: RuntimeOptions['jobs'];
  signal: AbortSignal;
  planOnly: boolean;
  busyWaitMs: number;
  submit(job: Job, onSetback: (answer: Answer) => void): Promise<Answer | null>;
  /** Time has passed, or the project has moved on. */
  pulse(): void;
}

/** One project's part in a run: take its lease, plan, and apply the batches in order. */
export class ProjectRun {
  readonly project: ProjectRef;
  /** Counts of changes. */
  readonly progress = { done: 0, total: 0 };
  /** Why it is waiting. */
  note: string | null = null;
  /** Why it could not be planned. */
  fault: Fault | null = null;
  /** The run was stopped while this project had work left. */
  isCut = false;
  readonly #stage: Stage;
  #tally: Tally | null = null;
  #unapplied: Batch[] = [];
  #isLeftOut = false;

  constructor(project: ProjectRef, stage: Stage) {
    this.project = project;
    this.#stage = stage;
  }

  /** As things stand. Null for a repository with no document. */
  result(): ProjectResult | null {
    if (this.#isLeftOut) return null;
    const error = this.fault?.message;
    if (this.#tally) return { ...this.#tally.result(), ...(error === undefined ? {} : { error }) };
    return failedResult(this.project.name, error ?? `It has not been read yet. ${this.note ?? ''}`.trim());
  }

  /** A job is lost with the lease or with Redis's data. Nobody knows then what it did, so it is never run again. */
  async conduct(): Promise<void> {
    const { options, logger, run, signal } = this.#stage;
    let fault = await this.#underLease(0);
    for (let plans = 1; fault?.kind === 'lost' && plans < Math.max(2, options.attempts); plans++) {
      logger.warn({ runId: run.id, project: this.project.name }, `${fault.message} Planning afresh.`);
      // Leases are withheld for one term after such a loss, and that of the lost job may last for another.
      fault = await this.#underLease(2 * options.leaseSeconds * 1000);
    }
    if (fault?.kind === 'lost') fault = { ...fault, message: `${fault.message} ${KEEPS_LAPSING}` };
    const isPlanned = this.#tally !== null || this.#isLeftOut;
    this.isCut = !fault && signal.aborted && (!isPlanned || this.#unapplied.length > 0);
    this.fault = this.isCut && !isPlanned ? permanent(STOPPED) : fault;
    for (const batch of this.#unapplied.splice(0)) this.#tally?.abandon(batch, fault?.message ?? STOPPED);
    this.note = null;
  }

  async #underLease(graceMs: number): Promise<Fault | null> {
    const stage = this.#stage;
    const busy = `Another run is working on ${this.project.name}.`;
    const onWait = () => {
      this.note = busy;
      stage.pulse();
    };
    const deadline = stage.clock.now() + stage.busyWaitMs + graceMs;
    const lease = await awaitLease(stage, projectLease(this.project.id), deadline, { signal: stage.signal, onWait });
    if (!lease) return stage.signal.aborted ? null : permanent(`${busy} Try again when it is over.`);
    this.note = null;
    try {
      return (await this.#plan(lease.holder)) ?? (await this.#apply(lease.holder));
    } finally {
      await lease.release();
    }
  }

  async #plan(holder: string): Promise<Fault | null> {
    const answer = await this.#submit({ kind: 'plan', run: this.#stage.run, project: this.project, holder });
    if (!answer || answer.fault) return answer?.fault ?? null;
    this.#isLeftOut = !answer.plan;
    if (answer.plan) this.#tally = new Tally(answer.plan.result, this.#tally);
    // Reversed, so that each batch is taken off the end and its payload can be freed.
    this.#unapplied = this.#stage.planOnly ? [] : (answer.plan?.batches.toReversed() ?? []);
    this.progress.total = this.#unapplied.reduce((sum, { changes }) => sum + changes.length, this.progress.done);
    this.#stage.pulse();
    return null;
  }

  async #apply(holder: string): Promise<Fault | null> {
    let failedInARow = 0;
    for (let batch = this.#unapplied.at(-1); batch; batch = this.#unapplied.at(-1)) {
      const answer = await this.#submit({ kind: 'apply', run: this.#stage.run, project: this.project, holder, batch });
      this.#tally?.record(answer?.applied ?? []);
      if (!answer || answer.fault?.kind === 'lost') return answer?.fault ?? null;
      failedInARow = answer.fault ? failedInARow + 1 : 0;
      for (const ended of this.#unapplied.splice(failedInARow < MOST_FAILED_JOBS ? -1 : 0)) {
        if (answer.fault) this.#tally?.abandon(ended, answer.fault.message);
        this.progress.done += ended.changes.length;
      }
      this.#stage.pulse();
    }
    return null;
  }

  async #submit(job: Job): Promise<Answer | null> {
    const answer = await this.#stage.submit(job, ({ applied = [], fault }) => {
      // What will be tried again has not failed yet, and a digest sent meanwhile must not say so.
      this.#tally?.record(applied.filter(({ outcome }) => outcome !== 'failed'));
      this.note = fault?.message ?? null;
    });
    this.note = null;
    return answer;
  }
}

const permanent = (message: string): Fault => ({ kind: 'permanent', message, retryAt: null });
