import type { Day } from './day.js';

export const STATUSES = ['open', 'in_progress', 'blocked', 'done', 'dropped'] as const;
export type Status = (typeof STATUSES)[number];

/** Most urgent first, so priorities sort as text. */
export const PRIORITIES = ['P0', 'P1', 'P2', 'P3', 'P4'] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface IssueLink {
  /** `#12`, `acme/shop#12` or `ENG-12`. */
  ref: string;
  url: string | null;
}

/** One piece of debt, as its document states it. This is also the `Item` of the JSON output. */
export interface Item {
  /** `path#ID`, or `path#title-slug`; a repeat within the document ends in `~2`, `~3`, … */
  key: string;
  id: string | null;
  /** Plain text on one line, without the ID, status marks or inline fields. */
  title: string;
  path: string;
  line: number;
  /** Not in the JSON output. */
  lastLine?: number;
  status: Status;
  priority: Priority | null;
  /** As written: `@maria`, `Platform team`. */
  owners: string[];
  target: Day | null;
  revisitOn: Day | null;
  closedOn: Day | null;
  milestone: string | null;
  /** The headings above the item, outermost first. */
  section: string[];
  exitCriteria: string[];
  /** Keys of the items that must be finished first. */
  dependsOn: string[];
  /** Every field that has no property here, under its name as written. */
  fields: Record<string, string>;
  /** What the item's own issue field names; after a plan, the issue that it was matched to. */
  issue: IssueLink | null;
  /** The item's Markdown, less its title and all that another property holds. No line number affects it. */
  body: string;
  /** The GitHub anchor of the item's own heading, or else of the nearest one above it. */
  anchor: string | null;
  /** The "Revisit when" text, dated or not. */
  revisitWhen: string | null;
  snoozedUntil: Day | null;
  /** Dependencies, as written, that name no item. */
  unknownDependencies: string[];
  /** Its box is `[>]`: the work was carried to another place, where it may be stated again. Not in the JSON output. */
  moved?: true;
  /** Its title and text are in a linked plan that could not be read, so its issue keeps its own. Not in the JSON output. */
  isPartial?: true;
  /** What its own row says, when a linked plan gave it more. It is matched to its issue by this. Not in the JSON output. */
  asWritten?: Pick<Item, 'title' | 'body' | 'exitCriteria'>;
  /** False when the reader only guesses that this is an item. One of its document's questions then covers it. */
  sure: boolean;
}

/** The item as the JSON output gives it. */
export const publicItem = ({
  moved: _moved,
  lastLine: _lastLine,
  isPartial: _isPartial,
  asWritten: _asWritten,
  ...item
}: Item): Item => item;

export const isFinished = (status: unknown): boolean => status === 'done' || status === 'dropped';

/** The name by which a person knows the item. */
export const nameOf = (item: Pick<Item, 'id' | 'title'>): string =>
  item.id && item.id !== item.title ? `${item.id} ${item.title}` : item.title;
