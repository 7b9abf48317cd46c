import { call, OPTIONS } from './library/call.js';
import { historyOf, undoJson, undoRun } from './library/history.js';
import type {
  CheckOptions,
  HistoryOptions,
  PlanOptions,
  PullOptions,
  ReportOptions,
  ScanOptions,
  SyncOptions,
  UndoOptions,
} from './library/options.js';
import { readProjects, standaloneServices } from './library/read.js';
import { reportOn } from './library/report.js';
import type {
  CheckResult,
  HistoryResult,
  PlanResult,
  PullResult,
  ReportResult,
  ScanResult,
  SyncResult,
  UndoResult,
} from './library/results.js';
import { planRun, pullRun, runJson, syncRun } from './library/runs.js';
import { reportJson } from './reports/debt/json.js';
import { checkJson, checkWorkspace } from './sync/check.js';
import { pullJson } from './sync/pull.js';
import { requireReadable, scanWorkspace } from './sync/scan.js';

export type * from './library/results.js';
export type { Change } from './model/change.js';
export type { Choice, Document, Question } from './model/document.js';
export { InputError, ServiceError } from './model/errors.js';
export type { Finding } from './model/finding.js';
export type { Item } from './model/item.js';
export type {
  CheckOptions,
  HistoryOptions,
  PlanOptions,
  PullOptions,
  ReportOptions,
  ScanOptions,
  SyncOptions,
  UndoOptions,
};

/** The items in the documents, and the reader's questions. */
export const scan = (options: ScanOptions = {}): Promise<ScanResult> =>
  call(OPTIONS.scan, options, async (input) => {
    const result = scanWorkspace(await readProjects(input), input.explain);
    requireReadable(result.documents);
    return result;
  });

/** The findings that need only the documents. */
export const check = (options: CheckOptions = {}): Promise<CheckResult> =>
  call(OPTIONS.check, options, async (input) =>
    checkJson(await checkWorkspace(await readProjects(input), standaloneServices(input.env), input.base)),
  );

/** What `sync` would do. It writes nothing. */
export const plan = (options: PlanOptions = {}): Promise<PlanResult> =>
  call(OPTIONS.plan, options, async (input) => runJson(await planRun(input)));

/** Brings the tracker in step, and sends the digest. It also resolves when a change failed or was held: see `complete`. */
export const sync = (options: SyncOptions = {}): Promise<SyncResult> =>
  call(OPTIONS.sync, options, async (input) => runJson(await syncRun(input)));

/** Writes the tracker's changes into the local documents. */
export const pull = (options: PullOptions = {}): Promise<PullResult> =>
  call(OPTIONS.pull, options, async (input) => pullJson(await pullRun(input)));

/** The state of the debt. Issues are in it when `env` has the tracker's secret. */
export const report = (options: ReportOptions = {}): Promise<ReportResult> =>
  call(OPTIONS.report, options, async (input) => reportJson((await reportOn(await readProjects(input), input)).report));

/** What runs have written to the tracker, and why. */
export const history = (options: HistoryOptions = {}): Promise<HistoryResult> =>
  call(OPTIONS.history, options, historyOf);

/** Takes a run's changes back, apart from those that a person has changed since. */
export const undo = (options: UndoOptions): Promise<UndoResult> =>
  call(OPTIONS.undo, options, async (input) => undoJson(await undoRun(input)));
