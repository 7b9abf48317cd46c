import { describe, expect, test } from 'vitest';
import { phrasesOf } from '../../src/documents/vocabulary/language.js';
import { LANGUAGES, vocabularyFor } from '../../src/documents/vocabulary/vocabulary.js';
import { itemsOf, lines, read, summaryOf } from './reading.js';

const withField = (field, ...more) => itemsOf(lines('### Slow search', `- ${field}`, '- Effort: S', '', ...more))[0];

describe("a title's line", () => {
  test.each([
    ['[ ] [DEBT-004] Slow search', 'DEBT-004 | Slow search'],
    ['[ ] **KI-PR3-001** — Slow search', 'KI-PR3-001 | Slow search'],
    ['[ ] `TD-D01`: Slow search', 'TD-D01 | Slow search'],
    ['[ ] T001 Slow search', 'T001 | Slow search'],
    ['[ ] ADR-018 implementation', 'ADR-018 implementation'],
    ['[ ] UTF-8 names break', 'UTF-8 names break'],
    ['[ ] S3 uploads time out', 'S3 uploads time out'],
    ['[ ] 20 tests are skipped', '20 tests are skipped'],
    ['[ ] 1.2 Slow search', 'Slow search'],
    ['[X] Slow search', 'Slow search | done'],
    ['`[x]` Slow search', 'Slow search | done'],
    ['[] Slow search', 'Slow search'],
    ['[~] Slow search', 'Slow search | in_progress'],
    ['[ ] ~~Slow search~~', 'Slow search | dropped'],
    ['[x] ~~Slow search~~', 'Slow search | done'],
    ["[x] Slow search (won't fix)", 'Slow search | dropped'],
    ['[ ] Slow search (blocked by the vendor)', 'Slow search | blocked'],
    ['[ ] Slow search — fixed for small shops', 'Slow search'],
    ['✅ Slow search', 'Slow search | done'],
    [':white_check_mark: Slow search', 'Slow search | done'],
    ['Slow search ✔️', 'Slow search | done'],
    ['Slow search — **RESOLVED**', 'Slow search | done'],
    ['Slow search — **Done** -- with an index', 'Slow search | done'],
    ['DONE: Slow search', 'Slow search | done'],
    [
      '**Slow search**: ✅ Complete (since 4.4), with an index on the name and on the description of each product',
      'Slow search | done',
    ],
    ['Fixed width columns overflow', 'Fixed width columns overflow'],
    ['Open files are never closed', 'Open files are never closed'],
    ['[ ] [P1] Slow search', 'Slow search | P1'],
    ['[ ] P0: Slow search', 'Slow search | P0'],
    ['[ ] 🟡 Slow search', 'Slow search | P2'],
    ['[ ] (@ana, 2026-03-01) Slow search', 'Slow search | @ana | 2026-03-01'],
    ['[ ] Slow search - @ana - 2026-03-01', 'Slow search | @ana | 2026-03-01'],
    ['[ ] TD-3 (P2, 2026-01-04): Slow search', 'TD-3 | Slow search | P2'],
    ['[ ] 2026-01-04: Slow search', 'Slow search'],
    ['[ ] Q2 2026: Slow search', 'Slow search | 2026-06-30'],
    ['[ ] Slow search<br>on big shops', 'Slow search'],
    ['[ ] High memory use', 'High memory use'],
    ['[ ] Slow search (High, @ana, due March 15, 2026)', 'Slow search | P1 | @ana | 2026-03-15'],
    ['[ ] Slow search @ana @bo due: 2026-03-01 [P2]', 'Slow search | P2 | @ana+@bo | 2026-03-01'],
    ['[ ] Slow search 📅 2026-03-01', 'Slow search | 2026-03-01'],
    ['[ ] Slow search — Owner: Ana Lima — Due: 2026-03-01', 'Slow search | Ana Lima | 2026-03-01'],
    ['[ ] Slow search | priority: low | owner: `@ana`', 'Slow search | P3 | @ana'],
    ['[ ] @ana: Slow search by Q2 2026', 'Slow search | @ana | 2026-06-30'],
    ['[ ] Slow search (found 2026-01-05)', 'Slow search (found 2026-01-05)'],
    ['[ ] Remove every `@ts-ignore`', 'Remove every @ts-ignore'],
    ['[ ] Upgrade @types/node soon', 'Upgrade @types/node soon'],
    ['[ ] Upgrade @types/node', 'Upgrade @types/node'],
    ['[ ] Remove the unused package @acme/ui', 'Remove the unused package @acme/ui'],
    ['[ ] Upgrade Postgres @acme/platform', 'Upgrade Postgres | @acme/platform'],
    ['[ ] Postgres upgrade @ana', 'Postgres upgrade | @ana'],
    ['[ ] Stop using @Cached', 'Stop using @Cached'],
    ['[ ] Parse the hints (@inline, @pure, etc.)', 'Parse the hints (@inline, @pure, etc.)'],
    ['[ ] Slow search @ana #perf +shop', 'Slow search #perf +shop | @ana'],
    ['[ ] Slow search (@ana/@bo)', 'Slow search | @ana+@bo'],
    ['[ ] Slow search (Ana Lima, due 2026-03-01)', 'Slow search | Ana Lima | 2026-03-01'],
    ['[ ] Slow search (Owner: data team, Due date: 2026-03-01)', 'Slow search | data team | 2026-03-01'],
    ['[ ] Slow search (Owner: QA + Search, due 2026-03-01)', 'Slow search | QA+Search | 2026-03-01'],
    ['[ ] Slow search (#12, June 2026)', 'Slow search (#12, June 2026)'],
    ['[ ] P1-7: Slow search', 'P1-7 | Slow search | P1'],
    ['[ ] P1-7: Slow search [P3]', 'P1-7 | Slow search | P3'],
    ['[ ] Slow search - assigned to @ana', 'Slow search | @ana'],
    ['[ ] Rows owned by deleted users stay', 'Rows owned by deleted users stay'],
    ['[ ] Slow search（负责人：张三，截止：2026-03-01）', 'Slow search | 张三 | 2026-03-01'],
    ['[ ] Slow search ([@ana](https://example.com/ana)/[@bo](https://example.com/bo))', 'Slow search | @ana+@bo'],
    ['[ ] Slow search (@ana + @bo)', 'Slow search | @ana+@bo'],
    ['[ ] Slow search @ana #12', 'Slow search #12 | @ana'],
    ['[ ] @ana Index the names', 'Index the names | @ana'],
    ['[ ] Slow search (Owners: Ana, Bo; Due: Q2 2026)', 'Slow search | Ana+Bo | 2026-06-30'],
    ['[ ] Team: no index on the names', 'Team: no index on the names'],
    [
      '[ ] Type `Vec<T>` in user_name_map, *all* of it &amp; **/*.ts',
      'Type Vec<T> in user_name_map, all of it & **/*.ts',
    ],
  ])('%s', (line, expected) => {
    expect(summaryOf(lines(`- ${line}`))).toEqual([expected]);
  });

  test.each([
    ['Cache pages. They are drawn for each visit.', 'Cache pages', 'They are drawn for each visit.'],
    ['**Cache pages** — they are drawn\n  for each visit.', 'Cache pages', 'they are drawn\nfor each visit.'],
    ['Use e.g. Redis for v1.2 sessions.', 'Use e.g. Redis for v1.2 sessions', ''],
    ['Follow [the guide](guide.md)', 'Follow the guide', 'Follow [the guide](guide.md)'],
    [
      `Cache the product pages — ${'they are slow and '.repeat(8)}costly`,
      'Cache the product pages',
      `${'they are slow and '.repeat(8)}costly`,
    ],
    ['word '.repeat(40).trim(), `${'word '.repeat(20).trim()}…`, 'word '.repeat(40).trim()],
    ['Cache pages — blocked by the vendor', 'Cache pages', 'blocked by the vendor'],
    ['Cache pages (blocked by the vendor)', 'Cache pages', '(blocked by the vendor)'],
    ['Cache pages <!-- private -->', 'Cache pages', ''],
  ])('the title of %j is short, and no text is lost', (line, title, body) => {
    expect(itemsOf(lines(`- [ ] ${line}`))).toMatchObject([{ title, body }]);
  });

  test('a horizon is a day to revisit, and a trigger says when', () => {
    expect(
      itemsOf(lines('- [ ] **Trial, horizon 2026-11-11.** Count its users. Trigger: a third team (or more) joins.')),
    ).toMatchObject([
      {
        title: 'Trial',
        target: null,
        revisitOn: '2026-11-11',
        revisitWhen: 'a third team (or more) joins',
        body: 'Count its users.',
      },
    ]);
  });

  test('a reference link takes its target along', () => {
    expect(itemsOf(lines('- [ ] Cache pages. See [the plan][p].', '', '[p]: docs/plan.md'))[0].body).toBe(
      'See [the plan](docs/plan.md).',
    );
  });
});

