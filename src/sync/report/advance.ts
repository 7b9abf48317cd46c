import { addDays, type Day } from '../../model/day.js';
import { groupBy } from '../../model/group.js';
import {
  type DailyCount,
  type DebtHistory,
  type ItemHistory,
  type ItemSummary,
  itemFrom,
  summaryOf,
} from '../../model/history.js';
import { isFinished } from '../../model/item.js';
import { successorsOf } from '../../reconcile/matching/successors.js';

/** The report charts what was added and paid over twelve months. */
const DELETED = { days: 366, most: 5000 };

/** A project's documents on one day. */
export interface DebtVersion {
  day: Day;
  items: readonly (ItemSummary & { dueOn?: Day | null })[];
  /** Whether a document may hold items that could not be read. */
  isUnread(path: string): boolean;
  /** Whether an open item that is no longer among `items` was paid off. */
  isPaidByDeletion(item: ItemSummary): boolean;
}

export const emptyHistory = (source: DebtHistory['source'], cutShort: string | null): DebtHistory => ({
  source,
  cutShort,
  counts: [],
  lastDay: null,
  items: [],
});

/** Nearly every item is as it was, so the matcher sees only the few that are not. */
function pair(before: readonly ItemHistory[], items: readonly ItemSummary[]): Map<ItemSummary, ItemHistory> {
  const pairs = new Map<ItemSummary, ItemHistory>();
  // Finished work that left its document stays finished. The same title again is new work.
  const left = new Set(before.filter(({ presence, status }) => presence !== 'deleted' || status !== 'done'));
  const pairBy = (keyOf: (item: ItemSummary) => string) => {
    const alike = groupBy([...left].reverse(), keyOf);
    for (const item of items) {
      const known = pairs.has(item) ? undefined : alike.get(keyOf(item))?.pop();
      if (known && left.delete(known)) pairs.set(item, known);
    }
  };
  pairBy(({ path, title, status }) => `${path}\n${title}\n${isFinished(status)}`);
  pairBy(({ key, title }) => `${key}\n${title}`);

  const removed = new Map([...left].flatMap((known) => (known.presence === 'deleted' ? [] : [[known.key, known]])));
  const added = new Map(items.flatMap((item) => (pairs.has(item) ? [] : [[item.key, item]])));
  if (removed.size === 0 || added.size === 0) return pairs;
  for (const [from, to] of successorsOf([...removed.values()].map(itemFrom), [...added.values()].map(itemFrom))) {
    const [known, item] = [removed.get(from), added.get(to)];
    if (known && item) pairs.set(item, known);
  }
  // A row that takes its title from a linked plan has only its key in common with its past.
  const paired = new Set(pairs.values());
  for (const [key, item] of added) {
    const known = removed.get(key);
    if (known && !paired.has(known) && !pairs.has(item)) pairs.set(item, known);
  }
  return pairs;
}

function itemsAfter(history: DebtHistory, version: DebtVersion): ItemHistory[] {
  const { day } = version;
  const isStart = history.lastDay === null;
  const pairs = pair(history.items, version.items);
  // A finished item in a document that is new to the history was finished on some unknown earlier day.
  const knownPaths = new Set(history.items.map(({ path }) => path));
  const present = version.items.map((item): ItemHistory => {
    const known = pairs.get(item);
    const isOpen = !isFinished(item.status);
    const endsNow = known ? !isFinished(known.status) : knownPaths.has(item.path);
    return {
      ...summaryOf(item),
      target: item.target ?? (isOpen ? null : (known?.target ?? null)),
      dueOn: item.dueOn === undefined ? item.target : item.dueOn,
      firstSeen: known?.firstSeen ?? day,
      addedOn: known ? known.addedOn : isOpen && !(isStart && history.cutShort) ? day : null,
      endedOn: isOpen ? null : endsNow ? day : (known?.endedOn ?? null),
      presence: 'present',
    };
  });
  const paired = new Set(pairs.values());
  const absent = history.items.flatMap((known): ItemHistory | [] => {
    if (paired.has(known)) return [];
    if (known.presence === 'deleted') return known;
    if (version.isUnread(known.path)) return { ...known, presence: 'unread' };
    if (isFinished(known.status)) return { ...known, presence: 'deleted' };
    const status = version.isPaidByDeletion(known) ? 'done' : 'dropped';
    return { ...known, presence: 'deleted', status, endedOn: day };
  });
  const oldest = addDays(day, -DELETED.days);
  const deleted = absent.filter(
    ({ presence, closedOn, endedOn }) => presence === 'deleted' && (closedOn ?? endedOn ?? '') >= oldest,
  );
  return [...present, ...absent.filter(({ presence }) => presence === 'unread'), ...deleted.slice(0, DELETED.most)];
}

function countOn(day: Day, items: readonly ItemHistory[]): DailyCount {
  const open = items.filter(({ status }) => !isFinished(status));
  return { day, open: open.length, overdue: open.filter(({ dueOn }) => dueOn !== null && dueOn < day).length };
}

/** What a run on a wrong clock recorded after `day` is taken to have happened on it. */
function rewind(history: DebtHistory, day: Day): DebtHistory {
  const capped = <Known extends Day | null>(known: Known) => (known !== null && known > day ? day : known);
  const items = history.items.map((item) => ({
    ...item,
    firstSeen: capped(item.firstSeen),
    addedOn: capped(item.addedOn),
    endedOn: capped(item.endedOn),
  }));
  return { ...history, items, lastDay: day };
}

/** The history with one more version. A second version of the same day replaces that day's count. */
export function advance(past: DebtHistory, version: DebtVersion): DebtHistory {
  const { day } = version;
  const history = past.lastDay !== null && past.lastDay > day ? rewind(past, day) : past;
  const items = itemsAfter(history, version);
  // Targets also pass on the days between two versions.
  const passed = history.items.flatMap(({ status, dueOn }) =>
    !isFinished(status) && dueOn !== null && dueOn >= (history.lastDay ?? day) && dueOn < day ? dueOn : [],
  );
  const between = [...new Set(passed)].sort().map((due) => countOn(addDays(due, 1), history.items));
  const counts = [...history.counts, ...between].filter((count) => count.day < day);
  const [last, now] = [counts.at(-1), countOn(day, items)];
  if (last?.open !== now.open || last.overdue !== now.overdue) counts.push(now);
  return { ...history, counts, lastDay: day, items };
}
