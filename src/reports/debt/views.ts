import { addDays, type Day } from '../../model/day.js';
import { daysOverdue, type Entry } from './entries.js';

const WINDOW_DAYS = 30;

export interface View {
  label: string;
  holds(entry: Entry, today: Day): boolean;
}

/** The headline counts. Each is also a filter of the page's table, so a count and its list cannot disagree. */
export const VIEWS = {
  open: { label: 'Open', holds: ({ isOpen }) => isOpen },
  overdue: { label: 'Overdue', holds: (entry) => daysOverdue(entry) > 0 },
  upcoming: {
    label: `Due in ${WINDOW_DAYS} days`,
    holds: ({ daysLeft }) => daysLeft !== null && daysLeft >= 0 && daysLeft <= WINDOW_DAYS,
  },
  blocked: {
    label: 'Blocked',
    holds: ({ item, waitsFor }) => item.status === 'blocked' || waitsFor.length > 0,
  },
  unowned: { label: 'No owner', holds: ({ isOpen, owners }) => isOpen && owners.length === 0 },
  undated: { label: 'No target', holds: ({ isOpen, target }) => isOpen && target === null },
  done: { label: 'Done', holds: ({ item }) => item.status === 'done' },
  recentlyDone: {
    label: `Done in the last ${WINDOW_DAYS} days`,
    holds: ({ item, closedOn }, today) =>
      item.status === 'done' && closedOn !== null && closedOn <= today && closedOn >= addDays(today, -WINDOW_DAYS),
  },
  dropped: { label: 'Dropped', holds: ({ item }) => item.status === 'dropped' },
  all: { label: 'All items', holds: () => true },
} satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;

export const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];

export const HEADLINES: readonly ViewName[] = ['open', 'overdue', 'upcoming', 'blocked', 'unowned', 'undated', 'done'];

export const viewsOf = (entry: Entry, today: Day): ViewName[] =>
  VIEW_NAMES.filter((name) => VIEWS[name].holds(entry, today));
