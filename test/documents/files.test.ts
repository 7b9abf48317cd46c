import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { explain } from '../../src/documents/explain.js';
import { parseInChunks, parseWhole } from '../../src/documents/markdown/chunks.js';
import { skeletonOf } from '../../src/documents/markdown/skeleton.js';
import { readFile } from '../../src/documents/pipeline.js';
import { isDay } from '../../src/model/day.js';
import { FIXTURES, fileOf, fixture, itemsOf, lines, read, SAVED, summaryOf } from './reading.js';

describe.each(FIXTURES)('%s', (name) => {
  const text = fixture(name);

  test.each(Object.keys(SAVED))('reads the same in %s', (form) => {
    expect(read(SAVED[form](text))).toEqual(read(text));
  });

  test.each(
    Object.entries({
      'tabs for indents': (all) => all.replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2)),
      'four-space indents': (all) => all.replace(/^ +/gm, '$&$&'),
      'non-breaking spaces': (all) => all.replaceAll(' ', '\u00a0'),
      'trailing spaces': (all) => all.replaceAll('\n', '  \n'),
      'star bullets': (all) => all.replace(/^( *)- /gm, '$1* '),
      'plus bullets': (all) => all.replace(/^( *)- /gm, '$1+ '),
      'capital ticks': (all) => all.replaceAll('[x]', '[X]'),
      'decomposed accents': (all) => all.normalize('NFD'),
      'no last line ending': (all) => all.trimEnd(),
    }),
  )('gives the same items with %s', (_, retype) => {
    expect(itemsOf(retype(text))).toEqual(itemsOf(text));
  });

  test.each(['toUpperCase', 'toLowerCase'])('gives the same items after %s', (recase) => {
    const folded = (content) => summaryOf(content).map((line) => line.toLowerCase());
    expect(folded(text[recase]())).toEqual(folded(text));
  });
});

describe('a document that cannot be read in full', () => {
  test.each<[string, string | Uint8Array, number, string]>([
    [
      'merge markers',
      lines('- [ ] One', '<<<<<<< HEAD', '- [ ] Two', '=======', '- [x] Two', '>>>>>>> main'),
      2,
      'merge conflict',
    ],
    ['a binary file', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13, 1]), 1, 'binary'],
    ['a binary file that is valid UTF-32', Buffer.from([0x89, 0x50, 0, 0, 0, 1, 2, 0]), 1, 'binary'],
    ['a compressed file', gzipSync(fixture('checklist.md')), 1, 'binary'],
    ['a coloured line', lines('- [ ] One', '\x1b[1m- [ ] Two'), 2, 'colour code'],
    ['more than 20 MB', Buffer.alloc(20 * 2 ** 20 + 1, 'a'), 1, 'the limit is 20 MB'],
    ['too many lines', '\n'.repeat(500_000), 1, 'the limit is 500,000'],
    ['deep quotes', lines('Text', `${'>'.repeat(10_000)} a`), 2, '64 levels'],
    ['deep lists', lines(...Array.from({ length: 65 }, (_, at) => `${'  '.repeat(at)}- a`)), 65, '64 levels'],
    ['one vast bullet', `- All\n${'  - a\n'.repeat(6000)}`, 1, 'nested in one bullet'],
  ])('%s is refused by name', (_, content, line, words) => {
    expect(read(content)).toMatchObject({
      items: [],
      readable: false,
      diagnostics: [{ line, message: expect.stringContaining(words) }],
    });
  });

  test.each([
    ['fence', ['- [ ] One', '```', '- [ ] Two']],
    ['fence', ['- [ ] One', '```js', '- [ ] Two', '```js', 'code', '```']],
    ['comment', ['- [ ] One', '<!-- later', '- [ ] Two']],
  ])('an unclosed %s that hides items is named', (what, text) => {
    expect(read(lines(...text))).toMatchObject({
      items: [{ title: 'One' }],
      readable: false,
      diagnostics: [{ line: 2, message: expect.stringContaining(what) }],
    });
  });

  test('64 levels, an underline and an unclosed fence of code are no faults', () => {
    const deep = Array.from({ length: 64 }, (_, at) => `${'  '.repeat(at)}- [ ] Level`);
    expect(read(lines('Debt', '=======', ...deep, '```', 'npm test'))).toMatchObject({
      items: { length: 1 },
      readable: true,
    });
  });

  test('colour codes and a stray zero byte are no part of a title', () => {
    expect(summaryOf('- [ ] \x1b[31mSlow search\x1b[0m\0\n')).toEqual(['Slow search']);
  });

  test('a stray byte in UTF-8 spoils only itself', () => {
    const bytes = Buffer.concat([Buffer.from('- ✅ Caf'), Buffer.from([0xe9]), Buffer.from(' menu\n')]);
    expect(summaryOf(bytes)).toEqual(['Caf\ufffd menu | done']);
  });
});

