import { afterAll, expect, test } from 'vitest';
import { fixture } from '../documents/reading.js';
import { makeFolder, runCli } from '../support/cli.js';

const folder = makeFolder({
  'DEBT.md': fixture('table.md'),
  'dates.md': '- [ ] Index the names\n  - Due: 03/04/2026\n',
  'prose.md': '# Welcome\n\nNothing is owed.\n',
  'conflict.md': '- [ ] One\n<<<<<<< HEAD\n- [ ] Two\n=======\n>>>>>>> main\n',
  'day-first.yaml':
    'projects:\n  - name: shop\n    documents: [dates.md]\n    reading: { dateOrder: dmy }\n    tracker: { type: github, repository: acme/shop }\n',
});
afterAll(folder.remove);

const scan = (...args) => runCli(['scan', ...args], { cwd: folder.path });

test('it lists the items, and says which line is wrong and which document is empty', async () => {
  const { code, stdout } = await scan('DEBT.md', 'dates.md', 'prose.md');
  expect(code).toBe(0);
  expect(stdout).toMatch(/ 7 +in progress +P1 +2026-04-30 +@inès +B1 +Seat map rendering\n/);
  expect(stdout).toContain('dates.md:2: due "03/04/2026" could be March or April.');
  expect(stdout).toContain('prose.md:1: No items were found.');
  expect(stdout).toContain('5 items in 3 documents: 4 unfinished, 1 finished.');
});

test('--explain says where each value came from, and what was passed over', async () => {
  const { stdout } = await scan('DEBT.md', '--explain');
  expect(stdout).toMatch(/taken as +a table row, \d\d% likely: it has \w/);
  expect(stdout).toMatch(/priority +P1 from its section, line 3: Must-fix/);
  expect(stdout).toMatch(/status +done from a progress note, line 25: completed/);
  expect(stdout).toMatch(/17-20 +Watchlist: .*a legend, guide or reference/);
});

test("JSON holds the items as the project's options read them", async () => {
  const { stdout } = await scan('--config', 'day-first.yaml', '--format', 'json', '--explain');
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    documents: [
      {
        path: 'dates.md',
        diagnostics: [],
        items: [{ target: '2026-04-03' }],
        explanation: { taken: [{ shape: 'checklist' }] },
      },
    ],
  });
});

test('a diagnostic fails the command only when asked to', async () => {
  expect((await scan('dates.md', '--fail-on', 'warning')).code).toBe(1);
  expect((await scan('DEBT.md', 'conflict.md')).code).toBe(0);
});

test('when no document can be read, it exits with 2 and the cause', async () => {
  expect(await scan('conflict.md')).toEqual({
    code: 2,
    stdout: '',
    stderr: 'debtsync: conflict.md:2: A merge conflict is unresolved here. Finish the merge.\n',
  });
});
