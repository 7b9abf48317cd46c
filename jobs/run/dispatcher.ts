import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { Clock, Logger } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { failureIn, type Job, type JobFault, type JobResult } from './job.js';
import type { Leases } from './leases.js';
import { queueOf, type Runner } from './runner.js';

export interface RunDeps {
  handlers: JobHandlers;
  runner: Runner;
  leases: Leases;
  clock: Clock;
  logger: Logger;
  options: RuntimeOptions['jobs'];
}

export interface FailedJob {
  kind: Job['kind'];
  project: string | null;
  message: string;
  at: number;
}

const GAVE_UP = 'The rate limit did not lift, so this run gave up. The next one tries again.';

/** The waits that one queue has spent on rate limits since a job in it last made progress. */
interface ThrottleCount {
  waits: number;
  /** Jobs that are throttled before this time share the wait that was counted last. */
  waitEndsAt: number;
  fault: JobFault | null;
  giveUp: AbortController;
}

/** Hands one run's jobs to the runner, logs how they fare, and ends the wait for a rate limit that never lifts. */
export class Dispatcher {
  readonly failed: FailedJob[] = [];
  readonly signal: AbortSignal;
  /** Tells the run that time has passed, or that a project has moved on. */
  readonly tick: () => void;
  readonly #deps: RunDeps;
  readonly #throttles = new Map<string, ThrottleCount>();

  constructor(deps: RunDeps, signal: AbortSignal | undefined, tick: () => void) {
    this.#deps = deps;
    this.signal = signal ?? new AbortController().signal;
    this.tick = tick;
  }

  get isStopped(): boolean {
    return this.signal.aborted;
  }

  /** The job's last result; null if the run was stopped first. */
  async submit(job: Job, onRetry?: (result: JobResult) => void): Promise<JobResult | null> {
    const { runner, handlers, logger, clock } = this.#deps;
    const project = 'project' in job ? job.project.name : null;
    const fields = { runId: job.run.id, job: job.kind, project };
    const count = this.#countFor(job);
    // An apply queue has one credential, so its jobs give up together. The others serve every tracker.
    const giveUp = job.kind === 'apply' ? count.giveUp : new AbortController();
    const signal = AbortSignal.any([this.signal, giveUp.signal]);
    let mostApplied = 0;
    const retrying = (attempt: JobResult) => {
      const { fault, applied = [] } = attempt;
      const done = applied.filter(({ outcome }) => outcome === 'applied').length;
      if (done > mostApplied) [mostApplied, count.waits] = [done, 0];
      const isThrottled = fault?.kind === 'throttled';
      if (isThrottled && !this.#mayWait(count, fault)) giveUp.abort();
      else logger[isThrottled ? 'info' : 'warn'](fields, `${fault?.message} The job will be tried again.`);
      onRetry?.(attempt);
    };

    let result = signal.aborted
      ? null
      : await runner.run(handlers, job, { signal, onWait: this.tick, onRetry: retrying });
    if (!result && count.fault && !this.isStopped) result = { fault: count.fault };
    if (result?.fault?.kind === 'throttled')
      result.fault = { ...result.fault, message: `${result.fault.message} ${GAVE_UP}` };
    else if (result && !result.fault) count.waits = 0;
    const message = result && failureIn(result);
    if (message) {
      logger.error(fields, message);
      this.failed.push({ kind: job.kind, project, message, at: clock.now() });
    }
    return result;
  }

  #mayWait(count: ThrottleCount, fault: JobFault): boolean {
    const now = this.#deps.clock.now();
    if (now >= count.waitEndsAt) [count.waits, count.waitEndsAt] = [count.waits + 1, fault.retryAt ?? now + 1000];
    count.fault = fault;
    return count.waits <= this.#deps.options.throttleRetries;
  }

  #countFor(job: Job): ThrottleCount {
    const queue = queueOf(job);
    const count = this.#throttles.get(queue) ?? { waits: 0, waitEndsAt: 0, fault: null, giveUp: new AbortController() };
    this.#throttles.set(queue, count);
    return count;
  }
}
