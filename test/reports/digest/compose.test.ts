import { describe, expect, it } from 'vitest';
import { plainText } from '../../../src/model/digest.js';
import { runFinding } from '../../../src/model/finding.js';
import { renderDigestText } from '../../../src/reports/digest/text.js';
import { issue, late, nights, task } from './nights.js';

const QUIET = null;

/** Each section's lines, less their places, by its kind. */
const outline = (digest) =>
  digest &&
  Object.fromEntries(
    digest.sections.map(({ kind, entries }) => [kind, entries.map(({ line }) => plainText(line).split(' · ')[0])]),
  );

const having = (...items) => ({ items });
const asking = (...items) => ({ items, unsure: 'ask', options: { unsure: 'ask' } });
const change = (type, id, outcome, reason = null) => ({
  type,
  item: `DEBT.md#${id}`,
  title: `Task ${id}`,
  fields: [],
  outcome,
  reason,
});
const drift = (item, field = 'status') =>
  runFinding('drift', item, `"${item.id} ${item.title}" differs in ${field}.`, field);
const failed = (error, name = 'shop') => ({ name, error });
const week = { after: 7 };
const lost = { arrives: false };
const like = (...parts) => parts.map((part) => expect.stringContaining(part));

/** A night is the projects, the outline that they must give (`undefined` for any), and when it falls. */
async function play(_, script, audience = {}) {
  const night = nights(audience);
  for (const [index, [projects, wanted, timing]] of script.entries()) {
    const digest = outline(await night(projects, timing));
    if (wanted !== undefined) expect(digest, `night ${index + 1}`).toEqual(wanted);
  }
}

const [A, B] = [late('A'), task('B')];

describe('news', () => {
  it.each([
    [
      'is told once',
      [
        [having(A), { overdue: ['A Task A — 24 days late'] }],
        [having(A), QUIET],
        [having(A), QUIET],
      ],
    ],
    [
      'brings what is still late with it',
      [
        [having(A, B)],
        [having(A, late('B')), { overdue: like('B Task B'), 'still-late': ['A Task A — 25 days late'] }],
      ],
    ],
    [
      'is an item coming due, and again its falling late',
      [
        [having(task('A', { target: '2026-12-26' })), { upcoming: ['A Task A — due tomorrow (2026-12-26).'] }],
        [having(task('A', { target: '2026-12-26' })), QUIET],
        [having(task('A', { target: '2026-12-26' })), { overdue: ['A Task A — 1 day late'] }],
      ],
    ],
    [
      'is a finding that comes back',
      [[having(A)], [having(task('A')), QUIET], [having(A), { overdue: like('A Task A') }]],
    ],
    [
      'is drift in a second field',
      [
        [{ items: [B], findings: [drift(B)] }, { drift: like('status') }],
        [{ items: [B], findings: [drift(B), drift(B, 'target')] }, { drift: like('target') }],
      ],
    ],
    ['is not a new line number', [[having(A)], [having(late('A', { line: 90 })), QUIET]]],
    ['is not a new title', [[having(A)], [having(late('A', { title: 'Reworded' })), QUIET]]],
    ['is not a move to another document', [[having(A)], [having(late('A', { path: 'docs/OLD.md' })), QUIET]]],
    ['is not an item getting its issue', [[having(A)], [having(late('A', { issue: issue(1) })), QUIET]]],
    [
      'is not a new key for the same issue',
      [[having(late('A', { issue: issue(1) }))], [having(late('Z', { issue: issue(1) })), QUIET]],
    ],
    [
      'follows the titles when rows are renumbered',
      [
        [having(late('1', { title: 'Old' }))],
        [
          having(late('1', { title: 'New' }), late('2', { title: 'Old' })),
          { overdue: like('New'), added: like('New'), 'still-late': like('Old') },
        ],
      ],
    ],
    ['is not an item back from a short absence', [[having(A, B)], [having(B), QUIET], [having(A, B), QUIET]]],
    [
      'stays news until it has arrived',
      [[having(B)], [having(A, B), undefined, lost], [having(A, B), { overdue: like('A Task A'), added: like('A') }]],
    ],
  ])('%s', play);
});

