import { describe, expect, test } from 'vitest';
import { editDocument } from '../../src/documents/edit.js';
import type { ReadingOptions } from '../../src/documents/options.js';
import type { ItemEdit } from '../../src/model/document.js';
import { fileOf, itemsOf, lines, summaryOf } from './reading.js';

function edited(line: string, set: ItemEdit['set'], options: ReadingOptions = {}): string {
  const text = lines(line);
  const edits = itemsOf(text, options).map(({ key }) => ({ item: key, set, closedOn: '2026-05-01', remove: false }));
  const { bytes, refused } = editDocument(fileOf(text), edits, options);
  expect(refused).toEqual([]);
  return Buffer.from(bytes).toString().trimEnd();
}

describe('the notations of task tools', () => {
  test.each([
    ...[
      '📅 [[2026-03-01]]',
      '⏰ 2026-03-01 09:00',
      '@{2026-03-01} @@{09:00}',
      '@[[2026-03-01]]',
      '(@2026-03-01)',
      '@due(2026-03-01)',
      '[due:: [[2026-03-01]]]',
      '//2026-03-01',
      '>2026-03-01',
      '<time datetime="2026-03-01">March</time>',
      '🔁 every week 🛫 2026-01-05 ⏳ 2026-02-01 📅 2026-03-01 ^a1b2c3',
      '[created:: 2026-01-05] [scheduled:: 2026-02-01] [due:: 2026-03-01]',
      't:2026-02-01 due:2026-03-01',
    ].map((marks) => [`[ ] Slow search ${marks}`, 'Slow search | 2026-03-01']),
    ['[ ] Slow search ⏳ 2026-03-01', 'Slow search'],
    ['[ ] Slow search @high @ana', 'Slow search | P1 | @ana'],
    ['[ ] Slow search ⛔ waiting', 'Slow search | blocked'],
    ['[x] Slow search ❌ 2026-03-01', 'Slow search | dropped'],
    ['[ ] Allow node ^20', 'Allow node ^20'],
    ['☐ Slow search', 'Slow search'],
    ['□ Slow search', 'Slow search'],
    ['☑️ Slow search', 'Slow search | done'],
    ['TODO [#A] Slow search', 'Slow search | P1'],
    ['DOING Slow search', 'Slow search | in_progress'],
    ['WAITING Slow search', 'Slow search | blocked'],
    ['CANCELED Slow search', 'Slow search | dropped'],
    ['TODO comments are stale', 'TODO comments are stale'],
    ['TODO Slow search\n  SCHEDULED: <2026-02-01 Sun>\n  DEADLINE: <2026-03-01 Sun>', 'Slow search | 2026-03-01'],
    ['TODO Slow search\n  id:: 6512ab34-0c1d-4e5f-8a9b-0123456789ab', 'Slow search'],
  ])('%s', (line, expected) => {
    expect(summaryOf(lines('## Backlog', `- ${line}`))).toEqual([expected]);
  });

  test('a mark that gives no value is kept in the body', () => {
    expect(itemsOf(lines('- [ ] Slow search 🛫 2026-01-05 📅 2026-03-01'))[0]?.body).toBe('🛫 2026-01-05');
  });

  test('a task depends on the one whose 🆔 it names, and is not blocked by that', () => {
    expect(itemsOf(lines('- [ ] Index 🆔 abcdef', '- [ ] Search ⛔ abcdef'))).toMatchObject([
      { key: 'DEBT.md#index' },
      { status: 'open', dependsOn: ['DEBT.md#index'] },
    ]);
  });

  test('[>] marks an item as moved', () => {
    expect(itemsOf(lines('- [>] Index', '- [/] Search')).map(({ moved }) => moved)).toEqual([true, undefined]);
  });

  test.each<[string, ItemEdit['set'], string]>([
    ['- TODO Index', { status: 'done' }, '- DONE Index'],
    ['- DONE Index', { status: 'in_progress' }, '- DOING Index'],
    ['- NOW Index', { status: 'open' }, '- TODO Index'],
    ['- TODO [#A] Index', { priority: 'P3' }, '- TODO [#C] Index'],
    ['- [ ] Index @{2026-03-01}', { target: '2026-04-02' }, '- [ ] Index @{2026-04-02}'],
    ['- [ ] Index //2026-03-01', { target: '2026-04-02' }, '- [ ] Index //2026-04-02'],
    ['- [ ] P1-7: Index', { priority: 'P3' }, '- [ ] P1-7: Index [P3]'],
    ['- [x] Index [completion:: 2026-03-01]', { priority: 'P3' }, '- [x] Index [completion:: 2026-03-01] [P3]'],
  ])('%s with %j becomes %s', (line, set, expected) => {
    expect(edited(line, set)).toBe(expected);
  });
});

describe('a box in the statuses option', () => {
  const options = { statuses: { in_progress: ['[-]'], blocked: ['[W]'] } };

  test('is read as that status', () => {
    expect(summaryOf(lines('- [-] Index', '- [w] Search', '- [x] Cache'), options)).toEqual([
      'Index | in_progress',
      'Search | blocked',
      'Cache | done',
    ]);
  });

  test('is what an edit writes in a box, and not in a field', () => {
    expect(edited('- [ ] Index', { status: 'in_progress' }, options)).toBe('- [-] Index');
    expect(edited('- [-] Index', { status: 'dropped' }, options)).toBe('- [x] Index (dropped)');
    expect(edited('## TD-1: Index\nStatus: Open', { status: 'in_progress' }, options)).toContain('Status: In progress');
  });
});
