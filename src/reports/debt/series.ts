import { addDays, type Day, daysBetween } from '../../model/day.js';
import type { DailyCount, DebtHistory } from '../../model/history.js';
import type { ProjectResult } from '../../model/run.js';
import { daysOverdue, type ReportEntry } from './entries.js';
import type { ProjectSeries } from './trend.js';

/** An issue does not tell what its target used to be, so today's stands for the past too. */
function countsFromIssues({ tracked }: ProjectResult, entries: readonly ReportEntry[], today: Day): DailyCount[] {
  const changes = entries.flatMap(({ item, presence, isOpen, closedOn, target, daysLeft }) => {
    const issue = presence === 'present' && tracked[item.key];
    const until = isOpen ? today : (closedOn ?? today);
    if (!issue || until < issue.createdOn) return [];
    const due = isOpen ? (daysLeft === null ? null : addDays(today, daysLeft)) : target;
    const lateFrom = due === null ? until : due < issue.createdOn ? issue.createdOn : addDays(due, 1);
    const overdue = Number(lateFrom < until);
    return [
      { day: issue.createdOn, open: 1, overdue: 0 },
      { day: overdue ? lateFrom : until, open: 0, overdue },
      { day: until, open: -1, overdue: -overdue },
    ];
  });
  const total = { open: 0, overdue: 0 };
  const counts = new Map<Day, DailyCount>();
  for (const { day, open, overdue } of changes.sort((a, b) => a.day.localeCompare(b.day))) {
    total.open += open;
    total.overdue += overdue;
    counts.set(day, { day, ...total });
  }
  return [...counts.values()];
}

/** The issues' dates stand in for the days that the history does not reach. Today's count is that of the entries. */
export function seriesOf(
  project: ProjectResult,
  entries: readonly ReportEntry[],
  history: DebtHistory | null,
  today: Day,
): ProjectSeries {
  const known = history?.counts.filter(({ day }) => day < today) ?? [];
  const start = known[0]?.day ?? today;
  const open = entries.filter(({ isOpen }) => isOpen);
  const isUnread = (project.unread?.length ?? 0) > 0 || project.error !== null;
  // With no history, the items of an unread document are missing today, and earlier counts would make that a drop.
  const usesIssues = history ? history.cutShort !== null : !isUnread;
  const earlier = usesIssues ? countsFromIssues(project, entries, today).filter(({ day }) => day < start) : [];
  const allHaveIssues = open.every(({ item }) => item.key in project.tracked);
  const now = { day: today, open: open.length, overdue: open.filter(daysOverdue).length };
  const cause = history
    ? history.cutShort
    : `there is no git history or snapshot${earlier.length > 0 && !allHaveIssues ? ', and some items have no issue' : ''}`;
  return {
    name: project.name,
    sources: [
      ...(earlier.length > 0 ? ['issues' as const] : []),
      ...(history && known.length > 0 ? [history.source] : []),
    ],
    steps: [...earlier, ...known, now].map(({ day, open, overdue }) => [daysBetween(day, today), open, overdue]),
    completeFor: cause === null ? null : daysBetween((allHaveIssues && earlier[0]?.day) || start, today),
    cutShort: cause,
  };
}