describe('a payoff', () => {
  const done = task('A', { status: 'done' });
  const shipping = { items: [B], changes: [change('close', 'A', 'applied')] };
  const ignoring = { items: [B], changes: [{ ...change('close', 'A', 'applied'), status: 'dropped' }] };
  it.each([
    ['is told once', [[having(A)], [having(done), { 'paid-off': ['A Task A'] }], [having(done), QUIET]]],
    ['is not dropped work', [[having(A)], [having(task('A', { status: 'dropped' })), { dropped: ['A Task A'] }]]],
    ['is not an item that the user ignored', [[having(A, B)], [ignoring, { dropped: ['Task A'] }]]],
    [
      'is not that after a dead channel either',
      [[having(A, B)], [ignoring, undefined, lost], [having(B), { dropped: ['Task A'] }]],
    ],
    [
      'is not a line that may be no item',
      [[asking(B, task('A', { sure: false }))], [asking(B, { ...done, sure: false }), QUIET]],
    ],
    ['is not an item that was finished when first seen', [[having(B)], [having(B, done), QUIET]]],
    [
      'is an item whose issue was closed as it left',
      [[having(A, B)], [shipping, { 'paid-off': ['Task A'] }], [having(B), QUIET]],
    ],
    [
      'of that kind outlasts a dead channel',
      [[having(A, B)], [shipping, undefined, lost], [having(B), { 'paid-off': ['Task A'] }]],
    ],
    ['is not a close that is held', [[having(A, B)], [{ items: [B], changes: [change('close', 'A', 'held')] }, QUIET]]],
  ])('%s', play);
});

describe('new debt', () => {
  const [C, unsure] = [task('C'), late('U', { sure: false })];
  const done = task('B', { status: 'done' });
  it.each([
    ['is told once', [[having(B)], [having(B, C), { added: ['C Task C'] }], [having(B, C), QUIET]]],
    ['is told after all was paid', [[having(done)], [having(done, C), { added: ['C Task C'] }]]],
    ['is not what a failed first run missed', [[failed('Bad token.')], [having(B), { recovered: like('shop') }]]],
    ['is not an unsure line', [[asking(B)], [asking(B, unsure), QUIET]]],
    ['is not an answered question', [[asking(B, task('U', { sure: false }))], [asking(B, task('U')), QUIET]]],
    ['is kept from a channel that is limited by rule', [[having(B)], [having(B, C), QUIET]], { rules: ['drift'] }],
    [
      'is summed up with what was paid in the next reminder, and only in that one',
      [
        [having(B)],
        [having(B, C)],
        [having(done, C)],
        [having(done, C), { period: ['1 added: C Task C', '1 paid off: B Task B'], undated: like('C') }, week],
        [having(done, C), { undated: like('C') }, week],
      ],
    ],
  ])('%s', play);
});

describe('a change in the tracker', () => {
  const tracked = (stated) => ({
    'DEBT.md#A': { target: null, slips: 0, createdOn: '2026-01-01', closedOn: null, ...stated },
  });
  const due = task('A', { target: '2026-12-25' });
  it.each([{ closedOn: '2026-12-25' }, { postponedTo: '2027-03-01' }])('is drift and only drift: %o', (stated) =>
    play('', [
      [having(due)],
      [{ items: [due], tracked: tracked(stated), findings: [drift(due)] }, { drift: like('A') }],
    ]),
  );
});

it('links the issue of an item that has left its document', async () => {
  const night = nights();
  await night(having(A, B, task('C')));
  const { sections } = await night({
    items: [B],
    changes: [change('close', 'A', 'applied')],
    findings: [runFinding('removed', task('C'), 'C has left.')],
    departed: { 'DEBT.md#A': issue(1), 'DEBT.md#C': issue(3) },
  });
  expect(sections.map(({ entries }) => entries[0].line.flatMap(({ url }) => url ?? []))).toEqual([
    [issue(3).url],
    [issue(1).url],
  ]);
});

it('goes on after one run on a clock that is a year fast', () =>
  play('', [
    [having(task('A', { target: '2027-01-10' }))],
    [having(task('A', { target: '2027-01-10' }), B), undefined, { after: 365 }],
    [having(task('A', { target: '2027-01-10' }), B), { undated: ['B Task B'] }, { after: -364 }],
    [having(task('A', { target: '2027-01-10' }), B), expect.objectContaining({ overdue: like('A') }), { after: 16 }],
  ]));

