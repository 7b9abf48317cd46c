import pLimit, { type LimitFunction } from 'p-limit';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { ServiceContext } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import type { Answer, Job } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { perform, retryFor } from '../run/perform.js';
import { queueOf, type Runner, type Watcher } from '../run/runner.js';
import { waitUntil } from '../run/waiting.js';

interface Queue {
  limit: LimitFunction;
  pausedUntil: number;
  depth: number;
}

/** Runs jobs in this process, by the same rules as the BullMQ runner. It waits only through the clock. */
export class InProcessRunner implements Runner {
  readonly #leases: Leases;
  readonly #context: ServiceContext;
  readonly #options: RuntimeOptions;
  readonly #queues = new Map<string, Queue>();

  constructor(leases: Leases, context: ServiceContext, options: RuntimeOptions) {
    this.#leases = leases;
    this.#context = context;
    this.#options = options;
  }

  /** Nobody else can queue a job here. */
  serve(): void {}

  async run(work: JobHandlers, job: Job, watcher: Watcher): Promise<Answer | null> {
    const queue = this.#queueFor(job);
    queue.depth++;
    try {
      return await this.#untilFinal(work, job, watcher, queue);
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
  async #untilFinal(work: JobHandlers, job: Job, watcher: Watcher, queue: Queue): Promise<Answer | null> {
    const { clock, logger } = this.#context;
    let [spent, notBefore] = [0, 0];
    const attempt = async () => {
      if (watcher.signal.aborted || clock.now() < queue.pausedUntil) return null;
      const answer = await perform(work, job, this.#leases, logger);
      const retry = retryFor(answer, spent, this.#options.jobs, clock.now());
      if (!retry) return answer;
      notBefore = clock.now() + retry.waitMs;
      if (!retry.isThrottled) spent++;
      else if (job.kind === 'apply') queue.pausedUntil = notBefore;
      watcher.onSetback(answer);
      return null;
    };
    while (!watcher.signal.aborted) {
      await waitUntil(clock, Math.max(notBefore, queue.pausedUntil), watcher);
      const answer = await queue.limit(attempt);
      if (answer) return answer;
    }
    return null;
  }

  #queueFor(job: Job): Queue {
    const name = queueOf(job);
    const concurrency = name === 'plan' ? this.#options.concurrency : 1;
    const queue = this.#queues.get(name) ?? { limit: pLimit(concurrency), pausedUntil: 0, depth: 0 };
    this.#queues.set(name, queue);
    return queue;
  }
}
