import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { MemoryRateLimiter } from '../../../jobs/local/rate-limiter.js';
import { judgeServer } from '../../../jobs/redis/checkup.js';
import { RedisConnection } from '../../../jobs/redis/connection.js';
import { QUEUE_PREFIX } from '../../../jobs/redis/queues.js';
import { RedisRateLimiter } from '../../../jobs/redis/rate-limiter.js';
import { checkRedis, openRuntime } from '../../../jobs/runtime.js';
import { InputError, ServiceError } from '../../../src/model/errors.js';
import { fakeClock } from '../../support/context.js';
import { freePort, startRedis } from '../../support/redis.js';
import { everything, gate, outcomesOf, PATIENTLY, quickOptions, scriptedWork } from './scripted-work.js';

let server;
let redis;
beforeAll(async () => {
  server = await startRedis();
  redis = new Redis(server.url, { maxRetriesPerRequest: null });
});
afterAll(() => {
  redis.disconnect();
  return server.stop();
});
beforeEach(() => server.flush());

async function open(options = {}, url = server.url) {
  const runtime = await openRuntime({ env: { REDIS_URL: url }, stateDir: 'unused', options: quickOptions(options) });
  onTestFinished(() => runtime.close());
  return runtime;
}

function queueNamed(name) {
  const queue = new Queue(name, { connection: redis, prefix: QUEUE_PREFIX });
  onTestFinished(() => queue.close());
  return queue;
}

async function aServer(settings) {
  const own = await startRedis(settings);
  onTestFinished(own.stop);
  return own;
}

