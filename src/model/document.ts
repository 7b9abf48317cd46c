import type { Day } from './day.js';
import { type Item, type Priority, publicItem, type Status } from './item.js';

/** The first line of a Markdown report, so that one which lands among the documents adds no items. */
export const REPORT_MARK = '<!-- debtsync: ignore-file (a generated report) -->';

export interface Diagnostic {
  line: number;
  /** What is wrong and what to do about it, without the path or line. */
  message: string;
}

/** What an answer can name as the items under a heading. */
export const ITEM_KINDS = ['headings', 'rows', 'checkboxes', 'bullets', 'nested', 'paragraphs'] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

/** The `answers` option of a document: for each heading, what the items under it are. */
export type Answers = Record<string, ItemKind | ItemKind[] | 'none'>;

export interface Choice {
  id: string;
  /** Such as "the 4 headings" or "neither". */
  text: string;
  /** The first line of each item that this choice would take. */
  lines: number[];
  /** The first few of those items, to show to the person who is asked. */
  examples: { line: number; text: string }[];
  /** To store this choice, set each of these keys in the document's `answers` option, and keep its other keys. */
  answers: Answers;
}

/** A doubt about which lines of a document are items. */
export interface Question {
  /** Unique in the project, the same from run to run, and without `=`. */
  id: string;
  text: string;
  /** Where the part in doubt starts. */
  line: number;
  /** The id of the choice that the document's `items` follow for now. */
  guess: string;
  choices: Choice[];
}

export type Interval = { days: number } | { months: number };

/** What a document says of its own reviews. */
export interface ReviewSchedule {
  every: Interval | null;
  reviewedOn: Day | null;
}

export interface Document {
  path: string;
  /** The best guess, which includes the items that are not sure. */
  items: Item[];
  questions: Question[];
  diagnostics: Diagnostic[];
  /** False when items may be hidden from us. Such a document never counts as having lost items. */
  readable: boolean;
  /** The document's own next review and last update, from its front matter or its opening fields. */
  reviewOn: Day | null;
  updatedOn: Day | null;
  /** Not in the JSON output. */
  review?: ReviewSchedule | undefined;
  /** The whole file is one item, in a folder that keeps one file for each. Not in the JSON output. */
  isItem?: true;
  /** Why it gives no items, when other documents stand for its work. Not in the JSON output. */
  skipReason?: string;
  /** The lines that the user has left out, by an ignore comment, an option or an answer. Not in the JSON output. */
  leftOut?: { from: number; to: number }[];
}

/** The document as the JSON output gives it. */
export const publicDocument = ({
  isItem: _isItem,
  review: _review,
  skipReason: _skipReason,
  leftOut: _leftOut,
  ...document
}: Document): Document => ({
  ...document,
  items: document.items.map(publicItem),
});

/** New values for one item, to be spliced into its document. */
export interface ItemEdit {
  item: string;
  set: {
    status?: Status;
    priority?: Priority;
    target?: Day;
    owners?: string[];
  };
  /** The day to record with a finished status, where the document records such days. */
  closedOn: Day;
  /** Take the item out instead, as a backlog does with what has shipped. */
  remove: boolean;
}

/** The values that only the tracker may have, and that a document can state. */
export type TrackerValues = Omit<ItemEdit['set'], 'status'>;

/** An issue that is to become an item. Anyone may have written its title and text. */
export interface Addition {
  /** `#12` or `ENG-12`. */
  ref: string;
  title: string;
  text: string;
  values: TrackerValues;
  /** Whether the whole world can read the issue. */
  isPublic: boolean;
}
