import type {
  CheckOptions,
  PlanOptions,
  PullOptions,
  ReportOptions,
  ScanOptions,
  SyncOptions,
} from './library/options.js';
import { readProjects } from './library/read.js';
import { reportOn } from './library/report.js';
import type { CheckResult, PlanResult, PullResult, ReportResult, ScanResult, SyncResult } from './library/results.js';
import { planRun, pullRun, runJson, syncRun } from './library/runs.js';
import { OPTIONS, resolveOptions } from './library/validate.js';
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
export type { CheckOptions, PlanOptions, PullOptions, ReportOptions, ScanOptions, SyncOptions };

/** Exactly what the command prints: no property is `undefined`, and no object is shared. */
const asJson = <Result>(result: Result): Result => JSON.parse(JSON.stringify(result)) as Result;

/** The items in the documents, and the reader's questions. */
export async function scan(options: ScanOptions = {}): Promise<ScanResult> {
  const result = scanWorkspace(await readProjects(resolveOptions(OPTIONS.scan, options)), options.explain);
  requireReadable(result.documents);
  return asJson(result);
}

/** The findings that need only the documents. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  const workspace = await readProjects(resolveOptions(OPTIONS.check, options));
  return asJson(checkJson(await checkWorkspace(workspace, options.base)));
}

/** What `sync` would do. It writes nothing. */
export async function plan(options: PlanOptions = {}): Promise<PlanResult> {
  return asJson(runJson(await planRun(resolveOptions(OPTIONS.plan, options))));
}

/** Brings the tracker in step, and sends the digest. It also resolves when a change failed or was held: see `complete`. */
export async function sync(options: SyncOptions = {}): Promise<SyncResult> {
  return asJson(runJson(await syncRun(resolveOptions(OPTIONS.sync, options))));
}

/** Writes the tracker's changes into the local documents. */
export async function pull(options: PullOptions = {}): Promise<PullResult> {
  return asJson(pullJson(await pullRun(resolveOptions(OPTIONS.pull, options))));
}

/** The state of the debt. Issues are in it when `env` has the tracker's secret. */
export async function report(options: ReportOptions = {}): Promise<ReportResult> {
  const resolved = resolveOptions(OPTIONS.report, options);
  return asJson(reportJson((await reportOn(await readProjects(resolved), resolved)).report));
}
