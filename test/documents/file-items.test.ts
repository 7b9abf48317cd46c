import { describe, expect, test } from 'vitest';
import { editDocument } from '../../src/documents/edit.js';
import type { ReadingOptions } from '../../src/documents/options.js';
import { readDocuments } from '../../src/documents/read.js';
import type { ItemEdit } from '../../src/model/document.js';
import { fileOf, lines } from './reading.js';

const readFolder = (files: Record<string, string>, options: ReadingOptions = {}) =>
  readDocuments(
    Object.entries(files).map(([path, text]) => fileOf(text, path)),
    () => options,
  );

const summaries = (files: Record<string, string>, options?: ReadingOptions) =>
  readFolder(files, options)
    .flatMap(({ items }) => items)
    .map(({ id, title, status, priority, owners, target }) =>
      [id, title, status, priority, owners.join('+'), target].filter(Boolean).join(' | '),
    );

const STEPS = lines('## Problem', 'Search scans.', '## Proposed fix', '- [ ] Add an index', '- [ ] Measure it');
const page = (...top: string[]) => `${lines(...top, '')}${STEPS}`;
const matter = (...fields: string[]) => page('---', ...fields, '---', '# Slow search');

describe('a file that is one item', () => {
  test.each([
    [
      'backlog/tasks/shop-7 - slow.md',
      page(
        '---',
        'id: SHOP-7',
        "title: 'Search: slow'",
        'status: To Do',
        'assignee:',
        "  - '@ana'",
        'due: 2026-03-01',
        '---',
      ),
      'SHOP-7 | Search: slow | open | @ana | 2026-03-01',
    ],
    ['debt/a.md', lines('---', 'ref: 1ebf92a', 'title: `grep` is slow', 'status: fixed', '---'), 'grep is slow | done'],
    [
      'tasks/slow.md',
      page('# Task: Slow search', '> **Status:** blocked', '> **Priority:** low'),
      'Slow search | blocked | P3',
    ],
    [
      'docs/debt/D05-slow.md',
      lines('# D5 — Slow search', '### Closed by release 2', 'It has an index.'),
      'D5 | Slow search | done',
    ],
    ['docs/debt/slow-search.md', page('# Slow search'), 'Slow search | open'],
    ['issues/12-slow-search.md', lines('Search scans the table.'), '12 | Slow search | open'],
    ['todos/007-done-p1-slow.md', page('# Slow search'), '007 | Slow search | done | P1'],
    ['todos/008-open-redirect.md', page('# Open redirect', 'Status: done'), '008 | Open redirect | done'],
    ['todos/009-fixed-width.md', page('# Fixed width columns'), '009 | Fixed width columns | open'],
    ['work/in-progress/slow.md', page('# Slow search'), 'Slow search | in_progress'],
    ['tasks/done/2026/slow.md', matter('status: open'), 'Slow search | done'],
    ['tasks/done/slow.md', matter('status: wontfix'), 'Slow search | dropped'],
    ['tasks/pending/slow.md', matter('status: done'), 'Slow search | done'],
    ['tasks/archive/slow.md', matter('priority: high'), 'Slow search | done | P1'],
    ['review/issues/slow.md', matter('labels: [bug, "priority:P0"]'), 'Slow search | open | P0'],
    ['notes/TD-4.md', matter('id: TD-4', 'status: open'), 'TD-4 | Slow search | open'],
    [
      'tasks/004-slow.md',
      page('# Slow search', 'Status: open', '## Phase 1', 'Status: done'),
      '004 | Slow search | open',
    ],
  ])('%s', (path, text, expected) => {
    expect(summaries({ [path]: text })).toEqual([expected]);
    expect(readFolder({ [path]: text })).toMatchObject([{ isItem: true, questions: [], items: [{ sure: true }] }]);
  });

  test('has its text as body, its criteria, and its dependencies on other files', () => {
    const criteria = lines('## Acceptance criteria', '<!-- begin -->', '- [ ] Under 50 ms');
    const [, second] = readFolder({
      'tasks/001-index.md': page('# Index'),
      'tasks/002-slow.md': matter('status: open', 'dependencies: ["001"]', 'tags: [db, perf]') + criteria,
    });
    expect(second?.items).toMatchObject([
      {
        key: 'tasks/002-slow.md#002',
        body: expect.stringMatching(/^## Problem\nSearch scans.*Measure it$/s),
        exitCriteria: ['Under 50 ms'],
        dependsOn: ['tasks/001-index.md#001'],
        fields: { tags: 'db, perf' },
      },
    ]);
  });

  test('shape: file takes any file, and another shape takes none', () => {
    const list = lines('# Payments', '- [ ] Retry webhooks');
    expect(summaries({ 'a/pay.md': list, 'a/README.md': list }, { shape: 'file' })).toEqual(['Payments | open']);
    expect(summaries({ 'tasks/001-slow.md': matter('status: open') }, { shape: 'checklist' })).toHaveLength(2);
  });

  test('an ignore comment leaves it out', () => {
    expect(summaries({ 'tasks/001-slow.md': `<!-- debtsync: ignore-file -->\n${page('# Slow search')}` })).toEqual([]);
  });

  test('a line in it that already has an issue stays an item', () => {
    const keep = (title: string) => title === 'Add an index';
    expect(summaries({ 'tasks/001-slow.md': page('# Slow search') }, { keep })).toEqual([
      '001 | Slow search | open',
      'Add an index | open',
    ]);
  });
});

describe('a document of many items is not taken for one', () => {
  const boxes = ['- [ ] Index the orders', '- [ ] Retry webhooks'];
  test.each([
    ['debt/frontend.md', lines('# Frontend', ...boxes)],
    ['debt/01-frontend.md', lines('# Frontend', 'Kept by the web team.', '', ...boxes)],
    ['debt/001-frontend.md', lines('# Frontend', ...boxes)],
    ['debt/frontend.md', lines('---', 'status: in progress', '---', '# Frontend debt', ...boxes)],
    ['debt/web.md', lines('# Web', 'Status: in progress', '## TD-1: Index', 'Slow.', '## TD-2: Retry', 'Lost.')],
    ['debt/web.md', lines('# Web', 'Status: in progress', '## High priority', ...boxes, '## Done', '- [x] Cache')],
    ['tasks/sprint-12.md', lines('# Checkout', 'What we took on.', '', ...boxes)],
    ['tasks/done/2025.md', lines('# 2025', ...boxes)],
    ['issues/2026-01-05-outage.md', page('# Outage', 'Status: resolved', '## Action items', ...boxes)],
    ['docs/design.md', matter('status: draft')],
  ])('%s, case %#', (path, text) => {
    expect(readFolder({ [path]: text })[0]?.isItem).toBeUndefined();
  });
});

describe('the files beside them', () => {
  const folder = {
    'tasks/README.md': lines('# Tasks', '- [ ] Copy the template', '- [ ] Fill it in'),
    'tasks/000-template.md': page('# [Title]', 'Status: open'),
    'tasks/001-slow.md': page('# Slow search'),
    'tasks/done/002-template.md': page('# Template'),
    'tasks/done/index.md': lines('# Done', '- [x] 002: Template'),
    'tasks/frontend.md': lines('# Frontend', '- [ ] Drop jQuery'),
  };

  test('a README, an index and a template are no items, and a list is still read', () => {
    expect(summaries(folder)).toEqual(['001 | Slow search | open', '002 | Template | done', 'Drop jQuery | open']);
  });

  test.each(Object.keys(folder))('deleting %s changes no other file', (gone) => {
    const others = Object.fromEntries(Object.entries(folder).filter(([path]) => path !== gone));
    expect(readFolder(others)).toEqual(readFolder(folder).filter(({ path }) => path !== gone));
  });

  const register = (...rows: string[]) => lines('# Debt', '| ID | Debt | Status |', '|-|-|-|', ...rows);
  const rows = [2, 3, 4, 5, 6].map((number) => `| TD-${number} | Debt number ${number} | Open |`);

  test('a README that is the list itself stays so when a first file is added', () => {
    expect(summaries({ 'debt/README.md': register(...rows), 'debt/TD-1.md': page('# TD-1: Slow') })).toHaveLength(6);
  });

  test('an index says so when it lists open work that has no file', () => {
    const index = register('| TD-1 | Slow | Open |', ...rows.slice(0, 1));
    expect(readFolder({ 'debt/README.md': index, 'debt/TD-1.md': page('# TD-1: Slow') })[0]).toMatchObject({
      items: [],
      diagnostics: [{ line: 5, message: expect.stringContaining('without a file (1 open)') }],
    });
  });
});

describe('an edit', () => {
  function edit(path: string, text: string, set: ItemEdit['set'], remove = false) {
    const item = readFolder({ [path]: text })[0]?.items[0]?.key ?? '';
    const { bytes, refused } = editDocument(fileOf(text, path), [{ item, set, closedOn: '2026-05-01', remove }]);
    return refused[0]?.reason ?? Buffer.from(bytes).toString();
  }

  test.each<[string[], ItemEdit['set'], string[]]>([
    [['status: open', 'resolved:'], { status: 'done' }, ['status: done', 'resolved: 2026-05-01']],
    [['status: "Done"', 'resolved: 2026-01-05'], { status: 'open' }, ['status: "Open"']],
    [['status: open', 'priority: p2'], { priority: 'P0' }, ['status: open', 'priority: p0']],
    [['status: open', 'due:'], { target: '2026-06-01' }, ['status: open', 'due: 2026-06-01']],
    [
      ['priority: low'],
      { status: 'blocked', target: '2026-06-01' },
      ['priority: low', 'status: blocked', 'target: 2026-06-01'],
    ],
    [['status: open'], { owners: ['@ana'] }, ['status: open', 'owner: "@ana"']],
    [
      ['assignee:', "  - '@bo'", 'status: open'],
      { owners: ['@ana', 'Cy'] },
      ['assignee: ["@ana", Cy]', 'status: open'],
    ],
    [["owner: '@bo'", 'status: open'], { owners: [] }, ['owner: []', 'status: open']],
  ])('of front matter %j with %j', (before, set, after) => {
    expect(edit('tasks/001-slow.md', matter(...before), set)).toBe(matter(...after));
  });

  test('rewrites a field block, and adds to it', () => {
    const text = page('# Slow search', '', '- Status: Open');
    expect(edit('tasks/pending/001-p3-slow.md', text, { status: 'done', priority: 'P1' })).toBe(
      page('# Slow search', '', '- Status: Done', '- Priority: P1'),
    );
  });

  test.each<[string, string, ItemEdit['set'], string]>([
    ['tasks/pending/slow.md', page('# Slow search'), { status: 'done' }, 'the folder pending/, so move the file'],
    ['tasks/done/slow.md', matter('status: done'), { status: 'open' }, 'the folder done/, so move the file'],
    ['tasks/001-done-slow.md', matter('status: done'), { status: 'open' }, 'so rename 001-done-slow.md to say open'],
  ])('says that it cannot change %s', (path, text, set, reason) => {
    expect(edit(path, text, set)).toContain(reason);
  });

  test('never empties the file', () => {
    expect(edit('tasks/slow.md', matter('status: open'), {}, true)).toBe('it is a whole file, so delete the file');
  });
});
