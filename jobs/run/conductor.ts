import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import { dayIn } from '../../src/model/day.js';
import { InputError, type ServiceError } from '../../src/model/errors.js';
import type { ProjectResult, RunResult } from '../../src/model/run.js';
import type { Clock, Logger } from '../../src/model/service.js';
import { type JobHandlers, type Run, withOrigin } from '../../src/sync/handlers.js';
import { type Answer, type Fault, failureIn, type Job, serviceErrorOf } from './job.js';
import type { Leases } from './leases.js';
import { ProjectRun, type Stage } from './project-run.js';
import type { Runner } from './runner.js';
import { failedResult } from './tally.js';

export interface Venue {
  runner: Runner;
  leases: Leases;
  clock: Clock;
  logger: Logger;
  options: RuntimeOptions['jobs'];
  /** Nothing is applied or reported. */
  planOnly: boolean;
}

export interface Commission {
  run: Run;
  entries: readonly string[];
  /** Stops the run after the jobs in hand. It then sends no digest. */
  signal?: AbortSignal | undefined;
  /** Waits for a project that another run holds, for however long that takes. */
  isPatient?: boolean;
  /** The run is being resumed, and its digest has gone out. */
  isReported?: boolean;
  /** Counts of changes, and what the run is waiting for. */
  onProgress?: ((done: number, total: number, note: string | null) => void) | undefined;
  /** The digest has gone out. `sofar` is given when the run had to send it before its end. */
  onReported?: (sofar: RunOutcome | null) => void;
}

export interface FailedJob {
  kind: Job['kind'];
  project: string | null;
  message: string;
  at: number;
}

export interface RunOutcome {
  result: RunResult;
  /** Of the channels that could not be told. */
  failures: ServiceError[];
  failedJobs: FailedJob[];
  /** The entry that each project comes from, by name. */
  entryOf: Map<string, string>;
  /** Set when bad input is all that the run met. */
  inputError: InputError | null;
  /** It was stopped with work left. */
  isStopped: boolean;
}

/** Its id sorts by time. */
export function newRun(now: number, today: Run['today'], overrides: Run['overrides']): Run {
  const stamp = new Date(now).toISOString().replace(/[-:]|\.\d+/g, '');
  return { id: `${stamp}-${randomBytes(3).toString('hex')}`, startedAt: now, today, overrides };
}

/**
 * Hands a run's jobs to the runner and gathers their answers. All that it knows is in memory, on purpose: when its
 * process dies, the run is resumed by planning afresh from the tracker, and its leftover jobs are void.
 */
export class Conductor {
  readonly #work: JobHandlers;
  readonly #venue: Venue;
  readonly #commission: Commission;
  readonly #signal: AbortSignal;
  readonly #reportAt: number;
  readonly #failedJobs: FailedJob[] = [];
  #projects: ProjectRun[] = [];
  #lost: ProjectResult[] = [];
  #discoveryFault: Fault | null = null;
  #isCut = false;
  #isOver = false;
  #report: Promise<Answer | null> | null = null;

  constructor(work: JobHandlers, venue: Venue, commission: Commission) {
    this.#work = work;
    this.#venue = venue;
    this.#commission = commission;
    this.#signal = commission.signal ?? new AbortController().signal;
    // Each waiting job may listen to it.
    setMaxListeners(0, this.#signal);
    this.#reportAt = venue.clock.now() + venue.options.reportAfterSeconds * 1000;
  }

  async conduct(): Promise<RunOutcome> {
    await this.#discover();
    // Every project gives its lease back before an error leaves here.
    const endings = await Promise.allSettled(this.#projects.map((project) => project.conduct()));
    this.#isOver = true;
    const answer = await this.#reportOnce();
    for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
    return this.#outcome(answer);
  }

  #outcome(answer: Answer | null): RunOutcome {
    return {
      result: this.#result(),
      failures: (answer?.untold ?? (answer?.fault ? [answer.fault] : [])).map(serviceErrorOf),
      failedJobs: this.#failedJobs,
      entryOf: new Map([
        ...this.#commission.entries.map((entry) => [entry, entry] as const),
        ...this.#projects.map(({ project }) => [project.name, project.entry] as const),
      ]),
      inputError: this.#inputError(),
      isStopped: this.#isCut || this.#projects.some(({ isCut }) => isCut),
    };
  }

  async #discover(): Promise<void> {
    const { run, entries, isPatient } = this.#commission;
    const failAll = (reason: string) => {
      this.#lost = entries.map((name) => failedResult(name, reason));
    };
    failAll('Its projects have not been listed yet.');
    const answer = await this.#submitUntilAnswered({ kind: 'discover', run, entries: [...entries] });
    this.#discoveryFault = answer?.fault ?? null;
    if (answer?.fault) failAll(answer.fault.message);
    if (!answer?.discovery) return;
    const stage: Stage = {
      ...this.#venue,
      run,
      signal: this.#signal,
      busyWaitMs: isPatient ? Number.POSITIVE_INFINITY : this.#venue.options.busyWaitSeconds * 1000,
      submit: (job, onSetback) => this.#submit(job, onSetback),
      pulse: () => this.#pulse(),
    };
    this.#lost = answer.discovery.lost;
    this.#projects = answer.discovery.projects.map((project) => new ProjectRun(project, stage));
  }

