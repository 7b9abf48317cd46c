import { describe, expect, test } from 'vitest';
import { findTitles } from '../../src/reconcile/matching/in-text.js';
import { pairOrphans } from '../../src/reconcile/matching/orphans.js';
import { plainTitle } from '../../src/reconcile/matching/words.js';
import { DEBTS } from '../support/documents.js';
import { closedByHand, finished, issuesOf, planFor } from './planning.js';

const { cache, retry, index, mailer, flaky } = DEBTS;
const done = (item) => ({ ...(typeof item === 'string' ? { title: item } : item), status: 'done' });
const inApi = (item) => ({ ...(typeof item === 'string' ? { title: item } : item), path: 'api/TODO.md' });
const withIds = (...items) =>
  items.map((item, at) => ({ ...(typeof item === 'string' ? { title: item } : item), id: `TD-${at + 1}` }));
const round = (month) => ({ title: 'Rotate the keys', target: `2027-0${month}-01` });
const TESTS = 'Add unit tests';
const tests = ({ body }) => ({ title: TESTS, body });
const LONG = 'Move the nightly invoice export off the primary database, since it locks checkout';

/** For each item in turn: its issue, `?` and the issue that it may be, or `new`. */
function outcome(items, issues, options = {}) {
  const { pairs, closeCalls, newItems } = planFor(items, issues, options).matching;
  const all = [
    ...[...pairs].map(([{ item }, { handle }]) => ({ item, said: handle.ref })),
    ...[...closeCalls].map(([{ item }, [{ handle }]]) => ({ item, said: `?${handle.ref}` })),
    ...newItems.map(({ item }) => ({ item, said: 'new' })),
  ];
  return all
    .sort((a, b) => a.item.line - b.item.line)
    .map(({ said }) => said)
    .join(' ');
}

