import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import * as debtsync from '../src/index.js';
import { aCheckout, aFolder } from './support/checkout.js';
import { checklist, DEBTS } from './support/documents.js';
import { anInstallation } from './support/installation.js';

const { cache, retry } = DEBTS;
const functions = { ...debtsync };
const today = '2026-12-25';
const DOCUMENT = checklist([{ ...cache, fields: { Target: '2026-12-01' } }, retry]);

async function aShop(setup = {}) {
  const shop = await anInstallation('github', { 'DEBT.md': DOCUMENT }, setup);
  return { ...shop, options: { cwd: shop.path, env: shop.variables, today } };
}

it('each function resolves to what its command prints as JSON, and prints nothing itself', async () => {
  const shop = await aShop();
  const first = await debtsync.sync(shop.options);
  expect(first).toMatchObject({
    complete: true,
    projects: [{ changes: [{ outcome: 'applied' }, { outcome: 'applied' }] }],
  });
  shop.person.close(shop.person.issues()[1]);

  for (const [name, options, ...flags] of [
    ['scan', { explain: true }, '--explain'],
    ['check', { paths: ['DEBT.md'] }, 'DEBT.md'],
    ['plan', { digest: true, prefer: 'doc' }, '--digest', '--prefer', 'doc'],
    ['sync', {}],
    ['pull', { dryRun: true }, '--dry-run'],
    ['report', {}],
  ]) {
    const { stdout } = await shop.run(name, ...flags, '--format', 'json', '--today', today);
    const writes = [vi.spyOn(process.stdout, 'write'), vi.spyOn(process.stderr, 'write')];
    expect(await functions[name]({ ...shop.options, ...options })).toStrictEqual(JSON.parse(stdout));
    expect(writes.flatMap(({ mock }) => mock.calls)).toEqual([]);
    for (const write of writes) write.mockRestore();
  }

  expect(shop.read()).toBe(DOCUMENT);
  expect((await debtsync.pull(shop.options)).projects).toMatchObject([
    {
      edits: [expect.stringContaining('status done')],
      files: [{ path: 'DEBT.md', diff: expect.stringContaining('+- [x]') }],
    },
  ]);
  expect(shop.read()).toBe(DOCUMENT.replace('[ ] **Retry', '[x] **Retry'));
  expect(existsSync(join(shop.path, '.debtsync'))).toBe(true);
});

it("uses the process's variables only when they are passed", async () => {
  const shop = await aShop();
  for (const [name, value] of Object.entries(shop.variables)) vi.stubEnv(name, value);
  await expect(debtsync.plan({ cwd: shop.path })).rejects.toThrow(/GITHUB_TOKEN is not set.*pass env: process.env/);
  expect((await debtsync.plan({ cwd: shop.path, env: process.env })).projects[0].changes).toHaveLength(2);
});

it('gives git the environment that it was given', async () => {
  const { path: cwd } = aCheckout({ 'DEBT.md': DOCUMENT });
  vi.stubEnv('GIT_DIR', join(cwd, 'nowhere'));
  expect(await debtsync.check({ cwd, base: 'main', env: { PATH: process.env.PATH } })).toMatchObject({
    version: 1,
    findings: [],
  });
  await expect(debtsync.check({ cwd, base: 'main', env: process.env })).rejects.toThrow('--base needs a git checkout');
});

it('works in two folders at once, with paths and the configuration relative to each', async () => {
  const web = aFolder({ 'TODO.md': checklist([cache]) });
  const api = aFolder({ 'ops/a.yaml': 'projects: [{ name: api, documents: [a.md] }]', 'ops/a.md': checklist([retry]) });
  const results = await Promise.all([
    debtsync.scan({ cwd: web.path }),
    debtsync.scan({ cwd: api.path, config: 'ops/a.yaml' }),
    debtsync.scan({ cwd: api.path, paths: ['ops'] }),
  ]);
  expect(results.map(({ documents: [{ path, items }] }) => [path, items[0].title])).toEqual([
    ['TODO.md', cache.title],
    ['a.md', retry.title],
    ['ops/a.md', retry.title],
  ]);
});

describe('a run that is incomplete resolves, and says why:', () => {
  it('a brake', async () => {
    const { options } = await aShop({ project: { limits: { creates: 1 } } });
    const held = await debtsync.sync(options);
    expect([held.complete, held.projects[0].changes[0].outcome]).toEqual([false, 'held']);
    const onProgress = vi.fn();
    expect((await debtsync.sync({ ...options, allowCreates: 2, onProgress })).complete).toBe(true);
    expect(onProgress).toHaveBeenLastCalledWith(2, 2, null);
  });

  it('a channel that cannot be told', async () => {
    const { options, sandbox } = await aShop();
    sandbox.fail('slack', { status: 404 });
    expect(await debtsync.sync(options)).toMatchObject({
      complete: false,
      failures: [expect.stringContaining('SLACK')],
    });
  });

  it('a signal', async () => {
    const { options, person } = await aShop();
    const result = await debtsync.sync({ ...options, signal: AbortSignal.abort() });
    expect(result).toMatchObject({ complete: false, failures: [expect.stringContaining('stopped')] });
    expect(person.issues()).toEqual([]);
  });
});

it('pull rejects when the tracker fails', async () => {
  const { options, sandbox } = await aShop();
  sandbox.github.revokeToken('bot');
  await expect(debtsync.pull(options)).rejects.toBeInstanceOf(debtsync.ServiceError);
});

it.each([
  ['sync', { dryRun: true }, 'dryRun is not an option.'],
  ['scan', { path: 'DEBT.md' }, 'Did you mean paths?'],
  ['scan', { paths: 'DEBT.md' }, 'paths is not valid.'],
  ['check', { today: '2026-02-30' }, 'YYYY-MM-DD'],
  ['plan', { allowCreates: '5' }, 'allowCreates is not valid.'],
  ['report', { cwd: '/no/such/folder' }, 'cwd is not a folder'],
  ['scan', { paths: ['GONE.md'] }, 'No file matches GONE.md'],
  ['pull', {}, 'debtsync.yaml does not exist'],
])('%s(%j) rejects with an InputError', async (name, options, message) => {
  const error = await functions[name]({ cwd: aFolder().path, ...options }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(debtsync.InputError);
  expect(error.message).toContain(message);
});
