import { messageOf, ServiceError } from '../../src/model/errors.js';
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
  const { subject, verdict, message } = judgeServer(address, await redis.info());
  if (verdict === 'failed') throw new Error(message);
  if (verdict === 'warning') logger.warn({}, `${subject}: ${message}`);
  const context = { ...base.context, rateLimiter: new RedisRateLimiter(redis, clock) };
  const leases = await RedisLeases.open(redis, base.options.jobs.leaseSeconds * 1000, logger);
  const { BullRunner } = await import('./runner.js');
  return { context, leases, runner: new BullRunner(connection, leases, context, base.options) };
}

/** A read-only runtime needs only the ledger, and never loads BullMQ. */
export async function redisBackend(url: string, base: BaseDeps): Promise<RuntimeDeps> {
  const { readOnly = false, context, options } = base;
  const waitMs = options.jobs.busyWaitSeconds * 1000;
  const connection = await RedisConnection.open(url, { logger: context.logger, readOnly, waitMs });
  try {
    const shared = readOnly ? {} : await connection.unlessFailing(sharedDeps(connection, base), 0);
    return { ...base, ...shared, ledger: new RedisLedger(connection.redis), connection };
  } catch (error) {
    connection.close();
    if (error instanceof ServiceError) throw error;
    throw new ServiceError('permanent', `Redis at ${connection.address} cannot be used. ${messageOf(error)}`);
  }
}
