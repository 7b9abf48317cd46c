// This file also runs in the report's page: see html/script.ts.
import type { Day } from '../../model/day.js';
import { groupBy } from '../../model/group.js';
import type { Priority } from '../../model/item.js';
import { VIEW_LABELS, type ViewName } from './phrases.js';

/** What every count is made from, in every format and in the page. */
export interface CountedItem {
  project: string;
  views: ViewName[];
  priority: Priority | null;
  owners: string[];
  addedOn: Day | null;
  /** `addedOn`, or else the earliest day on which the item is known to have been there. */
  knownSince: Day | null;
  closedOn: Day | null;
}

export type ViewCounts = Record<ViewName, number>;

export function countViews(items: readonly CountedItem[]): ViewCounts {
  const counts = Object.fromEntries(Object.keys(VIEW_LABELS).map((name) => [name, 0])) as ViewCounts;
  for (const { views } of items) for (const view of views) counts[view] += 1;
  return counts;
}

export const inView = <Counted extends CountedItem>(items: readonly Counted[], view: ViewName): Counted[] =>
  items.filter(({ views }) => views.includes(view));

/** An item with two owners counts for both. Null is for the items that have none. */
export function byOwner<Counted extends CountedItem>(items: readonly Counted[]): [string | null, Counted[]][] {
  const shares = items.flatMap((item) =>
    (item.owners.length > 0 ? item.owners : [null]).map((owner) => ({ owner, item })),
  );
  return [...groupBy(shares, ({ owner }) => owner)].map(([owner, group]) => [owner, group.map(({ item }) => item)]);
}

export const byProject = <Counted extends CountedItem>(
  items: readonly Counted[],
  projects: readonly { name: string }[],
): [string, Counted[]][] => {
  const groups = groupBy(items, ({ project }) => project);
  return projects.map(({ name }) => [name, groups.get(name) ?? []]);
};

/** One row of the tables that set projects, or owners, side by side. */
export function compareRow<Counted extends CountedItem>(items: readonly Counted[], today: Day) {
  const { open, overdue, drifted, added, paid, unsure } = countViews(items);
  let oldest: Counted | null = null;
  for (const item of inView(items, 'open')) {
    const since = item.addedOn ?? (item.knownSince === today ? null : item.knownSince);
    if (since !== null && since <= today && (oldest === null || since < (oldest.knownSince ?? today))) oldest = item;
  }
  return { open, overdue, drifted, added, paid, unsure, oldest };
}

/** Most urgent first; null is last. */
export const prioritiesIn = (items: readonly CountedItem[]): (Priority | null)[] =>
  [...new Set(items.map(({ priority }) => priority))].sort((a, b) => ((a ?? '~') < (b ?? '~') ? -1 : 1));

/** Each owner has one count for each of the `priorities`. */
export function overdueByOwner(items: readonly CountedItem[]) {
  const overdue = inView(items, 'overdue');
  const priorities = prioritiesIn(overdue);
  const owners = byOwner(overdue).map(([owner, own]) => ({
    owner,
    counts: priorities.map((priority) => own.filter((item) => item.priority === priority).length),
    total: own.length,
  }));
  return { priorities, owners: owners.sort((a, b) => b.total - a.total) };
}
