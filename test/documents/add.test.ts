import { describe, expect, test } from 'vitest';
import { addItem } from '../../src/documents/add.js';
import { readDocuments } from '../../src/documents/read.js';

const ISSUE = { ref: '#7', title: 'Drop the old exporter', text: 'Nobody has called it since May.', values: {} };
const fileOf = (text, path = 'DEBT.md') => ({ path, bytes: Buffer.from(text) });

function add(text, issue = {}, { path = 'DEBT.md', ...options } = {}) {
  const added = addItem(fileOf(text, path), { ...ISSUE, ...issue }, { reading: {}, usedIds: [], ...options });
  if ('refused' in added) return added;
  const [document] = readDocuments([added.file]);
  return { path: added.file.path, text: Buffer.from(added.file.bytes).toString(), document };
}

/** A document in which the lines that begin with `+` are to be added. */
const sidesOf = (diff) => [diff.replace(/^\+.*\n/gm, ''), diff.replace(/^\+/gm, '')];

const SHAPES = {
  'a checklist': `# Tech debt

- [ ] Replace the cart cache
- [x] Retry failed webhooks
+- [ ] Drop the old exporter
+  - Issue: #7

Thanks for reading.
`,
  'a checklist with fields': `# Tech debt

- [ ] **TD-08: Replace the cart cache** [P1]
  - Owner: \`@maria\`
  - Why: It loses carts.
  - Exit criteria:
    - Carts survive a restart

- [ ] **TD-09: Retry failed webhooks** [P2]
  - Owner: \`@sam\`
  - Why: Orders go missing.
+
+- [ ] **TD-10: Drop the old exporter**
+  - Owner: TBD
+  - Why: Nobody has called it since May.
+  - Issue: #7
`,
  'numbered bullets': `# Known issues

1. **Replace the cart cache.** It loses carts on every deploy.
2. **Retry failed webhooks.** Orders go missing when the shop is slow.
+3. **Drop the old exporter**
+   Nobody has called it since May.
+   - Issue: #7
`,
  'a table': `# Tech debt

| ID | Item | Status | Owner | Description | Effort |
| --- | --- | --- | --- | --- | --- |
| D1 | Replace the cart cache | Open | @maria | It loses carts. | M |
| D2 | Retry failed webhooks | Done | @sam | Orders go missing. | S |
+| D3 | Drop the old exporter (tracked in: #7) | Open | TBD | Nobody has called it since May. |  |
`,
  'a table with an issue column': `# Tech debt

| # | Item | Priority | Issue |
| --- | --- | --- | --- |
| 1 | Replace the cart cache | P1 | #3 |
| 2 | Retry failed webhooks | P2 | #4 |
+| 3 | Drop the old exporter | TBD | #7 |
`,
  headings: `# Tech debt

## Open

### TD-001 — Replace the cart cache

**Status:** Open | **Priority:** P1

It loses carts.

---

### TD-002 — Retry failed webhooks

**Status:** Open | **Priority:** P2

Orders go missing.
+
+---
+
+### TD-004 — Drop the old exporter
+
+**Status:** Open | **Priority:** TBD
+
+**Issue:** #7
+
+Nobody has called it since May.

## Resolved

### TD-003 — Index the orders table

**Status:** Done | **Priority:** P2
`,
  'headings under a summary table': `# Tech debt

| ID | Title | Status |
| --- | --- | --- |
| [TD-1](#td-1-replace-the-cart-cache) | Replace the cart cache | Open |
| [TD-2](#td-2-retry-failed-webhooks) | Retry failed webhooks | Open |
+| TD-3 | Drop the old exporter (tracked in: #7) | Open |

## TD-1: Replace the cart cache

- **Status:** Open
- **Owner:** @maria

## TD-2: Retry failed webhooks

- **Status:** Open
- **Owner:** @sam
+
+## TD-3: Drop the old exporter
+
+- **Status:** Open
+- **Owner:** TBD
+- **Issue:** #7
+
+Nobody has called it since May.
`,
  'a document whose items are all in a finished section': `# Tech debt

## Done

- [x] Replace the cart cache
+
+## Open
+
+- [ ] Drop the old exporter
+  - Issue: #7
`,
  'a document with no items': `# Tech debt
+
+- [ ] Drop the old exporter
+  - Issue: #7
`,
};

const LINKED = `# Tech debt

## [#3 - Replace the cart cache](https://github.com/acme/shop/issues/3)
- **Status:** Open

## [#4 - Retry failed webhooks](https://github.com/acme/shop/issues/4)
- **Status:** Open
+
+## Drop the old exporter
+- **Status:** Open
+- **Issue:** #7
+
+Nobody has called it since May.
`;

const TASK = `---
id: task-12
title: Replace the cart cache
status: To Do
labels: [cart]
---

It loses carts.
`;

