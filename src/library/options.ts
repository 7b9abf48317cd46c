import type { Day } from '../model/day.js';
import type { Environment } from '../model/service.js';

export interface Options {
  /** The folder that `config` and `paths` are relative to. Default: the process's own. */
  cwd?: string;
  /** Secrets, `REDIS_URL` and the variables that git sees. Default: none. Pass `process.env` to use the process's own. */
  env?: Environment;
  /** The configuration file. Default: `debtsync.yaml`. */
  config?: string;
  /** Only this entry of `projects`, or this `owner/name` repository. */
  project?: string;
  /** Take this `YYYY-MM-DD` as today. */
  today?: Day;
}

/** Options with `cwd` and `env` filled in. */
export type Resolved<Given extends Options> = Given & Required<Pick<Options, 'cwd' | 'env'>>;

export interface ReadOptions extends Options {
  /** Files, folders and globs. Default: the configured documents, or else the likely ones. */
  paths?: readonly string[];
}

export interface ScanOptions extends ReadOptions {
  /** Say why each line was taken or passed over. */
  explain?: boolean;
}

export interface CheckOptions extends ReadOptions {
  /** Report only what the change since this git ref introduced. */
  base?: string;
}

export type ReportOptions = ReadOptions;

export interface RunOptions extends Options {
  /** Only this item, by ID, key or `path:line`. */
  item?: string;
  /** Stops the run after the job in hand. */
  signal?: AbortSignal;
  /** `note` says what the run is waiting for. */
  onProgress?: (done: number, total: number, note?: string | null) => void;
}

export interface SyncOptions extends RunOptions {
  /** Settle drift and conflicts with the document's values. */
  prefer?: 'doc';
  /** Raise the limit on creates for this run. */
  allowCreates?: number;
  /** Raise the limit on closes for this run. */
  allowCloses?: number;
  /** Raise the limit on updates for this run. */
  allowUpdates?: number;
  /** Raise the limit on reopens for this run. */
  allowReopens?: number;
  /** Close the issues of a document that is gone or has shrunk. */
  allowLostDocuments?: boolean;
  /** Write from an older commit or another branch. */
  allowStale?: boolean;
  /** Write private documents to a public tracker. */
  allowPublic?: boolean;
  /** Create an issue although another looks like it. */
  allowSameTitle?: boolean;
  /** Replace issues that were deleted, transferred or archived. */
  recreate?: boolean;
  /** Close, as not planned, the issues of items that are now ignored, skipped or ruled out by an answer. */
  retract?: boolean;
  /** Take over the issues that look like new items' and bear another's marker. */
  reclaim?: boolean;
  /** Take over the issues that are marked with the project's old name. */
  renamedFrom?: string;
  /** Send no digest. The next one says what this run did. */
  deferDigest?: boolean;
}

export interface PlanOptions extends Omit<SyncOptions, 'deferDigest'> {
  /** Also give the digest that `sync` would send. */
  digest?: boolean;
}

export interface PullOptions extends RunOptions {
  /** Give the edits, and change no file. */
  dryRun?: boolean;
}

export interface HistoryOptions extends Omit<Options, 'today'> {
  /** Only this run, by its id or `last`. */
  run?: string;
  /** Only this item, by ID, key, `path:line` or its issue's ref. */
  item?: string;
}

export interface UndoOptions extends RunOptions {
  /** The run to take back: an id, or `last`. */
  run: string;
  /** Say what would be done, and change nothing. */
  dryRun?: boolean;
}
