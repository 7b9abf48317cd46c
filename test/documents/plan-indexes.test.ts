import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readWithPlans } from '../../src/documents/read.js';
import { LocalSource } from '../../src/sources/local/source.js';
import { fileOf, itemsOf, lines } from './reading.js';

const indexOf = (...cells: string[]) =>
  lines(
    '# Repairs',
    '| Order | Plan | Status |',
    '|-|-|-|',
    ...cells.map((cell, at) => `| ${at + 1} | ${cell} | Open |`),
  );

const PLAN = lines(
  '# Plan 01: Retry failed refunds',
  '**Status:** proposed',
  '## Context',
  'A refund that fails is lost. See [the log](logs/may.md).',
  '## Steps',
  '- [ ] Add a queue',
  '### Acceptance criteria',
  '- [ ] No refund is lost',
);
const ROW = '[repair-01-refunds.md](sub/repair-01-refunds.md)';

async function readIndex(documents: Record<string, string>, others: Record<string, string> = {}) {
  const filesOf = (texts: Record<string, string>) => Object.entries(texts).map(([path, text]) => fileOf(text, path));
  const linked = async (paths: readonly string[]) => ({
    files: filesOf(others).filter(({ path }) => paths.includes(path)),
    unreadable: [],
  });
  return (await readWithPlans(filesOf(documents), () => ({}), { linked })).documents;
}

describe('a row that links to a plan', () => {
  const plans = { 'plans/sub/repair-01-refunds.md': PLAN };

  test('has its heading, opening and criteria, under the key that its own text gives', async () => {
    const [index] = await readIndex({ 'plans/index.md': indexOf(ROW) }, plans);
    expect(index?.items).toMatchObject([
      {
        key: 'plans/index.md#repair-01-refunds',
        title: 'Retry failed refunds',
        body: `A refund that fails is lost. See [the log](sub/logs/may.md).\n\n${ROW}`,
        exitCriteria: ['No refund is lost'],
      },
    ]);
  });

  test('keeps a title of its own', async () => {
    const [index] = await readIndex(
      { 'plans/index.md': indexOf('[Refunds at last](sub/repair-01-refunds.md)') },
      plans,
    );
    expect(index?.items).toMatchObject([{ title: 'Refunds at last', exitCriteria: ['No refund is lost'] }]);
  });

  test('takes nothing from a file that it only mentions, or shares with another row', async () => {
    for (const text of [indexOf(`Rewrite ${ROW}`), indexOf(ROW, ROW)]) {
      const [index] = await readIndex({ 'plans/index.md': text }, plans);
      expect(index?.items[0]?.exitCriteria).toEqual([]);
    }
  });

  test('is the only item for that work when the plan is a document too', async () => {
    const linksBack = `${PLAN}\n${indexOf('[overall-repairs.md](../overall-repairs.md)')}`;
    const documents = await readIndex({
      'plans/sub/repair-01-refunds.md': linksBack,
      'plans/overall-repairs.md': indexOf(ROW, '[repair-02-tax.md](repair-02-tax.md)'),
    });
    expect(documents.map(({ items }) => items.map(({ title }) => title))).toEqual([
      [],
      ['Retry failed refunds', 'Repair 02 tax'],
    ]);
  });

  test.each([
    [{}, 'is not in the repository'],
    [{ 'plans/repair-02-tax.md': '' }, 'cannot be read (it is empty)'],
    [{ 'plans/repair-02-tax.md': '<<<<<<< a\n# A\n=======\n# B\n>>>>>>> b\n' }, 'cannot be read'],
  ])('is marked, with a diagnostic, when its plan is %j', async (broken, cause) => {
    const text = indexOf(ROW, '[repair-02-tax.md](repair-02-tax.md)');
    const [index] = await readIndex({ 'plans/index.md': text }, { ...plans, ...broken });
    expect(index?.items.map(({ isPartial }) => isPartial)).toEqual([undefined, true]);
    expect(index?.diagnostics).toEqual([{ line: 5, message: expect.stringContaining(`repair-02-tax.md ${cause}`) }]);
  });
});

test('a folder on disk gives no plan that is outside it, by path or by link', async () => {
  const outer = await mkdtemp(join(tmpdir(), 'plans-'));
  onTestFinished(() => rm(outer, { recursive: true }));
  const root = join(outer, 'shop');
  await mkdir(root);
  for (const path of ['outside.md', 'shop/inside.md', 'shop/notes.txt']) await writeFile(join(outer, path), PLAN);
  await symlink(join(outer, 'outside.md'), join(root, 'out.md'));
  await symlink(join(root, 'notes.txt'), join(root, 'text.md'));
  const source = new LocalSource({ root, patterns: [] });
  const { files } = await source.linked(['inside.md', '../outside.md', 'out.md', 'text.md', 'missing.md']);
  expect(files.map(({ path }) => path)).toEqual(['inside.md']);
});

test('a tranche that lists IDs becomes a field of each', () => {
  const rows = [1, 2, 3, 4].map((number) => `| D${number} | Debt number ${number} | Open |`);
  const text = lines(
    '| ID | Debt | Status |',
    '|-|-|-|',
    ...rows,
    '## Execution order',
    '1. Tranche A: `D1 + D3` (before D4)',
    '2. **Tranche B:** D2–D3',
    '3. Tranche C: whatever D4 leaves',
  );
  expect(itemsOf(text).flatMap(({ id, fields }) => (id ? [fields] : []))).toEqual([
    { Tranche: 'A' },
    { Tranche: 'B' },
    { Tranche: 'A, B' },
    {},
  ]);
});
