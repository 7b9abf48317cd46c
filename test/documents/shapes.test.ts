import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readDocuments } from '../../src/documents/read.js';
import { FIXTURES, fileOf, fixture, itemsOf, lines, read, summaryOf, titlesOf } from './reading.js';

describe('whole documents', () => {
  test('a checklist gives each box its fields, and the front matter to the document alone', () => {
    const document = read(fixture('checklist.md'));
    expect(document).toMatchObject({
      updatedOn: '2026-02-02',
      reviewOn: '2026-05-01',
      readable: true,
      diagnostics: [],
    });
    expect(document.items[0]).toEqual({
      key: 'DEBT.md#stop-charging-twice-when-the-payment-page-is-reloaded',
      id: null,
      title: 'Stop charging twice when the payment page is reloaded',
      path: 'DEBT.md',
      line: 17,
      lastLine: 23,
      status: 'open',
      priority: 'P1',
      owners: ['@inès'],
      target: '2026-03-15',
      revisitOn: null,
      closedOn: null,
      milestone: null,
      section: ['Active', 'P1'],
      exitCriteria: ['the server makes the key', 'a test reloads the page'],
      dependsOn: [],
      fields: { Today: 'the idempotency key is made in the browser.' },
      issue: null,
      body: '',
      anchor: 'p1',
      revisitWhen: null,
      snoozedUntil: null,
      unknownDependencies: [],
      sure: true,
    });
    expect(document.items.slice(1)).toMatchObject([
      { status: 'done', closedOn: '2026-01-20' },
      {
        title: 'Retire the fax gateway',
        target: null,
        revisitWhen: 'both harbours have the new terminal',
        body: expect.stringMatching(/^Two harbours/),
      },
      { status: 'done', owners: [], priority: null },
    ]);
  });

  test('a table takes its statuses from the progress notes below it', () => {
    expect(summaryOf(fixture('table.md'))).toEqual([
      'B1 | Seat map rendering | in_progress | P1 | @inès | 2026-04-30',
      'B2 | Refund ledger (refunds.ts) | done | P1 | @tomas | 2026-06-30',
      'B3 | Harbour clock handling | P1 | @inès',
      'C1 | Kiosk start-up time | P2 | Kiosk team | 2026-09-01',
    ]);
    expect(itemsOf(fixture('table.md'))[0]).toMatchObject({
      milestone: '2.0.0',
      exitCriteria: ['One renderer draws all decks.'],
      fields: { 'Why it matters': 'Each deck is drawn by its own code.' },
    });
  });

  test('a heading and its summary row are one item, and the template is none', () => {
    expect(summaryOf(fixture('headings.md'))).toEqual([
      'TD-1 | Manifests are sent unencrypted | P1 | @inès | 2026-03-15',
      'TD-2 | The nightly export locks the bookings table | in_progress | P1 | @tomas',
      'TD-0 | Tickets print upside down | done',
    ]);
    expect(itemsOf(fixture('headings.md')).slice(0, 2)).toMatchObject([
      {
        anchor: 'td-1-manifests-are-sent-unencrypted',
        exitCriteria: ['Plain HTTP is refused', 'The certificate is watched'],
        body: "The coast guard's endpoint has taken TLS for a year.",
      },
      {
        dependsOn: ['DEBT.md#TD-1'],
        fields: { Status: 'In progress, the replica is up' },
        body: 'Bookings fail for about four minutes:\n\n```sql\nLOCK TABLE bookings;\n```',
      },
    ]);
  });

  test('plain bullets take their target and status from their sections', () => {
    expect(summaryOf(fixture('list.md'))).toEqual([
      'Group bookings | 2026-06-30',
      'Waiting lists for sold-out crossings | @inès | 2026-06-30',
      'Boarding passes in wallets | P1 | 2026-05-10',
      'Cabins on night crossings',
      'Loyalty points | done',
      'Bicycle tickets | done',
    ]);
  });

  test("a plan index depends on the numbers in its files' names, not on its row numbers", () => {
    expect(itemsOf(fixture('plan-index.md'))).toMatchObject([
      { title: 'Plan 03 load tests', status: 'done', closedOn: '2026-02-11', dependsOn: [] },
      { title: 'Plan 01 queue retries', dependsOn: ['DEBT.md#plan-03-load-tests'] },
      { dependsOn: ['DEBT.md#plan-01-queue-retries', 'DEBT.md#plan-03-load-tests'] },
    ]);
  });

  test.each(FIXTURES)('nothing in %s but the line numbers depends on what stands above', (name) => {
    const lower = itemsOf(fixture(name).replace(/^# .*/m, '$&\n\nA new first paragraph.\n'));
    expect(lower.map((item) => ({ ...item, line: item.line - 3, lastLine: item.lastLine - 3 }))).toEqual(
      itemsOf(fixture(name)),
    );
  });
});

const TABLE = [
  '| ID | Title | Status |',
  '|---|---|---|',
  '| TD-1 | Slow search | Open |',
  '| TD-2 | Flaky login test | Open |',
  '| TD-3 | Old cache | Done |',
];
const THREE = ['TD-1 | Slow search', 'TD-2 | Flaky login test', 'TD-3 | Old cache | done'];

describe('which lines are items', () => {
  test.each<[string, string[], string[]]>([
    [
      'boxes under an item are its body',
      ['- [ ] Split the app', '  - [x] Move billing', '  - [ ] Move search'],
      ['Split the app'],
    ],
    [
      'a bare bullet over boxes only heads them',
      ['- Backend', '  - [ ] Add an index', '- P1', '  - [x] Rotate keys'],
      ['Add an index', 'Rotate keys | done | P1'],
    ],
    ['a remark among boxes is none', ['- [ ] Add an index', '- see the wiki for more'], ['Add an index']],
    [
      'a bold line hands down like a heading',
      ['**High priority**', '', '- [ ] Add an index', '', '**Done**', '', '- Rotate keys'],
      ['Add an index | P1', 'Rotate keys | done'],
    ],
    [
      'so does a summary',
      ['- [ ] Add an index', '', '<details>', '<summary>Resolved</summary>', '', '- Rotate keys', '', '</details>'],
      ['Add an index', 'Rotate keys | done'],
    ],
    [
      'a legend of boxes is none',
      ['- [ ] not started', '- [x] done', '', '## Work', '- [ ] Add an index'],
      ['Add an index'],
    ],
    [
      'placeholders are none',
      ['## Open', '- None', '- (none yet)', '- [ ] [Short title]', '- No known issues', '- [ ] Add an index'],
      ['Add an index'],
    ],
    ['a table of contents is none', ['- [Open](#open)', '', '## Open', '- Add an index'], ['Add an index']],
    [
      'what is in a fence or a comment is none',
      ['```', '- [ ] Example', '```', '<!--', '- [ ] Hidden', '-->', '- [ ] Real one'],
      ['Real one'],
    ],
    [
      'a process checklist beside a register is none',
      [...TABLE, '', '## Release checklist', '- [ ] Tag the commit'],
      THREE,
    ],
    [
      'a checklist of work beside a register counts',
      [...TABLE, '', '## Small things', '- [ ] Fix a typo'],
      [...THREE, 'Fix a typo'],
    ],
    ['stray bullets beside a register are none', [...TABLE, '', '## Why we keep this', '- It saves time'], THREE],
    [
      'bullets under a work heading count beside a register',
      [...TABLE, '', '## Deferred', '- New icons'],
      [...THREE, 'New icons'],
    ],
    [
      'topics over bullets are sections',
      ['# Debt', '## Backend', 'Found in the audit.', '- Add an index', '## Frontend', '- Drop jQuery'],
      ['Add an index', 'Drop jQuery'],
    ],
    [
      'headings over prose are items',
      ['# Debt', '## Sessions never expire', 'They pile up.', '## Two date libraries', 'Both ship.', '- one is unused'],
      ['Sessions never expire', 'Two date libraries'],
    ],
    [
      'numbered headings over bullets are items',
      ['## High priority', '### 1. Slow search', '- scans each row', '### 2. Old cache', '- never evicts'],
      ['Slow search | P1', 'Old cache | P1'],
    ],
    [
      'labels that recur make items in any language',
      [
        '## Langzaam',
        '- **Waar**: zoeken',
        '- **Gevolg**: traag',
        '## Oud',
        '- **Waar**: cache',
        '- **Gevolg**: geheugen',
      ],
      ['Langzaam', 'Oud'],
    ],
    [
      'subheadings that recur are part of the item',
      [
        '## Slow search',
        '### Today',
        '- scans',
        '### Tomorrow',
        '- seeks',
        '## Old cache',
        '### Today',
        '- grows',
        '### Tomorrow',
        '- evicts',
      ],
      ['Slow search', 'Old cache'],
    ],
    [
      'a heading named like a section is an item when it has a status',
      ['## Dependencies', '**Status:** Open', '## Slow search', '**Status:** Done'],
      ['Dependencies', 'Slow search | done'],
    ],
    [
      'a phase with boxes hands down its fields',
      ['## Phase 1: Basics', '**Owner:** @ana', '**Target:** Q1 2026', '- [ ] Add an index'],
      ['Add an index | @ana | 2026-03-31'],
    ],
    [
      'an epic over stories is their section',
      ['## E-1: Search', '### S-1: Index', 'Text.', '### S-2: Rank', 'Text.'],
      ['S-1 | Index', 'S-2 | Rank'],
    ],
    [
      'a file may be one item',
      ['# DEBT-7: Slow search', '**Status:** Blocked', '## Context', 'It scans.'],
      ['DEBT-7 | Slow search | blocked'],
    ],
    [
      'a bold line with fields is an item',
      ['**TD-1: Slow search**', '- Priority: High', '', '**TD-2: Old cache**', '- Priority: Low'],
      ['TD-1 | Slow search | P1', 'TD-2 | Old cache | P3'],
    ],
    [
      'fields may stand in a table of their own',
      ['### Slow search', '| Field | Value |', '|---|---|', '| **Status** | Done |', '| **Owner** | Ana |'],
      ['Slow search | done | Ana'],
    ],
    [
      'fields may stand in a quote',
      ['### Slow search', '> **Status:** Done · **Priority:** P2'],
      ['Slow search | done | P2'],
    ],
    [
      'a fence of fields under a work heading is an item',
      ['## Open debt', '```', 'ID: TD-4', 'Title: Slow search', 'Owner: data-team', '```'],
      ['TD-4 | Slow search | data-team'],
    ],
    ['a table of counts is none', ['| Priority | Count |', '|---|---|', '| High | 3 |', '| Low | 1 |'], []],
    [
      'a table that explains priorities is none',
      ['| Priority | Description |', '|---|---|', '| P1 | Fix this week |', '| P2 | Fix this year |'],
      [],
    ],
    [
      'a theme column is not the title',
      [
        '| Theme | Description | Timeline |',
        '|---|---|---|',
        '| Speed | Add an index | May/June 2026 |',
        '| Speed | Cache pages | Q4 / 2026 |',
      ],
      ['Add an index | 2026-06-30', 'Cache pages | 2026-12-31'],
    ],
    [
      'a bold row heads the rows under it',
      ['| Task | Owner | Due |', '|---|---|---|', '| **High priority** | | |', '| Add an index | Ana | |'],
      ['Add an index | P1 | Ana'],
    ],
    [
      'a column of marks is the status',
      ['| | Task |', '|---|---|', '| ✅ | Add an index |', '| 🚧 | Cache pages |'],
      ['Add an index | done', 'Cache pages | in_progress'],
    ],
    [
      'row numbers are no IDs',
      ['| # | Issue | Severity |', '|---|---|---|', '| 1 | Slow search | 🔴 Critical |', '| 2 | Old cache | 🔴 |'],
      ['Slow search | P0', 'Old cache | P0'],
    ],
    [
      'rows may be ragged',
      [
        'ID | Title | Status',
        '--|--',
        'TD-1 | Use `a || b` | Done',
        'TD-2 | Short row',
        'TD-3 | Either this | or that one | Blocked',
      ],
      ['TD-1 | Use a || b | done', 'TD-2 | Short row', 'TD-3 | Either this | or that one | blocked'],
    ],
    ['a table goes on after a blank line, and ends at a rule', [...TABLE.slice(0, 4), '', TABLE[4], '---'], THREE],
    ['a register under a legend still counts', ['## Legend', '- `open`: to do', '', ...TABLE], THREE],
    ['a title with an ID does not swallow its action table', ['# PM-7: Outage', '## Actions', ...TABLE], THREE],
    [
      'a milestone over boxes is their section',
      ['## M1: Basics', '- [ ] Add an index', '## M2: More', '- [ ] Cache pages'],
      ['Add an index', 'Cache pages'],
    ],
    [
      'one ID does not unmake the headings beside it',
      ['## Open', '### Dead module', 'Delete it.', '### Stale flag', 'Drop it.', '### TD-5: Old docs'],
      ['Dead module', 'Stale flag', 'TD-5 | Old docs'],
    ],
    [
      'a timeline that is all there is holds the items',
      ['# Roadmap', '## Timeline', '### Q1 2026', '- Add an index'],
      ['Add an index | 2026-03-31'],
    ],
    [
      'a cell too many does not shift the others',
      [...TABLE.slice(0, 2), `${TABLE[2]} see the wiki |`, ...TABLE.slice(3)],
      THREE,
    ],
    [
      'a numbered heading under a priority keeps its boxes',
      [
        '## Critical',
        '### 1. No rate limit',
        'Anyone can call it.',
        '- [ ] Add one',
        '### 2. Leaked key ✅',
        'Rotated.',
      ],
      ['No rate limit | P0', 'Leaked key | done | P0'],
    ],
    [
      'a tagged heading over prose is an item',
      ['## [HIGH] Two validators', 'They differ.', '## [RESOLVED] Old router', 'Gone.'],
      ['Two validators | P1', 'Old router | done'],
    ],
    ['a heading that is called a task is one', ['## Phase 2', '### Task 2.1: Parser', '1. Write it'], ['Parser']],
    [
      'a quarter takes the year above it',
      ['# Roadmap', 'Updated: 2026-01-05', '## 2027', '### Q1', '- Add an index'],
      ['Add an index | 2027-03-31'],
    ],
  ])('%s', (_, text, expected) => {
    expect(summaryOf(lines(...text))).toEqual(expected);
  });

  test('in a document that is not about work, only the bullets under a work heading count', () => {
    const text = lines(
      '# Outage',
      '## Timeline',
      '- 10:00 alarms rang',
      '## Databases',
      '- The disk was full',
      '## Action items',
      '### Process',
      '- Page on disk use',
    );
    expect(readDocuments([fileOf(text, 'outage.md')])[0].items).toMatchObject([{ title: 'Page on disk use' }]);
  });

  test("a footer is not part of the last item, whose issue would change with the document's date", () => {
    const document = read(lines('## TD-1: Slow search', 'It scans.', '', '---', '', '*Last updated: 2026-02-01*'));
    expect(document).toMatchObject({ updatedOn: '2026-02-01', items: [{ body: 'It scans.', fields: {} }] });
  });
});

describe('an item stated twice', () => {
  test.each<[string, string[], string[]]>([
    [
      'a week plan cites IDs in passing',
      [...TABLE, '', '## Week 1', '- [ ] Start on TD-1', '- [ ] Finish TD-2'],
      THREE,
    ],
    [
      'a sprint plan repeats by ID',
      [...TABLE, '', '## Q3 2026', '1. **TD-1**: search ✅'],
      ['TD-1 | Slow search | 2026-09-30', ...THREE.slice(1)],
    ],
    [
      'a summary repeats by link',
      ['| Item | Owner |', '|---|---|', '| [Search](#slow-search) | Ana |', '', '## Slow search', '**Status:** Done'],
      ['Slow search | done | Ana'],
    ],
    [
      'a summary repeats by number',
      [
        '| # | Item | Owner |',
        '|---|---|---|',
        '| 1 | Search speed | Ana |',
        '',
        '## 1. Slow search',
        '**Status:** Open',
      ],
      ['Slow search | Ana'],
    ],
    [
      'a plan repeats in other words',
      [
        '## Slow product search',
        '**Status:** Open',
        '## Leaking image cache',
        '**Status:** Open',
        '## Week 1',
        '- [x] Profile product search',
        '- [ ] Bound the image cache',
      ],
      ['Slow product search', 'Leaking image cache'],
    ],
    [
      'one like title is not enough',
      ['## Slow product search', '**Status:** Open', '## Week 1', '- [ ] Translate product search'],
      ['Slow product search', 'Translate product search'],
    ],
    [
      'a resolved table closes an item that has no status',
      ['## TD-1: Slow search', 'It scans.', '## Resolved', '| ID | Item |', '|---|---|', '| TD-1 | Search |'],
      ['TD-1 | Slow search | done'],
    ],
  ])('%s', (_, text, expected) => {
    expect(summaryOf(lines(...text))).toEqual(expected);
  });

  test('two boxes with one title or one ID stay two items', () => {
    const keys = itemsOf(lines('- [ ] Add tests', '- [ ] Add tests', '- [ ] TD-1: Search', '- [ ] TD-1: Cache')).map(
      ({ key }) => key,
    );
    expect(keys).toEqual(['DEBT.md#add-tests', 'DEBT.md#add-tests~2', 'DEBT.md#TD-1', 'DEBT.md#TD-1~2']);
  });

  test.each([
    [['- D1 done', '- D1 reopened: it came back'], 'open open open'],
    [['- D1 started', '- Items (`D1`~`D2`) are now closed.'], 'done done open'],
    [['D1-D3 completed.'], 'done done done'],
    [['- 2026-03-01: closed D1 and D3'], 'done open done'],
    [['- D2 blocked by D1'], 'open blocked open'],
    [['Once D1 is done, start D2.'], 'open open open'],
    [['- D1 fixed width columns are next'], 'open open open'],
  ])('the notes %j leave the rows %s', (notes, statuses) => {
    const text = lines(
      '| ID | Item |',
      '|---|---|',
      '| D1 | Search |',
      '| D2 | Cache |',
      '| D3 | Login |',
      '',
      '## Progress',
      ...notes,
    );
    expect(
      itemsOf(text)
        .map(({ status }) => status)
        .join(' '),
    ).toBe(statuses);
  });
});

describe('dependencies', () => {
  const dependent = (value) =>
    itemsOf(
      lines(
        '- [ ] TD-1: Slow search',
        '- [ ] TD-2: Old cache',
        '- [ ] TD-3: Login',
        '- [ ] Last',
        `  - Depends on: ${value}`,
      ),
    ).at(-1);

  test.each([
    ['TD-1, td-002', ['TD-1', 'TD-2'], []],
    ['TD-1 through TD-3', ['TD-1', 'TD-2', 'TD-3'], []],
    ['TD-1 (unlike TD-2)', ['TD-1'], []],
    ['old cache and TD-9', ['TD-2'], ['TD-9']],
    ['2', ['TD-2'], []],
    ['None', [], []],
  ])('%s', (value, ids, unknownDependencies) => {
    expect(dependent(value)).toMatchObject({
      dependsOn: ids.map((id) => `DEBT.md#${id}`),
      unknownDependencies,
      fields: {},
    });
  });

  test('prose that names no item is kept as a field', () => {
    expect(dependent('the vendor').fields).toEqual({ 'Depends on': 'the vendor' });
  });

  test("another document's item is found, but one of its own comes first", () => {
    const [, b] = readDocuments([
      fileOf(lines('- [ ] A-1: One', '- [ ] B-1: Two'), 'a.md'),
      fileOf(lines('- [ ] B-1: Three', '- [ ] Four (depends on A-1, B-1)'), 'b.md'),
    ]);
    expect(b.items[1]).toMatchObject({ title: 'Four', dependsOn: ['a.md#A-1', 'b.md#B-1'] });
  });
});

describe('text copied from the rendered page', () => {
  const copied = (markdown) =>
    markdown
      .replace(/^---\n[\s\S]*?\n---\n/, 'Skip to content\n')
      .replace(/^\|[-|]+\|\n/gm, '')
      .replace(/^\| (.*) \|$/gm, (_, row) => row.replaceAll(' | ', '\t'))
      .replace(/^#+ |`|\*\*/gm, '')
      .replace(/\[(.*?)\]\(.*?\)/g, '$1')
      .replace(/^( *)- /gm, '  $1• ');

  test.each(['checklist.md', 'table.md', 'plan-index.md'])('%s gives the same items', (name) => {
    expect(summaryOf(copied(fixture(name)))).toEqual(summaryOf(fixture(name)));
  });

  test('cells that only spaces part are told by what they hold', () => {
    const text = copied(fixture('plan-index.md')).replaceAll('\t', ' ');
    expect(itemsOf(text)[2]).toMatchObject({
      title: 'Plan 02 split the worker',
      fields: { Effort: 'L', Risk: 'Med–High' },
      dependsOn: { length: 2 },
    });
  });

  test('bare lines over fields are items', () => {
    const text = lines(
      'Backlog',
      '',
      'Open',
      '',
      'Search is slow',
      '',
      '• What: it scans.',
      '• Next: index it.',
      '',
      'Changelog format drifts',
      '',
      '• What: two forms.',
      '• Next: pick one.',
    );
    expect(itemsOf(text)).toMatchObject([{ title: 'Search is slow', section: ['Open'], anchor: null }, { line: 10 }]);
  });
});

describe('corrections', () => {
  const MIXED = lines(
    '## Register',
    ...TABLE,
    '',
    '## Chores',
    '- [ ] Fix a typo',
    '',
    '## Glossary',
    '- Rename tenant',
  );

  test.each([
    [{ shape: 'checklist' }, ['Fix a typo']],
    [{ shape: ['table'] }, ['Slow search', 'Flaky login test', 'Old cache']],
    [{ skipSections: ['register'] }, ['Fix a typo']],
    [{ includeSections: ['Glossary', 'chores'] }, ['Fix a typo', 'Rename tenant']],
    [{ headingLevel: 2 }, ['Register', 'Chores', 'Glossary']],
  ])('the options %j', (options, titles) => {
    expect(titlesOf(MIXED, options)).toEqual(titles);
  });

  test("a team's own names come before the vocabulary's", () => {
    const options = {
      fields: { owner: ['Shepherd'], target: ['Date'] },
      statuses: { done: ['Accepted'] },
      priorities: { P0: ['Showstopper'] },
    };
    const text = lines(
      '| Item | Shepherd | Date | Status | Priority |',
      '|-|-|-|-|-|',
      '| Search | Ana | 2026-03-01 | Accepted | Showstopper |',
    );
    expect(summaryOf(text, options)).toEqual(['Search | done | P0 | Ana | 2026-03-01']);
  });

  test.each<[string, string[], string[]]>([
    ['on its line', ['- [ ] One <!-- debtsync: ignore -->', '- [ ] Two'], ['Two']],
    ['above it', ['<!-- debtsync: ignore -->', '- [ ] One', '- [ ] Two'], ['Two']],
    ['above a section', ['<!-- debtsync: ignore -->', '## A', '- [ ] One', '## B', '- [ ] Two'], ['Two']],
    ['above a table', ['<!-- debtsync: ignore -->', ...TABLE, '', '- [ ] Two'], ['Two']],
    ['in a row', [...TABLE.slice(0, 3), `${TABLE[3]} <!-- debtsync: ignore -->`], ['Slow search']],
    [
      'around a stretch',
      ['<!-- debtsync: ignore-start -->', '## A', '- [ ] One', '<!-- debtsync: ignore-end -->', '- [ ] Two'],
      ['Two'],
    ],
    ['for the file', ['- [ ] One', '', '<!-- debtsync: ignore-file -->'], []],
    [
      'not in code',
      ['Write `<!-- debtsync: ignore-file -->` or:', '```', '<!-- debtsync: ignore-file -->', '```', '- [ ] One'],
      ['One'],
    ],
  ])('an ignore comment %s', (_, text, titles) => {
    expect(titlesOf(lines(...text))).toEqual(titles);
  });

  test('a misspelt or unended ignore comment is named', () => {
    const { diagnostics } = read(lines('<!-- debtsync: ignroe -->', '<!-- debtsync: ignore-start -->', '- [ ] One'));
    expect(diagnostics).toMatchObject([
      { line: 1, message: expect.stringContaining('ignroe') },
      { line: 2, message: expect.stringContaining('ignore-end') },
    ]);
  });
});

test("the manual's examples read as it says", () => {
  const manual = readFileSync(new URL('../../docs/documents.md', import.meta.url), 'utf8');
  expect(Array.from(manual.matchAll(/^```markdown\n([\s\S]*?)^```/gm), ([, example]) => summaryOf(example))).toEqual([
    ['Stop charging twice on reload | P1 | @ines | 2026-03-15', "Pin the importer's dependencies | done | P3 | @tomas"],
    ['B1 | Each deck has its own renderer | @ines | 2026-06-30', 'B2 | Refund totals drift | done | @tomas'],
    ['TD-2 | The nightly export locks the bookings table | in_progress | P1'],
    ['Group bookings | 2026-06-30', 'Boarding passes in wallets | 2026-05-10'],
  ]);
});
