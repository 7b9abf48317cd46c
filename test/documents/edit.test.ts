import { diffLines } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editDocument } from '../../src/documents/edit.js';
import { PRIORITIES, STATUSES } from '../../src/model/item.js';
import { FIXTURES, fileOf, fixture, itemsOf, lines, SAVED } from './reading.js';

const editOf = (item, set) => ({ item: item.key, set: set ?? {}, closedOn: '2026-06-01', remove: set === null });

/** The text after one edit; `null` removes the item. */
function edited(text, index, set, options?) {
  const { bytes, refused } = editDocument(fileOf(text), [editOf(itemsOf(text, options).at(index), set)], options);
  expect(refused).toEqual([]);
  return Buffer.from(bytes).toString();
}

const changes = (before, after) =>
  diffLines(before, after).flatMap(({ added, removed, value }) =>
    added || removed
      ? value
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => `${added ? '+' : '-'}${line}`)
      : [],
  );

const DONE = { status: 'done' };
const OPEN = { status: 'open' };

describe("an edit is in the document's own style", () => {
  test.each(['**Done.**', '_Resolved 2026-02-01._'])('reopening takes out a last sentence of %s whole', (sentence) => {
    expect(edited(`- Fonts load late. ${sentence}\n`, 0, OPEN)).toBe('- Fonts load late.\n');
  });

  test('a line of tags under a heading is rewritten in place', () => {
    const text = lines('### TD-1: Slow search', '', '`P1` · open · @ana');
    expect(changes(text, edited(text, 0, DONE))).toEqual(['-`P1` · open · @ana', '+`P1` · done · @ana']);
  });

  test.each<[string, number, object | null, string[]]>([
    [
      'checklist.md',
      0,
      DONE,
      [
        '-- [ ] Stop charging twice when the payment page is reloaded',
        '+- [x] Stop charging twice when the payment page is reloaded',
        '+  - Closed: `2026-06-01`',
      ],
    ],
    [
      'checklist.md',
      3,
      OPEN,
      [
        '-- [x] Remove the second copy of the fare table',
        '-  - Closed: `2025-12-04`',
        '+- [ ] Remove the second copy of the fare table',
      ],
    ],
    [
      'checklist.md',
      0,
      { owners: ['@ana', '@bo'], priority: 'P0' },
      ['-  - Owner: `@inès`', '+  - Owner: `@ana`, `@bo`', '+  - Priority: P0'],
    ],
    ['checklist.md', 2, { target: '2026-07-01' }, ['-  - Target: `TBD`', '+  - Target: `2026-07-01`']],
    ['table.md', 2, DONE, ['+- `B3` completed.']],
    ['table.md', 1, OPEN, ['+- `B2` open.']],
    [
      'headings.md',
      0,
      { status: 'in_progress', target: '2026-04-09' },
      [
        '-| TD-1 | Manifests are sent unencrypted | Open |',
        '+| TD-1 | Manifests are sent unencrypted | In progress |',
        '-**Status:** Open',
        '+**Status:** In progress',
        '-**Target:** March 15, 2026',
        '+**Target:** April 9, 2026',
      ],
    ],
    ['headings.md', 2, OPEN, ['+**Status:** Open', '+']],
    ['list.md', 4, OPEN, ['-2. ~~Loyalty points~~', '+2. Loyalty points']],
    ['list.md', 3, null, ['-1. Cabins on night crossings']],
  ])('%s, item %i, %j', (name, index, set, expected) => {
    expect(changes(fixture(name), edited(fixture(name), index, set))).toEqual(expected);
  });

  const row = (cells) => `| Item | Status | Priority | Owner | Due | Closed |\n|-|-|-|-|-|-|\n| Search | ${cells} |`;

  test.each<[string, object | null, string]>([
    ['- [ ] Search\n- [X] Cache', DONE, '- [X] Search\n- [X] Cache'],
    ['- [ ] Search\n- [~] Cache', { status: 'in_progress' }, '- [~] Search\n- [~] Cache'],
    ['- [ ] Search', { status: 'blocked' }, '- [ ] Search (blocked)'],
    ['- [ ] Search', { status: 'dropped' }, '- [x] Search (dropped)'],
    ['- [ ] Search (blocked)', DONE, '- [x] Search'],
    ['- [x] Search ✅ 2026-01-05', OPEN, '- [ ] Search'],
    ['## In progress\n- [ ] Search', OPEN, '## In progress\n- [ ] Search (open)'],
    ['- Search\n- Cache ✅', DONE, '- Search ✅\n- Cache ✅'],
    ['### TD-1: Search — **RESOLVED**', OPEN, '### TD-1: Search'],
    ['### TD-1: Search\nIt scans.', DONE, '### TD-1: Search\n\n**Status:** Done\n\nIt scans.'],
    ['### Suche\n- Zustand: Offen', DONE, '### Suche\n- Zustand: Erledigt'],
    ['### 搜索\n- 状态：待处理', DONE, '### 搜索\n- 状态：已完成'],
    [
      '### Search\n**Status**: 🚧 **IN PROGRESS** | **Effort**: S',
      DONE,
      '### Search\n**Status**: ✅ **DONE** | **Effort**: S',
    ],
    [
      '- [ ] Search [P1] @ana 📅 2026-03-01',
      { priority: 'P3', owners: ['@bo'], target: '2026-04-01' },
      '- [ ] Search [P3] @bo 📅 2026-04-01',
    ],
    ['- [ ] Search @ana', { owners: [] }, '- [ ] Search'],
    ['- [ ] Search @ana', { owners: ['Data team'] }, '- [ ] Search (owner: Data team)'],
    ['- [ ] Search (Q1 2026)', { target: '2026-04-01' }, '- [ ] Search (target: 2026-04-01)'],
    ['## P1\n- [ ] Search\n- [ ] Cache', { priority: 'P2' }, '## P1\n- [ ] Search [P2]\n- [ ] Cache'],
    [row('Open | P1 | Ana | 2026-03-01 | '), DONE, row('Done | P1 | Ana | 2026-03-01 | 2026-06-01')],
    [
      row('Open | 🔴 High | Ana (lead) | 15.03.2026 | -'),
      { priority: 'P3', owners: ['Bo'], target: '2026-04-02' },
      row('Open | 🟢 Low | Bo (lead) | 02.04.2026 | -'),
    ],
    [
      row('Mitigated | P1 | Ana | 03/15/2026 | -'),
      { status: 'blocked', target: '2026-04-02' },
      row('Blocked — Mitigated | P1 | Ana | 2026-04-02 | -'),
    ],
    ['- [ ] Search\n  - Owner: Ana\n\n- [ ] Cache', null, '- [ ] Cache'],
    ['---\n\n## TD-1: Search\n\nText.\n\n---\n\n## TD-2: Cache', null, '---\n\n## TD-2: Cache'],
    [
      '| ID | Item |\n|-|-|\n| TD-1 | Search |\n| TD-2 | Cache |\n\n## TD-1: Search\n\n## TD-2: Cache',
      null,
      '| ID | Item |\n|-|-|\n| TD-2 | Cache |\n\n## TD-2: Cache',
    ],
  ])('%j with %j', (before, set, after) => {
    expect(edited(lines(before), 0, set)).toBe(lines(after));
  });

  test("a team's own word is the one written", () => {
    expect(edited(lines('### Search', 'Status: Open'), 0, DONE, { statuses: { done: ['Paid off'] } })).toContain(
      'Status: Paid off',
    );
  });

  test('removing the last item leaves no blank line at the end, and the second of two namesakes keeps its text', () => {
    expect(edited(lines('- [ ] Search', '', '- [ ] Cache'), 1, null)).toBe(lines('- [ ] Search'));
    expect(edited(lines('- [ ] Search. One', '- [ ] Search. Two'), 0, null)).toBe(lines('- [ ] Search. Two'));
  });
});