describe('against open issues', () => {
  test.each([
    ['nothing changes', [cache, retry], [cache, retry], '#1 #2'],
    ['items change places', [cache, retry], [retry, cache], '#2 #1'],
    ['an item moves to another document', [TESTS], [inApi(TESTS)], '#1'],
    [
      'one item loses its few words, and another of its title gains some',
      [{ title: TESTS, body: 'Soon.' }, inApi(TESTS)],
      [TESTS, inApi({ title: TESTS, body: 'Later.' })],
      '#1 #2',
    ],
    [
      'a row is cut down to its ID as another document gains its like',
      withIds(TESTS),
      [...withIds('TD-1'), ...withIds(inApi(TESTS))],
      '#1 new',
    ],
    ['a title is new over the same text', [cache], [{ ...cache, title: 'Keep baskets in Redis' }], '#1'],
    ['a text is new under the same title', [cache], [{ ...cache, body: retry.body }], '#1'],
    ['another document has the title over another text', [cache], [inApi({ ...cache, body: retry.body })], 'new'],
    [
      'a title differs by a word in another document',
      ['Add unit tests for the cart service'],
      [inApi('Add unit tests for the order service')],
      '?#1',
    ],
    [
      'a long title gains two words and loses its end',
      [{ title: LONG, body: cache.body }],
      [
        {
          title: 'Move the slow nightly CSV invoice export off the primary database',
          body: 'Carts live in memory. Deploys hurt, and finance waits until noon for totals.',
        },
      ],
      '#1',
    ],
    [
      'a long title has its last word replaced over another text',
      [{ title: 'Run the checkout browser tests nightly in Safari', body: cache.body }],
      [{ title: 'Run the checkout browser tests nightly in Firefox', body: retry.body }],
      '?#1',
    ],
    [
      'a row is reworded freely under its ID',
      withIds('Fix the cart cache'),
      withIds('Keep the cart in Redis, not in a local cache'),
      '#1',
    ],
    ['an ID is reused for other work', withIds(cache, retry), withIds(cache, mailer), '#1 ?#2'],
    ['an ID is reused under a bare title', withIds('Fix the cart cache'), withIds('Fix the password reset'), '?#1'],
    ['a register is replaced under its IDs', withIds(cache, retry), withIds(mailer, done(flaky)), '?#1 ?#2'],
    [
      'a register of finished rows replaces it',
      withIds(cache, retry, index),
      withIds(...[mailer, flaky, TESTS].map(done)),
      '?#1 ?#2 ?#3',
    ],
    ['a closing note replaces a row', withIds(cache, retry), withIds(cache, done('Shipped in 2.3')), '#1 #2'],
    [
      'a finished row has the title under another ID and text',
      withIds(cache),
      [done({ ...cache, id: 'TD-9', body: retry.body })],
      'new',
    ],
    ['a row is cut down to its ID', withIds(cache), withIds('TD-1'), '#1'],
    ['rows are renumbered', withIds(cache, retry, index), withIds(cache, index), '#1 #3'],
    [
      'a renamed document has a retitled row',
      withIds(TESTS, 'Fix the cart cache').map((item) => ({ ...item, path: 'old.md' })),
      withIds(TESTS, 'Replace the cart cache by Redis').map(inApi),
      '#1 #2',
    ],
    ['an item is ticked as it moves', [TESTS], [inApi(done(TESTS))], '#1'],
    ['an old finished item is all that is left', [TESTS, inApi(done(TESTS))], [inApi(done(TESTS))], 'new'],
    ['that old item has moved as well', [TESTS, inApi(done(TESTS))], [{ ...done(TESTS), path: 'old.md' }], 'new'],
    ['the real one is ticked as the old one goes', [TESTS, inApi(done(TESTS))], [done(TESTS)], '#1'],
    [
      'an old finished item has the same text',
      [cache, done({ ...cache, title: 'First attempt' })],
      [done({ ...cache, title: 'First attempt' })],
      'new',
    ],
    ['a round is ticked above a fresh copy', [round(1)], [done(round(1)), round(2)], '#1 new'],
    ['a round is moved to Done', [round(1)], [round(2), { ...done(round(1)), section: ['Done'] }], 'new #1'],
    [
      'a later round under another ID is dropped',
      withIds(cache),
      [{ ...cache, id: 'TD-2', status: 'dropped' }, done({ ...round(1), ...cache, id: 'TD-1' })],
      'new #1',
    ],
    [
      'one of two rounds is retitled',
      [
        { ...round(1), body: cache.body },
        { ...round(2), body: cache.body },
      ],
      [
        { ...round(1), body: cache.body },
        { ...round(2), ...cache },
      ],
      '#1 #2',
    ],
    [
      'an old finished item of the title, with its own text, gets a target',
      [tests(cache), inApi(done(tests(retry)))],
      [inApi(done({ ...tests(retry), target: '2027-01-01' }))],
      'new',
    ],
    [
      'an old finished item of the title, with no text, gets a target',
      [TESTS, inApi(done(TESTS))],
      [inApi(done({ title: TESTS, target: '2027-01-01' }))],
      '?#1',
    ],
    [
      'an item leaves its title and ID to other work, and keeps its text',
      withIds(tests(cache)),
      [...withIds(tests(retry)), { ...cache, id: 'TD-2' }],
      'new #1',
    ],
    [
      'an item is retitled over its text, as a new one takes a title like its old one',
      [tests(cache)],
      [cache, { ...retry, title: 'Add more unit tests' }],
      '#1 new',
    ],
    [
      'two rounds trade sections',
      [round(1), { ...round(2), section: ['Later'] }],
      [{ ...round(1), section: ['Later'] }, round(2)],
      '#1 #2',
    ],
    ['two rounds are ticked at once', ['Rotate the keys'], [done(round(2)), done(round(1))], 'new #1'],
    [
      'an item is ticked as an old finished one of its title, with another text, leaves',
      [tests(cache), done(tests(retry))],
      [done(tests(cache))],
      '#1',
    ],
    [
      'an item gains a target as other work of its title is finished in another document',
      [tests(cache)],
      [{ ...tests(cache), target: '2027-01-01' }, inApi(done(tests(retry)))],
      '#1 new',
    ],
    [
      'an ID is reused, and only a short field is the same',
      withIds({ ...cache, fields: { Status: 'Open, not started', Area: 'Big web shop' } }),
      withIds({ ...retry, fields: { Status: 'Open, not started', Area: 'Big web shop' } }),
      '?#1',
    ],
    ['a round is only put off', [done(round(1)), round(2)], [done(round(1)), round(3)], 'new #1'],
  ])('%s', (_name, before, after, expected) => {
    expect(outcome(after, issuesOf(before))).toBe(expected);
  });

  test.each([
    ['cut down to it', 'TD-1'],
    ['given a closing note', done('Shipped in 2.3')],
  ])('of two issues that have had one ID, the later is that of a row which is %s', (_name, row) => {
    const [earlier] = issuesOf(withIds(cache));
    const later = { ...issuesOf(withIds(retry))[0], id: '2', ref: '#2', createdAt: '2026-02-01T00:00:00Z' };
    expect(outcome(withIds(row), [earlier, later])).toBe('#2');
  });

  test('a marker of the first release lets a title alone close nothing from another document', () => {
    const [issue] = issuesOf([TESTS]);
    delete issue.claim.marker.finishedAlike;
    expect(outcome([inApi(done(TESTS))], [issue])).toBe('?#1');
    expect(outcome([done(TESTS)], [issue])).toBe('#1');
  });
});

