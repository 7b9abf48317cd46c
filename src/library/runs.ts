import { planOnce, type RunOnceRequest, syncOnce } from '../../jobs/run-once.js';
import { loadConfig } from '../config/load.js';
import { InputError, type ServiceError } from '../model/errors.js';
import { publicItem } from '../model/item.js';
import { isComplete, type RunResult } from '../model/run.js';
import { isSelected } from '../reconcile/input.js';
import { overridesSchema } from '../sync/handlers.js';
import { foldersToPull, type ProjectPull, pullJobs, writePulled } from '../sync/pull.js';
import type { PlanOptions, PullOptions, Resolved, RunOptions, SyncOptions } from './options.js';
import type { PlanResult } from './results.js';

export type RunInput<Given extends RunOptions> = Resolved<Given> & Pick<RunOnceRequest, 'onRateLimit'>;

export interface FinishedRun {
  result: RunResult;
  failures: readonly ServiceError[];
  digest?: string | undefined;
  runId?: string | undefined;
}

export async function requestFor(options: RunInput<RunOptions>): Promise<RunOnceRequest> {
  const { cwd, env, project, today, signal, onProgress, onRateLimit } = options;
  const config = await loadConfig(options.config, cwd);
  const projects = project === undefined ? undefined : [project];
  return { config, env, projects, today, overrides: overridesSchema.parse(options), signal, onProgress, onRateLimit };
}

/** A mistyped item would otherwise look like a run with nothing to do. */
function requireItem({ projects }: RunResult, selector: string | undefined): void {
  // The item of a close may have left its document.
  if (selector === undefined || projects.some(({ error, changes }) => error !== null || changes.length > 0)) return;
  if (projects.some(({ items }) => items.some((item) => isSelected(item, selector)))) return;
  throw new InputError(`--item ${selector} matches no item. Give an ID, a key or path:line, as "debtsync scan" shows.`);
}

export async function planRun(options: RunInput<PlanOptions>): Promise<FinishedRun> {
  const { result, digestPreview } = await planOnce({ ...(await requestFor(options)), previewDigest: options.digest });
  requireItem(result, options.item);
  return { result, failures: [], digest: digestPreview ?? undefined };
}

/** `channelsTold` is null when the configuration has no channel, or the digest is deferred. */
export async function syncRun(
  options: RunInput<SyncOptions>,
): Promise<FinishedRun & { channelsTold: string[] | null }> {
  const request = await requestFor(options);
  const { runId, result, failures, channelsTold } = await syncOnce({ ...request, isWatch: options.deferDigest });
  requireItem(result, options.item);
  const mayTell = request.config.channels.length > 0 && !options.deferDigest;
  return { runId, result, failures, channelsTold: mayTell ? channelsTold : null };
}

/** A run that only plans, with a plan job that keeps the edits. No file is written unless every project was planned. */
export async function pullRun(options: RunInput<PullOptions>): Promise<ProjectPull[]> {
  const request = await requestFor(options);
  const folders = await foldersToPull(request.config, options, options.env);
  const { handlers, collect } = pullJobs(folders);
  const { result } = await planOnce({ ...request, projects: request.projects ?? [...folders.keys()], handlers });
  const pulls = collect(result);
  requireItem(result, options.item);
  if (!options.dryRun) await writePulled(pulls);
  return pulls;
}

export const runJson = ({ result: { today, projects }, failures, digest, runId }: FinishedRun): PlanResult => ({
  version: 1,
  today,
  runId: projects.some(({ changes }) => changes.some(({ outcome }) => outcome === 'applied')) ? runId : undefined,
  complete: failures.length === 0 && projects.every(isComplete),
  failures: failures.map(({ message }) => message),
  projects: projects.map(({ name, items, changes, findings, error, webUrl, pullRequestUrl, dashboardUrl }) => {
    return { name, items: items.map(publicItem), changes, findings, error, webUrl, pullRequestUrl, dashboardUrl };
  }),
  digest,
});
