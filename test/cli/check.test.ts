import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { callCli } from '../support/call-cli.js';
import { aCheckout, aFolder } from '../support/checkout.js';

const CONFIG = 'projects: [{ name: shop, documents: [DEBT.md], require: [owner] }]';
const LATE = '- [ ] TD-1: Replace the cart cache\n  - Owner: @ana\n  - Target: 2026-12-01\n';
const UNOWNED = '- [ ] Split the mailer into two services\n';
const ALSO_UNOWNED = '- [ ] Pin the build image\n';

const debt = (...items) => `# Debt\n\n${items.join('')}`;
const check = (cwd, ...args) => callCli(['check', '--today', '2026-12-25', ...args], { cwd });

describe('check', () => {
  it('finds the likely documents, and lets a passed date fail no build unless asked', async () => {
    const { path } = aFolder({ 'docs/TECH_DEBT.md': debt(LATE), 'README.md': debt(LATE) });
    const [lenient, strict] = await Promise.all([check(path), check(path, '--fail-on', 'warning')]);
    expect(lenient.stdout).toMatch(/^docs\/TECH_DEBT.md:3 {2}warning {2}overdue .*24 days overdue/);
    expect(lenient.stdout).toContain('1 item in 1 document: 1 warning.');
    expect([lenient.code, strict.code]).toEqual([0, 1]);
  });

  it('fails on an error in every format, and gives GitHub paths from the root of the repository', async () => {
    const checkout = aCheckout({
      'shop/debtsync.yaml': CONFIG.replace('DEBT.md', 'DEBT.md, GONE.md'),
      'shop/DEBT.md': debt(UNOWNED),
    });
    const runs = ['json', 'github', 'sarif'].map((format) => check(join(checkout.path, 'shop'), '--format', format));
    const [json, github, sarif] = await Promise.all(runs);
    expect([json.code, github.code, sarif.code]).toEqual([1, 1, 1]);
    expect(JSON.parse(json.stdout)).toMatchObject({
      version: 1,
      findings: [
        { rule: 'missing-document', item: null, path: null },
        { rule: 'missing-field', severity: 'error', path: 'DEBT.md', line: 3, project: 'shop' },
      ],
    });
    expect(github.stdout).toContain('::error file=shop/DEBT.md,line=3,title=debtsync missing-field::');
    const places = JSON.parse(sarif.stdout).runs[0].results.map(({ locations }) => locations[0].physicalLocation);
    expect(places.map(({ artifactLocation }) => artifactLocation.uri)).toEqual(['shop/debtsync.yaml', 'shop/DEBT.md']);
  });

  it('suggests the option that a mistyped one means', async () => {
    expect(await check(aFolder().path, '--fromat', 'json')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean --format?'),
    });
  });
});

describe('check --base', () => {
  async function introducedBy(before, after) {
    const checkout = aCheckout({ 'debtsync.yaml': CONFIG, ...before });
    checkout.git('switch', '--create', 'change');
    if (typeof after === 'function') after(checkout);
    else checkout.commit(after);
    const { code, stdout } = await check(checkout.path, '--base', 'main', '--fail-on', 'warning', '--format', 'json');
    const findings = JSON.parse(stdout).findings.map(({ rule, line }) => `${rule}:${line}`);
    expect(code).toBe(findings.length > 0 ? 1 : 0);
    return findings;
  }

  it.each([
    ['a new fault among old ones', debt(ALSO_UNOWNED, LATE, UNOWNED), ['missing-field:3']],
    ['a second copy of an old fault', debt(LATE, UNOWNED, UNOWNED), ['missing-field:7']],
    ['nothing for moving and rewording', debt(UNOWNED.replace('two', 'three'), LATE.replace('TD-1', 'TD-9')), []],
    ['a fault that takes the place of another', debt(LATE, ALSO_UNOWNED), ['missing-field:6']],
  ])('reports %s', async (_, text, expected) => {
    expect(await introducedBy({ 'DEBT.md': debt(LATE, UNOWNED) }, { 'DEBT.md': text })).toEqual(expected);
  });

  it('reports all of a new document', async () => {
    expect(await introducedBy({}, { 'DEBT.md': debt(LATE, UNOWNED) })).toEqual(['overdue:3', 'missing-field:6']);
  });

  it('reports what a change does to items that it did not edit', async () => {
    const waiting =
      '- [ ] TD-2: Split the mailer\n  - Owner: @ana\n  - Depends on: TD-1\n\n  It is in `src/mail.js`.\n';
    const before = { 'DEBT.md': debt(waiting, LATE), 'src/mail.js': '', 'src/cart.js': '' };
    const takeAway = ({ git, commit }) => {
      git('rm', 'src/mail.js');
      commit({ 'DEBT.md': debt(waiting) });
    };
    expect((await introducedBy(before, takeAway)).toSorted()).toEqual(['missing-file:3', 'unknown-dependency:3']);
  });

  it('reports nothing for a renamed document, or a pattern that matched nothing before either', async () => {
    const config = CONFIG.replace('DEBT.md', 'docs, GONE.md');
    const rename = ({ git }) => git('mv', 'docs/old.md', 'docs/new.md');
    expect(await introducedBy({ 'debtsync.yaml': config, 'docs/old.md': debt(LATE, UNOWNED) }, rename)).toEqual([]);
  });

  it('does not blame a change for what the base has mended since', async () => {
    const mendOnMain = ({ git, commit }) => {
      git('switch', 'main');
      commit({ 'DEBT.md': debt(LATE) });
      git('switch', 'change');
    };
    expect(await introducedBy({ 'DEBT.md': debt(LATE, UNOWNED) }, mendOnMain)).toEqual([]);
  });

  it('refuses a ref that is not there, and a folder that is no checkout', async () => {
    const files = { 'DEBT.md': debt(LATE) };
    const runs = await Promise.all([aCheckout(files), aFolder(files)].map(({ path }) => check(path, '--base', 'mian')));
    expect(runs).toMatchObject([
      { code: 2, stdout: '', stderr: expect.stringContaining('no commit "mian"') },
      { code: 2, stdout: '', stderr: expect.stringContaining('--base needs a git checkout') },
    ]);
  });
});
