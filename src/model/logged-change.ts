import type { ChangeType } from './change.js';
import type { Field, IssueHandle, Value } from './issue.js';

/** Why a change is made. It travels with the change, into the change log. */
export interface Cause {
  /** One sentence. */
  reason: string;
  /** Of the documents. */
  commit: string | null;
  /** Where the item stood, if it was still there. */
  line: number | null;
  /** Markdown to post on the issue as it is closed or reopened. */
  comment?: string | undefined;
}

/** One field of one issue, before and after a write. */
export interface LoggedWrite {
  trackerField: string;
  field: Field;
  from: Value;
  to: Value;
  /** The document's side of the baseline after the write. */
  stated: Value;
}

/** What one run set out to do to one issue. */
export interface LoggedChange extends Omit<Cause, 'comment'> {
  /** Epoch milliseconds. */
  at: number;
  type: ChangeType;
  item: { key: string; path: string; id: string | null; title: string };
  /** Null for a create that was never answered. */
  issue: IssueHandle | null;
  /** None when only the marker changed. */
  writes: LoggedWrite[];
  /** `unconfirmed` was about to be sent when its process died: it may or may not have been made. */
  outcome: 'applied' | 'failed' | 'unconfirmed';
}
