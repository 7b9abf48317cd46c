import { ServiceError } from '../src/model/errors.js';
import { type Issue, markerOf } from '../src/model/issue.js';
import { isGone } from '../src/reconcile/matching/sides.js';
import type { TrackerOptions } from '../src/trackers/options.js';
import { openTracker } from '../src/trackers/registry.js';
import { patiently } from './patience.js';
import type { Planner } from './plan/setting.js';
import { openSource, openWriteBack, type Project } from './project.js';
import { ProjectMemory } from './project-memory.js';

export interface Detached {
  issue: Issue;
  /** Why it still has our marker. */
  failure: string | null;
}

export type OnProgress = (done: number, total: number) => void;

async function detachIssues(planner: Planner, project: Project, options: TrackerOptions, onProgress: OnProgress) {
  const { config, env, context, dryRun } = planner;
  const { id } = project.ref;
  const tracker = await openTracker({ options, project: id, people: config.people, env, context });
  const memory = ProjectMemory.of(planner.ledger, project, options);
  const links = await memory.links.all();
  const isOurs = (issue: Issue) => (markerOf(issue)?.project ?? (links.has(issue.id) ? id : null)) === id;
  const issues = (await patiently(context.clock, () => tracker.listAll())).filter(
    (each) => isOurs(each) && !isGone(each),
  );

  const detached: Detached[] = [];
  for (const listed of issues) {
    onProgress(detached.length, issues.length);
    // The listing may be an hour old by now, and what people have written since must stay.
    const detach = async () => {
      for (const issue of await tracker.read([listed.id])) await tracker.detach(issue);
    };
    try {
      if (!dryRun) await patiently(context.clock, detach);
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
async function closePullRequest(planner: Planner, project: Project): Promise<void> {
  const writeBack = await openWriteBack(project, planner);
  if (!writeBack) return;
  try {
    const { revision } = await (await openSource(project, planner)).read();
    if (revision) await writeBack.propose({ files: [], summary: [] }, revision);
  } catch (error) {
    const isRefused = error instanceof ServiceError && (error.kind === 'auth' || error.kind === 'not-found');
    if (project.entry.writeBack || !isRefused) throw error;
  }
}

/** Takes our markers, labels and pull request from a project. It can be run again to finish what failed. */
export async function detachProject(planner: Planner, project: Project, onProgress: OnProgress): Promise<Detached[]> {
  if (!planner.dryRun) await patiently(planner.context.clock, () => closePullRequest(planner, project));
  return project.tracker ? detachIssues(planner, project, project.tracker, onProgress) : [];
}
