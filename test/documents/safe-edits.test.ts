import { describe, expect, test } from 'vitest';
import { editDocument } from '../../src/documents/edit.js';
import { fileOf, itemsOf } from './reading.js';

const DONE = { status: 'done' };
const OPEN = { status: 'open' };

/** Edits the item whose title starts with "Search"; `null` removes it. */
function edit(text, set) {
  const { key } = itemsOf(text).find(({ title }) => title.startsWith('Search')) ?? { key: 'not read' };
  const edits = [{ item: key, set: set ?? {}, closedOn: '2026-06-01', remove: set === null }];
  const { bytes, refused } = editDocument(fileOf(text), edits);
  return { text: Buffer.from(bytes).toString(), reason: refused[0]?.reason };
}

const section = (...lines) => `# Debt\n\n### TD-1: Search\n\n${lines.join('\n')}\n`;
const NEXT = '\n### TD-2: Cache\n\n**Status:** Open\n';

describe("an edit keeps the author's words, and does not contradict them", () => {
  test.each<[string, object, string]>([
    ['**Status:** Planned, Not Implemented', DONE, '**Status:** Done'],
    ['**Status:** Open / In progress', DONE, '**Status:** Done'],
    ['**Status:** Open (not started)', DONE, '**Status:** Done'],
    ['**Status:** Resolved and verified', OPEN, '**Status:** Open'],
    ['**Status:** Open — see the design review', DONE, '**Status:** Done — see the design review'],
    ['**Status:** Blocked by the vendor', DONE, '**Status:** Done ~~Blocked by the vendor~~'],
    ['**Status:** **Resolved** in `v2.1` (see #4)', OPEN, '**Status:** Open ~~**Resolved** in `v2.1`~~ (see #4)'],
    ['**Status:** Done on 2026-01-05', OPEN, '**Status:** Open'],
    ['**Status:** Done — new index since 2026-01-05', OPEN, '**Status:** Open — new index since 2026-01-05'],
    [
      '**Status:** Done\n**Closed:** 2026-01-05, once the index was built',
      OPEN,
      '**Status:** Open\n**Closed:** ~~2026-01-05, once the index was built~~',
    ],
    ['**Priority:** High — critical for the launch', { priority: 'P3' }, '**Priority:** Low — critical for the launch'],
    ['**Priority:** P1, 2 days', { priority: 'P3' }, '**Priority:** P3, 2 days'],
    ['**Owner:** TBD (ask Bo)', { owners: ['@cy'] }, '**Owner:** @cy (ask Bo)'],
    ['**Owner:** [@ana](https://example.com/ana) — until May', { owners: ['@cy'] }, '**Owner:** @cy — until May'],
  ])('%j with %j', (before, set, after) => {
    expect(edit(section(before), set)).toEqual({ text: section(after) });
  });

  test.each<[string, object, string]>([
    [
      '- [ ] Search is slow. The second half is still OPEN.',
      DONE,
      '- [x] Search is slow. The second half is still OPEN.',
    ],
    ['- [ ] Search (blocked by the vendor)', DONE, '- [x] Search (blocked by the vendor)'],
    ['- [ ] Search %% ask Bo %%', { priority: 'P1' }, '- [ ] Search [P1] %% ask Bo %%'],
    ['- [ ] Search ^k3x9a', { priority: 'P1' }, '- [ ] Search [P1] ^k3x9a'],
    ['### TD-1: Search [P1]\n\n**Priority:** P1', { priority: 'P3' }, '### TD-1: Search [P3]\n\n**Priority:** P3'],
  ])('%j with %j', (before, set, after) => {
    expect(edit(`${before}\n`, set)).toEqual({ text: `${after}\n` });
  });

  test.each<[string, object, string]>([
    ['| ID | Item |\n|-|-|\n| TD-1 | Search. Two files are split. The third is still OPEN. |\n', DONE, 'sentence'],
    ['# Debt\n\n- TD-1: Search. Two files are split, the third still OPEN.\n', DONE, 'sentence'],
    ['# Debt\n\n### TD-1: Search (RESOLVED in v2)\n', OPEN, '"RESOLVED in v2"'],
    [section('**Status:** In progress — index built, backfill pending'), DONE, '"backfill pending"'],
    [section('**Status:** Done; the fix shipped 2026-01-05'), OPEN, 'the fix shipped'],
    [section('**Owner:** Ana (index), Bo (backfill)'), { owners: ['Cy'] }, 'remarks'],
    [section('**Target:** 2026-03-01 (Q1 2026)'), { target: '2026-08-01' }, '"Q1 2026"'],
    [section('**Owner:** Ana, %% on leave %% Bo'), { owners: ['Cy'] }, 'comment'],
  ])('%j with %j is refused', (text, set, reason) => {
    expect(edit(text, set)).toEqual({ text, reason: expect.stringContaining(reason) });
  });
});

describe('removing an item takes no other text along', () => {
  test.each([
    ['- [ ] Search\n\n%% Keep this %%\n\n- [ ] Cache\n', '%% Keep this %%\n\n- [ ] Cache\n'],
    ['- [ ] Cache\n- [ ] Search\n\n{/* Keep this */}\n', '- [ ] Cache\n\n{/* Keep this */}\n'],
    ['- [ ] Search, which\nruns on\n- [ ] Cache\n', '- [ ] Cache\n'],
    [section('**Status:** Open', '', ':::note', 'It scans.', ':::') + NEXT, `# Debt\n${NEXT}`],
  ])('%j', (before, after) => {
    expect(edit(before, null)).toEqual({ text: after });
  });

  test.each([
    ['- [ ] Cache\n- [ ] Search\nAsk Bo before adding to this list.\n', '"Ask Bo before'],
    [section('**Status:** Open', '', '---', '', 'Questions go to the platform team.'), '"Questions go'],
    [section('**Status:** Open', '', '<!-- Add new items here -->', '', 'It scans.') + NEXT, 'Add new items'],
    [
      `See [the plan].\n\n${section('**Status:** Open', '', '[the plan]: ./plan.md', '', 'It scans.')}${NEXT}`,
      'plan.md',
    ],
    [`${section('**Status:** Open', '', '<details>', '<summary>Later</summary>')}${NEXT}\n</details>\n`, 'container'],
    [section('**Status:** Open', '**Rank:** Below everything that customers notice') + NEXT, 'no copy'],
  ])('%j is refused', (text, reason) => {
    expect(edit(text, null)).toEqual({ text, reason: expect.stringContaining(reason) });
  });
});
