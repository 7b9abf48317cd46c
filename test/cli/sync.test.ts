import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { ALL, checklist, DEBTS } from '../support/documents.js';
import { anInstallation } from '../support/installation.js';

const { cache, retry } = DEBTS;
const late = { ...cache, fields: { Target: '2026-12-01' } };

test("plan prints the contract's JSON and the digest, and writes nothing", async () => {
  const shop = await anInstallation('github', { 'DEBT.md': checklist([late]) });
  const { result, code, stderr, mutations } = await shop.json('plan', '--digest');
  const key = 'DEBT.md#replace-the-cart-cache';
  expect(result).toMatchObject({
    version: 1,
    today: '2026-12-25',
    projects: [
      {
        name: 'shop',
        items: [{ key, id: null, line: 5, status: 'open', owners: [], target: '2026-12-01', issue: null }],
        changes: [{ type: 'create', item: key, outcome: 'planned' }],
        findings: [{ rule: 'overdue', item: key, path: 'DEBT.md', line: 5 }],
      },
    ],
  });
  expect(stderr).toContain('24 days');
  expect([code, mutations, shop.sandbox.state().messages]).toEqual([0, [], []]);
  expect(existsSync(join(shop.path, '.debtsync'))).toBe(false);
});

test('sync exits 1 on findings only when asked to, and 3 when a brake holds or a service fails', async () => {
  const shop = await anInstallation(
    'github',
    { 'DEBT.md': checklist([late]) },
    { project: { limits: { creates: 1 } } },
  );
  expect((await shop.json('sync')).code).toBe(0);
  expect((await shop.json('sync', '--fail-on', 'warning')).code).toBe(1);

  shop.write('DEBT.md', checklist(ALL));
  expect(await shop.run('sync')).toMatchObject({ code: 3, stdout: expect.stringContaining('--allow-creates 4') });

  shop.sandbox.github.revokeToken('bot');
  expect(await shop.run('sync')).toMatchObject({ code: 3, stdout: expect.stringContaining('GITHUB_TOKEN') });
  expect(JSON.stringify(shop.sandbox.state().messages.at(-1))).toContain('GITHUB_TOKEN');
});

test('sync says which channels it told, and that a night had no news', async () => {
  const shop = await anInstallation('github', { 'DEBT.md': checklist([late]) });
  const night = () => shop.run('sync', '--today', '2026-12-25');
  shop.sandbox.fail('slack', { status: 404 });
  expect(await night()).toMatchObject({ code: 3, stdout: expect.not.stringContaining('digest') });
  expect((await night()).stdout).toMatch(/\nSent the digest to slack \(SLACK_WEBHOOK_URL\)\.\n$/);
  expect((await night()).stdout).toMatch(/\nNo digest was sent: there is no news\.\n$/);
  expect(shop.sandbox.state().messages).toHaveLength(1);
  expect((await shop.run('status')).stdout).toMatch(/^Next runs, if "debtsync worker" is running\n/);
});

