import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openRuntime } from '../../../jobs/runtime.js';
import { InputError, ServiceError } from '../../../src/model/errors.js';
import { aFolder } from '../../support/checkout.js';
import { aProjectResult } from '../../support/items.js';
import { startRedis } from '../../support/redis.js';
import { everything, gate, outcomesOf, PATIENTLY, quickOptions, scriptedWork } from './scripted-work.js';

let redis;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.stop());

const fail = (kind, message = `It is ${kind}.`, retryInMs = null) => {
  throw new ServiceError(kind, message, retryInMs === null ? {} : { retryAt: Date.now() + retryInMs });
};
/** As a hook's body: the job goes ahead unless the condition holds. */
const failIf = (condition, ...failure) => (condition ? fail(...failure) : undefined);
const HOUR = 3_600_000;

describe.each(['in-process', 'BullMQ'])('the %s runner', (runner) => {
  let folder;
  beforeEach(async () => {
    folder = aFolder();
    await redis.flush();
  });

  /** Each one stands for another process on the same state. */
  async function open(options = {}, more = {}) {
    const env = runner === 'BullMQ' ? { REDIS_URL: redis.url } : {};
    const stateDir = join(folder.path, '.debtsync');
    const runtime = await openRuntime({ env, stateDir, options: quickOptions(options), ...more });
    onTestFinished(() => runtime.close());
    return runtime;
  }
  const sync = async (work, options = {}) => (await open(options)).sync(work, everything(work));

  it('plans, applies in order, links items to their issues, and reports once', async () => {
    const work = scriptedWork({ shop: { changes: 3 }, quiet: {} });
    const request = everything(work, { today: '2026-12-25', overrides: { allowCreates: 9 } });
    const { result, failures } = await (await open()).sync(work, request);

    expect(work.calls.apply).toEqual(['shop-0', 'shop-1', 'shop-2']);
    expect(outcomesOf(result)).toEqual({ shop: ['applied', 'applied', 'applied'], quiet: [] });
    expect(result.projects[0].items.map(({ issue }) => issue.ref)).toEqual(['#1', '#2', '#3']);
    expect(result.today).toBe('2026-12-25');
    expect(work.calls.report).toEqual([{ result, run: expect.objectContaining({ overrides: { allowCreates: 9 } }) }]);
    expect(failures).toEqual([]);
  });

  it('keeps final results from the listing, and leaves out a repository with no document', async () => {
    const projects = [{ id: 'r1', name: 'acme/empty', entry: 'acme', repository: 'acme/empty' }];
    const lost = [aProjectResult({ name: 'acme/gone', error: 'Out of sight.' })];
    const work = scriptedWork({ acme: {} }, { discover: () => ({ projects, lost }), plan: () => null });
    expect(outcomesOf((await sync(work)).result)).toEqual({ 'acme/gone': 'Out of sight.' });
  });

  it('reports every entry as failed when the listing throws', async () => {
    const work = scriptedWork({ a: {}, b: {} }, { discover: () => fail('auth') });
    await sync(work);
    expect(outcomesOf(work.calls.report[0].result)).toEqual({ a: 'It is auth.', b: 'It is auth.' });
  });

  it('lets no broken project stop the rest, and retries no permanent error', async () => {
    const broken = {
      a: () => fail('auth'),
      b: () => JSON.parse('null').boom,
      c: () => Promise.reject(new InputError('Bad.')),
    };
    const work = scriptedWork({ a: {}, b: {}, c: {}, d: { changes: 1 } }, { plan: (name) => broken[name]?.() });
    const { result } = await sync(work);
    expect(outcomesOf(result)).toEqual({
      a: 'It is auth.',
      b: expect.stringContaining('boom'),
      c: 'Bad.',
      d: ['applied'],
    });
    expect(work.calls.plan.toSorted((a, b) => a.localeCompare(b))).toEqual(['a', 'b', 'c', 'd']);
  });

  it('reports and then throws when all that it met is bad input, and records nothing', async () => {
    const work = scriptedWork({ a: {}, b: {} }, { plan: () => Promise.reject(new InputError('No token.')) });
    const runtime = await open();
    await expect(runtime.sync(work, everything(work))).rejects.toStrictEqual(new InputError('No token.'));
    expect(work.calls.report).toHaveLength(1);
    expect(await runtime.history.runs()).toEqual([]);
    await runtime.close();
    expect(readdirSync(folder.path)).toEqual([]);
  });

  it('retries a transient failure, up to the limit of attempts', async () => {
    const plan = (name) =>
      failIf(name === 'down' || work.calls.plan.filter((each) => each === name).length < 3, 'transient');
    const work = scriptedWork({ down: {}, shaky: { changes: 1 } }, { plan });
    const { result } = await sync(work, { jobs: { attempts: 3 } });
    expect(outcomesOf(result)).toEqual({ down: 'It is transient.', shaky: ['applied'] });
    expect(work.calls.plan).toHaveLength(6);
  });

  it('keeps what an earlier attempt applied, and lets a later answer win', async () => {
    const change = (item) => ({ type: 'update', item, title: item, fields: [], outcome: 'planned', reason: null });
    const said = (index, outcome) => ({ change: index, outcome, reason: null, issue: null });
    const retry = new ServiceError('transient', 'A 502.');
    const answers = [
      { applied: [said(0, 'applied'), said(1, 'failed')], retry },
      { applied: [said(1, 'applied')], retry },
    ];
    const result = aProjectResult({ changes: ['a', 'b', 'c'].map(change) });
    const plan = () => ({ result, batches: [{ credential: 'token', changes: [0, 1, 2], payload: null }] });
    const work = scriptedWork({ shop: {} }, { plan, apply: () => answers.shift() });
    const { changes } = (await sync(work, { jobs: { attempts: 2 } })).result.projects[0];
    expect(changes.map(({ outcome, reason }) => `${outcome} ${reason}`)).toEqual([
      'applied null',
      'applied null',
      'failed A 502.',
    ]);
  });

  it('goes on after a failed job, lists it, and plans it afresh in the next run', async () => {
    let isBroken = true;
    const apply = (key) => failIf(key === 'shop-1' && isBroken, 'permanent');
    const [work, runtime] = [scriptedWork({ shop: { changes: 3 } }, { apply }), await open()];
    const first = await runtime.sync(work, everything(work));
    expect(outcomesOf(first.result).shop).toEqual(['applied', 'failed', 'applied']);

    isBroken = false;
    await runtime.sync(work, everything(work));
    expect(work.made).toEqual(['shop-0', 'shop-2', 'shop-1']);
    expect(await runtime.history.failedJobs()).toMatchObject([
      { kind: 'apply', project: 'shop', message: 'It is permanent.' },
    ]);
    expect((await runtime.history.runs()).map(({ state }) => state)).toEqual(['complete', 'incomplete']);
  });

  it('gives up on a project after three failed jobs in a row', async () => {
    const work = scriptedWork({ shop: { changes: 10 } }, { apply: () => fail('auth') });
    expect(outcomesOf((await sync(work)).result).shop).toEqual(Array(10).fill('failed'));
    expect(work.calls.apply).toHaveLength(3);
  });

  it('waits out throttling without spending an attempt', async () => {
    const times = { plan: [], apply: [] };
    const throttled = (kind) => () => failIf(times[kind].push(Date.now()) < 4, 'throttled', 'Wait.', 120);
    const work = scriptedWork({ shop: { changes: 1 } }, { plan: throttled('plan'), apply: throttled('apply') });
    expect(outcomesOf((await sync(work, { jobs: { attempts: 1 } })).result)).toEqual({ shop: ['applied'] });
    for (const each of Object.values(times)) expect(each[3] - each[0]).toBeGreaterThanOrEqual(350);
  });

  it.each(['plan', 'apply'])('gives up on a rate limit that never lifts for %s, and reports that', async (kind) => {
    const work = scriptedWork({ a: { changes: 5 } }, { [kind]: () => fail('throttled', 'Slow down.', 300) });
    await sync(work, { jobs: { throttleRetries: 2 } });
    const [{ error, changes }] = work.calls.report[0].result.projects;
    const reasons = kind === 'plan' ? [error] : changes.map(({ reason }) => reason);
    expect([...new Set(reasons)]).toEqual([expect.stringMatching(/^Slow down\. The rate limit did not lift/)]);
    // A queue in Redis may begin one more try before the job is withdrawn.
    expect([3, 4]).toContain(work.calls[kind].length);
  });

  it('goes on for as long as something gets through between waits', async () => {
    const apply = () => failIf(work.calls.apply.length % 2 === 1, 'throttled', 'Wait.', 50);
    const work = scriptedWork({ shop: { changes: 4 } }, { apply });
    await sync(work, { jobs: { throttleRetries: 1 } });
    expect(work.made).toHaveLength(4);
  });

  it('does not wait for a rate limit that is said to last a year', async () => {
    const work = scriptedWork({ shop: { changes: 2 } }, { apply: () => fail('throttled', 'Wait.', 8760 * HOUR) });
    expect(outcomesOf((await sync(work)).result).shop).toEqual(['failed', 'failed']);
    expect(work.calls.apply).toHaveLength(1);
  });

  it('reports a failure that comes after an early digest', async () => {
    const work = scriptedWork({ shop: { changes: 1 } }, { apply: () => fail('throttled', 'Wait.', 300) });
    await sync(work, { jobs: { throttleRetries: 3, reportAfterSeconds: 0.2 } });
    const { report } = work.calls;
    expect([report.length, outcomesOf(report[1].result).shop]).toEqual([2, ['failed']]);
    expect(report[1].run.id).not.toBe(report[0].run.id);
  });

  it("pauses a throttled credential's whole queue, and holds up no other", async () => {
    const projects = { a: { changes: 1 }, b: { changes: 1 }, slow: {}, free: { changes: 3, credential: 'other' } };
    const work = scriptedWork(projects, {
      plan: (name) => failIf(name === 'slow', 'throttled', 'Wait.', HOUR),
      apply: (key) => failIf(!key.startsWith('free'), 'throttled', 'Wait.', HOUR),
    });
    const [runtime, stop] = [await open({ concurrency: 1 }), new AbortController()];
    const running = runtime.sync(work, everything(work, { signal: stop.signal }));
    await vi.waitFor(() => expect([work.made.length, work.calls.apply.length]).toEqual([3, 4]), PATIENTLY);
    await vi.waitFor(async () => expect((await runtime.runner.depths()).get('apply-token')).toBe(2), PATIENTLY);
    stop.abort();
    await running;
    expect(work.calls.apply).toHaveLength(4);
    expect([...(await runtime.runner.depths()).values()].filter(Boolean)).toEqual([]);
  });

  it('keeps `concurrency` plans in flight, and one write for each credential', async () => {
    const [now, most, full] = [{ plan: 0, apply: 0 }, { plan: 0, apply: 0 }, gate()];
    const count = (kind) => async () => {
      most[kind] = Math.max(most[kind], ++now[kind]);
      if (now.plan === 3) full.open();
      await full.opened.then(() => setTimeout(5));
      now[kind]--;
    };
    const projects = Object.fromEntries('abcdefgh'.split('').map((name) => [name, { changes: 2 }]));
    await sync(scriptedWork(projects, { plan: count('plan'), apply: count('apply') }), { concurrency: 3 });
    expect(most).toEqual({ plan: 3, apply: 1 });
  });

  it('sends the digest while a long import goes on, shows its progress, and sends no second one', async () => {
    const apply = (key) => failIf(key === 'shop-1' && work.calls.report.length === 0, 'throttled', 'Limit.', 100);
    let aheadMs = 0;
    const clock = { now: () => Date.now() + aheadMs, sleep: setTimeout };
    const work = scriptedWork({ shop: { changes: 3 } }, { apply });
    const progress = [];
    const onProgress = (...step) => {
      progress.push(step);
      if (step[2]) aheadMs = HOUR;
    };
    const { result } = await (await open({}, { clock })).sync(work, everything(work, { onProgress }));

    expect(work.calls.report.map((call) => outcomesOf(call.result))).toEqual([
      { shop: ['applied', 'planned', 'planned'] },
    ]);
    expect(outcomesOf(result).shop).toEqual(['applied', 'applied', 'applied']);
    expect(progress).toContainEqual([1, 3, 'Limit.']);
    expect(progress.at(-1)).toEqual([3, 3, null]);
  });

  it('returns the failures of the channels, and does not report twice', async () => {
    const work = scriptedWork({ shop: {} }, { report: () => [new ServiceError('transient', 'No answer.')] });
    expect((await sync(work)).failures).toMatchObject([{ kind: 'transient', message: 'No answer.' }]);
    expect(work.calls.report).toHaveLength(1);
  });

  it('never lets two runs of a project overlap', async () => {
    const [held, isWaiting] = [gate(), gate()];
    const work = scriptedWork({ shop: { changes: 2 } }, { apply: () => held.opened });
    const first = sync(work);
    await vi.waitFor(() => expect(work.calls.apply).toHaveLength(1), PATIENTLY);
    const second = (await open()).sync(work, everything(work, { onProgress: isWaiting.open }));
    await isWaiting.opened;
    expect(work.calls.plan).toHaveLength(1);
    held.open();
    await first;
    expect(outcomesOf((await second).result)).toEqual({ shop: [] });
    expect(work.made).toEqual(['shop-0', 'shop-1']);
  });

  it('says so when a project stays busy, and frees it after a task that throws', async () => {
    const work = scriptedWork({ shop: { changes: 1 }, other: { changes: 1 } });
    const [holder, impatient] = [await open(), await open({ jobs: { busyWaitSeconds: 0.1 } })];
    const task = async () => {
      const { result } = await impatient.sync(work, everything(work));
      expect(outcomesOf(result)).toEqual({ shop: expect.stringContaining('Another run'), other: ['applied'] });
      await expect(impatient.exclusively('shop', vi.fn())).rejects.toThrow('A run is working on shop');
      throw new Error('Failed.');
    };
    await expect(holder.exclusively('shop', task)).rejects.toThrow('Failed.');
    expect(await impatient.exclusively('shop', async () => 'free')).toBe('free');
  });

  it('finishes the job in hand when it is stopped, starts no other and sends no digest', async () => {
    const stop = new AbortController();
    const apply = async () => {
      stop.abort();
      await setTimeout(600);
    };
    const work = scriptedWork({ shop: { changes: 3 } }, { apply });
    const { result } = await (await open()).sync(work, everything(work, { signal: stop.signal }));
    expect(outcomesOf(result).shop).toEqual(['applied', 'failed', 'failed']);
    expect([work.made, work.calls.report]).toEqual([['shop-0'], []]);
  });

  it('only plans when it is read-only, even beside a run, and keeps its writes to itself', async () => {
    const [writer, reader] = [await open(), await open({}, { readOnly: true })];
    await writer.ledger.write('links', { a: '1' });
    const work = scriptedWork({ shop: { changes: 1 } }, { plan: () => reader.ledger.write('links', { b: '2' }) });
    const { result } = await writer.exclusively('shop', () => reader.sync(work, everything(work)));

    expect([outcomesOf(result), work.calls.apply, work.calls.report]).toEqual([{ shop: ['planned'] }, [], []]);
    expect([...(await reader.ledger.readTable('links')).keys()]).toEqual(['a', 'b']);
    expect([...(await writer.ledger.readTable('links')).keys()]).toEqual(['a']);
    expect(await writer.history.runs()).toEqual([]);
  });

  it('shares a ledger between processes', async () => {
    const [{ ledger: one }, { ledger: other }] = [await open(), await open()];
    const odd = JSON.parse('{"__proto__": "x", "é\\n/": "\\n", "": ""}');
    await one.write('project/repository:R_1', { ...odd, a: '1', b: '2' });
    await other.write('project/repository:R_1', { a: null, c: '3' });
    await one.write('Project/repository:R_1', {});
    expect(await one.readTable('project/repository:R_1')).toEqual(new Map(Object.entries({ ...odd, b: '2', c: '3' })));
    expect(await one.read('project/repository:R_1', ['a', 'b'])).toEqual(new Map([['b', '2']]));
    expect(await one.read('Project/repository:R_1', [])).toEqual(new Map());
    await other.drop('project/repository:R_1');
    expect(await one.readTable('project/repository:R_1')).toEqual(new Map());
  });
});
