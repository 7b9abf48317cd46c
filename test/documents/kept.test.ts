import { describe, expect, test } from 'vitest';
import { readDocuments } from '../../src/documents/read.js';

const read = (text, options) => readDocuments([{ path: 'TODO.md', bytes: Buffer.from(text) }], () => options)[0];
const keeping = (...titles) => ({ keep: (title) => titles.includes(title) });
const titlesOf = ({ items }) => items.map(({ title }) => title);

const [CACHE, RETRY, INDEX] = ['Replace the cart cache', 'Retry failed webhooks', 'Index the orders table'];

describe('a line whose item has an issue', () => {
  test('stays an item beside a neighbour that gains a box', () => {
    const document = read(`# Debt\n\n- ${CACHE}\n- [x] ${RETRY}\n- ${INDEX}\n`, keeping(CACHE, RETRY, INDEX));
    expect(titlesOf(document)).toEqual([CACHE, RETRY, INDEX]);
    expect(document.items.map(({ sure }) => sure)).toEqual([true, true, true]);
  });

  test('stays an item when it gains a sub-task, which is then its text', () => {
    const document = read(`# Debt\n\n- ${CACHE}\n  - [ ] pick a library\n- ${RETRY}\n`, keeping(CACHE, RETRY));
    expect(titlesOf(document)).toEqual([CACHE, RETRY]);
  });

  test.each([
    ['an ignore comment', `# Debt\n\n- [ ] ${RETRY}\n\n## Later\n\n- [ ] ${CACHE} <!-- debtsync: ignore -->\n`, {}],
    ['skipSections', `# Debt\n\n- [ ] ${RETRY}\n\n## Later\n\n- [ ] ${CACHE}\n`, { skipSections: ['Later'] }],
    ['includeSections', `## Now\n\n- [ ] ${RETRY}\n\n## Later\n\n- [ ] ${CACHE}\n`, { includeSections: ['Now'] }],
    ['shape', `# Debt\n\n- [ ] ${RETRY}\n\n## Later\n\n- ${CACHE}\n`, { shape: 'checklist' }],
  ])('is left out by %s, and the document says so', (_name, text, options) => {
    const document = read(text, { ...options, ...keeping(CACHE, RETRY) });
    const isLeftOut = (line) => document.leftOut.some(({ from, to }) => from <= line && line <= to);
    expect(titlesOf(document)).toEqual([RETRY]);
    expect([3, 7].map(isLeftOut)).toEqual([false, true]);
  });
});
