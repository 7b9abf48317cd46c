import type { Change } from './change.js';
import type { Day } from './day.js';
import type { Document } from './document.js';
import type { Finding } from './finding.js';
import type { IssueLink, Item } from './item.js';
import type { Snapshot } from './source.js';

/** What the tracker knows of an item and its document does not. */
export interface Tracked {
  /** The issue's due date, which counts when the document states no target. */
  target: Day | null;
  /** The later day to which a person has moved the document's target in the tracker, while that is still drift. */
  postponedTo?: Day | undefined;
  slips: number;
  createdOn: Day;
  closedOn: Day | null;
}

/** An issue that a run with no digest closed, and that is still closed. */
export interface EarlierClose {
  /** The key and title that its item had then. */
  item: string;
  title: string;
  status: 'done' | 'dropped';
  issue: IssueLink;
  /** Such a run also made it, so no digest has told of its item. */
  isNew: boolean;
}

export interface ProjectResult {
  name: string;
  /**
   * The entry of `projects` that it comes from, when that stands for a whole organisation. A failure to list the
   * organisation is a result whose `name` is also the entry's.
   */
  organizationEntry?: string | undefined;
  items: Item[];
  changes: Change[];
  findings: Finding[];
  /** By item key. */
  tracked: Record<string, Tracked>;
  /** The project's `unsure` option; see `awaitsAnswer`. */
  unsure?: 'create' | 'ask' | undefined;
  /** The documents, folders and patterns that could not be read in full, so may hold more items. */
  unread?: string[] | undefined;
  /** The open issues of items that have left their documents, by the key that the item had. */
  departed?: Record<string, IssueLink> | undefined;
  /** Since the last digest. Only the report job has them. */
  closedEarlier?: EarlierClose[] | undefined;
  /** Where the documents can be read on the web; see `documentUrl`. */
  webUrl: string | null;
  /** The open write-back pull request. */
  pullRequestUrl: string | null;
  /** The project's dashboard, while people can tick its boxes. */
  dashboardUrl?: string | null | undefined;
  /** Why the project could not be read or planned. Its lists may then lack entries, so absence proves nothing. */
  error: string | null;
}

export interface RunResult {
  today: Day;
  projects: ProjectResult[];
}

export const emptyResult = (name: string): ProjectResult => ({
  name,
  items: [],
  changes: [],
  findings: [],
  tracked: {},
  webUrl: null,
  pullRequestUrl: null,
  error: null,
});

export const isComplete = ({ error, changes, findings }: ProjectResult): boolean =>
  error === null &&
  changes.every(({ outcome }) => outcome !== 'held' && outcome !== 'failed') &&
  findings.every(({ rule }) => rule !== 'brake');

/** The day by which an item is due: the document's target, or else the due date set only on its issue. */
export const targetOf = (item: Item, tracked: Readonly<Record<string, Tracked>>): Day | null =>
  item.target ?? tracked[item.key]?.target ?? null;

/** Whether the tracker has closed the item's issue. For an unfinished item that is drift, and no other alarm. */
export const isIssueClosed = (item: Item, tracked: Readonly<Record<string, Tracked>>): boolean =>
  Boolean(tracked[item.key]?.closedOn);

/** The day after which an item is overdue. It is overdue only when the document and the tracker both say so. */
export const dueOn = (item: Item, tracked: Readonly<Record<string, Tracked>>): Day | null =>
  isIssueClosed(item, tracked) ? null : (tracked[item.key]?.postponedTo ?? targetOf(item, tracked));

/** Whether a line that may be no item at all waits for `debtsync review`. Until then it raises no alarm. */
export const awaitsAnswer = (item: Item, { unsure, tracked }: Pick<ProjectResult, 'unsure' | 'tracked'>): boolean =>
  unsure === 'ask' && !item.sure && item.issue === null && !(item.key in tracked);

export const unreadPaths = (
  documents: readonly Document[],
  snapshot: Pick<Snapshot, 'unreadable' | 'unmatched'>,
): string[] => [
  ...[...documents.filter(({ readable }) => !readable), ...snapshot.unreadable].map(({ path }) => path),
  ...snapshot.unmatched,
];
