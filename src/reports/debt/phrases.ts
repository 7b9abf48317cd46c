// This file also runs in the report's page: see html/script.ts.
import { countOf, listOf } from '../../model/words.js';

export const VIEW_LABELS = {
  open: 'Open',
  overdue: 'Overdue',
  drifted: 'Drifted',
  upcoming: 'Due in 30 days',
  blocked: 'Blocked',
  unowned: 'No owner',
  undated: 'No target',
  unsure: 'Unsure',
  added: 'Added in the last 30 days',
  paid: 'Paid in the last 30 days',
  done: 'Done',
  recentlyDone: 'Done in the last 30 days',
  dropped: 'Dropped',
  onTime: 'Done on time',
  late: 'Done late',
  ageMonth: 'Open up to a month',
  ageQuarter: 'Open 1 to 3 months',
  ageYear: 'Open 3 to 12 months',
  ageOlder: 'Open over a year',
  ageUnknown: 'Open, age unknown',
  all: 'All items',
  ever: 'All, with deleted items',
};
export type ViewName = keyof typeof VIEW_LABELS;

export const HEADLINES: readonly ViewName[] = [
  'open',
  'overdue',
  'drifted',
  'upcoming',
  'blocked',
  'unowned',
  'undated',
  'done',
  'unsure',
];

export const STATUS_NAMES = {
  open: 'Open',
  in_progress: 'In progress',
  blocked: 'Blocked',
  unsure: 'Unsure',
  done: 'Done',
  dropped: 'Dropped',
  deleted: 'Deleted',
};

export const NO_OWNER = 'No owner';
export const NO_PRIORITY = 'None';

export const subjectOf = (projects: readonly { name: string }[]): string =>
  projects.length > 3 || projects.length === 0
    ? countOf(projects.length, 'project')
    : listOf(projects.map(({ name }) => name));

export function scopeOf(items: readonly { project: string; path: string }[], today: string): string {
  const documents = new Set(items.map(({ project, path }) => `${project}\n${path}`));
  return `${countOf(items.length, 'item')} in ${countOf(documents.size, 'document')}, as of ${today}`;
}

/** `12 days late`, `today`, `in 3 days`; nothing for an item that is finished or has no target. */
export function dueOf({ daysLeft }: { daysLeft: number | null }): string {
  if (daysLeft === null) return '';
  if (daysLeft < 0) return `${countOf(-daysLeft, 'day')} late`;
  return ['today', 'tomorrow'][daysLeft] ?? `in ${countOf(daysLeft, 'day')}`;
}
