import type { Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { PRIORITIES, type Priority } from '../../model/item.js';
import type { RunResult } from '../../model/run.js';
import { bySeverity } from '../wording.js';
import { byPriority, byTarget, byUrgency, type Entry, entriesOf, urlOf } from './entries.js';
import { type PastDebt, type Trend, trendOf } from './trend.js';
import { VIEW_NAMES, VIEWS, type ViewName } from './views.js';

export interface OwnerTally {
  /** Null for the items that have none. */
  owner: string | null;
  /** One for each of the table's `priorities`. */
  counts: number[];
  total: number;
}

export interface OpenTally<Key> {
  key: Key;
  open: number;
  overdue: number;
}

export interface PlacedFinding extends Finding {
  project: string;
  url: string | null;
}

/** The state of the debt, worked out once for every format. */
export interface DebtReport extends RunResult {
  /** In the documents' order. */
  entries: Entry[];
  counts: Record<ViewName, number>;
  trend: Trend;
  openByPriority: OpenTally<Priority | null>[];
  /** The largest first. */
  openBySection: OpenTally<string>[];
  /** Most urgent first. */
  overdue: Entry[];
  /** An item with two owners counts for both. */
  overdueByOwner: { priorities: (Priority | null)[]; owners: OwnerTally[] };
  /** Open items whose target is today or later, nearest first. */
  upcoming: Entry[];
  /** Open items that others wait for, those with the most waiting first. */
  blockers: Entry[];
  /** Most severe first, less those that `overdue` and `upcoming` already tell. */
  findings: PlacedFinding[];
  /** What the report lacks, and why. */
  gaps: string[];
}

const TOLD_BY_TARGETS = new Set(['overdue', 'due-soon']);

export const addsToTargets = ({ rule }: Finding): boolean => !TOLD_BY_TARGETS.has(rule);

const having = (entries: readonly Entry[], priority: Priority | null) =>
  entries.filter(({ item }) => item.priority === priority);

const prioritiesIn = (entries: readonly Entry[]) =>
  [...PRIORITIES, null].filter((priority) => having(entries, priority).length > 0);

function tallyOpen<Key>(open: readonly Entry[], keyOf: (entry: Entry) => Key): OpenTally<Key>[] {
  return [...groupBy(open, keyOf)].map(([key, group]) => ({
    key,
    open: group.length,
    overdue: group.filter(VIEWS.overdue.holds).length,
  }));
}

function tallyOwners(overdue: readonly Entry[]): DebtReport['overdueByOwner'] {
  const priorities = prioritiesIn(overdue);
  const shares = overdue.flatMap((entry) =>
    (entry.owners.length > 0 ? entry.owners : [null]).map((owner) => ({ owner, entry })),
  );
  const owners = [...groupBy(shares, ({ owner }) => owner)].map(([owner, group]) => {
    const entries = group.map(({ entry }) => entry);
    return { owner, counts: priorities.map((priority) => having(entries, priority).length), total: entries.length };
  });
  return { priorities, owners: owners.sort((a, b) => b.total - a.total) };
}

export interface Background {
  histories?: ReadonlyMap<string, readonly PastDebt[]>;
  gaps?: string[];
}

export function buildReport(result: RunResult, { histories = new Map(), gaps = [] }: Background = {}): DebtReport {
  const { today, projects } = result;
  const entries = entriesOf(result);
  const open = entries.filter(({ isOpen }) => isOpen);
  const overdue = open.filter(VIEWS.overdue.holds).sort(byUrgency);
  const counts = VIEW_NAMES.map((name) => [name, entries.filter((entry) => VIEWS[name].holds(entry, today)).length]);
  const findings = projects.flatMap(({ name, webUrl, findings }) =>
    findings.filter(addsToTargets).map((finding) => ({ ...finding, project: name, url: urlOf(webUrl, finding) })),
  );
  return {
    today,
    projects,
    entries,
    counts: Object.fromEntries(counts) as DebtReport['counts'],
    trend: trendOf(projects, histories, today),
    openByPriority: tallyOpen(open.toSorted(byPriority), ({ item }) => item.priority),
    openBySection: tallyOpen(open, ({ section }) => section).sort((a, b) => b.open - a.open),
    overdue,
    overdueByOwner: tallyOwners(overdue),
    upcoming: open
      .filter(({ daysLeft }) => daysLeft !== null && daysLeft >= 0)
      .sort((a, b) => byTarget(a, b) || byPriority(a, b)),
    blockers: open
      .filter(({ holdsUp }) => holdsUp.length > 0)
      .sort((a, b) => b.holdsUp.length - a.holdsUp.length || byUrgency(a, b)),
    findings: findings.sort(bySeverity),
    gaps,
  };
}
