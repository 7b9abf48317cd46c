import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { readStatus } from '../../../jobs/ops/status.js';
import { openRuntime } from '../../../jobs/runtime.js';
import { Scheduler } from '../../../jobs/schedule/scheduler.js';
import { ServiceError } from '../../../src/model/errors.js';
import { aFolder } from '../../support/checkout.js';
import { startRedis } from '../../support/redis.js';
import { gate, outcomesOf, PATIENTLY, quickOptions, scriptedWork } from './scripted-work.js';

let redis;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.stop());

describe.each(['in-process', 'BullMQ'])('the schedule, under the %s runner', (runner) => {
  let folder;
  let aheadMs;
  const clock = { now: () => Date.now() + aheadMs, sleep: setTimeout };
  const travelTo = (time) => (aheadMs = Date.parse(time) - Date.now());

  beforeEach(async () => {
    folder = aFolder();
    travelTo('2026-12-24T12:00Z');
    await redis.flush();
  });

  async function aReplica(work, more = {}) {
    const env = runner === 'BullMQ' ? { REDIS_URL: redis.url } : {};
    const options = quickOptions({ jobs: { leaseSeconds: 30 } });
    const runtime = await openRuntime({ env, stateDir: join(folder.path, 'state'), options, clock });
    const scheduler = new Scheduler(runtime, work, { entries: work.entries, today: null, runNow: false, ...more });
    const stop = () => scheduler.stop().then(() => runtime.close());
    onTestFinished(stop);
    await scheduler.check();
    return { runtime, scheduler, stop };
  }

  /** Every replica looks at once, and its runs are waited for. */
  async function at(time, ...replicas) {
    travelTo(time);
    await Promise.all(replicas.map(({ scheduler }) => scheduler.check().then(() => scheduler.idle())));
  }

  const digestsOf = (work) =>
    work.calls.report.map(({ result }) => `${result.today} ${result.projects.map(({ name }) => name).join(' ')}`);

  it('runs once per slot over three replicas, with one digest for the entries due together', async () => {
    const work = scriptedWork({
      a: {},
      berlin: { schedule: '0 3 * * *', timezone: 'Europe/Berlin' },
      tokyo: { schedule: '0 2 * * *', timezone: 'Asia/Tokyo' },
    });
    const replicas = await Promise.all([work, work, work].map((each) => aReplica(each)));
    for (const time of ['24T16:59', '24T17:00', '25T01:59', '25T02:00', '25T02:01'])
      await at(`2026-12-${time}Z`, ...replicas);
    expect(digestsOf(work)).toEqual(['2026-12-25 tokyo', '2026-12-25 a berlin']);
    expect(work.calls.plan).toHaveLength(3);
  });

  it.each([
    ['spring', '2027-03-28'],
    ['autumn', '2027-10-31'],
  ])('runs once on the night of the %s clock change', async (_season, day) => {
    const work = scriptedWork({ shop: { schedule: '30 2 * * *', timezone: 'Europe/Berlin' } });
    travelTo(`${day}T00:00Z`);
    const replicas = [await aReplica(work), await aReplica(work)];
    for (const time of ['00:30', '01:00', '01:30', '02:00', '02:30']) await at(`${day}T${time}Z`, ...replicas);
    expect(digestsOf(work)).toEqual([`${day} shop`]);
  });

  it('catches up the nights that it was down with one run, and says that they are late meanwhile', async () => {
    const work = scriptedWork({ shop: {} });
    const first = await aReplica(work);
    travelTo('2026-12-28T09:00Z');
    const { schedule } = await readStatus(first.runtime.ledger, work.entries, clock.now());
    expect(schedule).toMatchObject([{ nextRun: '2026-12-25T02:00:00.000Z', isLate: true }]);
    await first.stop();

    await at('2026-12-28T09:00Z', await aReplica(work));
    await at('2026-12-28T09:05Z', await aReplica(work));
    expect(digestsOf(work)).toEqual(['2026-12-28 shop']);
  });

  it('runs at once when asked to, and still keeps the next slot', async () => {
    const work = scriptedWork({ shop: {} });
    const replica = await aReplica(work, { runNow: true });
    for (const time of ['2026-12-24T12:01Z', '2026-12-24T13:00Z', '2026-12-25T02:00Z']) await at(time, replica);
    expect(digestsOf(work)).toEqual(['2026-12-24 shop', '2026-12-25 shop']);
  });

  it('starts no run of an entry while its last is still going, and makes up the slot after it', async () => {
    const held = gate();
    const work = scriptedWork({ shop: { changes: 1, schedule: '* * * * *' } }, { apply: () => held.opened });
    const [busy, other] = [await aReplica(work, { runNow: true }), await aReplica(work)];
    await vi.waitFor(() => expect(work.calls.apply).toHaveLength(1), PATIENTLY);
    await at('2026-12-24T12:02Z', other);
    expect(work.calls.plan).toHaveLength(1);
    held.open();
    await busy.scheduler.idle();
    await at('2026-12-24T12:02:05Z', other);
    expect([work.calls.plan.length, work.made]).toEqual([2, ['shop-0']]);
  });

  describe('with a long import', () => {
    async function anImport() {
      const limit = { made: 1 };
      const apply = () => {
        if (work.made.length >= limit.made) throw new ServiceError('throttled', 'Limit.', { retryAt: clock.now() });
      };
      const work = scriptedWork({ shop: { changes: 3 } }, { apply });
      const replica = await aReplica(work, { runNow: true });
      await vi.waitFor(() => expect(work.calls.apply).toContain('shop-1'), PATIENTLY);
      const untilReported = async () => {
        travelTo('2026-12-24T12:11Z');
        const isNoted = async () => (await replica.runtime.ledger.readTable('schedule')).get('shop');
        await vi.waitFor(async () => expect(await isNoted()).toContain('"isReported":true'), PATIENTLY);
      };
      return { work, replica, untilReported, lift: () => (limit.made = 3) };
    }

    it('hands the run to the next worker, which sends its digest', async () => {
      const { work, replica, lift } = await anImport();
      await replica.stop();
      lift();
      const next = await aReplica(work);
      await next.scheduler.idle();
      expect(work.made).toEqual(['shop-0', 'shop-1', 'shop-2']);
      expect(await next.runtime.history.runs()).toMatchObject([{ id: work.calls.report[0].run.id, state: 'complete' }]);
    });

    it('shows its progress, and sends no second digest after a restart', async () => {
      const { work, replica, untilReported, lift } = await anImport();
      await untilReported();
      const { runs } = await readStatus(replica.runtime.ledger, work.entries, clock.now());
      expect(runs).toMatchObject([{ state: 'running', changes: { done: 1, total: 3 }, waitingFor: 'Limit.' }]);
      const standing = { counts: { open: 3 }, succeededAt: null, problem: 'Its changes are still being applied.' };
      await vi.waitFor(
        async () => expect(await replica.runtime.history.projects()).toMatchObject([standing]),
        PATIENTLY,
      );
      await replica.stop();
      lift();
      await (await aReplica(work)).scheduler.idle();
      expect(work.made).toHaveLength(3);
      expect(work.calls.report.map(({ result }) => outcomesOf(result).shop)).toEqual([
        ['applied', 'planned', 'planned'],
      ]);
    });

    it("gives way to the next night's run, so that night has its digest too", async () => {
      const { work, replica, untilReported, lift } = await anImport();
      await untilReported();
      await at('2026-12-25T02:00Z', replica);
      lift();
      await at('2026-12-25T02:00:05Z', replica);
      expect(digestsOf(work)).toEqual(['2026-12-24 shop', '2026-12-25 shop']);
      expect(work.made).toEqual(['shop-0', 'shop-1', 'shop-2']);
    });
  });

  it.each([
    ['the same worker', false],
    ['the next worker', true],
  ])('keeps the next night after a run on a clock that was a year fast, in %s', async (_who, restarts) => {
    const work = scriptedWork({ shop: {} });
    let replica = await aReplica(work);
    await at('2027-12-24T12:00Z', replica);
    if (restarts) await replica.stop();
    travelTo('2026-12-24T13:00Z');
    if (restarts) replica = await aReplica(work);
    await at('2026-12-24T13:01Z', replica);
    expect(await readStatus(replica.runtime.ledger, work.entries, clock.now())).toMatchObject({
      schedule: [{ nextRun: '2026-12-25T02:00:00.000Z' }],
      projects: [{ lastSuccess: null }],
    });
    await at('2026-12-25T02:00Z', replica);
    expect(digestsOf(work)).toEqual(['2027-12-24 shop', '2026-12-25 shop']);
    expect((await replica.runtime.history.runs())[0].id).toMatch(/^20261225/);
  });

  it('replaces an unfinished run that began on a fast clock', async () => {
    const apply = () => {
      if (aheadMs > 200 * 86_400_000 + before)
        throw new ServiceError('throttled', 'Limit.', { retryAt: clock.now() + 500 });
    };
    const [before, work] = [aheadMs, scriptedWork({ shop: { changes: 1 } }, { apply })];
    travelTo('2027-12-24T12:00Z');
    const replica = await aReplica(work, { runNow: true });
    await vi.waitFor(() => expect(work.calls.apply).not.toEqual([]), PATIENTLY);
    await at('2026-12-24T13:00Z', replica);
    await at('2026-12-24T13:01Z', replica);
    expect([digestsOf(work), work.made]).toEqual([['2026-12-24 shop'], ['shop-0']]);
  });

  it('puts back a schedule that the ledger has lost, and neither repeats nor skips a night', async () => {
    const work = scriptedWork({ shop: {} });
    const replica = await aReplica(work);
    await at('2026-12-25T02:00Z', replica);
    await replica.runtime.ledger.drop('schedule');
    await at('2026-12-25T02:01Z', replica);
    await replica.stop();
    travelTo('2026-12-26T08:00Z');
    await (await aReplica(work)).scheduler.idle();
    expect(digestsOf(work)).toEqual(['2026-12-25 shop', '2026-12-26 shop']);
  });
});