describe('the reminder', () => {
  const remains = { items: [A, B], findings: [drift(B)] };
  const created = (createdOn) => ({ target: null, slips: 0, createdOn, closedOn: null });
  it.each([
    [
      'lists what remains, once a week',
      [
        [remains],
        [remains, QUIET, { after: 6 }],
        [
          remains,
          { 'still-late': like('31 days'), unsettled: like('differs'), undated: ['B Task B — open since 2026-12-25'] },
        ],
        [remains, QUIET],
      ],
    ],
    [
      'greets a new channel with the oldest undated items, and when to revisit them',
      [
        [
          {
            items: [
              B,
              task('C', { revisitWhen: 'we shard' }),
              task('D', { fields: { Created: '2024-03-01' } }),
              task('E', { target: '2027-09-01' }),
            ],
            tracked: { 'DEBT.md#C': created('2025-05-01') },
          },
          {
            undated: [
              'D Task D — open since 2024-03-01',
              'C Task C — open since 2025-05-01; revisit when: we shard',
              'B Task B',
            ],
          },
        ],
      ],
    ],
    ['is made up for after a gap', [[having(A)], [having(A), { 'still-late': like('34 days') }, { after: 10 }]]],
    [
      'is made up for after it was lost',
      [[having(A)], [having(A), undefined, { ...week, ...lost }], [having(A), { 'still-late': like('A') }]],
    ],
    [
      'is not sent when nothing remains',
      [
        [having(task('A', { status: 'done' })), QUIET],
        [having(task('A', { status: 'done' })), QUIET, week],
      ],
    ],
    ['can be daily', [[having(A)], [having(A), { 'still-late': like('A') }]], { remindEveryDays: 1 }],
    ['can be off', [[having(A, B)], [having(A, B), QUIET, { after: 70 }]], { remindEveryDays: 0 }],
    [
      'of a project added later falls with the others',
      [
        [having(A)],
        [[having(A), { name: 'cart', items: [A] }], undefined, { after: 3 }],
        [[having(A), { name: 'cart', items: [A] }], { 'still-late': like('shop', 'cart') }, { after: 4 }],
        [[having(A), { name: 'cart', items: [A] }], QUIET, { after: 3 }],
      ],
    ],
  ])('%s', play);
});

describe('a channel', () => {
  const snoozed = late('A', { snoozedUntil: '2026-12-28' });
  const urgent = late('U', { priority: 'P0' });
  const removal = (id) => runFinding('removed', task(id), `${id} has left.`);
  const repository = (name, organizationEntry) => ({ name, organizationEntry, items: [A] });
  const all = [having(A), repository('acme/pay-api', 'payments'), repository('acme/web', 'rest')];
  it.each([
    [
      'hears of a snoozed item on its day',
      [
        [having(A)],
        [having(snoozed), QUIET],
        [having(snoozed), QUIET],
        [having(snoozed), { overdue: like('27 days') }],
      ],
    ],
    ['is limited by project', [[all, { overdue: ['A Task A — 24 days late'] }]], { projects: ['shop'] }],
    ['is limited by pattern', [[all, { overdue: like('acme/pay-api', 'acme/web') }]], { projects: ['ACME/*'] }],
    [
      "is limited by an organisation's entry",
      [[all, { overdue: like('shop', 'acme/web') }]],
      { projects: ['shop', 'rest'] },
    ],
    [
      'is limited by priority',
      [[having(A, urgent, late('C', { priority: 'P2' })), { overdue: like('U Task U') }]],
      { minPriority: 'P1' },
    ],
    [
      'hears of an item that becomes urgent',
      [
        [having(A), QUIET],
        [having(late('A', { priority: 'P1' })), { overdue: like('A Task A') }],
      ],
      { minPriority: 'P1' },
    ],
    [
      'hears that an urgent item was removed',
      [[having(A, B, urgent)], [{ items: [B], findings: [removal('A'), removal('U')] }, { drift: ['U has left.'] }]],
      { minPriority: 'P1' },
    ],
    [
      'is limited by rule, and then hears only of those payoffs',
      [
        [{ items: [A, B], findings: [drift(B)] }, { drift: like('B Task B') }],
        [having(task('A', { status: 'done' }), task('B', { status: 'done' })), { 'paid-off': ['B Task B'] }],
      ],
      { rules: ['drift'] },
    ],
  ])('%s', play);
});

