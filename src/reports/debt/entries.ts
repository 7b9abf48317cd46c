import { type Day, daysBetween } from '../../model/day.js';
import type { Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type Item, isFinished } from '../../model/item.js';
import { dueOn, type ProjectResult, type RunResult, targetOf } from '../../model/run.js';
import { documentUrl } from '../../model/source.js';

/** An item, with what its project and the day add to it. */
export interface Entry {
  item: Item;
  project: string;
  isOpen: boolean;
  /** In one spelling throughout the report, so that `@Maria` and `maria` are one person. */
  owners: string[];
  /** The nearest heading above the item, after its document if the project has several: many have an "Open". */
  section: string;
  target: Day | null;
  /** Negative once overdue. Null for an item that is finished or has no target. */
  daysLeft: number | null;
  closedOn: Day | null;
  /** The item's line on the web. */
  url: string | null;
  findings: Finding[];
  /** Open items only, in both directions: a finished item holds nothing up and waits for nothing. */
  waitsFor: Entry[];
  holdsUp: Entry[];
}

export const daysOverdue = ({ daysLeft }: Entry): number => Math.max(0, -(daysLeft ?? 0));

export const urlOf = (webUrl: string | null, { path, line }: Pick<Finding, 'path' | 'line'>): string | null =>
  webUrl && path && documentUrl(webUrl, path, line === null ? { anchor: null } : { line });

function firstSpellings(): (owner: string) => string {
  const spellings = new Map<string, string>();
  return (owner) => {
    const plain = owner.replace(/^@/, '').toLowerCase();
    if (!spellings.has(plain)) spellings.set(plain, owner);
    return spellings.get(plain) ?? owner;
  };
}

function connect(entries: readonly Entry[]): void {
  const open = new Map(entries.filter(({ isOpen }) => isOpen).map((entry) => [entry.item.key, entry]));
  for (const entry of open.values()) {
    entry.waitsFor = entry.item.dependsOn.flatMap((key) => open.get(key) ?? []);
    for (const blocker of entry.waitsFor) blocker.holdsUp.push(entry);
  }
}

function entriesOfProject(project: ProjectResult, today: Day, spell: (owner: string) => string): Entry[] {
  const findings = groupBy(project.findings, ({ item }) => item);
  const isOneDocument = new Set(project.items.map(({ path }) => path)).size === 1;
  const entries = project.items.map((item): Entry => {
    const isOpen = !isFinished(item.status);
    const heading = item.section.at(-1);
    const target = targetOf(item, project.tracked);
    const due = dueOn(item, project.tracked);
    return {
      item,
      project: project.name,
      isOpen,
      owners: [...new Set(item.owners.map(spell))],
      section: (isOneDocument && heading) || [item.path, heading].filter(Boolean).join(' › '),
      target,
      daysLeft: isOpen && due !== null ? daysBetween(today, due) : null,
      closedOn: isOpen ? null : (item.closedOn ?? project.tracked[item.key]?.closedOn ?? null),
      url: urlOf(project.webUrl, item),
      findings: findings.get(item.key) ?? [],
      waitsFor: [],
      holdsUp: [],
    };
  });
  connect(entries);
  return entries;
}

/** In the documents' order. */
export function entriesOf({ projects, today }: RunResult): Entry[] {
  const spell = firstSpellings();
  return projects.flatMap((project) => entriesOfProject(project, today, spell));
}

const ascending = (a: string | null, b: string | null): number =>
  a === b ? 0 : a === null ? 1 : b === null ? -1 : a < b ? -1 : 1;

export const byPriority = (a: Entry, b: Entry): number => ascending(a.item.priority, b.item.priority);

export const byTarget = (a: Entry, b: Entry): number => ascending(a.target, b.target);

/** What is overdue, then what is open, then the rest; each by priority and target. */
export const byUrgency = (a: Entry, b: Entry): number =>
  Number(b.isOpen) - Number(a.isOpen) ||
  Math.sign(daysOverdue(b)) - Math.sign(daysOverdue(a)) ||
  byPriority(a, b) ||
  byTarget(a, b);
