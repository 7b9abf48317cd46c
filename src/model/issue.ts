import type { Marker } from './marker.js';
import type { Field, Value } from './value.js';

export * from './value.js';

/** Somewhere in a tracker that a field lives. One field may have several: a priority label and a board column. */
export interface TrackerField {
  /** Stored in markers, so never renamed. */
  id: string;
  field: Field;
  /** For messages: `the board's Target`. */
  name: string;
  /**
   * What this tracker field would hold if given the document's value: a title cut to length, `blocked` as `open`,
   * text that pings nobody. Null, or no member, for what it cannot hold.
   */
  shape(value: Value): Value;
}

export interface IssueHandle {
  /** The tracker's permanent id. */
  id: string;
  ref: string;
  url: string;
}

export type Claim =
  /** It carries a marker that we can trust, of this project or another. */
  | { kind: 'marked'; marker: Marker }
  /** We made it, as far as can be told, but its marker was deleted or never written. */
  | { kind: 'orphan' }
  /** It carries a marker that someone without write access put there or edited. That can only hold back a create. */
  | { kind: 'forged'; untrusted: Marker | null }
  /**
   * A dashboard, of this project or another. `state` is null if it was deleted or never written, or if the issue was
   * last written by someone without write access.
   * `isEdited` says that the state may last have been saved by someone else.
   */
  | { kind: 'dashboard'; text: string; state: string | null; isEdited: boolean }
  /** `isAnothers` says that another project made it, and has not yet marked it or has lost the marker. */
  | { kind: 'none'; isAnothers?: true };

export type Closure =
  | { by: 'person'; at: string }
  /** A stale bot or an auto-close rule: nobody said that the work is done. */
  | { by: 'automation'; at: string }
  | { by: 'duplicate'; at: string; survivor: (IssueHandle & { status: string }) | null };

/** What a person asks to have added to the documents, by a label on an issue. Anyone may have written it. */
export interface DebtOffer {
  /** The issue's whole text. */
  text: string;
  /** Whether the whole world can read the issue. */
  isPublic: boolean;
}

export interface Issue extends IssueHandle {
  createdAt: string;
  createdByUs: boolean;
  claim: Claim;
  /** Only a `live` issue can be written to. */
  lifecycle: 'live' | 'archived' | 'trashed' | 'moved';
  /** Null while the issue is open. */
  closure: Closure | null;
  /** False when the quiet listing would miss it. Any update puts that right. */
  listed: boolean;
  /**
   * By tracker field id. Every tracker has fields with the ids `title`, `body` and `state`. A tracker field left out cannot be
   * seen or written on this issue (an archived card, a deleted text region), and is skipped.
   */
  values: Readonly<Record<string, Value>>;
  /** Tracker fields whose present value was set by the tracker's own workflows or by our create, not by a person. */
  automated: readonly string[];
  /** Only on an issue that has the add-to-debt label. */
  offer?: DebtOffer;
}

export const markerOf = (issue: Issue): Marker | null => (issue.claim.kind === 'marked' ? issue.claim.marker : null);
