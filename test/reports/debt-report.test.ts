import { describe, expect, it } from 'vitest';
import { describeTrend } from '../../src/reports/debt/phrases.js';
import { buildReport } from '../../src/reports/debt/report.js';
import { anItem } from '../support/items.js';
import { aFinding, aRun, aTracked, reportOf } from './samples.js';

const ids = (entries) => entries.map(({ item }) => item.id);

describe('the state of the debt', () => {
  it.each([
    ['2026-12-24', { overdue: 1, upcoming: 0, undated: 0 }],
    ['2026-12-25', { overdue: 0, upcoming: 1, undated: 0 }],
    ['2027-01-24', { overdue: 0, upcoming: 1, undated: 0 }],
    ['2027-01-25', { overdue: 0, upcoming: 0, undated: 0 }],
    [null, { overdue: 0, upcoming: 0, undated: 1 }],
  ])('counts an open item with the target %s as %o', (target, counts) => {
    expect(reportOf([anItem({ target })]).counts).toMatchObject({ open: 1, ...counts });
  });

  it('never counts a finished item as late, unowned or blocked', () => {
    const { counts } = reportOf([
      anItem({ id: 'A', status: 'done', target: '2026-01-01', closedOn: '2026-12-01', dependsOn: ['DEBT.md#D'] }),
      anItem({ id: 'B', status: 'done', closedOn: '2026-11-01' }),
      anItem({ id: 'C', status: 'dropped', target: '2026-01-01' }),
      anItem({ id: 'D', owners: ['@ana'] }),
    ]);
    expect(counts).toMatchObject({ open: 1, overdue: 0, unowned: 0, blocked: 0, done: 2, recentlyDone: 1, dropped: 1 });
  });

  it('takes a due date that only the tracker has', () => {
    const { overdue } = reportOf([anItem({ id: 'A' })], {
      tracked: { 'DEBT.md#A': aTracked({ target: '2026-12-20' }) },
    });
    expect(overdue).toMatchObject([{ target: '2026-12-20', daysLeft: -5 }]);
  });

  it('orders what is overdue by priority and then days, and what is ahead by day', () => {
    const report = reportOf([
      anItem({ id: 'A', target: '2026-01-01' }),
      anItem({ id: 'B', target: '2026-12-01', priority: 'P1' }),
      anItem({ id: 'C', target: '2026-11-01', priority: 'P1' }),
      anItem({ id: 'D', target: '2027-03-01', priority: 'P0' }),
      anItem({ id: 'E', target: '2027-01-01', priority: 'P3' }),
    ]);
    expect(ids(report.overdue)).toEqual(['C', 'B', 'A']);
    expect(ids(report.upcoming)).toEqual(['E', 'D']);
  });

  it('counts a shared item for each owner, and one owner however they are spelt', () => {
    const late = (id, owners, priority) => anItem({ id, owners, priority, target: '2026-01-01' });
    const report = reportOf([late('A', ['@Ana', '@bo'], 'P0'), late('B', ['ana', '@ana'], null), late('C', [], 'P0')]);
    expect(report.overdueByOwner).toEqual({
      priorities: ['P0', null],
      owners: [
        { owner: '@Ana', counts: [1, 1], total: 2 },
        { owner: '@bo', counts: [1, 0], total: 1 },
        { owner: null, counts: [1, 0], total: 1 },
      ],
    });
  });

  it('tallies what is open by priority, and by its nearest heading or else its document', () => {
    const report = reportOf([
      anItem({ id: 'A' }),
      anItem({ id: 'B', section: ['Debt', 'Data'], priority: 'P1', target: '2026-01-01' }),
      anItem({ id: 'C', section: ['Debt', 'Data'], priority: 'P1' }),
      anItem({ id: 'D', section: ['Debt', 'Mail'], priority: 'P0', status: 'done' }),
    ]);
    const rest = { open: 1, overdue: 0 };
    expect(report.openByPriority).toEqual([
      { key: 'P1', open: 2, overdue: 1 },
      { key: null, ...rest },
    ]);
    expect(report.openBySection).toEqual([
      { key: 'Data', open: 2, overdue: 1 },
      { key: 'DEBT.md', ...rest },
    ]);
  });

  it('keeps apart the like-named sections of two documents', () => {
    const { openBySection } = reportOf(['a.md', 'b.md'].map((path) => anItem({ path, section: ['Open'] })));
    expect(openBySection.map(({ key }) => key)).toEqual(['a.md › Open', 'b.md › Open']);
  });

  it('ranks blockers by the open items that wait, within one project', () => {
    const waiting = (id, ...on) => anItem({ id, dependsOn: on.map((each) => `DEBT.md#${each}`) });
    const items = [waiting('A'), waiting('B'), waiting('C', 'A', 'B'), waiting('D', 'B', 'E')];
    const finished = anItem({ id: 'E', status: 'done' });
    const report = buildReport(aRun({ items: [...items, finished] }, { name: 'blog', items: [waiting('E')] }));
    expect(report.blockers.map(({ item, holdsUp }) => [item.id, ids(holdsUp)])).toEqual([
      ['B', ['C', 'D']],
      ['A', ['C']],
    ]);
    expect(report.counts.blocked).toBe(2);
  });

  it('lists the findings that the targets do not already tell', () => {
    const findings = [aFinding({ rule: 'overdue' }), aFinding({ rule: 'drift', severity: 'warning' }), aFinding()];
    expect(reportOf([], { findings }).findings.map(({ rule }) => rule)).toEqual(['missing-field', 'drift']);
  });
});

