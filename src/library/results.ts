import type { DebtChange } from '../findings/debt-change.js';
import type { Finding } from '../model/finding.js';
import type { ProjectResult } from '../model/run.js';
import type { reportJson } from '../reports/debt/json.js';
import type { HistoryEntry, HistoryRun } from '../reports/history.js';
import type { ScannedDocument } from '../reports/terminal/scan.js';

// What `--format json` prints. Later versions may add properties, and must keep these.

export interface ScanResult {
  version: 1;
  documents: (ScannedDocument & { project: string })[];
}

export interface CheckResult {
  version: 1;
  findings: (Finding & { project: string })[];
  /** With `base`: what the change does to each project's debt. */
  changes?: (DebtChange & { project: string })[];
}

export interface SyncResult {
  version: 1;
  today: string;
  /** For `history` and `undo`. Only a run that wrote has one. */
  runId?: string;
  /** False when the command exits 3: a project has an `error`, a change failed or was held, or there are `failures`. */
  complete: boolean;
  /** What went wrong outside the projects, such as a channel that could not be reached. */
  failures: string[];
  projects: Pick<
    ProjectResult,
    'name' | 'items' | 'changes' | 'findings' | 'error' | 'webUrl' | 'pullRequestUrl' | 'dashboardUrl'
  >[];
}

export interface PlanResult extends SyncResult {
  /** What each channel would be told, as text. Only with the `digest` option. */
  digest?: string;
}

export interface PullResult {
  version: 1;
  projects: {
    name: string;
    /** One line for each item that is edited. */
    edits: string[];
    files: { path: string; diff: string }[];
    /** The differences that are left to settle by hand. */
    findings: Finding[];
  }[];
}

export interface HistoryResult {
  version: 1;
  runs: HistoryRun[];
  changes: HistoryEntry[];
}

export interface UndoResult extends SyncResult {
  /** The id of the run that was taken back. */
  undoes: string;
}

export type ReportResult = ReturnType<typeof reportJson>;