describe('fields', () => {
  test.each<[string, object]>([
    ['**Status**: In progress, phase 0 done', { status: 'in_progress' }],
    ['**Status:** ✅ Partially fixed', { status: 'in_progress' }],
    ['STATUS: NOT DONE', { status: 'open' }],
    ['Status: ~~Open~~ Resolved (2026-02-03)', { status: 'done', closedOn: '2026-02-03' }],
    ['Status: WONTFIX', { status: 'dropped' }],
    ['Status: 60%', { status: 'in_progress' }],
    ['Status: Mitigated', { status: 'open', fields: { Status: 'Mitigated' } }],
    ['Status: open. **Owner**: unowned.', { status: 'open', owners: [] }],
    ['**Status**: Done | **Points**: 5 | **Owner**: Ana', { status: 'done', owners: ['Ana'], fields: { Points: '5' } }],
    ['Resolved: 2026-02-03', { status: 'done', closedOn: '2026-02-03' }],
    ['Resolution: Replaced the scan', { status: 'done' }],
    ['Resolution: Replace the scan', { status: 'open' }],
    ['Created: 2026-02-03', { target: null, closedOn: null }],
    ['Severity: Critical', { priority: 'P0' }],
    ['Priority: High (P2)', { priority: 'P2' }],
    ['Priority — Low', { priority: 'P3' }],
    ['Priority: 3', { priority: 'P3' }],
    ['Priority: P1-P3', { priority: null }],
    ['Priority: Phase 2', { priority: null, fields: { Priority: 'Phase 2' } }],
    ['Impact: High', { priority: null }],
    ['Owner: [@ana](https://github.com/ana), Data team / @acme/ops', { owners: ['@ana', 'Data team', '@acme/ops'] }],
    ['Assignee: Ana (until May)', { owners: ['Ana'] }],
    ['Owner:@ana', { owners: ['@ana'] }],
    ['Suggested owner: Search/Storage', { owners: ['Search', 'Storage'] }],
    ['Owner: CI/CD', { owners: ['CI/CD'] }],
    ['Previous owner: Ana', { owners: [] }],
    ...['UNCONFIRMED', 'n/a', 'shipped', '@XXXX', 'help wanted', 'decided in planning'].map(
      (text): [string, object] => [`Owner: ${text}`, { owners: [] }],
    ),
    ['Problem: it scans the table', { title: 'Slow search', fields: { Problem: 'it scans the table' } }],
    ['**Owner** @ana', { owners: ['@ana'] }],
    ['Labels: bug, priority:P0', { priority: 'P0' }],
    ['Goal date: 2026-03-01', { target: '2026-03-01' }],
    ['Expiry: when the importer goes, or by 2026-03-01', { target: '2026-03-01' }],
    ['Next step: drop the index by 2026-03-01', { target: '2026-03-01' }],
    ['Impact: the disk is full by 2026-03-01', { target: null }],
    ['Target users: 2000', { target: null }],
    ['Timeline: introduced 2025-01, to go in Q2 2026', { target: '2026-06-30' }],
    ['Due: 2026-03-01 (extended to 2026-04-01)', { target: '2026-04-01' }],
    ['Owner: 👤 [[Ana Lima]], Bo <bo@example.com>', { owners: ['Ana Lima', 'Bo'] }],
    ["Status: Closed - won't fix", { status: 'dropped' }],
    ['Status: Resolved (partially)', { status: 'in_progress' }],
    ['Target: after Q1 2026', { target: null }],
    ["Target: Won't do", { target: null, status: 'dropped' }],
    ['Target: v4.3 (Q2 2025)', { target: '2025-06-30', milestone: 'v4.3' }],
    ['Target: Sprint 12', { target: null, milestone: 'Sprint 12' }],
    ['Target: when traffic doubles', { target: null, fields: { Target: 'when traffic doubles' } }],
    ['Target state: one index', { target: null }],
    ['Revisit when: the contract ends on 2026-09-01', { revisitOn: '2026-09-01', target: null }],
    ['Snoozed until: 2026-09-01', { snoozedUntil: '2026-09-01' }],
    ['Issue: #12', { issue: { ref: '#12', url: null } }],
    ['Ticket: ENG-7', { issue: { ref: 'ENG-7', url: null } }],
    [
      'Issue: [#12](https://github.com/acme/shop/issues/12)',
      { issue: { ref: 'acme/shop#12', url: 'https://github.com/acme/shop/issues/12' } },
    ],
    ['Issue: [#12](https://github.com/acme/shop/pull/12)', { issue: null }],
    ['Issue: it broke in #12', { issue: null }],
    ['Related: #12', { issue: null }],
    ['__proto__: x', { status: 'open' }],
  ])('%s', (field, expected) => {
    expect(withField(field)).toMatchObject(expected);
  });

  test("a mark means what the document's legend says", () => {
    expect(withField('Status: ❌').status).toBe('open');
    expect(withField('Status: ❌', '## Legend', "- ❌ Won't fix").status).toBe('dropped');
  });
});

