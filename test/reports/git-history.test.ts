import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { LocalSource } from '../../src/sources/local/source.js';
import { gitHistoryOf } from '../../src/sync/report/git-history.js';
import { aCheckout, aFolder } from '../support/checkout.js';
import { aProjectResult } from '../support/items.js';

const TASKS = ['Replace the cart cache', 'Split the mailer', 'Pin the runner', 'Drop the old API', 'Index the orders'];
const list = (count) =>
  `# Debt\n\n${TASKS.slice(0, count)
    .map((title) => `- [ ] ${title}\n`)
    .join('')}`;

function aRepository([first, ...later]) {
  const repo = aCheckout({ 'DEBT.md': first }, { at: '2026-12-10T12:00:00Z' });
  for (const [index, text] of later.entries()) repo.commit({ 'DEBT.md': text }, `2026-12-${11 + index}T12:00:00Z`);
  return repo;
}

function historyOf(root, { env = {}, mostBytes = 1e6, options = {} } = {}) {
  const source = new LocalSource({ root, patterns: ['DEBT.md'] });
  const project = { name: 'shop', source, entry: { timezone: 'UTC' }, optionsFor: () => options, today: '2026-12-25' };
  return gitHistoryOf(project, aProjectResult(), env, mostBytes);
}
const opens = ({ counts }) => counts.map(({ open }) => open);

it('counts every day with a commit, and only a shallow clone is cut short', async () => {
  const repo = aRepository([1, 2, 5, 2, 3].map(list));
  const whole = await historyOf(repo.path);
  expect([opens(whole), whole.cutShort]).toEqual([[1, 2, 5, 2, 3], null]);

  const clone = aFolder({}).path;
  repo.git('clone', '--depth=2', pathToFileURL(repo.path).href, clone);
  const shallow = await historyOf(clone);
  expect([opens(shallow), shallow.cutShort]).toEqual([[2, 3], expect.stringContaining('shallow')]);
});

it('stops at its limit, goes on from its cache, and drops a cache that reads otherwise', async () => {
  const repo = aRepository([1, 2, 3, 4].map(list));
  const cache = aFolder({}).path;
  const read = () => historyOf(repo.path, { env: { XDG_CACHE_HOME: cache }, mostBytes: 1 });
  const first = await read();
  expect([opens(first), first.cutShort]).toEqual([[4], expect.stringContaining('reads at most')]);
  expect(opens(await read())).toEqual([3, 4]);

  const file = join(cache, 'debtsync', readdirSync(join(cache, 'debtsync'))[0]);
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('"open"', '"done"'));
  expect(opens(await read())).toEqual([2, 3, 4]);
});

it('takes a deleted item as paid under onRemoved: close, but not an ignored one', async () => {
  const repo = aRepository([list(3), list(2), list(2).replace('mailer', 'mailer <!-- debtsync: ignore -->')]);
  const { items } = await historyOf(repo.path, { options: { onRemoved: 'close' } });
  expect(Object.fromEntries(items.map(({ title, status }) => [title, status]))).toEqual({
    'Replace the cart cache': 'open',
    'Split the mailer': 'dropped',
    'Pin the runner': 'done',
  });
});
