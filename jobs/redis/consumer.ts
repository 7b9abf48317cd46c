import { setImmediate } from 'node:timers/promises';
import { type Job as BullJob, DelayedError, UnrecoverableError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { ServiceContext } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { failureIn } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { attemptJob, retryFor } from '../run/perform.js';
import { payloadSchema, QUEUE_PREFIX, type Queues } from './queues.js';
import type { Replies } from './replies.js';

export interface QueueDeps {
  redis: Redis;
  queues: Queues;
  replies: Replies;
  leases: Leases;
  context: ServiceContext;
  options: RuntimeOptions;
}

/** Spends an attempt, and tells BullMQ's backoff how long to wait. */
class RetryableError extends Error {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super(message);
    this.waitMs = waitMs;
  }
}

/** Takes jobs from one queue, and sends each result to the process that queued the job. */
export class Consumer {
  handlers: JobHandlers;
  readonly #name: string;
  readonly #deps: QueueDeps;
  readonly #worker: Worker;
  readonly #active = new Set<Promise<void>>();

  constructor(name: string, concurrency: number, handlers: JobHandlers, deps: QueueDeps) {
    this.handlers = handlers;
    this.#name = name;
    this.#deps = deps;
    const { redis, context, options } = deps;
    const termMs = Math.ceil(options.jobs.leaseSeconds * 1000);
    this.#worker = new Worker(name, (job, token) => this.#take(job, token), {
      connection: redis,
      prefix: QUEUE_PREFIX,
      concurrency,
      // Parsing a huge document blocks the renewal, and a plan that seemed stalled would be made twice.
      lockDuration: name.startsWith('plan') ? 4 * termMs : termMs,
      lockRenewTime: Math.ceil(termMs / 3),
      stalledInterval: Math.ceil(termMs / 6),
      maxStalledCount: options.jobs.attempts,
      // Short, since either wait can outlast `close` and keep the process alive.
      runRetryDelay: 1000,
      maximumRateLimitDelay: 2000,
      // The rate limiter does the limiting. BullMQ honours `rateLimit` only where a limiter is set.
      limiter: { max: 1e9, duration: 1 },
      settings: { backoffStrategy: (_made, _type, error) => (error instanceof RetryableError ? error.waitMs : 1000) },
    });
    this.#worker.on('error', (error) => {
      // The connection reports an outage once; BullMQ would at every try.
      if (redis.status === 'ready' && error.message) context.logger.warn({ queue: name }, error.message);
    });
  }

  /** Takes no more jobs, and finishes the active ones. BullMQ's own wait never ends if it begins during a reconnection. */
  async drain(): Promise<void> {
    await this.#worker.pause(true);
    do {
      await Promise.allSettled(this.#active);
      // BullMQ shares this connection, so the ping returns only after it has finished or fetched a job.
      await setImmediate();
      await this.#deps.redis.ping();
      await setImmediate();
    } while (this.#active.size > 0);
  }

  close(): Promise<void> {
    return this.#worker.close(true);
  }

  #take(queued: BullJob, token: string | undefined): Promise<void> {
    const processing = this.#process(queued, token).finally(() => this.#active.delete(processing));
    this.#active.add(processing);
    return processing;
  }

  async #process(queued: BullJob, token: string | undefined): Promise<void> {
    const { queues, replies, leases, context, options } = this.#deps;
    const payload = payloadSchema.safeParse(queued.data).data;
    if (!payload) {
      context.logger.error({ queue: this.#name, jobId: queued.id }, 'A job was refused: its payload is not valid.');
      throw new UnrecoverableError('The payload is not valid.');
    }
    const result = await attemptJob(this.handlers, payload.job, leases, context.logger);
    const retry = retryFor(result, queued.attemptsMade, options.jobs, context.clock.now());
    await replies.send(payload.replyTo, { jobId: queued.id ?? '', isFinal: retry === null, answer: result });
    const failure = failureIn(result);
    if (failure === null) return;
    if (!retry) throw new UnrecoverableError(failure);
    if (!retry.isThrottled) throw new RetryableError(failure, retry.waitMs);
    // An apply queue has one credential, so it waits as a whole. The others serve every tracker, so only the job does.
    if (payload.job.kind === 'apply') {
      await queues.named(this.#name).rateLimit(retry.waitMs);
      throw Worker.RateLimitError();
    }
    await queued.moveToDelayed(Date.now() + retry.waitMs, token);
    throw new DelayedError();
  }
}