test('the issue of an item that has left is linked in the digest, and named when it is closed', async () => {
  const shop = await anInstallation('github', { 'DEBT.md': checklist([cache, retry]) });
  await shop.run('sync');
  shop.write('DEBT.md', checklist([cache]));
  await shop.run('sync');
  expect(JSON.stringify(shop.sandbox.state().messages.at(-1))).toMatch(/has left DEBT\.md.*\/issues\/2\|#2>/);
  shop.write('debtsync.yaml', `${shop.read('debtsync.yaml')}defaults: { onRemoved: close }\n`);
  expect((await shop.run('sync')).stdout).toContain(`closed  #2  ${retry.title}`);
});

test('in a subfolder, the way to the configuration is shown, and not init', async () => {
  const shop = await anInstallation('github', { 'DEBT.md': checklist([cache]), 'docs/api/notes.md': '' });
  const { code, stderr } = await runCli(['plan'], { cwd: join(shop.path, 'docs/api') });
  expect(code).toBe(2);
  expect(stderr).toContain('add --config ../../debtsync.yaml');
  expect(stderr).not.toContain('init');
});

test('a project with no tracker is only in the digest', async () => {
  const setup = { project: { tracker: null }, env: { GITHUB_TOKEN: undefined } };
  const shop = await anInstallation('github', { 'DEBT.md': checklist([late]) }, setup);
  expect(await shop.json('sync')).toMatchObject({ code: 0, changes: [], requests: [] });
  expect(JSON.stringify(shop.sandbox.state().messages)).toContain(cache.title);
});

describe('bad input gives exit 2 and one line, and nothing reaches the tracker:', () => {
  const documents = { 'DEBT.md': checklist([cache, retry]) };
  test.each([
    ['a missing token', documents, { env: { GITHUB_TOKEN: undefined } }, [], 'GITHUB_TOKEN'],
    ['a missing webhook', documents, { env: { SLACK_WEBHOOK_URL: '' } }, [], 'SLACK_WEBHOOK_URL'],
    ['a bad option', documents, { project: { onRemoved: 'shut' } }, [], 'projects[0].onRemoved'],
    ['a missing document', {}, {}, [], 'DEBT.md'],
    ['a binary document', { 'DEBT.md': Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 0]) }, {}, [], 'DEBT.md'],
    ['an unknown project', documents, {}, ['--project', 'shp'], 'Did you mean shop?'],
    ['an unknown item', documents, {}, ['--item', 'DEBT-9'], '--item DEBT-9'],
    ['a rename from a project that is still there', documents, {}, ['--renamed-from', 'shop'], '--renamed-from'],
  ])('%s', async (_name, files, setup, flags, named) => {
    const shop = await anInstallation('github', files, setup);
    const { code, stdout, stderr, mutations } = await shop.run('sync', ...flags);
    expect({ code, stdout, mutations }).toEqual({ code: 2, stdout: '', mutations: [] });
    expect(stderr).toContain(named);
    expect(stderr).toMatch(/^debtsync: .*\n$/);
  });
});

test('a sync after detach does not claim that both sides changed', async () => {
  const shop = await anInstallation('github', { 'DEBT.md': checklist([cache]) });
  await shop.run('sync');
  await shop.run('detach');
  shop.person.close(shop.person.issues()[0]);
  expect((await shop.json('plan')).findings).toMatchObject([
    { rule: 'conflict', message: expect.stringContaining('Nothing records which of them changed') },
  ]);
});

describe.each(['board', 'linear'])('on %s', (kind) => {
  const text = checklist([{ ...cache, fields: { Target: '2027-03-01' } }, retry]).replaceAll('\n', '\r\n');

  async function drifted() {
    const shop = await anInstallation(kind, { 'DEBT.md': text });
    await shop.run('sync');
    const [first, second] = shop.person.issues();
    shop.person.schedule(first, '2027-05-01');
    shop.person.close(second);
    return shop;
  }

  test('pull shows its edits, makes them one item at a time, and leaves no drift', async () => {
    const shop = await drifted();
    const preview = await shop.run('pull', '--dry-run');
    expect(preview.stdout).toMatch(/^- {2}- Target: 2027-03-01$[\s\S]*^\+ {2}- Target: 2027-05-01$/m);
    expect(shop.read()).toBe(text);

    await shop.run('pull', '--item', 'DEBT.md:5');
    const moved = text.replace('2027-03-01', '2027-05-01');
    expect(shop.read()).toBe(moved);

    expect(await shop.run('pull')).toMatchObject({ code: 0, mutations: [] });
    expect(shop.read()).toBe(moved.replace('[ ] **Retry', '[x] **Retry'));
    expect((await shop.json('sync')).findings).toEqual([]);
    expect((await shop.run('pull')).stdout).toBe('Nothing to pull.\n');
    expect(readdirSync(shop.path).sort()).toEqual(['.debtsync', 'DEBT.md', 'debtsync.yaml']);
  });

  test('detach takes our traces off and keeps all text', async () => {
    const shop = await drifted();
    shop.person.label(shop.person.issues()[0], 'bug');
    const preview = await shop.run('detach', '--dry-run');
    expect(preview).toMatchObject({ mutations: [], stdout: expect.stringContaining('2 issues would be detached') });

    expect((await shop.run('detach')).code).toBe(0);
    expect(shop.person.issues()).toMatchObject([
      { title: cache.title, body: expect.stringContaining('process memory'), labels: ['bug'], state: 'open' },
      { title: retry.title, labels: [], state: 'done' },
    ]);
    expect(JSON.stringify(shop.person.issues())).not.toContain('debtsync');
    expect(await shop.run('detach')).toMatchObject({ mutations: [], stdout: expect.stringContaining('0 issues') });
  });
});
