import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../sandbox/index.js';
import { callCli } from '../support/call-cli.js';
import { aCheckout, aFolder } from '../support/checkout.js';
import { runCli } from '../support/cli.js';

const CACHE = '- [ ] TD-1: Replace the café cache\n  - Target: 2026-12-01\n';
const MAILER = '- [ ] TD-2: Split the mailer\n';
const DEBT = `# Debt\n\n${CACHE}${MAILER}`;

const report = ({ path }, args = [], env = {}) =>
  callCli(['report', '--today', '2026-12-25', ...args], { cwd: path, env });
const textOf = ({ path }, file) => readFileSync(join(path, file), 'utf8');

describe('report, from documents alone', () => {
  it('prints Markdown, or writes the format that the extension names', async () => {
    const folder = aFolder({ 'DEBT.md': DEBT });
    const [printed, written] = await Promise.all([
      report(folder, ['--fail-on', 'warning']),
      report(folder, ['--out', 'site/debt.html']),
      report(folder, ['--out', 'debt.CSV']),
    ]);
    expect(printed).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('2026-12-01 (24 days late)'),
      stderr: '',
    });
    expect(written).toEqual({ code: 0, stdout: '', stderr: 'Wrote site/debt.html: 2 open, 1 overdue.\n' });
    expect(textOf(folder, 'site/debt.html')).toMatch(/^<!doctype html>/);
    expect(textOf(folder, 'debt.CSV')).toMatch(/^\ufeffproject,key,/);
  });

  it('draws the past from git, up to the edits that are not yet committed', async () => {
    const checkout = aCheckout({ 'DEBT.md': `# Debt\n\n${CACHE}` }, { at: '2026-11-30T12:00:00Z' });
    checkout.commit({ 'DEBT.md': DEBT }, '2026-12-10T12:00:00Z');
    checkout.write('DEBT.md', DEBT.replace('[ ]', '[x]'));
    const { sources, points } = JSON.parse((await report(checkout, ['--format', 'json'], { TZ: 'UTC' })).stdout).trend;
    expect(sources).toEqual(['git']);
    expect([0, 2, 10, 25].map((index) => points[index])).toEqual([
      { day: '2026-11-30', open: 1, overdue: 0 },
      { day: '2026-12-02', open: 1, overdue: 1 },
      { day: '2026-12-10', open: 2, overdue: 1 },
      { day: '2026-12-25', open: 1, overdue: 0 },
    ]);
  });

  it('keeps the items of a document with merge markers, and says so', async () => {
    const checkout = aCheckout({ 'DEBT.md': DEBT }, { at: '2026-12-20T12:00:00Z' });
    checkout.write('DEBT.md', `# Debt\n\n<<<<<<< HEAD\n${CACHE}=======\n${MAILER}>>>>>>> theirs\n`);
    const { counts, trend, gaps } = JSON.parse((await report(checkout, ['--format', 'json'])).stdout);
    expect(counts).toMatchObject({ open: 2, overdue: 1, paid: 0 });
    expect(new Set(trend.points.map(({ open }) => open))).toEqual(new Set([2]));
    expect(gaps).toEqual([expect.stringContaining('could not be read in full. The report keeps 2 open items')]);
  });

  it('does not take its own Markdown for a document', async () => {
    const folder = aFolder({ 'DEBT.md': DEBT });
    await report(folder, ['--out', 'debt-report.md']);
    const first = textOf(folder, 'debt-report.md');
    expect((await report(folder, ['--out', 'debt-report.md'])).code).toBe(0);
    expect(textOf(folder, 'debt-report.md')).toBe(first);
  });

  it.each([
    ['docs/DEBT.md', 'is among the documents'],
    ['docs/report.md', 'is among the documents'],
    ['debt.pdf', 'names no format'],
    ['docs/DEBT.md/debt.html', 'cannot be written'],
  ])('refuses --out %s', async (out, message) => {
    const folder = aFolder({ 'docs/DEBT.md': DEBT, 'debtsync.yaml': 'projects: [{ name: shop, documents: [docs] }]' });
    expect(await report(folder, ['--out', out])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    expect(textOf(folder, 'docs/DEBT.md')).toBe(DEBT);
  });
});

describe('report, with a tracker', () => {
  const env = { GITHUB_TOKEN: 'bot' };

  async function aProject(repository = 'acme/shop') {
    const sandbox = await startSandbox({ clock: { now: () => Date.parse('2026-12-20T12:00:00Z') } });
    onTestFinished(() => sandbox.close());
    const tracker = { type: 'github', repository, apiUrl: `${sandbox.url}/github`, writesPerMinute: 60_000 };
    const config = JSON.stringify({ projects: [{ name: 'shop', documents: ['DEBT.md'], tracker }] });
    return { sandbox, folder: aFolder({ 'DEBT.md': DEBT, 'debtsync.yaml': config }) };
  }

  it('adds issues, drift and their dates, and writes nothing', async () => {
    const { sandbox, folder } = await aProject();
    expect((await runCli(['sync'], { cwd: folder.path, env })).code).toBe(0);
    sandbox.github
      .as('maria')
      .close(sandbox.state().github.issues.find(({ title }) => title.includes('mailer')).number);
    const mutations = sandbox.mutations().length;

    const { projects, trend, gaps } = JSON.parse((await report(folder, ['--format', 'json'], env)).stdout);
    expect(projects[0].items.map(({ issue }) => issue.ref).sort()).toEqual(['#1', '#2']);
    expect(projects[0].findings.map(({ rule }) => rule)).toEqual(['overdue', 'drift']);
    expect([trend.sources, trend.points[0].day, gaps]).toEqual([['issues'], '2026-12-20', []]);
    expect(sandbox.mutations()).toHaveLength(mutations);
  });

  it('does without it when there is no token, and says so', async () => {
    const { sandbox, folder } = await aProject();
    const { code, stdout, stderr } = await report(folder);
    expect([code, sandbox.requests]).toEqual([0, []]);
    expect(stderr).toMatch(/^Issues are left out\..*GITHUB_TOKEN is not set/);
    expect(stdout).toMatch(/Issues are left out.*Split the mailer/s);
  });

  it('still reports the documents when the tracker fails, and exits 3', async () => {
    const { folder } = await aProject('acme/gone');
    const { code, stdout } = await report(folder, [], env);
    expect(code).toBe(3);
    expect(stdout).toMatch(/The issues of shop are left out.*acme\/gone.*Split the mailer/s);
  });
});