describe('jobs in BullMQ', () => {
  it('are shared, but only with a process that has their files or their credential', async () => {
    const both = gate();
    const projects = { a: { changes: 4 }, b: { changes: 4 } };
    const plan = () => (own.calls.plan.length + peer.calls.plan.length === 2 ? both.open() : both.opened);
    const own = scriptedWork(projects, { plan, apply: () => setTimeout(10) });
    const peer = scriptedWork(projects, { plan, apply: () => setTimeout(10), made: own.made });
    const stranger = scriptedWork({ a: { credential: 'other' } }, { scope: 'elsewhere' });
    (await open({ concurrency: 1 })).runner.serve(peer);
    (await open()).runner.serve(stranger);

    await (await open({ concurrency: 1 })).sync(own, everything(own));
    expect([own.calls.plan.length, peer.calls.plan.length]).toEqual([1, 1]);
    expect(own.made.filter((key) => key.startsWith('a'))).toEqual(['a-0', 'a-1', 'a-2', 'a-3']);
    expect(own.made).toHaveLength(8);
    expect(stranger.calls).toEqual({ plan: [], apply: [], report: [] });
  });

  it('write one at a time for a credential, over all processes', async () => {
    let [writing, most] = [0, 0];
    const apply = async () => {
      most = Math.max(most, ++writing);
      await setTimeout(15);
      writing--;
    };
    const work = scriptedWork({ a: { changes: 5 }, b: { changes: 5 } }, { apply });
    const runtimes = [await open(), await open()];
    await Promise.all(['a', 'b'].map((name, index) => runtimes[index].sync(work, { entries: [name] })));
    expect([work.made.length, most]).toEqual([10, 1]);
  });

  it("say why they wait when another run's job has paused their queue", async () => {
    await queueNamed('apply-token').rateLimit(3_600_000);
    const [work, stop, notes] = [scriptedWork({ shop: { changes: 1 } }), new AbortController(), []];
    const onProgress = (_done, _total, note) => note && notes.push(note) && stop.abort();
    await (await open()).sync(work, everything(work, { signal: stop.signal, onProgress }));
    expect([notes[0], work.made]).toEqual([expect.stringContaining('A rate limit has paused the queue until'), []]);
  });

  it('are taken over from a process that died with one in hand', async () => {
    const settings = { connection: redis, prefix: QUEUE_PREFIX, lockDuration: 200, skipStalledCheck: true };
    const doomed = new Worker('apply-token', null, settings);
    onTestFinished(() => doomed.close(true));
    const work = scriptedWork({ shop: { changes: 2 } });
    // The runtime's own worker heeds the pause; this one has no limiter, so it gets the job.
    await queueNamed('apply-token').rateLimit(3_600_000);
    const running = (await open()).sync(work, everything(work));
    await vi.waitFor(async () => expect(await doomed.getNextJob('doomed', { block: false })).toBeDefined(), PATIENTLY);
    await queueNamed('apply-token').removeRateLimitKey();
    await running;
    expect(work.calls).toMatchObject({ plan: ['shop'], apply: ['shop-0', 'shop-1'] });
  });

  it('carry on after a plan that blocks its process for longer than a lease', async () => {
    const plan = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1300);
    const work = scriptedWork({ shop: { changes: 2 } }, { plan });
    await (await open({ jobs: { leaseSeconds: 1 } })).sync(work, everything(work));
    expect(work.calls).toMatchObject({ plan: ['shop'], apply: ['shop-0', 'shop-1'] });
  });

  it('leave nothing behind when they finish, and are kept when they fail', async () => {
    const apply = (key) => (key === 'shop-7' ? Promise.reject(new ServiceError('permanent', 'Refused.')) : undefined);
    const [work, runtime] = [scriptedWork({ shop: { changes: 250 } }, { apply }), await open()];
    await runtime.sync(work, everything(work));
    await runtime.close();

    const failed = await queueNamed('apply-token').getFailed();
    expect(failed).toMatchObject([{ failedReason: 'Refused.', attemptsMade: 1, data: { version: 1 } }]);
    const [{ id: runId }] = await (await open()).history.runs();
    expect(await redis.keys(`*${runId}*`)).toEqual([`${QUEUE_PREFIX}:apply-token:${failed[0].id}`]);
    expect([await redis.keys('*:lease:*'), await redis.keys('*:inbox:*')]).toEqual([[], []]);
    expect(await redis.xlen(`${QUEUE_PREFIX}:apply-token:events`)).toBeLessThan(250);
  });

  it('go with their queue when that has long been idle', async () => {
    const [old, current] = [scriptedWork({ shop: { changes: 1, credential: 'old' } }), scriptedWork({ shop: {} })];
    const before = await open();
    await before.sync(old, everything(old));
    await before.close();
    expect(await redis.keys('*apply-old*')).not.toEqual([]);
    await redis.zadd(`${QUEUE_PREFIX}-queues`, Date.now() - 15 * 86_400_000, 'apply-old');
    await (await open()).sync(current, everything(current));
    expect(await redis.keys('*apply-old*')).toEqual([]);
  });

  it('are refused when their payload is damaged or of another version, and void without their lease', async () => {
    const work = scriptedWork({ shop: {} });
    const run = { id: 'r', startedAt: 0, today: null, overrides: {} };
    const project = { id: 'shop', name: 'shop', entry: 'shop', repository: null };
    const job = {
      kind: 'apply',
      run,
      project,
      holder: 'gone',
      batch: { credential: 'token', changes: [0], payload: 1 },
    };
    const queue = queueNamed('apply-token');
    for (const data of [
      { version: 1, job },
      { version: 2, replyTo: 'x', job },
      { version: 1, replyTo: 'x', job },
    ]) {
      await queue.add('apply', data);
    }
    (await open()).runner.serve(work);
    const counts = () => queue.getJobCounts('failed', 'completed');
    await vi.waitFor(async () => expect(await counts()).toEqual({ failed: 2, completed: 1 }), PATIENTLY);
    expect(work.calls.apply).toEqual([]);
  });
});

