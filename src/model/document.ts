import type { Day } from './day.js';
import type { Item, Priority, Status } from './item.js';

/** The first line of a Markdown report, so that one which lands among the documents adds no items. */
export const REPORT_MARK = '<!-- debtsync: ignore-file (a generated report) -->';

export interface Diagnostic {
  line: number;
  /** What is wrong and what to do about it, without the path or line. */
  message: string;
}

export interface Document {
  path: string;
  items: Item[];
  diagnostics: Diagnostic[];
  /** False when items may be hidden from us. Such a document never counts as having lost items. */
  readable: boolean;
  /** The document's own next review and last update, from its front matter or its opening fields. */
  reviewOn: Day | null;
  updatedOn: Day | null;
}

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