describe.each(FIXTURES)('%s', (name) => {
  const text = fixture(name);
  const items = itemsOf(text);

  test.each(Object.keys(SAVED))('keeps every other byte in %s', (form) => {
    const edits = [editOf(items[0], { status: 'dropped', priority: 'P4' }), editOf(items[1], null)];
    const plain = Buffer.from(editDocument(fileOf(text), edits).bytes).toString();
    const { bytes, applied } = editDocument(fileOf(SAVED[form](text)), edits);
    expect(applied).toEqual(edits);
    expect(plain).not.toBe(text);
    expect(Buffer.from(bytes).equals(SAVED[form](plain))).toBe(true);
  });

  test('takes any run of edits, and reads back as asked', () => {
    const set = fc.record(
      {
        status: fc.constantFrom(...STATUSES),
        priority: fc.constantFrom(...PRIORITIES),
        target: fc.constantFrom('2026-04-02', '2027-12-31'),
        owners: fc.constantFrom(['@ana'], ['@ana', '@bo'], ['Data team']),
      },
      { requiredKeys: [] },
    );
    const steps = fc.array(fc.tuple(fc.nat(items.length - 1), set), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(steps, (all) => {
        const wanted = items.map(({ key, title, body, status, priority, target, owners }) => ({
          key,
          title,
          body,
          status,
          priority,
          target,
          owners,
        }));
        let current = text;
        for (const [index, values] of all) {
          current = edited(current, index, values);
          Object.assign(wanted[index], values);
        }
        expect(itemsOf(current)).toMatchObject(wanted);
      }),
      { seed: 2026, numRuns: 15 },
    );
  });
});