describe('sections', () => {
  test.each([
    ['Recently closed debt', 'done'],
    ['Resolved in v2', 'done'],
    ['✅ Completed (2026-01)', 'done'],
    ['Considered and rejected', 'dropped'],
    ['In progress', 'in_progress'],
    ['Completed highlights', 'done'],
    ['Closed beta', ''],
    ['Not done', ''],
    ['🔴 High priority', 'P1'],
    ['Priority 2: Gaps', 'P2'],
    ['Critical security issues', 'P0'],
    ['Medium term', ''],
    ['High-impact ideas', ''],
    ['v1.2, May 2026', '2026-05-31'],
    ['2026 Q1 ~ Q2', '2026-06-30'],
    ['Stage 1 (Target: 2026-02-10)', '2026-02-10'],
    ['Found in the audit of 2026-02-10', ''],
    ['Search (@ana)', '@ana'],
    ['2027', '2027-12-31'],
    ['Phase 3 (2027)', '2027-12-31'],
    ['Q4 2026 (November)', '2026-11-30'],
    ['Tests conducted (May 2026)', ''],
    ['Major features', ''],
    ['Sprint 4 (2026-03-02 – 2026-03-13)', '2026-03-13'],
    ['Urgent work (before 2026-03-01)', 'P0 | 2026-03-01'],
    ['Later (after Q2 2026)', ''],
    ['Findings (March 2026)', ''],
  ])('%s hands down %j', (heading, handed) => {
    expect(summaryOf(lines('# Debt', `## ${heading}`, '- TD-1: Index'))).toEqual([
      ['TD-1 | Index', handed].filter(Boolean).join(' | '),
    ]);
  });

  test('a quarter is in the year of the heading above it', () => {
    expect(summaryOf(lines('# Plan for 2026', '## 2027', '### Q1', '- [ ] Index'))).toEqual(['Index | 2027-03-31']);
  });

  test("an item's own word wins", () => {
    expect(summaryOf(lines('## Done', '### P1', '- [ ] Index [P3]'))).toEqual(['Index | P3']);
  });
});

