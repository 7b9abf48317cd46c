import { type Day, daysBetween } from '../../model/day.js';
import type { Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type DebtHistory, type ItemHistory, itemFrom } from '../../model/history.js';
import { type Item, isFinished } from '../../model/item.js';
import { awaitsAnswer, dueOn, type ProjectResult, type RunResult, targetOf } from '../../model/run.js';
import { documentUrl } from '../../model/source.js';
import { earliest, recordedOn } from '../item-dates.js';
import type { CountedItem } from './tallies.js';

/** An item, with what its project, its past and the day add to it. */
export interface ReportEntry extends CountedItem {
  item: Item;
  /** An item that is not `present` comes from the history, and has only its summary. */
  presence: ItemHistory['presence'];
  /** It waits for `debtsync review`, and is in no count but its own. */
  awaitsAnswer: boolean;
  isOpen: boolean;
  /** The nearest heading above the item, after its document if the project has several: many have an "Open". */
  section: string;
  target: Day | null;
  /** Negative once overdue. Null for an item that is not open, has no target, or whose issue is closed. */
  daysLeft: number | null;
  /** The item's line on the web. */
  url: string | null;
  findings: Finding[];
  /** Open items only, in both directions: a finished item holds nothing up and waits for nothing. */
  waitsFor: ReportEntry[];
  holdsUp: ReportEntry[];
}

export type Histories = ReadonlyMap<string, DebtHistory | null>;

export const daysOverdue = ({ daysLeft }: ReportEntry): number => Math.max(0, -(daysLeft ?? 0));

export const urlOf = (webUrl: string | null, { path, line }: Pick<Finding, 'path' | 'line'>): string | null =>
  webUrl && path && documentUrl(webUrl, path, line ? { line } : { anchor: null });

/** One spelling throughout the report, so that `@Maria` and `maria` are one person. */
function firstSpellings(): (owner: string) => string {
  const spellings = new Map<string, string>();
  return (owner) => {
    const plain = owner.replace(/^@/, '').toLowerCase();
    if (!spellings.has(plain)) spellings.set(plain, owner);
    return spellings.get(plain) ?? owner;
  };
}

function connect(entries: readonly ReportEntry[]): void {
  const open = new Map(entries.filter(({ isOpen }) => isOpen).map((entry) => [entry.item.key, entry]));
  for (const entry of open.values()) {
    entry.waitsFor = entry.item.dependsOn.flatMap((key) => open.get(key) ?? []);
    for (const blocker of entry.waitsFor) blocker.holdsUp.push(entry);
  }
}

function entriesOfProject(
  project: ProjectResult,
  history: readonly ItemHistory[],
  today: Day,
  spell: (owner: string) => string,
): ReportEntry[] {
  const findings = groupBy(project.findings, ({ item }) => item);
  const isOneDocument = new Set(project.items.map(({ path }) => path)).size === 1;
  // The first sync makes issues for old debt, so its day says nothing of when that was added.
  const importedOn = earliest(Object.values(project.tracked).map(({ createdOn }) => createdOn)) ?? today;

  const entryOf = (item: Item, past: ItemHistory | undefined): ReportEntry => {
    const presence = past?.presence ?? 'present';
    const isPresent = presence === 'present';
    const tracked = isPresent ? project.tracked : {};
    const issue = tracked[item.key];
    const awaits = isPresent && awaitsAnswer(item, project);
    const isOpen = !isFinished(item.status) && !awaits;
    const heading = item.section.at(-1);
    const due = isPresent ? dueOn(item, tracked) : (past?.dueOn ?? null);
    const mayBeNew = !past || (issue && issue.createdOn < past.firstSeen);
    const issuedOn = mayBeNew && issue && issue.createdOn > importedOn ? issue.createdOn : null;
    const addedOn = awaits ? null : earliest([recordedOn(item), past?.addedOn ?? issuedOn]);
    return {
      item,
      project: project.name,
      presence,
      awaitsAnswer: awaits,
      isOpen,
      views: [],
      priority: item.priority,
      owners: [...new Set(item.owners.map(spell))],
      section: (isOneDocument && heading) || [item.path, heading].filter(Boolean).join(' › '),
      target: targetOf(item, tracked) ?? (isOpen ? null : (past?.target ?? null)),
      daysLeft: isOpen && due !== null ? daysBetween(today, due) : null,
      addedOn,
      knownSince: addedOn ?? earliest([past?.firstSeen, issue?.createdOn]),
      closedOn: isOpen || awaits ? null : (item.closedOn ?? earliest([past?.endedOn, issue?.closedOn])),
      url: presence === 'deleted' ? null : urlOf(project.webUrl, item),
      findings: (isPresent && findings.get(item.key)) || [],
      waitsFor: [],
      holdsUp: [],
    };
  };

  const present = new Map(history.flatMap((past) => (past.presence === 'present' ? [[past.key, past]] : [])));
  const entries = [
    ...project.items.map((item) => entryOf(item, present.get(item.key))),
    ...history.filter(({ presence }) => presence !== 'present').map((past) => entryOf(itemFrom(past), past)),
  ];
  connect(entries);
  return entries;
}

/** In the documents' order. Their `views` are still empty. */
export function entriesOf({ projects, today }: RunResult, histories: Histories): ReportEntry[] {
  const spell = firstSpellings();
  return projects.flatMap((project) =>
    entriesOfProject(project, histories.get(project.name)?.items ?? [], today, spell),
  );
}

const ascending = (a: string | null, b: string | null): number =>
  a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -1 : 1;

export const byPriority = (a: ReportEntry, b: ReportEntry): number => ascending(a.priority, b.priority);

export const byTarget = (a: ReportEntry, b: ReportEntry): number => ascending(a.target, b.target);

/** What is overdue, then what is open, then the rest; each by priority and target. */
export const byUrgency = (a: ReportEntry, b: ReportEntry): number =>
  Number(b.isOpen) - Number(a.isOpen) ||
  Math.sign(daysOverdue(b)) - Math.sign(daysOverdue(a)) ||
  byPriority(a, b) ||
  byTarget(a, b);
