import type { Redis } from 'ioredis';
import type { Ledger } from '../../model/ledger.js';
import { pickEntries } from './memory.js';

/** Every key that debtsync keeps in Redis starts with this. */
export const KEY_PREFIX = 'debtsync';
const VERSION = 1;

const keyOf = (table: string): string => `${KEY_PREFIX}:ledger:v${VERSION}:${table}`;

/** A hash for each table. It is as durable as the server's persistence makes it. */
export class RedisLedger implements Ledger {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async readTable(table: string): Promise<Map<string, string>> {
    return new Map(Object.entries(await this.#redis.hgetall(keyOf(table))));
  }

  async read(table: string, keys: readonly string[]): Promise<Map<string, string>> {
    if (keys.length === 0) return new Map();
    const values = (await this.#redis.call('HMGET', [keyOf(table), ...keys])) as (string | null)[];
    return pickEntries(keys, (_key, index) => values[index]);
  }

  async write(table: string, entries: Readonly<Record<string, string | null>>): Promise<void> {
    const all = Object.entries(entries);
    if (all.length === 0) return;
    const set = all.flatMap(([key, value]) => (value === null ? [] : [key, value]));
    const deleted = all.flatMap(([key, value]) => (value === null ? [key] : []));
    const transaction = this.#redis.multi();
    if (set.length > 0) transaction.call('HSET', [keyOf(table), ...set]);
    if (deleted.length > 0) transaction.call('HDEL', [keyOf(table), ...deleted]);
    // A refused transaction says only that it was aborted. The cause, such as a full Redis, is in `previousErrors`.
    const replies = await transaction.exec().catch((error: { previousErrors?: Error[] }) => {
      throw error.previousErrors?.[0] ?? error;
    });
    for (const [error] of replies ?? []) if (error) throw error;
  }

  async drop(table: string): Promise<void> {
    await this.#redis.unlink(keyOf(table));
  }
}