describe('dates', () => {
  const dated = (text, options?, ...more) => read(lines('- [ ] Index', `  - Due: ${text}`, ...more), options);

  test.each([
    ...[
      '2026-03-15',
      '2026/3/15',
      '2026.03.15',
      '20260315',
      '2026-03-15T09:00:00Z',
      '15.03.2026',
      '15/03/2026',
      '3/15/26',
      'March 15, 2026',
      'Mar. 15th 2026',
      'Sunday, 15 MARCH 2026',
      '15-Mar-26',
      '15 de marzo de 2026',
      '15. März 2026',
      '15 марта 2026 г.',
      '2026年3月15日',
      '2026년 3월 15일',
      '~~2026-01-01~~ **2026-03-15**',
      '2026-W11',
      'March 9-15, 2026',
      'Sun Mar 15 09:00:00 UTC 2026',
      'Q1 2026 (by 15 March)',
    ].map((text) => [text, '2026-03-15']),
    ...[
      'Q1 2026',
      '2026-Q1',
      '2026Q1',
      'q1/2026',
      "Q1 '26",
      '1Q26',
      'March 2026',
      '2026-03',
      '03/2026',
      'end of Mar 2026',
      'Feb-Mar 2026',
      '2026年3月',
      '2026年第一季度',
      'first quarter of 2026',
      '1er trimestre 2026',
    ].map((text) => [text, '2026-03-31']),
    ['February 2028', '2028-02-29'],
    ['H1 2026', '2026-06-30'],
    ...['2026', 'end of 2026', '2025–2026', 'Q3-4 2026', '2026 Q3-Q4', '2026年下半年'].map((text) => [
      text,
      '2026-12-31',
    ]),
    ['03.04.2026', '2026-04-03'],
    ['04/04/2026', '2026-04-04'],
    ...['TBD', 'v1.2.26', '2 weeks', 'Week 3', '1.2.3'].map((text) => [text, null]),
  ])('%s is %s', (text, target) => {
    expect(dated(text)).toMatchObject({ items: [{ target }], diagnostics: [] });
  });

  test.each([
    ['03/04/2026', 'due "03/04/2026" could be March or April. Write 2026-03-04 or 2026-04-03, or set dateOrder.'],
    ['2026-02-30', 'due "2026-02-30" is not a real date. Write it as YYYY-MM-DD.'],
    ['31 June 2026', 'due "31 June 2026" is not a real date. Write it as YYYY-MM-DD.'],
    ['26 Feb', 'due "26 Feb" has no year, and the document has no date to take one from. Add the year.'],
  ])('%s is a diagnostic, and the item is still read', (text, message) => {
    expect(dated(text)).toMatchObject({
      items: [{ target: null }],
      diagnostics: [{ line: 2, message }],
      readable: true,
    });
  });

  test("the file's other dates, or the option, settle the order", () => {
    expect(dated('03/04/2026', {}, '  - Added: 25/01/2026').items[0].target).toBe('2026-04-03');
    expect(dated('03/04/2026', {}, '  - Added: 01/25/2026').items[0].target).toBe('2026-03-04');
    expect(dated('03/04/2026', {}, '  - Added: 01/25/2026, seen 25/01/2026').items[0].target).toBeNull();
    expect(dated('03/04/2026', { dateOrder: 'dmy' }, '  - Added: 01/25/2026').items[0].target).toBe('2026-04-03');
  });

  test("a date without a year takes the document's", () => {
    expect(dated('26 fév', {}, '', 'Updated: 2026-01-10').items[0].target).toBe('2026-02-26');
    expect(dated('JUNE', {}, '', 'Updated: 2026-01-10').items[0].target).toBe('2026-06-30');
    expect(dated('Q1', {}, '', 'Updated: 2026-11-10').items[0].target).toBe('2027-03-31');
  });
});

