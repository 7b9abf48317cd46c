import { expect, it } from 'vitest';
import { successorsOf } from '../../src/reconcile/matching/successors.js';
import { anItem } from '../support/items.js';

const body = 'Totals are cached by session and go stale after a price change.';

it.each([
  ['moved to another document', { title: 'Cart cache' }, { title: 'Cart cache', path: 'OTHER.md' }, true],
  ['renumbered', { id: 'A' }, { id: 'B' }, true],
  ['retitled under its ID', { id: 'A', title: 'Cart cache' }, { id: 'A', title: 'Stale totals' }, true],
  ['retitled above the same text', { title: 'Cart cache', body }, { title: 'Stale totals', body }, true],
  ['reworded', { title: 'Replace the cart cache' }, { title: 'Replace the old cart caches' }, true],
  ['replaced by another', { title: 'Replace the cart cache' }, { title: 'Replace the mailer' }, false],
  [
    'replaced by a like one with its own ID',
    { id: 'A', title: 'Drop API v1' },
    { id: 'B', title: 'Drop API v2' },
    false,
  ],
])('an item that was %s', (_, before, after, isFollowed) => {
  const [old, item] = [anItem(before), anItem(after)];
  expect(successorsOf([old], [item]).get(old.key)).toBe(isFollowed ? item.key : undefined);
});

it('follows titles, not IDs, when a new row has pushed the numbers along', () => {
  const rows = (...titles) => titles.map((title, index) => anItem({ id: `${index + 1}`, title }));
  expect([...successorsOf(rows('Cache', 'Mailer'), rows('Runner', 'Cache', 'Mailer'))]).toEqual([
    ['DEBT.md#1', 'DEBT.md#2'],
    ['DEBT.md#2', 'DEBT.md#3'],
  ]);
});
