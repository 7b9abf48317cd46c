import { messageOf, ServiceError } from '../../src/model/errors.js';
import { RedisCacheStore } from '../../src/state/caches/redis.js';
import { CACHE_BYTES, StoredCache } from '../../src/state/caches/stored-cache.js';
import { RedisLedger } from '../../src/state/ledgers/redis.js';
import type { RuntimeDeps } from '../runtime.js';
import { judgeServer } from './checkup.js';
import { RedisConnection } from './connection.js';
import { RedisLeases } from './leases.js';
import { RedisRateLimiter } from './rate-limiter.js';

type BaseDeps = Omit<RuntimeDeps, 'ledger'>;

async function sharedDeps(connection: RedisConnection, base: BaseDeps): Promise<Partial<RuntimeDeps>> {
  const { redis, address } = connection;
  const { clock, logger } = base.context;
  const info = await redis.info();
  const { subject, verdict, message } = judgeServer(address, info);
  if (verdict === 'failed') throw new Error(message);
  if (verdict === 'warning') logger.warn({}, `${subject}: ${message}`);
  // A full Redis stops every run, so the cache leaves most of a limited one free.
  const memory = Number(/^maxmemory:(\d+)/m.exec(info)?.[1]) || Number.POSITIVE_INFINITY;
  const cache = new StoredCache(new RedisCacheStore(redis, Math.min(CACHE_BYTES, Math.floor(memory / 8))), logger);
  const context = { ...base.context, cache, rateLimiter: new RedisRateLimiter(redis, clock) };
  const leases = await RedisLeases.open(redis, base.options.jobs.leaseSeconds * 1000, logger);
  const { BullRunner } = await import('./runner.js');
  return { context, leases, runner: new BullRunner(connection, leases, context, base.options) };
}

function readOnlyDeps({ redis }: RedisConnection, { context }: BaseDeps): Partial<RuntimeDeps> {
  return { context: { ...context, cache: new StoredCache(new RedisCacheStore(redis, 0, true), context.logger, true) } };
}

/** A read-only runtime needs only the ledger and the cache, and never loads BullMQ. */
export async function redisBackend(url: string, base: BaseDeps): Promise<RuntimeDeps> {
  const { readOnly = false, context, options } = base;
  const waitMs = options.jobs.busyWaitSeconds * 1000;
  const connection = await RedisConnection.open(url, { logger: context.logger, readOnly, waitMs });
  try {
    const shared = readOnly
      ? readOnlyDeps(connection, base)
      : await connection.unlessFailing(sharedDeps(connection, base), 0);
    return { ...base, ...shared, ledger: new RedisLedger(connection.redis), connection };
  } catch (error) {
    connection.close();
    if (error instanceof ServiceError) throw error;
    throw new ServiceError('permanent', `Redis at ${connection.address} cannot be used. ${messageOf(error)}`);
  }
}
