import { describe, expect, test } from 'vitest';
import { readDocuments } from '../../src/documents/read.js';
import { inspect } from './inspect.js';

const ITEMS = `## Open

- [ ] Replace the cart cache
  - Revisit when: traffic doubles
- [ ] Review the access list monthly
`;

const read = (top, items = ITEMS) => readDocuments([{ path: 'DEBT.md', bytes: Buffer.from(`${top}\n\n${items}`) }]);
const findingsOf = (top, reviewEvery, items = ITEMS) =>
  inspect({ documents: read(top, items), options: { reviewEvery, staleAfterDays: 9999 } });
const rulesOf = async (...given) => (await findingsOf(...given)).map(({ rule }) => rule);

describe("a document's own interval", () => {
  test.each([
    ['Review at least quarterly.', { months: 3 }],
    ['We keep it short. Review this list after a big release or at least\nquarterly, and prune it.', { months: 3 }],
    ['- **Review cadence:** every two weeks', { days: 14 }],
    ['Open items must be reviewed every 6 months.', { months: 6 }],
    ['> This register is reviewed once a month.', { months: 1 }],
    ['---\nreview_interval: yearly\n---', { months: 12 }],
    ['We review pull requests every day.', null],
    ['Dependencies are reviewed weekly by a bot.', null],
    ['These came out of the quarterly review.', null],
    ['Review this list before you start. We ship monthly.', null],
    ['```\nReview this file weekly\n```', null],
    ['# Debt', null],
  ])('%j gives %j', (text, every) => {
    expect(read(text)[0].review?.every ?? null).toEqual(every);
  });
});

describe('on 2026-12-25', () => {
  const quarterly = (dates) => `# Debt\n\n${dates}\n\nReview this file quarterly.`;

  test.each([
    ['Last reviewed: 2026-09-24', 'stated', ['review-due', 'revisit-due']],
    ['Last reviewed: 2026-09-25', 'stated', []],
    ['Last updated: 2026-12-01\nLast reviewed: 2026-01-10', 'stated', ['review-due', 'revisit-due']],
    ['Last updated: 2026-01-10', 'stated', ['review-due', 'revisit-due']],
    ['Last reviewed: 2026-01-10\nNext review: 2027-02-01', 'stated', []],
    ['Last reviewed: 2026-11-01', 'week', []],
    ['', 'stated', ['review-undated']],
    ['Last reviewed: 2026-01-10', 'never', []],
    ['Next review: 2026-12-01', 'never', ['review-due']],
  ])('a quarterly document with %j, under reviewEvery: %s, gives %j', async (dates, reviewEvery, rules) => {
    expect(await rulesOf(quarterly(dates), reviewEvery)).toEqual(rules);
  });

  test.each([
    ['stated', []],
    ['quarter', []],
    ['month', ['review-due', 'revisit-due']],
    [30, ['review-due', 'revisit-due']],
  ])('a document that states no interval, under reviewEvery: %s, gives %j', async (reviewEvery, rules) => {
    expect(await rulesOf('# Debt\n\nLast reviewed: 2026-10-31', reviewEvery)).toEqual(rules);
  });

  test('the findings say what is due, and what an item waits on', async () => {
    const findings = await findingsOf(quarterly('Last reviewed: 2026-08-31'), 'stated');
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('due for review on 2026-11-30 (every 3 months, from 2026-08-31)'),
      expect.stringContaining('"Replace the cart cache" waits on "traffic doubles"'),
    ]);
  });

  test('a record of finished work needs no review', async () => {
    expect(await rulesOf(quarterly('Last reviewed: 2026-01-10'), 'stated', '- [x] Pin the image\n')).toEqual([]);
  });
});
