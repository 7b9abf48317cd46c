import pLimit, { type LimitFunction } from 'p-limit';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { ServiceContext } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import type { Job, JobResult } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { attemptJob, retryFor } from '../run/perform.js';
import { type JobObserver, queueOf, type Runner } from '../run/runner.js';
import { wait } from '../run/waiting.js';

interface LocalQueue {
  limit: LimitFunction;
  /** The latest wait for a rate limit. */
  pause: { from: number; until: number };
  depth: number;
}

/** Runs jobs in this process, by the same rules as the BullMQ runner. It waits only through the clock. */
export class InProcessRunner implements Runner {
  readonly #leases: Leases;
  readonly #context: ServiceContext;
  readonly #options: RuntimeOptions;
  readonly #queues = new Map<string, LocalQueue>();

  constructor(leases: Leases, context: ServiceContext, options: RuntimeOptions) {
    this.#leases = leases;
    this.#context = context;
    this.#options = options;
  }

  /** Nobody else can queue a job here. */
  serve(): void {}

  async run(handlers: JobHandlers, job: Job, observer: JobObserver): Promise<JobResult | null> {
    const queue = this.#queueFor(job);
    queue.depth++;
    try {
      return await this.#untilFinal(handlers, job, observer, queue);
    } finally {
      queue.depth--;
    }
  }

  async depths(): Promise<Map<string, number>> {
    return new Map([...this.#queues].map(([name, { depth }]) => [name, depth]));
  }

  /** Each job is awaited by its run. */
  async close(): Promise<void> {}

  /** A job waits outside its queue's limit, so that it holds up only those that share its credential's throttle. */
  async #untilFinal(
    handlers: JobHandlers,
    job: Job,
    observer: JobObserver,
    queue: LocalQueue,
  ): Promise<JobResult | null> {
    const { clock, logger } = this.#context;
    let [spent, waitMs] = [0, 0];
    // A pause that began later than now was set on a clock that has since been put back.
    const pausedMs = () => (clock.now() < queue.pause.from ? 0 : queue.pause.until - clock.now());
    const attempt = async () => {
      if (observer.signal.aborted || pausedMs() > 0) return null;
      const result = await attemptJob(handlers, job, this.#leases, logger);
      const retry = retryFor(result, spent, this.#options.jobs, clock.now());
      if (!retry) return result;
      waitMs = retry.waitMs;
      if (!retry.isThrottled) spent++;
      else if (job.kind === 'apply') queue.pause = { from: clock.now(), until: clock.now() + waitMs };
      observer.onRetry(result);
      return null;
    };
    while (!observer.signal.aborted) {
      await wait(clock, Math.max(waitMs, pausedMs()), observer);
      waitMs = 0;
      const result = await queue.limit(attempt);
      if (result) return result;
    }
    return null;
  }

  #queueFor(job: Job): LocalQueue {
    const name = queueOf(job);
    const concurrency = name === 'plan' ? this.#options.concurrency : 1;
    const queue = this.#queues.get(name) ?? { limit: pLimit(concurrency), pause: { from: 0, until: 0 }, depth: 0 };
    this.#queues.set(name, queue);
    return queue;
  }
}
