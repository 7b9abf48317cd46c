import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readStatus } from '../../jobs/ops/status.js';
import { openRuntime } from '../../jobs/runtime.js';
import { Scheduler } from '../../jobs/schedule/scheduler.js';
import { quickOptions, scriptedWork } from '../jobs/runtime/scripted-work.js';
import { startRedis } from '../support/redis.js';
import version1 from './redis-version-1.json' with { type: 'json' };

let redis;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.stop());

// Each sample is what a release left in Redis after a sync that failed and a worker that was killed in mid-run, and
// what its `status` then printed. None is ever edited: a new format gets a new file beside it.
describe.each([['version 1', version1]])('what %s kept in Redis', (_name, { takenAt, keys, queues, status }) => {
  const [, credential] = /apply-([\w-]+)/.exec(queues[0]);

  async function restored({ hasLeases = false } = {}) {
    await redis.flush();
    for (const [key, value] of Object.entries(keys)) {
      if (key.includes(':lease:') && !hasLeases) continue;
      if (typeof value === 'string') await redis.call('SET', key, value);
      else if (Array.isArray(value)) await redis.call('RPUSH', key, ...value);
      else await redis.call('HSET', key, ...Object.entries(value).flat());
    }
    const clock = { now: () => takenAt, sleep: setTimeout };
    const runtime = await openRuntime({ env: { REDIS_URL: redis.url }, stateDir: '', options: quickOptions(), clock });
    onTestFinished(() => runtime.close());
    return runtime;
  }

  test('as run history still gives the same status', async () => {
    expect(await readStatus((await restored()).ledger, status.schedule, takenAt)).toEqual(status);
  });

  test('as schedule state still has its unfinished run resumed, in a queue of the same name', async () => {
    const work = scriptedWork({ shop: { changes: 1, credential } });
    const scheduler = new Scheduler(await restored(), work, { entries: work.entries, today: null, runNow: false });
    await scheduler.check();
    await scheduler.idle();
    expect(work.calls.report).toMatchObject([{ run: { id: status.runs[0].id } }]);
    expect(await redis.call('KEYS', '*:meta')).toContain(queues[0]);
  });

  test('as leases still keeps others out', async () => {
    const { leases } = await restored({ hasLeases: true });
    expect([await leases.take('project/shop'), await leases.take('schedule/shop')]).toEqual([null, null]);
  });

  test('as spent budget still counts against the rate limit', async () => {
    const { rateLimiter } = (await restored()).context;
    const take = () => rateLimiter.take(credential, [{ budget: 'creates', cost: 1, limit: 13, windowMs: 3_600_000 }]);
    expect(await take()).toBe(0);
    expect(await take()).toBeGreaterThan(3_000_000);
  });
});