describe('an alert', () => {
  const names = Array.from({ length: 40 }, (_, n) => `acme/app${n}`);
  const well = names.map((name) => ({ name, items: [A] }));
  const down = (message) => names.map((name) => failed(message(name), name));
  const narrow = { minPriority: 'P0', rules: ['drift'], remindEveryDays: 0 };
  const braking = (message) => ({ items: [B], findings: [runFinding('brake', {}, message, 'creates')] });
  const refusing = {
    items: [B],
    changes: ['X', 'Y'].map((id) => change('create', id, 'failed', 'Issues are disabled.')),
  };
  const unlisted = { ...failed('GitHub refused the token.', 'everything'), organizationEntry: 'everything' };
  const listed = { name: 'acme/web', organizationEntry: 'everything', items: [B] };
  it.each([
    [
      'is one for forty projects, with one notice at its end and no old news after it',
      [
        [well],
        [
          down(() => 'Bad token.'),
          { alerts: ['acme/app0, acme/app1, acme/app2 and 37 more — The run failed. Bad token.'] },
        ],
        [down(() => 'Bad token.'), QUIET],
        [
          well,
          {
            recovered: like('37 more — The run works again, after failing since 2026-12-26.'),
            'still-late': expect.any(Array),
          },
        ],
        [well, QUIET],
      ],
    ],
    [
      'is one when each error names its own repository',
      [[down((name) => `Cannot see ${name}.`), { alerts: like('For example: Cannot see acme/app0.') }]],
    ],
    [
      'is one for each cause',
      [[[failed('Bad token.'), failed('No board.', 'cart')], { alerts: like('Bad token', 'No board') }]],
    ],
    [
      'is not repeated for a new time or request id',
      [
        [failed('Limited until 2026-12-25T03:00:00.000Z (C0DE:1A2B:3C4D5E).')],
        [failed('Limited until 2026-12-26T04:10:00.000Z (AB12:FFFF:00AA11).'), QUIET],
      ],
    ],
    [
      'is not repeated for a project on another schedule',
      [[failed('Bad token.')], [failed('Bad token.', 'cart'), QUIET]],
    ],
    [
      'is raised for a new cause, with no notice in between',
      [
        [failed('Bad token.')],
        [failed('No board.'), { alerts: like('No board') }],
        [having(B), { recovered: like('since 2026-12-25') }],
      ],
    ],
    [
      'is not silenced by an old one whose project is gone',
      [
        [failed('Bad token.', 'old')],
        [failed('Bad token.'), { alerts: ['shop — The run failed. Bad token.'] }, { after: 3 }],
      ],
    ],
    [
      'gets no notice when the project is left with nothing',
      [[failed('Bad token.')], [having(), { alerts: like('No items') }]],
    ],
    ['is not ended by a run of other projects', [[failed('Bad token.')], [{ name: 'cart', items: [B] }, QUIET]]],
    [
      'is raised again after its end',
      [[failed('Bad token.')], [having(B)], [failed('Bad token.'), { alerts: like('Bad token') }]],
    ],
    [
      'is raised until it has arrived',
      [
        [failed('Bad token.'), undefined, lost],
        [failed('Bad token.'), { alerts: like('Bad token') }],
      ],
    ],
    [
      'stands in each reminder',
      [[failed('Bad token.')], [failed('Bad token.'), { alerts: like('Since 2026-12-25') }, week]],
    ],
    [
      "does not hide other projects' news",
      [[[failed('Bad token.', 'cart'), having(A)], { alerts: like('cart'), overdue: like('shop') }]],
    ],
    ['of a failed run passes every filter', [[failed('Bad token.'), { alerts: like('Bad token') }]], narrow],
    [
      'of no items passes every filter',
      [
        [having(), { alerts: like('No items were found') }],
        [having(), QUIET],
        [having(B), { recovered: like('shop') }],
      ],
      narrow,
    ],
    [
      'of a repository out of sight passes every filter',
      [[{ items: [B], findings: [runFinding('repository-gone', {}, 'It is gone.')] }, { alerts: like('It is gone.') }]],
      narrow,
    ],
    [
      'of a brake passes every filter',
      [
        [braking('60 are held.'), { alerts: like('60 are held') }],
        [braking('61 are held.'), QUIET],
        [having(B), { recovered: like('no longer holds') }],
      ],
      narrow,
    ],
    [
      'of failed changes passes every filter',
      [
        [refusing, { alerts: like('2 changes could not be made. Issues are disabled.') }],
        [having(B), { recovered: like('no longer fail') }],
      ],
      narrow,
    ],
    ["is not raised for another channel's project", [[failed('Bad token.'), QUIET]], { projects: ['cart'] }],
    [
      "of a failed listing reaches a repository's channel, and ends when the repository is back",
      [
        [unlisted, { alerts: like('everything') }],
        [listed, { recovered: like('everything') }],
        [unlisted, { alerts: like('everything') }],
      ],
      { projects: ['acme/web'] },
    ],
  ])('%s', play);
});