describe('what cannot be written safely is refused, and the rest goes on', () => {
  const TABLE = lines('| Item | Owner |', '|-|-|', '| Search | Ana |', '| Café | Bo |');

  test.each<[string, Buffer, object, string]>([
    ['a value that would break its cell', SAVED.LF(TABLE), { owners: ['A\n- [ ] B'] }, 'markup'],
    ['a value that would read as another', SAVED.LF(TABLE), { owners: ['TBD'] }, 'reads back'],
    ['a letter that the encoding lacks', SAVED['Windows-1252'](TABLE), { owners: ['Łukasz'] }, 'encoding'],
  ])('%s', (_, content, set, reason) => {
    const [first, second] = itemsOf(content);
    const good = editOf(second, { owners: ['Cy'] });
    const { bytes, applied, refused } = editDocument(fileOf(content), [editOf(first, set), good]);
    expect({ applied, refused }).toEqual({
      applied: [good],
      refused: [{ item: first.key, reason: expect.stringContaining(reason) }],
    });
    expect(Buffer.from(bytes).toString('latin1')).toBe(content.toString('latin1').replace('Bo', 'Cy'));
  });

  test.each([
    ['an item that has gone', lines('- [ ] Cache'), 'no longer'],
    ['a document with an unclosed fence', lines('- [ ] Search', '```', '- [ ] Cache'), 'in full'],
    [
      'a file of mixed encodings',
      Buffer.concat([Buffer.from('- [ ] Search\n- [ ] ✅ '), Buffer.from([0xe9])]),
      'mixes',
    ],
    ['a removal that would make an item of a remark', lines('- [ ] Search', '- see the wiki'), 'rest of the document'],
  ])('%s', (_, content, reason) => {
    const file = fileOf(content);
    const result = editDocument(file, [editOf({ key: 'DEBT.md#search' }, null)]);
    expect(result).toEqual({
      bytes: file.bytes,
      applied: [],
      refused: [{ item: 'DEBT.md#search', reason: expect.stringContaining(reason) }],
    });
  });
});
