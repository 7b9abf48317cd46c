import { messageOf, ServiceError } from '../../src/model/errors.js';
import { RedisLedger } from '../../src/state/ledgers/redis.js';
import type { Parts } from '../parts.js';
import { judgeServer } from './checkup.js';
import { Connection } from './connection.js';
import { RedisLeases } from './leases.js';
import { RedisRateLimiter } from './rate-limiter.js';

async function sharedParts(connection: Connection, base: Omit<Parts, 'ledger'>): Promise<Partial<Parts>> {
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
export async function redisParts(url: string, base: Omit<Parts, 'ledger'>): Promise<Parts> {
  const connection = await Connection.open(url, base.context.logger);
  try {
    const shared = base.readOnly ? {} : await sharedParts(connection, base);
    const ledger = new RedisLedger(connection.redis);
    return { ...base, ...shared, ledger, link: connection, onClose: async () => connection.close() };
  } catch (error) {
    connection.close();
    throw new ServiceError('permanent', `Redis at ${connection.address} cannot be used. ${messageOf(error)}`);
  }
}
