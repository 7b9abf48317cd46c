import type { Checkup } from './checkup.js';
import type { DashboardDraft, DashboardIssue } from './dashboard.js';
import type { ServiceError } from './errors.js';
import type { Issue, TrackerField } from './issue.js';
import type { Marker, Write } from './marker.js';

export interface TrackerProfile {
  /** For messages: `acme/shop`, `team ENG`. */
  name: string;
  trackerFields: readonly TrackerField[];
  /** Whether the whole world can read the issues or the board. */
  isPublic: boolean;
  /** What will not be synced and how to mend it, such as a board that the token cannot reach. */
  limitations: readonly string[];
  /** Whether `listOurs` leaves out the issues of other projects. */
  listsByProject?: boolean;
}

/** The marker has no baselines for `writes` yet. The tracker adds them with `afterWrites`, as each one lands. */
export interface Draft {
  marker: Marker;
  writes: readonly Write[];
}

export interface Amendment extends Draft {
  /** As read a moment ago by this same tracker object. */
  issue: Issue;
  /** Its one write closes an issue that should not have been made. It also leaves the board. */
  isRetraction?: boolean;
}

/** What people have done with an issue, beyond the fields that are synced. */
export interface Activity {
  /** The latest ones, oldest first. Ours are among them. */
  comments: { text: string; isAutomated: boolean }[];
  /** A label, text, sub-issue or linked change that is not ours. */
  hasOtherWork: boolean;
}

export interface NewComment {
  issue: Issue;
  /** Markdown that holds no text of a document. */
  text: string;
}

export interface WriteResult {
  /** Null when a create was refused, or its reply was lost. A half-finished create has both an issue and an error. */
  issue: Issue | null;
  error: ServiceError | null;
}

export interface Narrowing {
  createdSince?: string;
  /**
   * Those of the items about to get an issue, given after `listOurs`. The tracker may then leave out what that listing
   * cannot have missed, other projects' issues under other titles, and closed issues that never were ours.
   */
  titles?: readonly string[];
}

/**
 * One project's view of a tracker, for the length of one run.
 *
 * Reads write nothing, and come back whole or throw. Labels, board fields and milestones are made on the first
 * write that needs them. `create` and `update` answer for each entry in order; when they throw instead, no issue
 * was made or changed.
 */
export interface Tracker {
  /** The most drafts or amendments that one call takes. */
  readonly batchSize: number;
  /** Asked once and remembered. */
  describe(): Promise<TrackerProfile>;
  /** The cheap listing of a quiet night: issues marked as ours, open and closed, the dashboard, and open offers. */
  listOurs(): Promise<Issue[]>;
  /** Every issue that could be an item's, marked or not. It comes before any create. */
  listAll(options?: Narrowing): Promise<Issue[]>;
  /** Fresh, and past any lag in the listings. An issue that cannot be seen is left out. */
  read(ids: readonly string[]): Promise<Issue[]>;
  /** Issues by the refs or URLs that documents give. One outside this repository or team is left out. */
  resolve(references: readonly string[]): Promise<Map<string, Issue>>;
  /** Never repeats a create that may have landed, unless the tracker makes that harmless. */
  create(drafts: readonly Draft[]): Promise<WriteResult[]>;
  /** Makes the writes, then stores the marker. All else that people put on the issue stays. */
  update(amendments: readonly Amendment[]): Promise<WriteResult[]>;
  /** By issue id, and fresh. */
  activity(issues: readonly Issue[]): Promise<Map<string, Activity>>;
  /** Sends each once, and gives the error of each that failed. */
  comment(comments: readonly NewComment[]): Promise<(ServiceError | null)[]>;
  closeAsDuplicate(twin: Issue, survivor: Issue): Promise<void>;
  /**
   * Makes the dashboard, or replaces its title, text and state and closes or reopens it. Null, with nothing written, if
   * someone has edited, closed or reopened `existing` since it was read. It throws when a write fails.
   */
  saveDashboard(draft: DashboardDraft, existing: DashboardIssue | null): Promise<Issue | null>;
  /** The names of those who have edited the dashboard's text since we wrote it, and are not known to have write access. */
  outsideEditors(dashboard: DashboardIssue): Promise<string[]>;
  /** Takes our marker (or a dashboard's state) and labels off the issue, and keeps its text. */
  detach(issue: Issue): Promise<void>;
  /** Tests credentials, access and `people`. It writes nothing and does not throw. */
  checkUp(): Promise<Checkup[]>;
}
