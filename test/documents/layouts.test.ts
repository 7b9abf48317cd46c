import { describe, expect, test } from 'vitest';
import { itemsOf, lines, summaryOf, titlesOf } from './reading.js';

const table = (header, ...rows) =>
  lines(`| ${header} |`, `|${header.replace(/[^|]+/g, '---')}|`, ...rows.map((row) => `| ${row} |`));

describe('a table reads the same as its rows come and go', () => {
  const ROWS = [
    '1 | Flaky test | on the login page | open',
    '2 | Flaky test | only at checkout | open',
    '3 | Slow build | takes ten minutes | done',
  ];

  test.each(['Debt', 'Description', 'Grievance'])('%s names the rows, though its cells repeat', (name) => {
    const titles = (rows) => titlesOf(table(`# | ${name} | Notes | Status`, ...rows));
    expect(titles(ROWS)).toEqual(['Flaky test', 'Flaky test', 'Slow build']);
    expect(titles(ROWS.slice(1))).toEqual(['Flaky test', 'Slow build']);
  });

  test('a task names the row before the feature that it belongs to', () => {
    expect(titlesOf(table('Feature | Task | Status', 'Seat maps | Cache the decks | open'))).toEqual([
      'Cache the decks',
    ]);
  });

  test('a status in unknown words leaves a described row an item', () => {
    const text =
      lines('### TD-1: Slow search', '', '## Elsewhere', '') + table('Description | Status', 'Old fonts | Pondering');
    expect(titlesOf(text)).toEqual(['Slow search', 'Old fonts']);
  });

  test('a repeated ID leaves the column its IDs', () => {
    const text = table('# | Debt | Status', 'B1 | Slow search | open', 'B1 | Old fonts | open');
    expect(itemsOf(text).map(({ id }) => id)).toEqual(['B1', 'B1']);
  });

  test('a register with one row of each severity is no legend', () => {
    const text = `## Open debt\n\n${table('Severity | Area | Grievance', 'High | UI | No keyboard focus', 'Low | UI | Odd padding')}`;
    expect(summaryOf(text)).toEqual(['No keyboard focus | P1', 'Odd padding | P3']);
  });
});

describe('columns', () => {
  test('one of status words is the status, whatever it is called', () => {
    expect(summaryOf(table('Debt | Verdict', 'Slow search | Fixed', 'Old fonts | Open'))).toEqual([
      'Slow search | done',
      'Old fonts',
    ]);
  });

  test('several of ticks give no status', () => {
    expect(summaryOf(table('Task | Linux | Windows', 'Sign the build | ✅ | ❌'))).toEqual(['Sign the build']);
  });

  test.each([
    ["Closed (won't fix)", 'dropped'],
    ['Closed (by the rewrite)', 'done'],
    ['2026-02-01 resolved', 'done'],
  ])('a status of "%s" is %s', (cell, status) => {
    expect(itemsOf(table('Debt | Status', `Slow search | ${cell}`))[0].status).toBe(status);
  });

  test('durations are no IDs', () => {
    expect(summaryOf(table('Task | Takes | Status', 'Set up CI | 1d | open', 'Add lint | 2h | open'))).toEqual([
      'Set up CI',
      'Add lint',
    ]);
  });

  test('one row of counts is not the fields of its heading', () => {
    expect(titlesOf(`## Where we stand\n\n${table('Priority | Count | Effort', 'High | 2 | 3d')}`)).toEqual([]);
  });

  test('a row that is called an example is none', () => {
    expect(titlesOf(table('Item | Priority', '_Example: slow tests_ | Low', 'Old fonts | Low'))).toEqual(['Old fonts']);
  });
});

describe('a date under a name that no list holds', () => {
  const targetOf = (field) => itemsOf(lines('### TD-1: Slow search', '', `- ${field}`))[0].target;

  test.each([
    ['Planned cleanup: August 2026', '2026-08-31'],
    ['Remove by: 2026-09-01', '2026-09-01'],
    ["Pay-down date: Oct '26", '2026-10-31'],
    ['Geplante Behebung: Q3/2026', '2026-09-30'],
    ['Срок устранения: апрель 2026', '2026-04-30'],
    ['计划解决时间：2026年Q1', '2026-03-31'],
  ])('is the target in "%s"', (field, day) => expect(targetOf(field)).toBe(day));

  test.each([
    'Planned start: 2026-08-01',
    'Noticed: 2026-08-01',
    'Planned cleanup: drop the rows written before March 2024',
  ])('is none in "%s"', (field) => expect(targetOf(field)).toBeNull());
});

describe('titles', () => {
  test('a remark that opens with a status leaves the title whole, and is kept', () => {
    const [item] = itemsOf('- [x] Replace the cart cache (shipped with the Redis migration, thanks Sam)\n');
    expect(item).toMatchObject({
      title: 'Replace the cart cache',
      status: 'done',
      body: '(shipped with the Redis migration, thanks Sam)',
    });
  });

  test('an entity is decoded in prose, and not in code or after a backslash', () => {
    expect(titlesOf('- [ ] Escape `&amp;` &amp; \\&lt; in feeds\n')).toEqual(['Escape &amp; & &lt; in feeds']);
  });

  test.each([
    ['- **Backend:** Cache the decks', 'Backend: Cache the decks'],
    ['- **Backend**: Cache the decks', 'Backend: Cache the decks'],
    ['- **[TD-5][P1][api]** Sessions never expire', 'TD-5 | [api] Sessions never expire | P1'],
    ['- Menu flickers -> fixed in 1.2', 'Menu flickers | done'],
    ['- Offline mode — Q2 2026', 'Offline mode | 2026-06-30'],
    ['- Slow search (P2, added in spring)', 'Slow search (added in spring) | P2'],
    ['- Fonts load late. **Done.**', 'Fonts load late | done'],
    ['- Tabs overflow. _Resolved 2026-02-01._', 'Tabs overflow | done'],
  ])('%s', (line, summary) => expect(summaryOf(lines(line))).toEqual([summary]));
});