it('reads as news, what is still late by priority and days, and what was paid off', async () => {
  const night = nights();
  const old = [
    late('C'),
    late('D', { priority: 'P2' }),
    late('E', { priority: 'P2', target: '2026-11-01' }),
    late('F', { priority: 'P0', target: '2026-12-20' }),
  ];
  await night(having(...old, task('A'), B, task('G')));
  const digest = await night({
    items: [
      ...old,
      late('A', { owners: ['@maria'], issue: issue(7), target: '2026-12-25' }),
      B,
      task('G', { status: 'done' }),
    ],
    findings: [drift(B)],
  });
  expect(renderDigestText(digest)).toBe(`Debt digest for shop: 1 newly overdue, 1 drifted, 4 still late, 1 paid off

Newly overdue
  • A Task A — 1 day late · @maria · #7 · DEBT.md:3

Drift between document and tracker
  • B Task B — differs in status. · DEBT.md:3

Still late (4)
  • P0 F Task F — 6 days late · DEBT.md:3
  • P2 E Task E — 55 days late · DEBT.md:3
  • P2 D Task D — 25 days late · DEBT.md:3
  • C Task C — 25 days late · DEBT.md:3

Paid off
  • G Task G · DEBT.md:3

6 open items, 1 with no date · 2026-12-26`);
});

it("mentions an owner for their own news and in reminders, and not for another's news", async () => {
  const night = nights({}, { '@maria': { slack: 'U1' }, '@li': { slack: 'U2' } });
  const mentioned = ({ sections }) =>
    sections.flatMap(({ entries }) =>
      entries.flatMap(({ line }) => line.flatMap(({ mention }) => mention?.slack ?? [])),
    );
  const items = [late('A', { owners: ['@maria', '@unlisted'] }), late('B', { owners: ['@li'], title: 'Ask @maria' })];
  expect(mentioned(await night(having(items[0])))).toEqual(['U1']);
  expect(mentioned(await night({ items }))).toEqual(['U2']);
  expect(mentioned(await night({ items }, week))).toEqual(['U1', 'U2']);
});

it('does not let a thousand findings of one rule hide another', async () => {
  const items = [
    ...Array.from({ length: 1000 }, (_, n) => task(`N${n}`)),
    task('Z', { owners: ['@li'], unknownDependencies: ['Q'] }),
  ];
  const text = renderDigestText(await nights()({ items, options: { require: ['owner'] } }));
  expect(text).toContain('depends on "Q"');
  expect(text).toContain('…and 981 more');
});

it('shows how far an import has come, beside what is overdue', async () => {
  const changes = [change('create', 'A', 'applied'), change('create', 'B', 'planned')];
  expect(outline(await nights()({ items: [A, B], changes }))).toEqual({
    overdue: like('A Task A'),
    progress: like('1 of 2 changes made'),
  });
});

it('never shows half of a command', async () => {
  const message = `It differs. To undo it, run "debtsync sync --prefer doc --item ${'deep/'.repeat(100)}DEBT.md:3".`;
  const digest = await nights()({ items: [B], findings: [runFinding('drift', B, message)] });
  expect(outline(digest).drift).toEqual(['It differs. To undo it, run …']);
});

it('takes control characters out of text, and links only to the web', async () => {
  const item = late('A', { title: 'a\u001b[2J\u202eb\nc', issue: { ref: '#1', url: 'file:///notes' } });
  const [{ line }] = (await nights()(having(item))).sections[0].entries;
  expect(plainText(line)).toContain('A a[2Jb c');
  expect(line.filter(({ url }) => url)).toEqual([]);
});

it('does not count "0 open items" where it found none to count', async () => {
  expect((await nights()(having())).footer).toBe('2026-12-25');
});

it('gives no exact total while a document is unread', async () => {
  expect((await nights()({ items: [A], unread: ['OLD.md'] })).footer).toBe('at least 1 open item · 2026-12-25');
});

it('names a document once, unless it can link to it', async () => {
  const findings = [runFinding('removed', { path: 'DEBT.md', line: 1 }, 'It has left DEBT.md.')];
  const lineOf = async (webUrl) =>
    plainText((await nights()({ items: [B], findings, webUrl })).sections[0].entries[0].line);
  expect(await lineOf(null)).toBe('It has left DEBT.md.');
  expect(await lineOf('https://github.example/acme/shop/blob/main/')).toBe('It has left DEBT.md. · DEBT.md:1');
});
