import type { Config, Entry } from '../../config/config.js';
import { InputError, ServiceError } from '../../model/errors.js';
import { type Issue, markerOf } from '../../model/issue.js';
import { homeOf } from '../../reconcile/home.js';
import { isWanted } from '../../reconcile/new-items.js';
import type { Sibling } from '../../reconcile/other-projects.js';
import { projectOfIssue } from '../../reconcile/ownership.js';
import { selectorOf } from '../../sources/local/patterns.js';
import { addressOf } from '../../trackers/registry.js';
import { projectsOf } from '../discover.js';
import { isAlreadySynced } from '../onboarding/onboard.js';
import { openProject } from '../open-project.js';
import { type Project, patternsOf, projectOf, refOf } from '../project.js';
import { type ProjectContext, readProject } from './context.js';

type Contents = Omit<Sibling, 'owns' | 'overlaps' | 'goesFirst'> & { project: Project };

/** What each entry's projects hold, read at most once in a run. */
const readings = new WeakMap<Config, { run: string; byEntry: Map<Entry, Promise<Contents[]>> }>();

/** One that cannot be read says so in its own result. Here it has no claim on anything, and has given nothing up. */
function skipFailure(error: unknown): [] {
  if (error instanceof InputError || (error instanceof ServiceError && error.kind !== 'throttled')) return [];
  throw error;
}

async function contentsOf(context: ProjectContext, central: Project): Promise<Contents[]> {
  const { project, source, notJoined } = await openProject(central, context);
  const { documents, snapshot } = await readProject(context, context.run, project, source);
  if (documents.some(({ readable }) => !readable) || snapshot.files.length === 0) return [];
  if (notJoined && !(await isAlreadySynced(context, project))) return [];
  const options = { minPriority: project.entry.minPriority ?? null, unsure: project.entry.findings.unsure };
  const wanted = new Map(
    documents.flatMap(({ items }) =>
      items.flatMap((item) => (isWanted(item, options) ? [[item.key, item] as const] : [])),
    ),
  );
  return [{ id: project.ref.id, name: project.ref.name, project, documents, wanted }];
}

async function readEntry(context: ProjectContext, entry: Entry): Promise<Contents[]> {
  const all: Contents[] = [];
  for (const ref of await projectsOf(context.config, entry, context).catch(skipFailure)) {
    all.push(...(await contentsOf(context, projectOf(context.config, ref)).catch(skipFailure)));
  }
  return all;
}

function readOnce(context: ProjectContext, entry: Entry): Promise<Contents[]> {
  const { config, run } = context;
  const known = readings.get(config);
  const { byEntry } = known?.run === run.id ? known : { byEntry: new Map<Entry, Promise<Contents[]>>() };
  readings.set(config, { run: run.id, byEntry });
  const reading = byEntry.get(entry) ?? readEntry(context, entry);
  byEntry.set(entry, reading);
  // A throttled reading is tried again with its job.
  reading.catch(() => byEntry.delete(entry));
  return reading;
}

/** Whether the entry selects one of this project's very files. */
export function overlaps({ project, snapshot }: ProjectContext, entry: Entry): boolean {
  if (entry.organization || (entry.repository ?? null) !== project.repository) return false;
  const selects = selectorOf(project.root, patternsOf(entry));
  return snapshot.files.some(({ path }) => selects(path));
}

const addressIn = ({ tracker }: Project) => tracker && addressOf(tracker);

const sharesTracker = ({ config, project }: ProjectContext, entry: Entry): boolean =>
  addressIn(projectOf(config, refOf(entry))) === addressIn(project);

/** Whether another entry that writes to this project's tracker reads any of its files. */
export const hasOverlap = (context: ProjectContext): boolean =>
  context.config.entries.some(
    (entry) => entry.name !== context.project.entry.name && overlaps(context, entry) && sharesTracker(context, entry),
  );

/** Says whose an issue is, among the projects that write to this one's tracker. */
export function issueOwners(context: ProjectContext): (issue: Issue) => string | undefined {
  const { config, project, snapshot } = context;
  const repository = homeOf(snapshot)?.repository;
  if (!repository || project.entry.repository === undefined) return (issue) => markerOf(issue)?.project;
  const entries = config.entries
    .filter((entry) => entry.repository === project.entry.repository && sharesTracker(context, entry))
    .map((entry) => ({ name: entry.name, repository, selects: selectorOf(project.root, patternsOf(entry)) }));
  return (issue) => projectOfIssue(issue, entries);
}

/** The other projects that write to this one's tracker, from the entries that `isRelevant` selects. */
export async function readSiblings(context: ProjectContext, isRelevant: (entry: Entry) => boolean): Promise<Sibling[]> {
  const { config, project } = context;
  const ownerOf = issueOwners(context);
  const positionOf = ({ name }: Entry) => config.entries.findIndex((each) => each.name === name);
  const entries = config.entries.filter(
    (entry) =>
      (entry.name !== project.entry.name || entry.organization) && sharesTracker(context, entry) && isRelevant(entry),
  );
  const all = (await Promise.all(entries.map((entry) => readOnce(context, entry)))).flat();
  return all
    .filter(({ id }) => id !== project.ref.id)
    .map((sibling) => {
      const { entry } = sibling.project;
      const isEarlier = positionOf(entry) < positionOf(project.entry);
      const sharesFiles = overlaps(context, entry);
      const owns = (issue: Issue) => ownerOf(issue) === sibling.id;
      return { ...sibling, owns, overlaps: sharesFiles, goesFirst: sharesFiles && isEarlier };
    });
}
