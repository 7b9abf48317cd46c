import { describe, expect, test } from 'vitest';
import { readDocuments } from '../../src/documents/read.js';
import { FIXTURES, fileOf, fixture, lines, read, titlesOf } from './reading.js';

const AUDIT = lines(
  '# Audit',
  '## Performance',
  '### Seat maps',
  '- each deck is drawn twice',
  '- icons load one by one',
  '### Timetable',
  '- no paging',
  '  - on phones',
  '## Security',
  '### Timetable',
  '- [ ] escape the port names',
  '',
  '| Area | Finding |',
  '|---|---|',
  '| Kiosk | shared password |',
);
const UNCLEAR = lines(
  '# Harbour notes',
  '## Performance',
  '### 1. Seat maps are slow to draw',
  '- each deck is drawn twice',
  '- icons load one by one',
  '### 2. Timetable',
  '- no paging',
  '- no cache',
  '## Thoughts',
  '- A native app',
  '- Fewer fares',
);

describe('a question', () => {
  const { items, questions } = read(UNCLEAR);
  const linesOf = (some) => some.map(({ line }) => line);
  const guessOf = ({ choices, guess }) => choices.find(({ id }) => id === guess);

  test('names the section, and what could be its items', () => {
    expect(questions.map(({ text }) => text)).toContainEqual(
      expect.stringMatching(
        /^Under "Performance", are the items the .*heading.*, the \d bullets below \w+, or neither\?$/,
      ),
    );
  });

  test('covers every item that is not sure', () => {
    const unsure = linesOf(items.filter(({ sure }) => !sure));
    expect(unsure).not.toEqual([]);
    expect(questions.flatMap((question) => guessOf(question).lines)).toEqual(expect.arrayContaining(unsure));
  });

  test('is settled by any of its choices, whose lines are then items and sure', () => {
    for (const question of questions) {
      const others = linesOf(items).filter((line) => !guessOf(question).lines.includes(line));
      for (const choice of question.choices) {
        const after = read(UNCLEAR, { answers: choice.answers });
        expect(linesOf(after.items)).toEqual([...others, ...choice.lines].sort((a, b) => a - b));
        expect(linesOf(after.items.filter(({ sure }) => sure))).toEqual(expect.arrayContaining(choice.lines));
        expect(after.questions.map(({ id }) => id)).not.toContain(question.id);
      }
    }
  });

  test('has an id that outlasts moved lines, differs between documents and holds no "="', () => {
    const idsOf = (documents) => documents.flatMap((each) => each.questions.map(({ id }) => id));
    expect(idsOf([read(`\n\n${UNCLEAR}`)])).toEqual(idsOf([{ questions }]));
    const ids = idsOf(readDocuments([fileOf(UNCLEAR, 'a=b/DEBT.md'), fileOf(UNCLEAR)]));
    expect(new Set(ids.map((id) => id.split('=')[0])).size).toBe(2 * questions.length);
  });

  test.each([
    ...FIXTURES.map((name) => [name, fixture(name)]),
    ['a lone box', '- [ ] Paint the gangway\n'],
    ['a few bullets', '# TODO\n\n- Paint the gangway\n- Oil the winch\n'],
    ['one table', '| Task | Owner |\n|---|---|\n| Paint the gangway | Ines |\n'],
  ])('is not asked about the items of %s', (_, text) => {
    expect(new Set(read(text).items.map(({ sure }) => sure))).toEqual(new Set([true]));
  });
});

describe('an answer', () => {
  const BULLETS = ['each deck is drawn twice', 'icons load one by one'];

  test.each([
    [{ Audit: 'none' }, []],
    [{ Audit: 'headings' }, ['Performance', 'Security']],
    [{ Audit: 'bullets' }, [...BULLETS, 'no paging']],
    [{ Audit: ['bullets', 'nested'] }, [...BULLETS, 'on phones']],
    [{ Audit: ['checkboxes', 'rows'] }, ['escape the port names', 'shared password']],
    [{ Audit: 'none', Performance: 'headings' }, ['Seat maps', 'Timetable']],
    [{ Audit: 'none', 'Security > Timetable': 'rows' }, ['shared password']],
    [{ Audit: 'none', Performance: 'headings', 'Seat maps': 'bullets' }, [...BULLETS, 'Timetable']],
  ])('%j', (answers, titles) => {
    const document = read(AUDIT, { answers });
    expect(document.items.map(({ title, sure }) => [title, sure])).toEqual(titles.map((title) => [title, true]));
    expect(document.questions).toEqual([]);
  });

  test('holds for what is added later, and when its heading gains a mark or a count', () => {
    const later = AUDIT.replace('## Performance', '## 🐢 PERFORMANCE (3)\n### Fares\n- rounding is slow');
    const answers = { Audit: 'none', Performance: 'bullets' };
    expect(titlesOf(later, { answers })).toEqual(['rounding is slow', ...BULLETS, 'no paging']);
  });

  test('may leave the subsections to the reader', () => {
    const text = lines('- [ ] Read this first', '## Open', '- [ ] Sort these', '### P1', '- [ ] Oil the winch');
    const answers = { '(top)': 'none', 'Open (without subsections)': 'none' };
    expect(titlesOf(text, { answers })).toEqual(['Oil the winch']);
  });

  test('leaves out even an item that has an issue, and the document says so', () => {
    const document = read(AUDIT, { answers: { Audit: 'none' }, keep: (title) => title === 'escape the port names' });
    expect(document.items).toEqual([]);
    expect(document.leftOut).toContainEqual({ from: 11, to: 11 });
  });
});

test('a sub-task with its own owner or target is an item, and no part of the one above', () => {
  const text = lines(
    '- [x] Move the refunds',
    '  - [ ] Retry failures @ines',
    '  - [ ] Tidy up',
    '  - [ ] Alert (due: 2026-11-02)',
  );
  expect(read(text).items).toMatchObject([
    { title: 'Move the refunds', body: '- [ ] Tidy up' },
    { title: 'Retry failures', owners: ['@ines'], status: 'open', sure: true },
    { title: 'Alert', target: '2026-11-02' },
  ]);
});
