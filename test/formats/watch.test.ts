import { expect, test } from 'vitest';
import { emptyResult } from '../../src/model/run.js';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { watchStoreIn } from '../../src/state/watch-store.js';
import { withKeptCloses } from '../../src/sync/watch/closes.js';
import version1 from './watch-version-1.json' with { type: 'json' };

test("the watch's rows of version 1 still say what is due, what was seen and what was closed", async () => {
  const ledger = new MemoryLedger();
  for (const [table, rows] of Object.entries(version1)) await ledger.write(table, rows);
  const { watched, seen } = watchStoreIn(ledger);
  expect([await watched.get('shop'), await seen.get('shop')]).toMatchObject([
    { due: { failures: 0 } },
    { issues: -2008256410 },
  ]);
  const night = { today: '2027-01-01', projects: [emptyResult('shop')] };
  const { result } = await withKeptCloses(ledger, night, Date.parse('2027-01-01T02:00:00Z'));
  expect(result.projects[0].closedEarlier).toMatchObject([{ title: 'Rotate the audit logs', issue: { ref: '#2' } }]);
});