describe('IDs', () => {
  const idOf = (heading) => itemsOf(lines(`### ${heading}`, '', '- Status: open'))[0].id;

  test.each([
    ['PERF-A: Slow search', 'PERF-A'],
    ['TD-AUTH-SESSION — Slow search', 'TD-AUTH-SESSION'],
    ['TD 14: Slow search', 'TD 14'],
    ['Issue TD-5: Slow search', 'TD-5'],
    ['Slow search (TD-7)', 'TD-7'],
    ['Slow search (ADR-7)', null],
    ['READ-ONLY: mode is ignored', null],
    ['Task S3 uploads time out', null],
  ])('%s has %s', (heading, id) => expect(idOf(heading)).toBe(id));

  test('a paragraph that opens with one in bold is an item, however long its line', () => {
    const long =
      '**TD-2** — The importer reads each file whole. That fails on anything much over a gigabyte of bookings.';
    const summary = ['TD-1 | Slow search', 'TD-2 | The importer reads each file whole'];
    expect(summaryOf(lines('# Debt', '', '**TD-1** — Slow search', '', long))).toEqual(summary);
    expect(summaryOf(lines(long))).toEqual(summary.slice(1));
  });
});

describe('the line under a heading', () => {
  test.each([
    ['> ✅ **Resolved** in v2.1.', ' | done'],
    ['**FIXED 2026-02-02** by the rewrite.', ' | done'],
    ['**Status: Done**', ' | done'],
    ['`P1` · `blocked` · @ana', ' | blocked | P1 | @ana'],
    ['✅ The index exists, but nothing uses it.', ''],
    ['**Fixed** widths break the layout.', ''],
  ])('%s', (line, values) => {
    expect(summaryOf(lines('### TD-1: Slow search', '', line))).toEqual([`TD-1 | Slow search${values}`]);
  });
});

describe('sections', () => {
  const PLAN = [
    '## Remediation plan',
    '',
    '### Sprint 1',
    '',
    '- [ ] Untangle the modules',
    '- [ ] Measure the result',
  ];

  test('a plan holds the items, unless it follows a register', () => {
    expect(titlesOf(lines(...PLAN))).toEqual(['Untangle the modules', 'Measure the result']);
    expect(titlesOf(lines('## Circular imports', '', '**Severity:** High', '', ...PLAN))).toEqual(['Circular imports']);
  });

  test('a step with an owner of its own is an item even there', () => {
    const text = lines('## Circular imports', '', '**Severity:** High', '', ...PLAN, '- [ ] Tell the vendor @ana');
    expect(titlesOf(text)).toEqual(['Circular imports', 'Tell the vendor']);
  });

  test('Dependencies is an area among areas, and Goals is not', () => {
    const text = lines(
      '# Debt',
      '## Goals',
      '- Ship faster',
      '## Parser',
      '- Nest comments',
      '## Storage',
      '- Add an index',
      '## Dependencies',
      '- Drop moment',
    );
    expect(titlesOf(text)).toEqual(['Nest comments', 'Add an index', 'Drop moment']);
  });

  test('a release hands down its closing, and a target set in italics', () => {
    const text = lines(
      '## v1.0 — Shipped 2025-05-01',
      '- Seat maps',
      '## v1.1',
      '*Target: December 2026*',
      '- Gift cards',
    );
    expect(summaryOf(text)).toEqual(['Seat maps | done', 'Gift cards | 2026-12-31']);
  });

  test.each(['Types of debt', 'Paying down debt', 'How you can help', 'Tech stack', 'Buenas prácticas', '维护指南'])(
    '%s holds no items',
    (name) =>
      expect(titlesOf(lines('# Debt', '## Open', '- Slow search', `## ${name}`, '- Look each week'))).toEqual([
        'Slow search',
      ]),
  );

  test('the last item of an area stays one', () => {
    const text = lines(
      '## Architecture',
      '### Global state',
      '**Severity:** Low',
      '## Tests',
      '### No smoke test',
      '**Severity:** Low',
    );
    expect(titlesOf(text)).toEqual(['Global state', 'No smoke test']);
  });

  test('giving some headings a status leaves the bare ones items', () => {
    const text = lines(
      '# Known issues',
      '## Windows',
      '### Long paths fail',
      '**Status:** Done',
      '### The binary is flagged',
      'It is unsigned.',
      '## macOS',
      '### First launch is blocked',
      'Open it by hand.',
    );
    expect(summaryOf(text)).toEqual(['Long paths fail | done', 'The binary is flagged', 'First launch is blocked']);
  });

  test('keywords in front of bullets are not the fields of their heading', () => {
    expect(summaryOf(lines('# TODO', '## Build', '* DONE: drop Python 2', '* TODO: vendor zlib'))).toEqual([
      'drop Python 2 | done',
      'vendor zlib',
    ]);
  });

  test('a heading with a priority needs only one field', () => {
    expect(summaryOf(lines('## Backend', '### Slow search (HIGH)', '- Location: `search.ts`'))).toEqual([
      'Slow search | P1',
    ]);
  });

  test('a full-width colon parts a numbered noun from its title', () => {
    expect(titlesOf(lines('## 高优先级', '### 债务1：缺少事务', '- **描述**：丢单', '- **负责人**：张三'))).toEqual([
      '缺少事务',
    ]);
  });
});