describe.concurrent('when Redis forgets', () => {
  /** Redis is struck while the second of four changes is in hand, and that job outlasts a lease. */
  async function strike(settings, blow, finished) {
    const own = await startRedis(settings);
    const options = quickOptions({ jobs: { leaseSeconds: 1.5 } });
    const runtime = await openRuntime({ env: { REDIS_URL: own.url }, stateDir: 'unused', options });
    finished(() => runtime.close().then(own.stop));
    let isStruck = false;
    const apply = async (key) => {
      if (key !== 'shop-1' || isStruck) return;
      isStruck = true;
      await blow(own);
      await setTimeout(2500);
    };
    const work = scriptedWork({ shop: { changes: 4 } }, { apply });
    return { work, ...(await runtime.sync(work, everything(work))) };
  }

  it.for([
    ['a flush', {}, (own) => own.flush()],
    ['a restart with no persistence', {}, (own) => own.restart()],
    ['a restart with persistence', { durable: true }, (own) => own.restart()],
  ])('%s makes the run wait for the job in hand and plan afresh', async ([, settings, blow], context) => {
    const { work, result } = await strike(settings, blow, context.onTestFinished);
    context.expect(work.made).toEqual(['shop-0', 'shop-1', 'shop-2', 'shop-3']);
    context.expect(work.calls.plan.length).toBeGreaterThan(1);
    context.expect(new Set(outcomesOf(result).shop)).toEqual(new Set(['applied']));
    context.expect(work.calls.report).toHaveLength(1);
  });
});

describe('the rate limiter in Redis', () => {
  it('answers as the one in memory does, whichever process asks', async () => {
    const budgets = { a: { limit: 3, windowMs: 1000 }, b: { limit: 10, windowMs: 5000 } };
    const charges = fc.dictionary(fc.constantFrom('a', 'b'), fc.integer({ min: 1, max: 5 }));
    const step = fc.record({
      charges,
      sleep: fc.nat(700),
      hold: fc.option(fc.nat(900), { freq: 2 }),
      process: fc.nat(1),
    });
    const waits = new Set();
    const property = async (steps) => {
      await redis.flushall();
      const clock = fakeClock();
      const [model, pacers] = [new MemoryRateLimiter(clock), [0, 1].map(() => new RedisRateLimiter(redis, clock))];
      for (const { charges: costs, sleep, hold, process } of steps) {
        const asked = Object.entries(costs).map(([budget, cost]) => ({ budget, cost, ...budgets[budget] }));
        const wait = await model.take('token', asked);
        waits.add(wait > 0);
        expect(await pacers[process].take('token', asked)).toBe(wait);
        if (hold !== null) for (const each of [model, pacers[process]]) await each.hold('token', clock.now() + hold);
        await clock.sleep(sleep);
      }
      expect(await pacers[0].take('other', [{ budget: 'a', cost: 3, ...budgets.a }])).toBe(0);
      for (const key of await redis.keys('*')) expect(await redis.pttl(key)).toBeGreaterThan(0);
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 40 }), property), { numRuns: 30 });
    expect(waits.size).toBe(2);
  });
});

describe('what a clock that was a year fast left behind', () => {
  const YEAR_MS = 365 * 86_400_000;

  it.each([
    ['memory', (clock) => new MemoryRateLimiter(clock)],
    ['Redis', (clock) => new RedisRateLimiter(redis, clock)],
  ])('does not hold up the rate limiter in %s, which goes on limiting', async (_where, make) => {
    let now = 2 * YEAR_MS;
    const limiter = make({ now: () => now });
    const take = () => limiter.take('token', [{ budget: 'a', cost: 1, limit: 1, windowMs: 1000 }]);
    await take();
    await limiter.hold('token', now + 60_000);
    now -= YEAR_MS;
    expect([await take(), await take()]).toEqual([0, 1000]);
    await limiter.hold('token', now + 5000);
    expect(await take()).toBe(5000);
  });

  it('keeps no project and no queue for longer than a lease', async () => {
    await redis.set('debtsync:lease:held:project/shop', 'dead', 'PX', YEAR_MS);
    await queueNamed('apply-token').rateLimit(YEAR_MS);
    const work = scriptedWork({ shop: { changes: 1 } });
    await (await open({ jobs: { leaseSeconds: 1 } })).sync(work, everything(work));
    expect(work.made).toEqual(['shop-0']);
  });
});