describe('any text', () => {
  const SEED = { seed: 2026, numRuns: 200 };
  const margin = fc.constantFrom(
    '',
    '',
    '',
    ' ',
    '  ',
    '   ',
    '    ',
    '\t',
    '> ',
    '- ',
    '  - ',
    '* ',
    '1. ',
    '1) ',
    '- [ ] ',
    '- - ',
  );
  const content = fc.constantFrom(
    '',
    '',
    'text',
    '# One',
    '## TD-1: Two',
    '#',
    '#tag',
    '```',
    '```js',
    '~~~',
    '````',
    '---',
    '===',
    '***',
    '-',
    '1.',
    '<!--',
    '-->',
    'a --> b',
    '<pre>',
    'a </pre>',
    '<div>',
    '<b>',
    '| a | b |',
    '|---|---|',
    '**Status:** Done',
    'Due: 31/02/2026',
    '~~gone~~ ✅',
    'Depends on: TD-1',
  );
  const markdown = fc.array(
    fc.tuple(margin, content).map((pair) => pair.join('').trimEnd()),
    { maxLength: 30, size: 'max' },
  );
  const outline = (nodes, offset = 0) =>
    nodes.map(({ type, line, column, depth, children }) => ({
      type,
      line: line + offset,
      column,
      depth,
      children: outline(children, offset),
    }));

  test('has the same blocks, parsed as a skeleton in chunks, as remark finds in the whole', () => {
    fc.assert(
      fc.property(markdown, (all) => {
        // remark, against CommonMark, lets what stands above decide whether an empty bullet is one.
        fc.pre(!all.some((line) => /^(?:[\s>]*(?:[-*]|1[.)]))+$/.test(line) && !/^[\s>]*(?:---|\*\*\*)$/.test(line)));
        const { chunks } = parseInChunks(all.map(skeletonOf));
        expect(chunks.flatMap(({ offset, nodes }) => outline(nodes, offset))).toEqual(
          outline(parseWhole(all.join('\n'))),
        );
      }),
      SEED,
    );
  });

  const fixtureLines = FIXTURES.flatMap((name) => fixture(name).split('\n'));
  const shuffled = fc.array(
    fc.oneof(
      fc.constantFrom(...fixtureLines),
      fc.tuple(margin, fc.string({ unit: 'grapheme' })).map((pair) => pair.join('')),
    ),
    { maxLength: 40, size: 'max' },
  );

  test.each([
    ['bytes', fc.uint8Array({ maxLength: 200, size: 'max' })],
    ['Markdown', markdown.map((all) => all.join('\n'))],
    ['shuffled lines', shuffled.map((all) => all.join('\n'))],
  ])('made of %s gives sound items or a diagnostic', (_, contents) => {
    fc.assert(
      fc.property(contents, (each) => {
        const reading = readFile(fileOf(each), {});
        const { items, diagnostics, readable } = reading.document;
        expect(readable || diagnostics.length > 0).toBe(true);
        expect(new Set(items.map(({ key }) => key)).size).toBe(items.length);
        expect(
          items.filter(({ title, target }) => !/^\P{Cc}+$/u.test(title) || (target !== null && !isDay(target))),
        ).toEqual([]);
        expect(JSON.stringify(items)).not.toContain('\\u0000');
        expect(explain(reading).taken).toHaveLength(items.length);
      }),
      SEED,
    );
  });
});
