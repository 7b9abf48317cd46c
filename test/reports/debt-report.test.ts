import { describe, expect, it } from 'vitest';
import { buildReport } from '../../src/reports/debt/report.js';
import { inView, overdueByOwner } from '../../src/reports/debt/tallies.js';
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
    const { entries } = reportOf([anItem({ id: 'A' })], {
      tracked: { 'DEBT.md#A': aTracked({ target: '2026-12-20' }) },
    });
    expect(entries).toMatchObject([{ target: '2026-12-20', daysLeft: -5 }]);
  });

  it.each([{ closedOn: '2026-12-20' }, { postponedTo: '2027-06-01' }])(
    'counts %o in the tracker as drift alone',
    (stated) => {
      const findings = [aFinding({ rule: 'drift', item: 'DEBT.md#A' })];
      const { counts } = reportOf([anItem({ id: 'A', target: '2026-12-01' })], {
        tracked: { 'DEBT.md#A': aTracked(stated) },
        findings,
      });
      expect(counts).toMatchObject({ open: 1, overdue: 0, upcoming: 0, drifted: 1 });
    },
  );

  it.each([
    ['ask', { open: 1, overdue: 0, unsure: 1 }],
    ['create', { open: 2, overdue: 1, unsure: 1 }],
  ])('counts an unsure item under %s as %o', (unsure, counts) => {
    const items = [anItem({ id: 'A' }), anItem({ id: 'B', sure: false, target: '2026-01-01' })];
    expect(reportOf(items, { unsure }).counts).toMatchObject(counts);
  });

  it('tells targets that were met from those that were missed', () => {
    const done = (id, closedOn) => anItem({ id, status: 'done', target: '2026-12-01', closedOn });
    const { counts } = reportOf([done('A', '2026-12-01'), done('B', '2026-12-02'), done('C', null)]);
    expect(counts).toMatchObject({ onTime: 1, late: 1 });
  });

  it("takes an item's age from its own field, and guesses none", () => {
    const created = (day) => anItem({ id: day, fields: { Created: day } });
    const { counts } = reportOf([...['2026-11-25', '2026-11-24', '2026-01-01', '2025-01-01'].map(created), anItem()]);
    expect(counts).toMatchObject({ added: 1, ageMonth: 1, ageQuarter: 1, ageYear: 1, ageOlder: 1, ageUnknown: 1 });
  });

  it('does not count the first import of issues as added debt', () => {
    const tracked = {
      'DEBT.md#A': aTracked({ createdOn: '2026-12-10' }),
      'DEBT.md#B': aTracked({ createdOn: '2026-12-20' }),
    };
    const { entries } = reportOf([anItem({ id: 'A' }), anItem({ id: 'B' })], { tracked });
    expect(ids(inView(entries, 'added'))).toEqual(['B']);
  });

  it('counts a shared item for each owner, and one owner however they are spelt', () => {
    const late = (id, owners, priority) => anItem({ id, owners, priority, target: '2026-01-01' });
    const report = reportOf([late('A', ['@Ana', '@bo'], 'P0'), late('B', ['ana', '@ana'], null), late('C', [], 'P0')]);
    expect(overdueByOwner(report.entries)).toEqual({
      priorities: ['P0', null],
      owners: [
        { owner: '@Ana', counts: [1, 1], total: 2 },
        { owner: '@bo', counts: [1, 0], total: 1 },
        { owner: null, counts: [1, 0], total: 1 },
      ],
    });
  });

  it('keeps apart the like-named sections of two documents', () => {
    const { entries } = reportOf(['a.md', 'b.md'].map((path) => anItem({ path, section: ['Open'] })));
    expect(entries.map(({ section }) => section)).toEqual(['a.md › Open', 'b.md › Open']);
  });

  it('finds the open items that wait, within one project', () => {
    const waiting = (id, ...on) => anItem({ id, dependsOn: on.map((each) => `DEBT.md#${each}`) });
    const items = [waiting('A'), waiting('B'), waiting('C', 'A', 'B'), waiting('D', 'B', 'E')];
    const finished = anItem({ id: 'E', status: 'done' });
    const report = buildReport(aRun({ items: [...items, finished] }, { name: 'blog', items: [waiting('E')] }));
    expect(
      report.entries.filter(({ holdsUp }) => holdsUp.length > 0).map(({ item, holdsUp }) => [item.id, ids(holdsUp)]),
    ).toEqual([
      ['A', ['C']],
      ['B', ['C', 'D']],
    ]);
    expect(report.counts.blocked).toBe(2);
  });

  it('lists the findings that the targets do not already tell', () => {
    const findings = [aFinding({ rule: 'overdue' }), aFinding({ rule: 'drift', severity: 'warning' }), aFinding()];
    expect(reportOf([], { findings }).findings.map(({ rule }) => rule)).toEqual(['missing-field', 'drift']);
  });
});
