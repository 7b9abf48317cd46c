import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import { messageOf } from '../../src/model/errors.js';
import { LONGEST_THROTTLE_MS, type ServiceContext } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { JOB_VERSION, type Job, type JobResult, lostResult } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { applyQueue, type JobObserver, queueOf, type Runner } from '../run/runner.js';
import type { RedisConnection } from './connection.js';
import { Consumer, type QueueDeps } from './consumer.js';
import { nameInRedis, Queues } from './queues.js';
import { Replies } from './replies.js';

const WATCHDOG_MS = 250;
const ENDED = ['unknown', 'failed', 'completed'];

interface PendingJob {
  queue: string;
  observer: JobObserver;
  settle(result: JobResult | null): void;
  isQueued: boolean;
  /** Its run has been told why it waits. */
  isExplained: boolean;
}

/** Hands jobs to BullMQ, where any process with the same files or credentials may take them, this one included. */
export class BullRunner implements Runner {
  readonly #connection: RedisConnection;
  readonly #deps: QueueDeps;
  readonly #consumers = new Map<string, Consumer>();
  readonly #pending = new Map<string, PendingJob>();
  readonly #loops = new Set<string>();
  #isClosed = false;
  #checkedAt = 0;

  constructor(connection: RedisConnection, leases: Leases, context: ServiceContext, options: RuntimeOptions) {
    const { redis } = connection;
    this.#connection = connection;
    const queues = new Queues(redis, options.jobs.attempts);
    this.#deps = { redis, queues, replies: new Replies(redis), leases, context, options };
  }

  serve(handlers: JobHandlers): void {
    for (const queue of ['plan', 'report', ...handlers.credentials.map(applyQueue)]) this.#consume(queue, handlers);
  }

  async run(handlers: JobHandlers, job: Job, observer: JobObserver): Promise<JobResult | null> {
    const { queues, replies } = this.#deps;
    const queue = this.#consume(queueOf(job), handlers);
    const jobId = `${job.run.id}-${job.kind}-${randomBytes(6).toString('hex')}`;
    const pending: PendingJob = { queue, observer, settle() {}, isQueued: false, isExplained: false };
    const result = new Promise<JobResult | null>((resolve) => {
      pending.settle = resolve;
    });
    this.#pending.set(jobId, pending);
    try {
      if (job.kind === 'discover') await queues.prune();
      await queues.add(queue, jobId, { version: JOB_VERSION, replyTo: replies.address, job });
      pending.isQueued = true;
      void this.#repeat('listening', () => this.#receive());
      void this.#repeat('watchdog', () => this.#watch());
      return await result;
    } finally {
      this.#pending.delete(jobId);
    }
  }

  async depths(): Promise<Map<string, number>> {
    const { queues } = this.#deps;
    const names = [...this.#consumers.keys()];
    return new Map(await Promise.all(names.map(async (name) => [name, await queues.depth(name)] as const)));
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#deps.replies.close();
    const consumers = [...this.#consumers.values()];
    // What cannot be handed back to Redis lapses by itself.
    const tryTo = (steps: Promise<void>[]) => this.#connection.unlessFailing(Promise.all(steps), 1000).catch(() => {});
    await tryTo(consumers.map((consumer) => consumer.drain()));
    await tryTo([...consumers.map((consumer) => consumer.close()), this.#deps.queues.close()]);
    for (const pending of this.#pending.values()) pending.settle(null);
  }

  #consume(queue: string, handlers: JobHandlers): string {
    const name = nameInRedis(queue, handlers.scope);
    const concurrency = queue === 'plan' ? this.#deps.options.concurrency : 1;
    const consumer = this.#consumers.get(name) ?? new Consumer(name, concurrency, handlers, this.#deps);
    consumer.handlers = handlers;
    this.#consumers.set(name, consumer);
    return name;
  }

  /** Repeats the step for as long as a job is awaited, unless that is being done already. */
  async #repeat(name: string, step: () => Promise<void>): Promise<void> {
    if (this.#loops.has(name)) return;
    this.#loops.add(name);
    while (this.#pending.size > 0 && !this.#isClosed) {
      await step().catch(async (error: unknown) => {
        if (this.#isClosed) return;
        this.#deps.context.logger.warn({}, `Redis refused a command: ${messageOf(error)}`);
        await setTimeout(1000);
      });
    }
    this.#loops.delete(name);
  }

  async #receive(): Promise<void> {
    const reply = await this.#deps.replies.receive();
    const pending = reply && this.#pending.get(reply.jobId);
    if (!reply || !pending) return;
    const isWithdrawn = pending.observer.signal.aborted && reply.answer.fault?.kind === 'lost';
    if (reply.isFinal) pending.settle(isWithdrawn ? null : reply.answer);
    else pending.observer.onRetry(reply.answer);
    pending.isExplained = true;
  }

  /** A queue that another run's job has paused would otherwise keep this one waiting, perhaps for an hour, in silence. */
  async #explainPause(pending: PendingJob): Promise<void> {
    const { queues, context } = this.#deps;
    const pausedMs = await queues.named(pending.queue).getRateLimitTtl();
    // Only a Redis whose clock ran fast has a pause this long.
    if (pausedMs > LONGEST_THROTTLE_MS) await queues.named(pending.queue).removeRateLimitKey();
    if (pausedMs < 1000 || pausedMs > LONGEST_THROTTLE_MS || pending.isExplained) return;
    pending.isExplained = true;
    const retryAt = context.clock.now() + pausedMs;
    const message = `A rate limit has paused the queue until ${new Date(retryAt).toISOString()}.`;
    pending.observer.onRetry({ fault: { kind: 'throttled', message, retryAt } });
  }

  /** Withdraws the jobs of stopped runs and, less often, looks for those that vanished. */
  async #watch(): Promise<void> {
    await setTimeout(WATCHDOG_MS, undefined, { ref: false });
    const { queues, replies, options } = this.#deps;
    const isLivenessCheck = performance.now() - this.#checkedAt > (options.jobs.leaseSeconds * 1000) / 6;
    const check = async ([jobId, pending]: [string, PendingJob]) => {
      const { queue, observer } = pending;
      if (isLivenessCheck && !pending.isExplained) await this.#explainPause(pending);
      observer.onWait();
      // BullMQ does not remove a job that is active.
      const isGone = observer.signal.aborted
        ? (await queues.named(queue).remove(jobId)) === 1
        : isLivenessCheck && ENDED.includes(await queues.named(queue).getJobState(jobId));
      // A job replies before it leaves its queue, so a real reply arrives before this one, and wins.
      if (isGone)
        await replies.send(replies.address, { jobId, isFinal: true, answer: lostResult('A job vanished from Redis.') });
    };
    await Promise.all([...this.#pending].filter(([, { isQueued }]) => isQueued).map(check));
    if (isLivenessCheck) this.#checkedAt = performance.now();
  }
}
