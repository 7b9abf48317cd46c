import type { Redis } from 'ioredis';
import { KEY_PREFIX } from '../ledgers/redis.js';
import type { CacheStore } from './stored-cache.js';

/** A hash, which also holds the total size under `bytes`. */
const ENTRIES = `${KEY_PREFIX}:cache:entries`;
/** The entries' names, by the time of last use. */
const USED = `${KEY_PREFIX}:cache:used`;

/** ARGV: the name, its bytes, the time, the bound. */
const WRITE = `
local total = redis.call('HINCRBY', KEYS[1], 'bytes', #ARGV[2] - redis.call('HSTRLEN', KEYS[1], ARGV[1]))
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[1])
while total > tonumber(ARGV[4]) do
  local oldest = redis.call('ZPOPMIN', KEYS[2])[1]
  if not oldest then return redis.call('DEL', KEYS[1]) end
  total = redis.call('HINCRBY', KEYS[1], 'bytes', 0 - redis.call('HSTRLEN', KEYS[1], oldest))
  redis.call('HDEL', KEYS[1], oldest)
end`;

/** Shared by all replicas, since any of them may plan a project next. */
export class RedisCacheStore implements CacheStore {
  readonly #redis: Redis;
  readonly #mostBytes: number;
  readonly #readOnly: boolean;

  constructor(redis: Redis, mostBytes: number, readOnly = false) {
    this.#redis = redis;
    this.#mostBytes = mostBytes;
    this.#readOnly = readOnly;
  }

  async read(name: string): Promise<Buffer | null> {
    const noted = this.#readOnly ? null : this.#redis.zadd(USED, 'XX', Date.now(), name);
    const [bytes] = await Promise.all([this.#redis.hgetBuffer(ENTRIES, name), noted]);
    return bytes;
  }

  async write(name: string, bytes: Buffer): Promise<void> {
    await this.#redis.eval(WRITE, 2, ENTRIES, USED, name, bytes, Date.now(), this.#mostBytes);
  }
}
