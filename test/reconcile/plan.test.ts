import { expect, test } from 'vitest';
import { DEBTS } from '../support/documents.js';
import { closedByHand, finished, issuesOf, planFor } from './planning.js';

const { cache, retry, index, mailer } = DEBTS;
const closing = { onRemoved: () => 'close' };
const absent = (kind) => ({ absent: () => ({ kind, line: 7 }) });
const due = (target) => ({ ...cache, target });
const dueOn = (target) => (issue) => ({ ...issue, values: { ...issue.values, target } });
const same = (issue) => issue;

const summary = ({ steps, findings }) => [
  ...steps.map(({ change }) =>
    [change.type, change.type === 'update' ? change.fields.join() : change.status].filter(Boolean).join(' '),
  ),
  ...findings.map(({ rule }) => rule),
];

test.each([
  ['nothing has changed', [cache], same, [cache], {}, []],
  ['an item is new', [], same, [cache], {}, ['create']],
  ['a new item is finished', [], same, [{ ...cache, status: 'done' }], {}, []],
  ['a new item is below minPriority', [], same, [{ ...cache, priority: 'P3' }], { minPriority: 'P1' }, []],
  ['a new item is not sure', [], same, [{ ...cache, sure: false }], {}, ['create']],
  ['it is not sure, under unsure: ask', [], same, [{ ...cache, sure: false }], { unsure: 'ask' }, []],
  [
    'an item with an issue is not sure',
    [cache],
    same,
    [{ ...cache, sure: false, status: 'done' }],
    { unsure: 'ask' },
    ['close'],
  ],
  ['a new item is only an ID', [], same, [{ id: 'TD-1', title: 'TD-1' }], {}, ['untitled-item']],
  [
    'an item loses its title and keeps a text',
    [{ ...cache, id: 'TD-1' }],
    same,
    [{ id: 'TD-1', title: 'TD-1', body: retry.body }],
    {},
    ['update body', 'untitled-item'],
  ],
  [
    'idInTitle is turned on',
    [{ ...cache, id: 'TD-1' }, retry],
    same,
    [{ ...cache, id: 'TD-1' }, retry],
    { idInTitle: true },
    ['update title'],
  ],
  ['an item is unticked', [cache], finished, [cache], {}, ['reopen']],
  ['an item is removed', [cache], same, [], {}, ['removed']],
  ['it is removed, under onRemoved: close', [cache], same, [], closing, ['close done']],
  ['it is left out', [cache], same, [], absent('left-out'), ['left-out']],
  [
    'it is left out, and retracted',
    [cache],
    same,
    [],
    { ...absent('left-out'), overrides: { retract: true } },
    ['close dropped'],
  ],
  [
    'it is left out, under onRemoved: close',
    [cache],
    same,
    [],
    { ...closing, ...absent('left-out') },
    ['close dropped'],
  ],
  ['it cannot be read', [cache], same, [], { ...closing, ...absent('unread') }, ['unread-item']],
  ['it has moved to another project', [cache], same, [], { ...closing, ...absent('moved') }, []],
  [
    'it is finished under shorter wording',
    ['Replace the in-memory cart cache with a Redis cluster'],
    same,
    [{ title: 'Redis cart cache', status: 'done' }],
    {},
    ['ambiguous-match'],
  ],
  [
    'an item falls overdue',
    [due('2026-12-31')],
    same,
    [due('2026-12-31')],
    { today: '2027-01-01' },
    ['update overdue'],
  ],
  [
    'its issue was put off',
    [due('2026-12-31')],
    dueOn('2027-02-01'),
    [due('2026-12-31')],
    { today: '2027-01-01' },
    ['drift'],
  ],
  [
    'that later day has passed too',
    [due('2026-12-31')],
    dueOn('2027-02-01'),
    [due('2026-12-31')],
    { today: '2027-03-01' },
    ['update overdue', 'drift'],
  ],
  ['its issue was closed', [due('2026-12-31')], closedByHand, [due('2026-12-31')], { today: '2027-01-01' }, ['drift']],
])('%s', (_name, before, edit, after, options, expected) => {
  expect(summary(planFor(after, issuesOf(before).map(edit), options))).toEqual(expected);
});

test.each([
  ['as it was synced', cache, true],
  ['with a note added since', { ...cache, body: `${cache.body} Ask Sam first.` }, false],
  ['with a field added since', { ...cache, fields: { Effort: 'Large' } }, false],
  ['with words added to its title', { ...cache, title: `${cache.title} before the sale` }, false],
])('whether pull deletes an item %s: %s', (_name, item, remove) => {
  const { edits } = planFor([item], issuesOf([cache]).map(closedByHand), closing);
  expect(edits).toMatchObject([{ set: { status: 'done' }, remove }]);
});

test.each([
  ['two of four leave', [cache, retry], {}, []],
  ['three of four leave', [cache], {}, [{ path: 'DEBT.md', how: 'shrunk', lost: 3, had: 4 }]],
  ['three of four are left out', [cache], absent('left-out'), []],
  ['the document is gone', [], { documents: [] }, [{ path: 'DEBT.md', how: 'gone', lost: 4, had: 4 }]],
])('the losses when %s', (_name, after, options, losses) => {
  expect(planFor(after, issuesOf([cache, retry, index, mailer]), options).losses).toEqual(losses);
});
