import { describe, expect, it } from 'vitest';
import { Metrics } from '../../../jobs/ops/metrics.js';
import { readStatus } from '../../../jobs/ops/status.js';
import { Runtime } from '../../../jobs/runtime.js';
import { DAY_MS } from '../../../src/model/day.js';
import { ServiceError } from '../../../src/model/errors.js';
import { MemoryLedger } from '../../../src/state/ledgers/memory.js';
import { serviceContext } from '../../support/context.js';
import { everything, quickOptions, scriptedWork } from './scripted-work.js';

const aRuntime = () => new Runtime({ ledger: new MemoryLedger(), context: serviceContext(), options: quickOptions() });
const refuse = () => Promise.reject(new ServiceError('auth', 'Bad token.'));

describe('the history of runs', () => {
  it('keeps the last runs and failed jobs, and lets old failures go', async () => {
    const runtime = aRuntime();
    const { history, context } = runtime;
    const broken = scriptedWork({ a: {}, b: {}, c: {}, d: {}, e: {} }, { plan: refuse });
    for (let night = 0; night < 25; night++) {
      await context.clock.sleep(1000);
      await runtime.sync(broken, everything(broken));
    }
    expect([(await history.runs()).length, (await history.failedJobs()).length]).toEqual([20, 100]);
    expect((await history.runs())[0].startedAt).toBe(context.clock.now());
    await context.clock.sleep(15 * DAY_MS);
    await runtime.sync(scriptedWork({ a: {} }), { entries: ['a'] });
    expect(await history.failedJobs()).toEqual([]);
  });

  it('keeps the counts and the time of the last success through a failure', async () => {
    const runtime = aRuntime();
    const findings = ['overdue', 'drift', 'conflict'].map((rule) => ({ rule, item: 'shop-0' }));
    await runtime.sync(scriptedWork({ shop: { changes: 2, findings } }), { entries: ['shop'] });
    const succeededAt = runtime.context.clock.now();
    await runtime.context.clock.sleep(DAY_MS);
    await runtime.sync(scriptedWork({ shop: {} }, { plan: refuse }), { entries: ['shop'] });
    const counts = { open: 2, overdue: 1, drifted: 1 };
    expect(await runtime.history.projects()).toMatchObject([{ succeededAt, counts, problem: 'Bad token.' }]);
  });

  it('measures no repository that was renamed, and no project that left the configuration', async () => {
    const runtime = aRuntime();
    await runtime.sync(scriptedWork({ retired: {} }), { entries: ['retired'] });
    for (const name of ['acme/old', 'acme/new']) {
      const discover = () => ({ projects: [{ id: 'R_1', name, entry: 'acme', repository: name }], lost: [] });
      await runtime.sync(scriptedWork({ acme: {}, [name]: {} }, { discover }), { entries: ['acme'] });
    }
    const metrics = await new Metrics().render(runtime, new Map([['acme', null]]));
    expect(metrics.match(/^debtsync_open_items.*/gm)).toEqual(['debtsync_open_items{project="acme/new"} 0']);
  });

  it('calls a run interrupted once it has long been silent', async () => {
    const { history, ledger } = aRuntime();
    const progress = { state: 'running', done: 1, total: 2, note: null };
    await history.saveProgress({
      version: 1,
      id: 'r',
      trigger: 'sync',
      entries: ['a'],
      startedAt: 0,
      seenAt: 0,
      ...progress,
    });
    const stateAt = async (now) => (await readStatus(ledger, scriptedWork({ a: {} }).entries, now)).runs[0].state;
    expect([await stateAt(60_000), await stateAt(DAY_MS)]).toEqual(['running', 'interrupted']);
  });
});
