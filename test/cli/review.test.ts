import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { review } from '../../src/cli/commands/review.js';
import * as reading from '../../src/library/read.js';
import { callCli } from '../support/call-cli.js';
import { aFolder } from '../support/checkout.js';
import { anInstallation } from '../support/installation.js';

const DEBT = '# Debt\n\n## Speed\n\n- [ ] Replace the cart cache\n';
const CONFIG = 'version: 2\nprojects:\n  - name: shop # ours\n    documents: [docs]\n';
const SPEED = 'docs/a.md#Speed';

function aQuestion(path, heading) {
  const examples = [{ line: 5, text: '- [ ] Replace the \u001b[31mcart cache' }];
  const choices = [
    { id: 'checkboxes', text: 'the 2 checkboxes', lines: [5, 6], examples, answers: { [heading]: 'checkboxes' } },
    { id: 'none', text: 'neither', lines: [], examples: [], answers: { [heading]: 'none' } },
  ];
  return { id: `${path}#${heading}`, text: `What is under ${heading}?`, line: 3, guess: 'checkboxes', choices };
}

// What the fitted reader doubts changes with each refit. Here every document has a doubt about "Speed", and one about
// "Risks" that only arises from an answer to the first.
beforeEach(() => {
  const { readProjects } = reading;
  vi.spyOn(reading, 'readProjects').mockImplementation(async (options) => {
    const workspace = await readProjects(options);
    for (const { documents, optionsFor } of workspace.projects) {
      for (const document of documents) {
        const { Speed, Risks } = optionsFor(document.path).answers ?? {};
        const open = Speed ? (Speed === 'checkboxes' && !Risks ? ['Risks'] : []) : ['Speed'];
        document.questions = open.map((heading) => aQuestion(document.path, heading));
      }
    }
    return workspace;
  });
});

function aShop(files = {}) {
  const { path } = aFolder({ 'debtsync.yaml': CONFIG, 'docs/a.md': DEBT, 'docs/b.md': DEBT, ...files });
  const bytes = () => readFileSync(join(path, 'debtsync.yaml'));
  return {
    path,
    bytes,
    config: () => bytes().toString().replace(/,\n +/g, ', '),
    run: (...args) => callCli(args, { cwd: path }),
  };
}

const withEntries = (...entries) =>
  CONFIG.replace(
    'docs',
    ['docs', ...entries.map(([name, answers]) => `{ path: docs/${name}.md, answers: { ${answers} } }`)].join(', '),
  );

it('--answer stores that answer alone', async () => {
  const shop = aShop();
  expect(await shop.run('review', '--answer', `${SPEED}=none`)).toEqual({
    code: 0,
    stdout: 'docs/a.md:3  neither\nStored 1 answer in debtsync.yaml. 1 question left.\n',
    stderr: '',
  });
  expect(shop.config()).toBe(withEntries(['a', 'Speed: none']));
});

it('--yes takes the best guess for the others, and for the questions that those raise', async () => {
  const shop = aShop();
  expect((await shop.run('review', '--yes', '--answer', `${SPEED}=none`)).stdout).toContain('No question is open.');
  expect(shop.config()).toBe(withEntries(['a', 'Speed: none'], ['b', 'Speed: checkboxes, Risks: checkboxes']));
  expect(await shop.run('review')).toMatchObject({ code: 0, stdout: 'No question is open.\n' });
});

it('a document of a listed folder can be deleted after it was answered for', async () => {
  const shop = aShop();
  await shop.run('review', '--yes');
  rmSync(join(shop.path, 'docs/a.md'));
  expect(JSON.parse((await shop.run('check', '--format', 'json')).stdout).findings).toEqual([]);
});

it('a configuration in UTF-16 stays so', async () => {
  const shop = aShop({ 'debtsync.yaml': Buffer.from(`\ufeff${CONFIG}`, 'utf16le') });
  await shop.run('review', '--answer', `${SPEED}=none`);
  expect(shop.bytes().toString('utf16le')).toBe(`\ufeff${withEntries(['a', 'Speed: none'])}`);
});

it.each([
  ['docs/a.md#Sped=none', `Did you mean ${SPEED}?`],
  [`${SPEED}=rows`, 'has no choice "rows". It has checkboxes and none.'],
  [SPEED, 'write it as ID=CHOICE'],
  ['docs/b.md#Speed=checkboxes', 'two different answers'],
])('--answer %s is refused, and the good answer beside it is not stored', async (answer, message) => {
  const shop = aShop();
  const result = await shop.run('review', '--answer', 'docs/b.md#Speed=none', '--answer', answer);
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(shop.config()).toBe(CONFIG);
});

it('an id that two projects have needs --project', async () => {
  const shop = aShop({ 'debtsync.yaml': `${CONFIG}  - { name: api, documents: [docs] }\n` });
  expect((await shop.run('review', '--answer', `${SPEED}=none`)).stderr).toContain('Say which with --project');
  await shop.run('review', '--answer', `${SPEED}=none`, '--project', 'shop');
  expect(shop.config()).toBe(`${withEntries(['a', 'Speed: none'])}  - { name: api, documents: [docs] }\n`);
});

it("a repository's own file takes its answers", async () => {
  const shop = aShop({ 'debtsync.yaml': '# Ours\ndocuments: [docs]\n' });
  expect((await shop.run('review', '--answer', `${SPEED}=none`)).stdout).toContain(
    'in debtsync.yaml. 1 question left.',
  );
  expect(shop.config()).toBe('# Ours\ndocuments: [docs, { path: docs/a.md, answers: { Speed: none } }]\n');
});

it("one repository's answer is not stored for a whole organisation", async () => {
  const acme = await anInstallation('linear', {}, { project: { organization: { name: 'acme' } } });
  acme.sandbox.github.as('maria').commit({ 'DEBT.md': DEBT });
  const before = acme.read('debtsync.yaml');
  const stderr = expect.stringContaining('"repository: acme/shop"');
  expect(await acme.run('review', '--yes')).toMatchObject({ stdout: '1 question left.\n', stderr });
  expect(await acme.run('review', '--answer', 'DEBT.md#Speed=none')).toMatchObject({ code: 2, stderr });
  expect(acme.read('debtsync.yaml')).toBe(before);
});

it('with no terminal and no answers, it shows the questions, their lines and their ids', async () => {
  const { code, stdout, stderr } = await aShop().run('review');
  expect(stdout).toContain(
    `${SPEED}\nWhat is under Speed?\n  checkboxes  the 2 checkboxes (best guess)\n      5  - [ ] Replace`,
  );
  expect(stdout).toContain('… and 1 more: line 6');
  expect(stdout).not.toContain('\u001b');
  expect([code, stderr]).toEqual([2, expect.stringContaining('--answer ID=CHOICE')]);
});

describe('in a terminal', () => {
  it.each([
    [
      ['2', '2'],
      [
        ['a', 'Speed: none'],
        ['b', 'Speed: none'],
      ],
    ],
    [['', '2', 's'], [['a', 'Speed: checkboxes, Risks: none']]],
    [['3', 'what', 's', '2'], [['b', 'Speed: none']]],
    [['2', 'q'], [['a', 'Speed: none']]],
    [['2', null], [['a', 'Speed: none']]],
  ])('the replies %j store %j', async (replies, entries) => {
    const shop = aShop();
    vi.spyOn(process.stdout, 'write').mockReturnValue(true);
    const left = [...replies];
    expect(await review({ cwd: shop.path, env: {} }, async () => left.shift())).toBe(0);
    expect([shop.config(), left]).toEqual([withEntries(...entries), []]);
  });
});
