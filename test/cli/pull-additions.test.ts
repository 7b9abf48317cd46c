import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callCli } from '../support/call-cli.js';
import { aFolder } from '../support/checkout.js';
import { aTeam } from '../support/team.js';

test('pull writes a labelled issue as a new file, once', async () => {
  const team = aTeam('github');
  const { env } = team.setup();
  const project = { name: 'shop', documents: ['debt'], tracker: team.project.tracker };
  const { path } = aFolder({
    'debtsync.yaml': JSON.stringify({ projects: [project] }),
    'debt/001-cart-cache.md': '# Replace the cart cache\n\nStatus: open\n\nIt loses carts.\n',
  });
  team.person.label(team.person.open('Drop the old exporter', 'Nobody calls it.'), 'add-to-debt');
  const pull = async (...args) => (await callCli(['pull', ...args], { cwd: path, env })).stdout;

  expect(await pull('--dry-run')).toContain('--- /dev/null\n+++ b/debt/002-drop-the-old-exporter.md');
  expect(await pull()).toContain('debt/002-drop-the-old-exporter.md: Drop the old exporter: added from #1');
  expect(readFileSync(join(path, 'debt/002-drop-the-old-exporter.md'), 'utf8')).toBe(
    '# Drop the old exporter\n\nStatus: open\n\nIssue: #1\n\nNobody calls it.\n',
  );
  expect(await pull()).toContain('Nothing to pull.');
});
