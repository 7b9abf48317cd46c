import type { Day } from './day.js';
import type { Item } from './item.js';

/** What is kept of an item from a past version of its document. */
export type ItemSummary = Pick<
  Item,
  'key' | 'id' | 'title' | 'path' | 'status' | 'priority' | 'owners' | 'target' | 'closedOn' | 'sure'
>;

/** One item, followed through renames and moves. Its values are the last that were seen. */
export interface ItemHistory extends ItemSummary {
  /** The day after which it is overdue: its target, unless the tracker was known to differ. */
  dueOn: Day | null;
  firstSeen: Day;
  /** Null if it was there when the history starts, or was finished when first seen. */
  addedOn: Day | null;
  /** When it was seen to be finished or deleted. */
  endedOn: Day | null;
  /** `unread`: its document cannot be read now, so it is taken to be unchanged. */
  presence: 'present' | 'unread' | 'deleted';
}

export interface DailyCount {
  day: Day;
  open: number;
  overdue: number;
}

/** The past of one project's debt, from git or from daily snapshots. */
export interface DebtHistory {
  source: 'git' | 'snapshots';
  /** Why nothing is known before the first count. Null if the documents did not exist before it. */
  cutShort: string | null;
  /** Oldest first, and only for the days on which they changed. */
  counts: DailyCount[];
  lastDay: Day | null;
  items: ItemHistory[];
}

export function summaryOf(item: ItemSummary): ItemSummary {
  const { key, id, title, path, status, priority, owners, target, closedOn, sure } = item;
  return { key, id, title, path, status, priority, owners, target, closedOn, sure };
}

/** An item of which only the summary is known. Its line is 0. */
export const itemFrom = (summary: ItemSummary): Item => ({
  ...summaryOf(summary),
  line: 0,
  revisitOn: null,
  milestone: null,
  section: [],
  exitCriteria: [],
  dependsOn: [],
  fields: {},
  issue: null,
  body: '',
  anchor: null,
  revisitWhen: null,
  snoozedUntil: null,
  unknownDependencies: [],
});