describe('open debt over time', () => {
  const counts = ({ points }) => points.map(({ day, open, overdue }) => `${day.slice(8)}: ${open}/${overdue}`);
  const history = (...versions) => ({ histories: new Map([['shop', versions]]) });
  const tracked = {
    'DEBT.md#A': aTracked({ createdOn: '2026-12-22', closedOn: '2026-12-24' }),
    'DEBT.md#B': aTracked({ createdOn: '2026-12-23' }),
  };
  const items = [anItem({ id: 'A', status: 'done' }), anItem({ id: 'B', target: '2026-12-23' })];

  it('follows git, lets targets pass between commits, and ends with the files as they are', () => {
    const past = history(
      { day: '2026-12-21', targets: ['2026-12-21', null] },
      { day: '2026-12-24', targets: [null, null, null] },
      { day: '2026-12-25', targets: [] },
    );
    const { trend } = reportOf(items, { tracked }, past);
    expect(counts(trend)).toEqual(['21: 2/0', '22: 2/1', '23: 2/1', '24: 3/0', '25: 1/1']);
    expect(describeTrend(trend)).toBe('1 open, down from 2 on 2026-12-21. From git history.');
  });

  it.each([
    ['there is no checkout', {}],
    ['the clone is shallow', history({ day: '2026-12-24', targets: [null] })],
  ])("follows the issues' dates when %s", (_, background) => {
    const { trend } = reportOf(items, { tracked }, background);
    expect(counts(trend)).toEqual(['22: 1/0', '23: 2/0', '24: 1/1', '25: 1/1']);
    expect(trend.sources).toEqual(['issues']);
  });

  it('is empty when nothing is known from before today', () => {
    const { trend } = reportOf(
      items,
      {},
      history({ day: '2026-12-25', targets: [] }, { day: '2027-01-01', targets: [] }),
    );
    expect(trend.points).toEqual([]);
  });

  it('adds projects up, and names those with no past', () => {
    const run = aRun({ items }, { name: 'blog', items, tracked }, { name: 'wiki', items });
    const { trend } = buildReport(run, history({ day: '2026-12-24', targets: [null, null] }));
    expect(counts(trend)).toEqual(['22: 1/0', '23: 2/0', '24: 3/1', '25: 2/2']);
    expect(describeTrend(trend)).toContain("From git history and the issues' dates; no past is known for wiki.");
  });

  it('samples a long past from its first day to today', () => {
    const { points } = reportOf(items, {}, history({ day: '2016-01-01', targets: [] })).trend;
    expect([points.length, points[0].day, points.at(-1).day]).toEqual([120, '2016-01-01', '2026-12-25']);
  });
});
