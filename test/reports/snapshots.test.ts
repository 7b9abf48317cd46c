import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { addDays } from '../../src/model/day.js';
import { runFinding } from '../../src/model/finding.js';
import { silentLogger } from '../../src/model/service.js';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { SnapshotStore } from '../../src/state/snapshot-store.js';
import { withSnapshots } from '../../src/sync/report/snapshots.js';
import { aDeployment, DOCUMENT } from '../jobs/runtime/deployment.js';
import { aFolder } from '../support/checkout.js';
import { anItem, aProjectResult } from '../support/items.js';
import { aChange } from './samples.js';

const [A, B] = ['Replace the cart cache', 'Split the mailer'].map((title) => anItem({ title }));

function aWorker(report = {}, entries = [{ name: 'shop' }]) {
  const [ledger, { path: root }] = [new MemoryLedger(), aFolder({ 'DEBT.md': '' })];
  const inner = { digests: 0, listed: [] };
  const handlers = withSnapshots(
    {
      discover: async () => ({ projects: inner.listed, lost: [] }),
      report: async () => {
        inner.digests += 1;
        return [];
      },
    },
    { config: { root, entries, runtime: { report } }, ledger, context: { logger: silentLogger } },
  );
  const historyOf = async (name = 'shop') => (await new SnapshotStore(ledger).histories.read([name])).get(name)?.value;
  return {
    ledger,
    inner,
    handlers,
    historyOf,
    run: (today, project, run = { today: null }) =>
      handlers.report(run, { today, projects: [aProjectResult({ unread: [], ...project })] }),
    opens: async () => (await historyOf()).counts.map(({ day, open }) => `${day}: ${open}`),
    page: () => readFileSync(join(root, 'debt.html'), 'utf8').split('<script')[0],
  };
}

describe('the daily snapshot', () => {
  it.each([
    ['a failed run', '2026-12-26', { error: 'Bad token.', unread: undefined }],
    ['an unread document', '2026-12-26', { unread: ['DEBT.md'] }],
    ['a feature branch', '2026-12-26', { findings: [runFinding('brake', {}, 'Held.', 'stale')] }],
    ['a repository that is no longer listed', '2026-12-26', { unread: undefined }],
    ['a run with an earlier --today', '2026-12-24', {}, { today: '2026-12-24' }],
    ['a clock that is years slow', '2001-01-01', {}],
    ['an undo', '2026-12-26', {}, { today: null, undoes: 'run-1' }],
  ])('takes no drop from %s', async (_, day, project, request = { today: null }) => {
    const { run, opens } = aWorker();
    await run('2026-12-23', { items: [A] });
    await run('2026-12-25', { items: [A, B] });
    await run(day, project, request);
    expect(await opens()).toEqual(['2026-12-23: 1', '2026-12-25: 2']);
  });

  it.each(['done', 'dropped'])('takes an item whose issue was closed as %s as that', async (status) => {
    const { run, historyOf } = aWorker();
    await run('2026-12-24', { items: [A, B] });
    await run('2026-12-25', { items: [B], changes: [aChange({ type: 'close', item: A.key, status })] });
    expect((await historyOf()).items.at(-1)).toMatchObject({ key: A.key, status, endedOn: '2026-12-25' });
  });

  it('keeps two years of counts and one of deleted items, and forgets a project that no longer runs', async () => {
    const { run, opens, historyOf } = aWorker();
    await run('2020-01-01', { name: 'old', items: [A] });
    await run('2020-01-01', { items: [A, B] });
    await run('2021-01-01', { items: [A] });
    await run('2026-12-25', { items: [A] });
    expect(await opens()).toEqual([`${addDays('2026-12-25', -730)}: 1`]);
    expect([(await historyOf()).items.length, await historyOf('old')]).toEqual([1, undefined]);
  });

  it("keeps no item's text unless the report is published, and starts afresh from a damaged row", async () => {
    const { run, ledger, opens } = aWorker();
    await ledger.write('snapshots/histories', {
      shop: JSON.stringify({ version: 1, value: { entry: 'shop', day: '2026-12-24', gzip: 'damaged' } }),
    });
    await run('2026-12-25', { items: [A] });
    expect([await opens(), (await ledger.readTable('snapshots/results')).size]).toEqual([['2026-12-25: 1'], 0]);
  });

  it('follows a renamed repository, and counts it once', async () => {
    const { run, inner, handlers, historyOf, page } = aWorker({ out: 'debt.html' }, [
      { name: 'all', organization: {} },
    ]);
    for (const [day, name] of [
      ['2026-12-24', 'acme/old'],
      ['2026-12-25', 'acme/new'],
    ]) {
      inner.listed = [{ id: 'repository:1', name, entry: 'all' }];
      await handlers.discover(['all']);
      await run(day, { name, organizationEntry: 'all', items: [A] });
    }
    expect((await historyOf('acme/new')).counts[0].day).toBe('2026-12-24');
    expect(page()).toContain('1 item in 1 document');
  });
});

describe('the published report', () => {
  it('has every project after a run of one, and says which failed', async () => {
    const { run, page } = aWorker({ out: 'debt.html' }, [{ name: 'shop' }, { name: 'blog' }]);
    await run('2026-12-24', { items: [A] });
    expect(page()).toContain('no run has read any items yet: blog');
    await run('2026-12-25', { name: 'blog', items: [B] });
    await run('2026-12-25', { error: 'Bad token.' });
    expect(page()).toMatch(/2 items in 2 documents.*The last run of shop failed, so it is shown as it was last read/s);
  });

  it('does not stop the digest when it cannot be written', async () => {
    const { run, inner } = aWorker({ out: 'DEBT.md/debt.html' });
    expect(await run('2026-12-25', { items: [A] })).toMatchObject([{ message: expect.stringContaining('DEBT.md') }]);
    expect(inner.digests).toBe(1);
  });

  it('is served only behind its password, linked from the digest, and has a trend without a checkout', async (context) => {
    const config = { report: { passwordEnv: 'REPORT_PASSWORD', url: 'https://debt.example/report' } };
    const { start, run, env, folder, digests } = await aDeployment(context, { config });
    expect(await run('worker')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('REPORT_PASSWORD is not set'),
    });

    env.REPORT_PASSWORD = 'open: sesame';
    expect((await run('sync', '--today', '2026-12-20')).code).toBe(0);
    folder.write('DEBT.md', `# Debt\n\n${DOCUMENT.replace('[ ]', '[x]')}`);
    const worker = start('worker', '--run-now', '--today', '2026-12-22');
    await worker.logged(/The run is complete/);
    const { url } = await worker.logged(/is ready/);
    const get = (credentials) =>
      fetch(`${url}/report`, { headers: credentials ? { authorization: `Basic ${btoa(credentials)}` } : {} });
    for (const wrong of [null, 'me:', 'me:open', 'open: sesame']) expect((await get(wrong)).status).toBe(401);
    expect(await (await get('me:open: sesame')).text()).toContain(
      '11 open, down from 12 on 2026-12-20. From daily snapshots.',
    );
    expect(digests().at(-1).text).toContain('https://debt.example/report');

    const { trend, byProject } = JSON.parse((await run('report', '--format', 'json', '--today', '2026-12-22')).stdout);
    expect([trend.points.map(({ open }) => open), byProject[0].paid]).toEqual([[12, 12, 11], 1]);
  });
});
