import { type Day, daysBetween } from '../../model/day.js';
import type { Finding } from '../../model/finding.js';
import { isFinished } from '../../model/item.js';
import { daysOverdue, type ReportEntry } from './entries.js';
import { VIEW_LABELS, type ViewName } from './phrases.js';

export const isDrift = ({ rule }: Finding): boolean => rule === 'drift' || rule === 'conflict';

/** The counts that an item is in. Each is also a filter of the page's table, so a count and its list cannot disagree. */
export function viewsOf(entry: ReportEntry, today: Day): ViewName[] {
  const { item, isOpen, daysLeft, target, addedOn, knownSince, closedOn } = entry;
  const isRecent = (day: Day | null) => day !== null && day <= today && daysBetween(day, today) <= 30;
  const isInDocument = entry.presence !== 'deleted';
  const isDone = item.status === 'done' && !entry.awaitsAnswer;
  const knownDays = knownSince === null ? 0 : daysBetween(knownSince, today);
  // An item that was there when its history starts may be any age, so only "over a year" can be said of it.
  const age = isOpen && (addedOn !== null || knownDays > 365) ? knownDays : Number.NaN;
  const holds: Record<ViewName, boolean> = {
    open: isOpen,
    overdue: daysOverdue(entry) > 0,
    drifted: entry.findings.some(isDrift),
    upcoming: daysLeft !== null && daysLeft >= 0 && daysLeft <= 30,
    blocked: isOpen && (item.status === 'blocked' || entry.waitsFor.length > 0),
    unowned: isOpen && entry.owners.length === 0,
    undated: isOpen && target === null,
    unsure: isInDocument && !item.sure && item.issue === null && !isFinished(item.status),
    added: isRecent(addedOn),
    paid: isDone && isRecent(closedOn),
    done: isDone && isInDocument,
    recentlyDone: isDone && isInDocument && isRecent(closedOn),
    dropped: item.status === 'dropped' && isInDocument && !entry.awaitsAnswer,
    onTime: isDone && target !== null && closedOn !== null && closedOn <= target,
    late: isDone && target !== null && closedOn !== null && closedOn > target,
    ageMonth: age <= 30,
    ageQuarter: age > 30 && age <= 90,
    ageYear: age > 90 && age <= 365,
    ageOlder: age > 365,
    ageUnknown: isOpen && Number.isNaN(age),
    all: isInDocument,
    ever: true,
  };
  return (Object.keys(VIEW_LABELS) as ViewName[]).filter((name) => holds[name]);
}
