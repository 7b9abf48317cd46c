import { isDashboard } from '../model/dashboard.js';
import { ServiceError } from '../model/errors.js';
import { type Issue, markerOf } from '../model/issue.js';
import { homeOf, isFromElsewhere } from '../reconcile/home.js';
import { isGone } from '../reconcile/matching/sides.js';
import { ProjectState } from '../state/project-state.js';
import type { TrackerOptions } from '../trackers/registry.js';
import { openTracker } from '../trackers/registry.js';
import { closeDashboard, dashboardsOf } from './dashboard/detach.js';
import { dashboardTitle } from './dashboard/find.js';
import type { SyncDeps } from './plan/context.js';
import { openSource, openWriteBack, type Project } from './project.js';
import { retryOnThrottle } from './retry-on-throttle.js';

export interface Detached {
  issue: Issue;
  /** Why it still has our marker. */
  failure: string | null;
}

export type OnProgress = (done: number, total: number) => void;

async function detachIssues(deps: SyncDeps, project: Project, options: TrackerOptions, onProgress: OnProgress) {
  const { config, env, context, dryRun } = deps;
  const { id } = project.ref;
  const tracker = await openTracker({ options, project: id, people: config.people, env, context });
  const memory = ProjectState.of(deps.ledger, project.ref, options);
  const links = await memory.links.all();
  // Another folder's project may have the same name.
  const home = project.repository === null ? homeOf(await (await openSource(project, deps)).read()) : null;
  const isOurs = (issue: Issue) =>
    links.has(issue.id)
      ? (markerOf(issue)?.project ?? id) === id
      : markerOf(issue)?.project === id && !isFromElsewhere(issue, home);
  const all = await retryOnThrottle(context.clock, () => tracker.listAll());
  const title = dashboardTitle(project.ref.name);
  const owner = { names: [{ project: id, home }], title, knownId: (await memory.dashboard())?.issue };
  const issues = [...dashboardsOf(all, owner), ...all.filter((each) => isOurs(each) && !isGone(each))];

  const detached: Detached[] = [];
  for (const listed of issues) {
    onProgress(detached.length, issues.length);
    // The listing may be an hour old by now, and what people have written since must stay.
    const detach = async () => {
      for (const issue of await tracker.read([listed.id])) {
        await tracker.detach(isDashboard(issue) ? await closeDashboard(tracker, issue, title) : issue);
      }
    };
    try {
      if (!dryRun) await retryOnThrottle(context.clock, detach);
      detached.push({ issue: listed, failure: null });
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind === 'auth') throw error;
      detached.push({ issue: listed, failure: error.message });
    }
  }
  if (detached.every(({ failure }) => failure === null)) await memory.erase();
  return detached;
}

/** One may be left from when `writeBack` was on. A project that never had it needs no right to pull requests. */
async function closePullRequest(deps: SyncDeps, project: Project): Promise<void> {
  const writeBack = await openWriteBack(project, deps);
  if (!writeBack) return;
  try {
    const { revision } = await (await openSource(project, deps)).read();
    if (revision) await writeBack.propose({ files: [], summary: [] }, revision);
  } catch (error) {
    const isRefused = error instanceof ServiceError && (error.kind === 'auth' || error.kind === 'not-found');
    if (project.entry.writeBack || !isRefused) throw error;
  }
}

/** Takes our markers and labels from a project, and closes its pull request and dashboard. It can be run again to finish what failed. */
export async function detachProject(deps: SyncDeps, project: Project, onProgress: OnProgress): Promise<Detached[]> {
  if (!deps.dryRun) await retryOnThrottle(deps.context.clock, () => closePullRequest(deps, project));
  return project.tracker ? detachIssues(deps, project, project.tracker, onProgress) : [];
}
