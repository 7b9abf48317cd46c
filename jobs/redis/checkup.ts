import type { Checkup } from '../../src/model/checkup.js';
import { messageOf } from '../../src/model/errors.js';
import { RedisConnection } from './connection.js';

/** What the text of Redis's `INFO` says about its fitness. */
export function judgeServer(address: string, info: string): Checkup {
  const field = (name: string) => new RegExp(`^${name}:(\\S+)`, 'm').exec(info)?.[1];
  const version = field('redis_version') ?? '0';
  const [major = 0, minor = 0] = version.split('.').map(Number);
  const policy = field('maxmemory_policy') ?? 'noeviction';
  const faults = [
    major * 100 + minor < 602 && `Version ${version} is too old: use 6.2 or later.`,
    field('role') === 'slave' && 'It is a read-only replica: point REDIS_URL at the primary.',
    field('cluster_enabled') === '1' && 'It is a cluster: use a single server.',
  ].filter(Boolean);
  const risks = [
    policy !== 'noeviction' && `Its maxmemory-policy is ${policy}, which can drop jobs and leases: set noeviction.`,
    field('aof_enabled') === '0' && 'A restart can make it forget, and a digest repeat: set appendonly yes.',
  ].filter(Boolean);
  const subject = `Redis at ${address}`;
  if (faults.length > 0) return { subject, verdict: 'failed', message: faults.join(' ') };
  if (risks.length > 0) return { subject, verdict: 'warning', message: risks.join(' ') };
  return { subject, verdict: 'ok', message: `Version ${version}, with persistence and no eviction.` };
}

export async function checkServer(url: string): Promise<Checkup> {
  let connection: RedisConnection | undefined;
  try {
    connection = await RedisConnection.open(url);
    return judgeServer(connection.address, await connection.redis.info());
  } catch (error) {
    return { subject: 'Redis', verdict: 'failed', message: messageOf(error) };
  } finally {
    connection?.close();
  }
}