describe('the connection', () => {
  const failureOf = (url) => open({}, url).catch((error) => error);

  it.each([
    '127.0.0.1:6379',
    'http://127.0.0.1',
    'redis://',
    'redis://me:12/hunter2@127.0.0.1',
    'redis://:hunter2%@127.0.0.1',
  ])('refuses %s without quoting it', async (url) => {
    const error = await failureOf(url);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^REDIS_URL is not a Redis URL(?!.*hunter2)/);
  });

  it('says where it found nobody, or no answer, or no such database', async () => {
    const port = await freePort();
    expect((await failureOf(`redis://:hunter2@127.0.0.1:${port}`)).message).toMatch(
      new RegExp(`^Redis at 127.0.0.1:${port} cannot be reached: connect ECONNREFUSED(?!.*hunter2)`),
    );
    expect((await failureOf(`${server.url}/99`)).message).toContain('DB index is out of range');
    const silent = createServer((socket) => socket.resume()).listen(port, '127.0.0.1');
    onTestFinished(() => void silent.close());
    await once(silent, 'listening');
    expect((await failureOf(`redis://127.0.0.1:${port}`)).message).toContain('no answer in 4 s');
  });

  it('logs in with an encoded password, and says when it is wrong or missing', async () => {
    const { port } = await aServer({ args: ['--requirepass', 'p@ss/w#rd'] });
    const work = scriptedWork({ shop: { changes: 1 } });
    await (await open({}, `redis://:p%40ss%2Fw%23rd@127.0.0.1:${port}/3`)).sync(work, everything(work));
    expect(work.made).toEqual(['shop-0']);
    for (const login of [':wrong@', '']) {
      expect(await failureOf(`redis://${login}127.0.0.1:${port}`)).toMatchObject({ kind: 'auth' });
    }
  });

  it('lets no copy of itself go on reconnecting once it is closed', async () => {
    const own = await aServer();
    const connection = await RedisConnection.open(own.url);
    const copy = connection.redis.duplicate().on('error', () => {});
    await copy.ping();
    await own.kill();
    connection.close();
    await vi.waitFor(() => expect(copy.status).toBe('end'), PATIENTLY);
  });

  it('names the cause when a full Redis refuses a job or a write to the ledger', async () => {
    const own = await aServer();
    const [runtime, work] = [await open({}, own.url), scriptedWork({ shop: {} })];
    await own.call('CONFIG', 'SET', 'maxmemory', '1');
    const refusal = { kind: 'transient', message: expect.stringMatching(/^Redis at .* OOM .*'maxmemory'\.$/) };
    await expect(runtime.sync(work, everything(work))).rejects.toMatchObject(refusal);
    await expect(runtime.unlessRedisFails(runtime.ledger.write('links', { a: '1' }))).rejects.toMatchObject(refusal);
  });

  it('ends a sync whose Redis does not come back', async () => {
    const own = await aServer();
    const work = scriptedWork({ shop: { changes: 2 } }, { apply: () => own.kill() });
    const runtime = await open({ jobs: { busyWaitSeconds: 0.3 } }, own.url);
    await expect(runtime.sync(work, everything(work))).rejects.toThrow('has gone away');
  });
});

describe('the check-up of Redis', () => {
  it('has nothing to say without one, warns of one that forgets, and does not throw', async () => {
    expect(await checkRedis({})).toEqual([]);
    expect(await checkRedis({ REDIS_URL: server.url })).toMatchObject([{ verdict: 'warning' }]);
    expect(await checkRedis({ REDIS_URL: (await aServer({ durable: true })).url })).toMatchObject([{ verdict: 'ok' }]);
    expect(await checkRedis({ REDIS_URL: 'nonsense' })).toMatchObject([{ verdict: 'failed' }]);
    expect(await redis.dbsize()).toBe(0);
  });

  it.each([
    ['redis_version:6.0.16', 'failed', 'too old'],
    ['redis_version:7.2.0\r\nrole:slave', 'failed', 'replica'],
    ['redis_version:7.2.0\r\ncluster_enabled:1', 'failed', 'cluster'],
    ['redis_version:10.0.0\r\nmaxmemory_policy:allkeys-lru', 'warning', 'noeviction'],
  ])('judges %j', (info, verdict, advice) => {
    expect(judgeServer('redis:6379', info)).toMatchObject({ verdict, message: expect.stringContaining(advice) });
  });
});
