import { setImmediate } from 'node:timers/promises';
import { type Job as BullJob, DelayedError, UnrecoverableError, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { ServiceContext } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { failureIn } from '../run/job.js';
import type { Leases } from '../run/leases.js';
import { perform, retryFor } from '../run/perform.js';
import type { Inbox } from './inbox.js';
import { payloadSchema, QUEUE_PREFIX, type Queues } from './queues.js';

export interface Workshop {
  redis: Redis;
  queues: Queues;
  inbox: Inbox;
  leases: Leases;
  context: ServiceContext;
  options: RuntimeOptions;
}

/** Spends an attempt, and tells BullMQ's backoff how long to wait. */
class Setback extends Error {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super(message);
    this.waitMs = waitMs;
  }
}

/** Takes jobs from one queue, and sends each answer to the process that queued the job. */
export class Consumer {
  work: JobHandlers;
  readonly #name: string;
  readonly #workshop: Workshop;
  readonly #worker: Worker;
  readonly #inHand = new Set<Promise<void>>();

  constructor(name: string, concurrency: number, work: JobHandlers, workshop: Workshop) {
    this.work = work;
    this.#name = name;
    this.#workshop = workshop;
    const { redis, context, options } = workshop;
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
      settings: { backoffStrategy: (_made, _type, error) => (error instanceof Setback ? error.waitMs : 1000) },
    });
    this.#worker.on('error', (error) => {
      // The connection reports an outage once; BullMQ would at every try.
      if (redis.status === 'ready' && error.message) context.logger.warn({ queue: name }, error.message);
    });
  }

  /** Takes no more jobs, and finishes those in hand. BullMQ's own wait never ends if it begins during a reconnection. */
  async drain(): Promise<void> {
    await this.#worker.pause(true);
    do {
      await Promise.allSettled(this.#inHand);
      // BullMQ shares this connection, so the ping follows its last word on a job, and any job that it was fetching.
      await setImmediate();
      await this.#workshop.redis.ping();
      await setImmediate();
    } while (this.#inHand.size > 0);
  }

  close(): Promise<void> {
    return this.#worker.close(true);
  }

  #take(queued: BullJob, token: string | undefined): Promise<void> {
    const processing = this.#process(queued, token).finally(() => this.#inHand.delete(processing));
    this.#inHand.add(processing);
    return processing;
  }

  async #process(queued: BullJob, token: string | undefined): Promise<void> {
    const { queues, inbox, leases, context, options } = this.#workshop;
    const payload = payloadSchema.safeParse(queued.data).data;
    if (!payload) {
      context.logger.error({ queue: this.#name, jobId: queued.id }, 'A job was refused: its payload is not valid.');
      throw new UnrecoverableError('The payload is not valid.');
    }
    const answer = await perform(this.work, payload.job, leases, context.logger);
    const retry = retryFor(answer, queued.attemptsMade, options.jobs, context.clock.now());
    await inbox.send(payload.replyTo, { jobId: queued.id ?? '', isFinal: retry === null, answer });
    const failure = failureIn(answer);
    if (failure === null) return;
    if (!retry) throw new UnrecoverableError(failure);
    if (!retry.isThrottled) throw new Setback(failure, retry.waitMs);
    // An apply queue has one credential, so it waits as a whole. The others serve every tracker, so only the job does.
    if (payload.job.kind === 'apply') {
      await queues.named(this.#name).rateLimit(retry.waitMs);
      throw Worker.RateLimitError();
    }
    await queued.moveToDelayed(Date.now() + retry.waitMs, token);
    throw new DelayedError();
  }
}