test.each([
  ['is unticked', finished, TESTS, TESTS, '#1'],
  ['comes back to another document with its text', finished, cache, inApi(cache), '#1'],
  ['has its title in another document', finished, TESTS, inApi(TESTS), 'new'],
  ['has its title over another text', finished, cache, { ...cache, body: retry.body }, 'new'],
  ['has its title under a fresh ID', finished, withIds(TESTS)[0], { title: TESTS, id: 'TD-3' }, 'new'],
  ['has its ID and nothing else', finished, withIds(cache)[0], withIds(retry)[0], '?#1'],
  ['is still open where it was', closedByHand, TESTS, TESTS, '#1'],
  ['has its title in another document, never having been ticked', closedByHand, TESTS, inApi(TESTS), '?#1'],
])('against a closed issue, an item that %s', (_name, close, before, after, expected) => {
  expect(outcome([after], issuesOf([before]).map(close))).toBe(expected);
});

test.each([
  ['is ticked', [TESTS, inApi(done(TESTS))], '#1 #2'],
  ['has left', [TESTS], '#1'],
  ['is ticked, and its own gains a target', [{ title: TESTS, target: '2027-01-01' }, inApi(done(TESTS))], '#1 #2'],
])("an unticked item keeps its issue as another document's item of that title %s", (_name, after, expected) => {
  const [own, other] = issuesOf([TESTS, inApi(TESTS)]);
  expect(outcome(after, [finished(own), other])).toBe(expected);
});

test.each([
  ['a finished item of its title has another text', tests(cache), [done(tests(retry))], 'new'],
  ['a finished item of its title is in another document', TESTS, [inApi(done(TESTS))], '?#1'],
  ['its title is now in another document', TESTS, [inApi(TESTS)], 'new'],
  ['its document is renamed', { title: TESTS, path: 'old.md' }, [TESTS], '#1'],
  ['its item is ticked', TESTS, [done(TESTS)], '#1'],
  ['the round before it is ticked', round(2), [done(round(1)), round(2)], 'new #1'],
])('an issue has lost its marker, and %s', (_name, before, after, expected) => {
  expect(outcome(after, [{ ...issuesOf([before])[0], claim: { kind: 'orphan' } }], { ours: [] })).toBe(expected);
});

test.each([
  ['- [ ] **TD-2:** Replace the cart cache (@maria)', true],
  ['    * [x] ~~Replace the `cart` cache~~ in 2.3', true],
  ['| 4 | P1 | Replace the cart cache | Open |', true],
  ['<summary>Replace the cart cache</summary>', true],
  ['- Replace the\n  cart cache', true],
  ['Blocked by: Replace the cart cache', false],
  ['1. [Replace the cart cache](#cache)', false],
  ['Replace the cart', false],
])('whether the title is found in %j: %s', (text, isFound) => {
  const issue = { plainTitle: plainTitle(cache.title) };
  expect(findTitles(`# Debt\n\n${text}\n`, [issue]).get(issue)).toEqual(isFound ? [3] : undefined);
});

test('of two creates with one title and like fields, each is paired with the unmarked issue that has its text', () => {
  const fields = { Status: 'Open, not started', Area: 'Big web shop' };
  const issues = issuesOf([cache, retry].map((each) => ({ ...tests(each), fields })));
  const sent = issues.map(({ claim }) => claim.marker);
  const orphans = issues.map((issue) => ({ ...issue, claim: { kind: 'orphan' } })).reverse();
  const paired = pairOrphans(sent, orphans);
  expect(sent.map((identity) => paired.get(identity)?.ref)).toEqual(['#1', '#2']);
});
