import { expect, test } from 'vitest';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { SnapshotStore } from '../../src/state/snapshot-store.js';
import { storedPageCache } from '../../src/sync/report/publish.js';
import version1 from './snapshots-version-1.json' with { type: 'json' };

test('snapshots of version 1 still give the report and its trend', async () => {
  const ledger = new MemoryLedger();
  for (const [table, rows] of Object.entries(version1)) await ledger.write(table, rows);
  const page = await storedPageCache({ entries: [{ name: 'shop' }] }, new SnapshotStore(ledger))();
  expect(page).toContain('1 open, down from 2 on 2026-12-20. From daily snapshots.');
  expect(page).toContain('Replace the cart cache');
});