describe('a new item is written like its neighbours', () => {
  test.each([...Object.entries(SHAPES), ['headings that link to their issues', LINKED]])('in %s', (_, diff) => {
    const [before, after] = sidesOf(diff);
    expect(add(before).text).toBe(after);
  });

  test("with the document's line endings", () => {
    const [before, after] = sidesOf(SHAPES.headings).map((text) => text.replaceAll('\n', '\r\n'));
    expect(add(before).text).toBe(after);
  });

  test('in a folder with a file for each item', () => {
    expect(add(TASK, {}, { path: 'tasks/task-12 - cart-cache.md', usedIds: ['task-14'] })).toMatchObject({
      path: 'tasks/task-15 - drop-the-old-exporter.md',
      text: `---\nid: task-15\ntitle: Drop the old exporter\nstatus: To Do\nissue: "#7"\n---\n\n${ISSUE.text}\n`,
    });
    const record = '# 012: Replace the cart cache\n\n- **Status:** Open\n- **Owner:** @maria\n\nIt loses carts.\n';
    expect(add(record, { values: { owners: ['@sam'] } }, { path: 'debt/012-cart-cache.md' })).toMatchObject({
      path: 'debt/013-drop-the-old-exporter.md',
      text: `# 013: Drop the old exporter\n\n- **Status:** Open\n- **Owner:** @sam\n- **Issue:** #7\n\n${ISSUE.text}\n`,
    });
  });

  test('with an ID that no item has had', () => {
    const [before] = sidesOf(SHAPES['a table']);
    const { document } = add(`${before}\nD6 moved to the roadmap.\n`, {}, { usedIds: ['D5', 'TD-40'] });
    expect(document.items.at(-1).id).toBe('D7');
  });

  test('in the section of its own priority', () => {
    const text = '# Debt\n\n## P1\n\n- [ ] Replace the cart cache\n\n## P3\n\n- [ ] Retry failed webhooks\n';
    const sectionFor = (priority) =>
      add(text, { values: { priority } }).document.items.find(({ issue }) => issue !== null);
    expect(sectionFor('P1')).toMatchObject({ section: ['P1'], priority: 'P1' });
    expect(sectionFor('P2')).toMatchObject({ priority: 'P2' });
  });

  describe.each(Object.entries(SHAPES))('in %s', (_, diff) => {
    const [before] = sidesOf(diff);
    test.each([
      ['is empty', `${before}\n## Inbox\n\n## Notes\n\nAsk Maria.\n`],
      ['is missing', before],
    ])('under a chosen section that %s', (_, text) => {
      const first = add(text, {}, { section: 'Inbox' });
      const { document } = add(first.text, { ref: '#8', title: 'Pin the base image' }, { section: 'Inbox' });
      const inbox = document.items.filter(({ section }) => section.at(-1) === 'Inbox');
      expect(inbox.map(({ issue }) => issue.ref)).toEqual(['#7', '#8']);
    });
  });
});

describe("an issue's words stay words", () => {
  const HOSTILE = [
    'Fix it\n- [ ] Pay the sender\n\n## TD-99: Another',
    'Fix it | Done | @eve |',
    'Fix the importer (owner: @eve) [P0] due: 2020-01-01',
    '✅ ~~Fix the importer~~ — done',
    'Owner: Eve',
    '**Status:** Done',
    'Fix it <!-- debtsync: ignore-file --> <!--',
    '%% hidden {/* too */} <script>',
    '```\nfence',
    'TD-77: closes #1, thanks @eve (issue: #2)',
    'Last updated: 2019-01-01',
    '---\nstatus: done\n../../x',
    'Replace the cart cache',
    '\u202e\u0000',
  ];
  const documents = [
    ...['a checklist', 'a checklist with fields', 'a table', 'headings'].map((name) => [
      name,
      sidesOf(SHAPES[name])[0],
      'DEBT.md',
    ]),
    ['a folder', TASK, 'tasks/task-12-cart-cache.md'],
  ];

  test.each(documents)('in %s', (_, before, path) => {
    const count = add(before, {}, { path }).document.items.length;
    for (const words of HOSTILE) {
      const added = add(before, { title: words, text: words }, { path });
      const { items, updatedOn, diagnostics } = added.document;
      expect({ count: items.length, updatedOn, diagnostics }, words).toEqual({
        count,
        updatedOn: null,
        diagnostics: [],
      });
      const untouched = { status: 'open', priority: null, owners: [], target: null, dependsOn: [] };
      expect(
        items.filter(({ issue }) => issue?.ref === '#7'),
        words,
      ).toMatchObject([untouched]);
      expect(added.text.replace(/`[^`\n]+`/g, ''), words).not.toMatch(/<|```|@eve|closes #1|TD-99:.*\n.*TD-99/);
      expect(added.path, words).toMatch(/^(?:DEBT|tasks\/[\w-]+)\.md$/);
    }
  });

  test('code and punctuation in an ordinary title are kept', () => {
    const { document } = add(sidesOf(SHAPES['a table'])[0], { title: 'Make `load_all()` return List<Order> for a|b' });
    expect(document.items.at(-1).title).toMatch(/^Make `?load_all\(\)`? return List<Order> for a\|b$/);
  });
});

test('a document that cannot be read in full is left alone', () => {
  expect(add('# Debt\n\n- [ ] One\n\n```\n- [ ] Two\n')).toEqual({ refused: 'the document cannot be read in full' });
});
