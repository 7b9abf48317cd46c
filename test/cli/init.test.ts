import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { schemaLocation } from '../../src/cli/init/schema-location.js';
import { starterText } from '../../src/cli/init/starter.js';
import { parseConfig } from '../../src/config/load.js';
import { parseRemote } from '../../src/sources/local/remote.js';
import { callCli } from '../support/call-cli.js';
import { aCheckout, aFolder } from '../support/checkout.js';

const DEBT = '# Debt\n\n- [ ] Replace the cart cache\n  - Owner: @ana\n- [x] Pin the build image\n';

const init = ({ path }, ...args) => callCli(['init', ...args], { cwd: path, env: { TZ: 'Europe/Lisbon' } });
const textOf = ({ path }, file = 'debtsync.yaml') => readFileSync(join(path, file), 'utf8');

describe('init', () => {
  it('finds the documents and the remote, shows what it read, and writes a configuration that works', async () => {
    const files = { 'docs/DEBT.md': DEBT, 'TODO.md': '# To do\n', 'README.md': DEBT };
    const checkout = aCheckout(files, { origin: 'https://ana:secret@github.com/acme/shop.git' });
    const { code, stdout } = await init(checkout);

    expect(code).toBe(0);
    expect(stdout).toContain('docs/DEBT.md  2 items, 1 open\n  Replace the cart cache\nTODO.md  no items, so left out');
    expect(parseConfig(textOf(checkout), 'debtsync.yaml')).toMatchObject({
      version: 2,
      timezone: 'Europe/Lisbon',
      entries: [{ name: 'shop', documents: ['docs/DEBT.md'], tracker: { type: 'github', repository: 'acme/shop' } }],
      people: {},
    });
    expect(textOf(checkout) + stdout).not.toContain('secret');
    expect(existsSync(fileURLToPath(/\$schema=(.*)/.exec(textOf(checkout))[1]))).toBe(true);
    expect((await callCli(['check'], { cwd: checkout.path })).stdout).toBe('2 items in 1 document: no findings.\n');
  });

  it.each([
    ['git@github.com:acme/shop.git', 'shop'],
    [null, null],
  ])('gives each configuration of a repository its own name, with the remote %s', async (origin, repository) => {
    const long = 'very-long/'.repeat(12);
    const folders = ['.', 'web', 'api', 'web/api', 'web-api', `${long}a`, `${long}b`];
    const checkout = aCheckout(Object.fromEntries(folders.map((folder) => [`${folder}/DEBT.md`, DEBT])), { origin });
    const names = [];
    for (const [folder, file = 'debtsync.yaml'] of [['.', 'ops.yaml'], ...folders.map((folder) => [folder])]) {
      const place = { path: join(checkout.path, folder) };
      await init(place, 'DEBT.md', '--config', file);
      names.push(parseConfig(textOf(place, file), file).entries[0].name);
    }
    const name = repository ?? basename(checkout.path);
    expect(names.slice(0, 4)).toEqual([`${name}/ops`, name, `${name}/web`, `${name}/api`]);
    expect(new Set(names).size).toBe(names.length);
  });

  it('never overwrites a configuration', async () => {
    const folder = aFolder({ 'DEBT.md': DEBT, 'debtsync.yaml': '# mine' });
    expect(await init(folder)).toMatchObject({ code: 2, stderr: expect.stringContaining('already exists') });
    expect(textOf(folder)).toBe('# mine');
  });

  it('keeps named patterns, from the folder of the configuration', async () => {
    const folder = aFolder({ 'notes/a.md': DEBT, 'notes/b.md': DEBT });
    const { stdout } = await init(folder, 'notes/*.md', '!notes/b.md', '--config', 'ops/debt.yaml');
    const [entry] = parseConfig(textOf(folder, 'ops/debt.yaml'), 'debt.yaml').entries;
    expect(entry.documents).toEqual(['../notes/*.md', '!../notes/b.md']);
    expect(stdout).toContain('No GitHub or Gitea remote was found');
    expect(stdout).toContain('debtsync doctor --config ops/debt.yaml');
  });

  it('says how to get a large first sync past the limit', async () => {
    const items = Array.from({ length: 60 }, (_, index) => `- [ ] Untangle module ${index}\n`).join('');
    const checkout = aCheckout({ 'DEBT.md': items }, { origin: 'git@github.com:acme/shop.git' });
    expect((await init(checkout)).stdout).toContain('debtsync sync --allow-creates 60');
  });

  it.each([
    [{}, [], 'No likely debt document'],
    [{ 'TODO.md': '# To do\n' }, [], 'No items were found in TODO.md'],
    [{ 'DEBT.md': DEBT }, ['DEBTS.md'], 'No file matches DEBTS.md'],
  ])('writes nothing in a folder with %o, given %o', async (files, args, message) => {
    const folder = aFolder(files);
    expect(await init(folder, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(readdirSync(folder.path)).toEqual(Object.keys(files));
  });
});

describe('the first configuration', () => {
  const starter = { schema: 's.json', timezone: 'UTC', name: 'shop', documents: ['DEBT.md'], remote: null, owners: [] };
  const parse = (text) => parseConfig(text, 'debtsync.yaml');

  it('is still valid with every suggestion uncommented', () => {
    const remote = parseRemote('git@github.com:acme/shop.git');
    const text = starterText({ ...starter, remote, owners: ['@ana', 'Core: "team"\nx', '@007'] });
    const config = parse(text.replace(/# (?=(?:board|require|people|channels):| {2}["-])/g, ''));
    expect(config.entries[0]).toMatchObject({
      tracker: { board: { owner: 'acme' } },
      findings: { require: ['owner', 'target'] },
    });
    expect(config.people).toEqual({
      '@ana': { github: 'ana' },
      'Core: "team" x': { github: 'LOGIN' },
      '@007': { github: '007' },
    });
    expect(config.channels).toHaveLength(1);
  });

  it('keeps names that YAML would take for something else', () => {
    const documents = ['*.md', '!old.md', 'a: b #c.md', '[draft] debt.md'];
    expect(parse(starterText({ ...starter, name: '2048', documents })).entries).toMatchObject([
      { name: '2048', documents },
    ]);
  });

  it.each([
    ['git@github.com:acme/shop.git', 'https://api.github.com'],
    ['git@github.acme.example:acme/shop.git', 'https://github.acme.example/api/v3'],
    ['https://acme.ghe.com/acme/shop', 'https://api.acme.ghe.com'],
    ['git@gitlab.example:acme/shop.git', undefined],
  ])('for the remote %s has the API %s', (address, apiUrl) => {
    expect(parse(starterText({ ...starter, remote: parseRemote(address) })).entries[0].tracker?.apiUrl).toBe(apiUrl);
  });

  it("names the schema in the project's own node_modules, where there is one", () => {
    const schema = 'node_modules/debtsync/config/debtsync.schema.json';
    const { path } = aFolder({ [schema]: '{}' });
    expect([schemaLocation(path), schemaLocation(join(path, 'ops'))]).toEqual([`./${schema}`, `../${schema}`]);
  });
});
