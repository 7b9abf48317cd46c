import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { KEY_PREFIX } from '../../src/state/ledgers/redis.js';
import { parseStored } from '../../src/state/stored.js';
import { answerSchema, JOB_VERSION } from '../run/job.js';

/** For the letters of a process that has died. */
const KEPT_SECONDS = 3600;
const LISTEN_SECONDS = 5;

const letterSchema = z.object({
  version: z.literal(JOB_VERSION),
  jobId: z.string(),
  isFinal: z.boolean(),
  answer: answerSchema,
});
export type Letter = Omit<z.infer<typeof letterSchema>, 'version'>;

const keyOf = (address: string): string => `${KEY_PREFIX}:inbox:${address}`;

/**
 * Where a process receives the answers to its jobs. They are not BullMQ return values, because BullMQ copies each
 * of those into its event stream, where a plan of many megabytes would stay long after its run.
 */
export class Inbox {
  readonly address = randomUUID();
  readonly #redis: Redis;
  readonly #listener: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.#listener = redis.duplicate();
  }

  async send(address: string, letter: Letter): Promise<void> {
    const key = keyOf(address);
    const text = JSON.stringify({ version: JOB_VERSION, ...letter });
    await Promise.all([this.#redis.rpush(key, text), this.#redis.expire(key, KEPT_SECONDS)]);
  }

  /** Null when the inbox has stayed empty for a while. */
  async receive(): Promise<Letter | null> {
    for (;;) {
      const popped = await this.#listener.blpop(keyOf(this.address), LISTEN_SECONDS);
      const letter = popped && parseStored(letterSchema, popped[1]);
      if (letter !== undefined) return letter;
    }
  }

  close(): void {
    this.#listener.disconnect();
  }
}
