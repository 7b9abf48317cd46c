import { describe, expect, it } from 'vitest';
import { buildReport } from '../../src/reports/debt/report.js';
import { inView } from '../../src/reports/debt/tallies.js';
import { describeTrend } from '../../src/reports/debt/trend.js';
import { advance, emptyHistory } from '../../src/sync/report/advance.js';
import { anItem } from '../support/items.js';
import { aRun, aTracked, reportOf } from './samples.js';

const [A, B, C] = ['Replace the cart cache', 'Split the mailer', 'Pin the CI runner image'].map((title) =>
  anItem({ title }),
);
const done = (item) => ({ ...item, status: 'done' });
const UNREAD = null;

/** By day of December 2026: the items, or `UNREAD`. */
const historyOf = (days, { cutShort = null, pays = false } = {}) =>
  Object.entries(days).reduce(
    (history, [day, items]) =>
      advance(history, {
        day: `2026-12-${day}`,
        items: items ?? [],
        isUnread: () => items === UNREAD,
        isPaidByDeletion: () => pays,
      }),
    emptyHistory('git', cutShort),
  );
const reportOver = (days, options = {}, project = {}) =>
  reportOf(days[25] ?? [], project, { histories: new Map([['shop', historyOf(days, options)]]) });
const counts = ({ points }) =>
  points.map(({ day, open, overdue, unknown }) => `${day.slice(8)}: ${open}/${overdue}${unknown ? '?' : ''}`);

describe('open debt over time', () => {
  const tracked = {
    [A.key]: aTracked({ createdOn: '2026-12-22', closedOn: '2026-12-24' }),
    [B.key]: aTracked({ createdOn: '2026-12-23' }),
  };
  const items = [done(A), { ...B, target: '2026-12-23' }];

  it('has a point for every day, lets targets pass between commits, and ends at the open count', () => {
    const { trend } = reportOver({ 21: [{ ...A, target: '2026-12-21' }, B], 24: [A, B, C], 25: items });
    expect(counts(trend)).toEqual(['21: 2/0', '22: 2/1', '23: 2/1', '24: 3/0', '25: 1/1']);
    expect(describeTrend(trend)).toBe('1 open, down from 2 on 2026-12-21. From git history.');
  });

  it('does not drop while a document is unread', () => {
    const { trend, counts: now } = reportOver({ 22: [A, B], 23: UNREAD, 24: [A, B], 25: UNREAD }, { pays: true });
    expect(counts(trend)).toEqual(['22: 2/0', '23: 2/0', '24: 2/0', '25: 2/0']);
    expect(now).toMatchObject({ open: 2, paid: 0 });
  });

  it('says where the history is cut short, and draws nothing before', () => {
    const { trend, counts: now } = reportOver({ 24: [A], 25: [A, B] }, { cutShort: 'the clone is shallow' });
    expect(counts(trend)).toEqual(['24: 1/0', '25: 2/0']);
    expect(trend.notes).toEqual(['The history is incomplete before 2026-12-24: the clone is shallow.']);
    expect(now).toMatchObject({ added: 1, ageUnknown: 1 });
  });

  it("follows the issues' dates when there is no history", () => {
    const { trend } = reportOf(items, { tracked });
    expect(counts(trend)).toEqual(['22: 1/0', '23: 2/0', '24: 1/1', '25: 1/1']);
    expect(trend.sources).toEqual(['issues']);
  });

  it('does not show items without an issue as growth', () => {
    const { trend } = reportOf([...items, C], { tracked });
    expect(counts(trend)).toEqual(['22: 1/0?', '23: 2/0?', '24: 1/1?', '25: 2/1']);
    expect(describeTrend(trend)).toMatch(/^2 open\. .*some items have no issue/);
  });

  it('draws no drop from issues for an unread document', () => {
    expect(reportOf([], { tracked, unread: ['DEBT.md'] }).trend.points).toEqual([]);
  });

  it('is empty when nothing is known from before today', () => {
    expect(reportOver({ 25: items }).trend.points).toEqual([]);
  });

  it('counts a project with no past today, and compares today with no earlier day', () => {
    const histories = new Map([['shop', historyOf({ 24: [A, B], 25: [B] })]]);
    const { trend, counts: now } = buildReport(aRun({ items: [B] }, { name: 'wiki', items: [A, C] }), { histories });
    expect(counts(trend)).toEqual(['24: 2/0?', `25: ${now.open}/0`]);
    expect(trend.without).toEqual(['wiki']);
    expect(describeTrend(trend)).toMatch(/^3 open\. .*The history of wiki is incomplete before today/);
  });

  it('recovers from a version on a clock that is a year fast', () => {
    const version = (day, all) => ({ day, items: all, isUnread: () => false, isPaidByDeletion: () => false });
    const fast = advance(historyOf({ 23: [A] }), version('2027-12-24', [A, B]));
    const { counts: days, items: known } = advance(fast, version('2026-12-25', [A, B]));
    expect(days.map(({ day }) => day)).toEqual(['2026-12-23', '2026-12-25']);
    expect(known.map(({ addedOn }) => addedOn)).toEqual(['2026-12-23', '2026-12-25']);
  });
});

describe('added and paid', () => {
  it.each([
    ['a new item', { 20: [A], 25: [A, B] }, [B], []],
    ['a ticked item', { 20: [A, B], 22: [done(A), B], 25: [done(A), B] }, [], [A]],
    ['an item that was ticked and then tidied away', { 20: [A, B], 22: [done(A), B], 25: [B] }, [], [A]],
    ['a dropped item', { 20: [A], 25: [{ ...A, status: 'dropped' }] }, [], []],
    ['a reopened item', { 20: [A], 22: [done(A)], 25: [A] }, [], []],
    ['an item that was done from the start', { 20: [done(A)], 25: [done(A)] }, [], []],
    ['a reworded item', { 20: [A], 25: [anItem({ title: 'Replace the old cart cache' })] }, [], []],
    ['a moved item', { 20: [A], 25: [anItem({ title: A.title, path: 'OLD.md' })] }, [], []],
    ['an item that is deleted and restored', { 20: [A, B], 22: [B], 25: [A, B] }, [], []],
    ['a deleted item', { 20: [A, B], 25: [B] }, [], []],
    ['a deleted item, where that closes its issue', { 20: [A, B], 25: [B] }, [], [A], true],
  ])('%s', (_, days, added, paid, pays = false) => {
    const { entries } = reportOver(days, { cutShort: 'the clone is shallow', pays });
    const titles = (view) => inView(entries, view).map(({ item }) => item.title);
    expect([titles('added'), titles('paid')]).toEqual([added, paid].map((list) => list.map(({ title }) => title)));
  });
});
