import { type Finding, runFinding } from '../model/finding.js';
import { type Item, isFinished } from '../model/item.js';
import { quoted } from './rule.js';

/** What one change to the repository does to the debt. */
export interface DebtChange {
  added: number;
  paid: number;
  putOff: number;
  notes: Finding[];
}

export interface Versions {
  before: readonly Item[];
  after: readonly Item[];
  /** The key that each item of `before` has now, if it is still there. */
  successors: ReadonlyMap<string, string>;
  /** The words by which the change closes an item's issue, such as `#12`, for items of either version. */
  closedAs: (item: Item) => string | undefined;
  /** Whether the document deletes what has shipped. */
  deletesFinished: (path: string) => boolean;
}

const isOpen = ({ status }: Item): boolean => !isFinished(status);

export function debtChangeOf({ before, after, successors, closedAs, deletesFinished }: Versions): DebtChange {
  const change: DebtChange = { added: 0, paid: 0, putOff: 0, notes: [] };
  const earlier = new Map(before.map((item) => [successors.get(item.key), item]));
  for (const item of after) {
    const was = earlier.get(item.key);
    const wasOpen = was !== undefined && isOpen(was);
    if (!isOpen(item)) {
      change.paid += Number(wasOpen);
      continue;
    }
    change.added += Number(!wasOpen);
    const reference = closedAs(item) ?? (was && closedAs(was));
    if (reference) {
      const message = `${quoted(item)} is still open, but this change closes ${reference}. Mark it done here too.`;
      change.notes.push(runFinding('closed-by-change', item, message));
    }
    if (wasOpen && was.target && item.target && item.target > was.target) {
      change.putOff += 1;
      const message = `${quoted(item)} is put off from ${was.target} to ${item.target}.`;
      change.notes.push(runFinding('target-moved', item, message));
    }
  }
  for (const item of before.filter((each) => isOpen(each) && !successors.has(each.key))) {
    if (deletesFinished(item.path) || closedAs(item)) {
      change.paid += 1;
      continue;
    }
    const message = `${quoted(item)} was open, and this change takes it out. If it is done or dropped, mark it so instead.`;
    change.notes.push(runFinding('item-deleted', { key: item.key, path: item.path, line: 1 }, message));
  }
  return change;
}