describe('languages', () => {
  test.each([
    ['Título | Estado | Prioridad | Responsable | Fecha límite', 'En curso', 'Alta', 'Resueltos'],
    ['Tarefa | Situação | Prioridade | Responsável | Prazo', 'Em andamento', 'Alta', 'Concluídos'],
    ['Tâche | Statut | Priorité | Responsable | Échéance', 'En cours', 'Élevée', 'Dettes résolues'],
    ['Aufgabe | Status | Priorität | Verantwortlich | Fällig', 'In Arbeit', 'Hoch', 'Erledigte Aufgaben'],
    ['Задача | Статус | Приоритет | Ответственный | Срок', 'В работе', 'Высокий', 'Решённые проблемы'],
    ['任务 | 状态 | 优先级 | 负责人 | 截止日期', '进行中', '高', '已解决的问题'],
    ['タスク | ステータス | 優先度 | 担当者 | 期限', '対応中', '高', '解決済みの課題'],
    ['작업 | 상태 | 우선순위 | 담당자 | 기한', '진행 중', '높음', '완료된 작업'],
  ])('%s', (header, status, priority, resolved) => {
    const values = ['Index', status, priority, 'Ana', '2026-03-01'];
    const bullets = header.split(' | ').map((name, at) => `- **${name}**：${values[at]}`);
    const expected = ['Index | in_progress | P1 | Ana | 2026-03-01', 'Cache | done'];
    expect(summaryOf(lines(header, '-|-|-|-|-', values.join(' | '), '', `## ${resolved}`, '- Cache'))).toEqual(
      expected,
    );
    expect(summaryOf(lines('## Index', ...bullets.slice(1), `## ${resolved}`, '- Cache'))).toEqual(expected);
  });

  test('the phrase that an edit would write means the same when it is read back', () => {
    const vocabulary = vocabularyFor({});
    const wrong = LANGUAGES.flatMap((language) =>
      ['fields', 'statuses', 'priorities'].flatMap((table) =>
        Object.entries(language[table]).filter(
          ([meaning, phrases]) => vocabulary[table].exactly(phrasesOf(phrases)[0]) !== meaning,
        ),
      ),
    );
    expect(wrong).toEqual([]);
  });
});

test('a status that ends a sentence of the text stays in it', () => {
  const text = '# Debt\n\n- **TD-1: Retry webhooks**\n  Orders stay unpaid. It is still BLOCKED.\n';
  expect(itemsOf(text)).toMatchObject([{ status: 'blocked', body: 'Orders stay unpaid. It is still BLOCKED.' }]);
});
