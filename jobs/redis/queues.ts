import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { hashOf } from '../../src/model/marker.js';
import { KEY_PREFIX } from '../../src/state/ledgers/redis.js';
import { FAILED_JOBS_KEPT } from '../../src/state/run-history.js';
import { JOB_VERSION, jobSchema } from '../run/job.js';

export const QUEUE_PREFIX = `${KEY_PREFIX}:jobs:v${JOB_VERSION}`;
/** When each queue was last used. A changed configuration or a new token leaves one behind. */
const REGISTRY = `${QUEUE_PREFIX}-queues`;

export const payloadSchema = z.object({ version: z.literal(JOB_VERSION), replyTo: z.string(), job: jobSchema });
export type JobPayload = z.infer<typeof payloadSchema>;

/** Plans and reports need the configuration and its files, so only processes of one scope share those queues. */
export function nameInRedis(queue: string, scope: string): string {
  return queue.startsWith('apply-') ? queue.replaceAll(':', '-') : `${queue}-${hashOf(scope)}`;
}

/** The BullMQ queues, as their producer sees them. */
export class Queues {
  readonly #redis: Redis;
  readonly #attempts: number;
  readonly #open = new Map<string, Queue>();

  constructor(redis: Redis, attempts: number) {
    this.#redis = redis;
    this.#attempts = attempts;
  }

  named(name: string): Queue {
    const queue = this.#open.get(name) ?? this.#create(name);
    this.#open.set(name, queue);
    return queue;
  }

  async add(name: string, jobId: string, payload: JobPayload): Promise<void> {
    const queue = this.named(name);
    const { kind } = payload.job;
    // Said again with every job, since a flush forgets it.
    const serial = kind === 'apply' || kind === 'report' ? queue.setGlobalConcurrency(1) : null;
    await Promise.all([serial, this.#redis.zadd(REGISTRY, Date.now(), name)]);
    await queue.add(kind, payload, {
      jobId,
      attempts: this.#attempts,
      backoff: { type: 'custom' },
      removeOnComplete: true,
      removeOnFail: { count: FAILED_JOBS_KEPT.count, age: FAILED_JOBS_KEPT.ms / 1000 },
      stackTraceLimit: 0,
    });
  }

  async depth(name: string): Promise<number> {
    return this.named(name).getJobCountByTypes('waiting', 'active', 'delayed');
  }

  /** Removes the queues that have long been idle, with whatever is left in them. */
  async prune(): Promise<void> {
    for (const name of await this.#redis.zrangebyscore(REGISTRY, 0, Date.now() - FAILED_JOBS_KEPT.ms)) {
      if ((await this.#redis.zrem(REGISTRY, name)) === 1) await this.named(name).obliterate({ force: true });
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map((queue) => queue.close()));
  }

  #create(name: string): Queue {
    const options = { connection: this.#redis, prefix: QUEUE_PREFIX, streams: { events: { maxLen: 100 } } };
    // The connection reports outages, and a failed command rejects.
    return new Queue(name, options).on('error', () => {});
  }
}
