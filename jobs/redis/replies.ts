import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { KEY_PREFIX } from '../../src/state/ledgers/redis.js';
import { parseStored } from '../../src/state/stored.js';
import { JOB_VERSION, jobResultSchema } from '../run/job.js';

/** For the replies to a process that has died. */
const KEPT_SECONDS = 3600;
const LISTEN_SECONDS = 5;

const replySchema = z.object({
  version: z.literal(JOB_VERSION),
  jobId: z.string(),
  isFinal: z.boolean(),
  /** This name, like `inbox` in the key, is part of the format that replicas exchange. */
  answer: jobResultSchema,
});
export type JobReply = Omit<z.infer<typeof replySchema>, 'version'>;

const keyOf = (address: string): string => `${KEY_PREFIX}:inbox:${address}`;

/**
 * Where a process receives the results of its jobs. They are not BullMQ return values, because BullMQ copies each
 * of those into its event stream, where a plan of many megabytes would stay long after its run.
 */
export class Replies {
  readonly address = randomUUID();
  readonly #redis: Redis;
  readonly #listener: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.#listener = redis.duplicate();
  }

  async send(address: string, reply: JobReply): Promise<void> {
    const key = keyOf(address);
    const text = JSON.stringify({ version: JOB_VERSION, ...reply });
    await Promise.all([this.#redis.rpush(key, text), this.#redis.expire(key, KEPT_SECONDS)]);
  }

  /** Null when no reply has come for a while. */
  async receive(): Promise<JobReply | null> {
    for (;;) {
      const popped = await this.#listener.blpop(keyOf(this.address), LISTEN_SECONDS);
      const reply = popped && parseStored(replySchema, popped[1]);
      if (reply !== undefined) return reply;
    }
  }

  close(): void {
    this.#listener.disconnect();
  }
}