  /** The deadline is checked here and not by a timer, so that a simulated clock is only ever moved by real waits. */
  #pulse(): void {
    // `conduct` awaits the same promise, and meets any failure there.
    if (this.#venue.clock.now() >= this.#reportAt && !this.#report) this.#reportOnce().catch(() => {});
    const { onProgress } = this.#commission;
    if (!onProgress) return;
    const sum = (count: 'done' | 'total') => this.#projects.reduce((sofar, each) => sofar + each.progress[count], 0);
    onProgress(sum('done'), sum('total'), this.#projects.find(({ note }) => note !== null)?.note ?? null);
  }

  #reportOnce(): Promise<Answer | null> {
    this.#report ??= this.#sendReport();
    return this.#report;
  }

  async #sendReport(): Promise<Answer | null> {
    const { run, isReported, onReported } = this.#commission;
    if (this.#venue.planOnly || isReported) return null;
    const answer = await this.#submitUntilAnswered({ kind: 'report', run, result: this.#result() });
    if (answer) onReported?.(this.#isOver ? null : this.#outcome(answer));
    return answer;
  }

  /** For the jobs that need no fresh plan when they are lost. */
  async #submitUntilAnswered(job: Job): Promise<Answer | null> {
    for (let tries = 1; ; tries++) {
      const answer = await this.#submit(job, () => {});
      this.#isCut ||= answer === null;
      if (answer?.fault?.kind !== 'lost' || tries > this.#venue.options.attempts) return answer;
    }
  }

  async #submit(job: Job, onSetback: (answer: Answer) => void): Promise<Answer | null> {
    if (this.#signal.aborted) return null;
    const { runner, logger } = this.#venue;
    const project = 'project' in job ? job.project.name : null;
    const fields = { runId: job.run.id, job: job.kind, project };
    const answer = await runner.run(this.#work, job, {
      signal: this.#signal,
      onWait: () => this.#pulse(),
      onSetback: (setback) => {
        const level = setback.fault?.kind === 'throttled' ? 'info' : 'warn';
        logger[level](fields, `${setback.fault?.message} The job will be tried again.`);
        onSetback(setback);
      },
    });
    const message = answer && failureIn(answer);
    if (message) {
      logger.error(fields, message);
      this.#failedJobs.push({ kind: job.kind, project, message, at: this.#venue.clock.now() });
    }
    return answer;
  }

  #result(): RunResult {
    const { run, entries } = this.#commission;
    const timezone = this.#work.entries.find(({ name }) => entries.includes(name))?.timezone ?? 'UTC';
    const projects = this.#projects.flatMap((each) => {
      const result = each.result();
      return result ? withOrigin(result, each.project) : [];
    });
    return { today: run.today ?? dayIn(timezone, run.startedAt), projects: [...projects, ...this.#lost] };
  }

  #inputError(): InputError | null {
    const faults = this.#discoveryFault ? [this.#discoveryFault] : this.#projects.map(({ fault }) => fault);
    const isAllInput = faults.every((fault) => fault?.kind === 'input');
    const isWhole = this.#discoveryFault !== null || this.#lost.length === 0;
    return faults[0] && isAllInput && isWhole ? new InputError(faults[0].message) : null;
  }
}
