import { expect, test } from 'vitest';
import { DAY_MS } from '../../../src/model/day.js';
import { ChangeLog } from '../../../src/state/change-log.js';
import { MemoryLedger } from '../../../src/state/ledgers/memory.js';

const project = { id: 'shop', name: 'shop', entry: 'shop' };
const item = { key: 'DEBT.md#cache', path: 'DEBT.md', id: null, title: 'Cache' };

/** One run a day, each of which writes a text of this length. Gives what the ledger then holds. */
async function afterRuns(count, length, bounds) {
  const ledger = new MemoryLedger();
  const tables = new Set();
  const write = ledger.write.bind(ledger);
  ledger.write = (table, entries) => tables.add(table) && write(table, entries);
  const log = new ChangeLog(ledger);
  for (let day = 1; day <= count; day++) {
    const run = { run: `run-${day}`, startedAt: day * DAY_MS, undoes: null, project };
    const writes = [{ trackerField: 'body', field: 'body', from: null, to: 'x'.repeat(length), stated: null }];
    const note = { subject: 'a', at: run.startedAt, type: 'update', item, issue: null, writes };
    await log.note(run, [{ ...note, reason: '', commit: null, line: null }]);
    await log.confirm(run, [{ subject: 'a', isApplied: true, issue: null }]);
    await log.prune(run.run, run.startedAt, bounds);
  }
  const texts = await Promise.all([...tables].map(async (table) => [...(await ledger.readTable(table))].join()));
  return { runs: (await log.runs(count * DAY_MS)).map(({ run }) => run), bytes: texts.join('').length };
}

test('over 1,000 runs it keeps those of the last days, and nothing of the others', async () => {
  const { runs, bytes } = await afterRuns(1000, 100, { days: 9, megabytes: 50 });
  expect([runs.length, runs.at(-1)]).toEqual([10, 'run-991']);
  expect(bytes).toBeLessThan(10_000);
});

test('past its size it drops the oldest runs, but never the newest', async () => {
  expect((await afterRuns(20, 300_000, { days: 90, megabytes: 1 })).runs).toEqual(['run-20', 'run-19', 'run-18']);
  expect((await afterRuns(2, 2_000_000, { days: 90, megabytes: 1 })).runs).toEqual(['run-2']);
});
