import type { Config } from '../../config/config.js';
import { readDocuments, readWithPlans } from '../../documents/read.js';
import { type Day, dayIn } from '../../model/day.js';
import type { Document } from '../../model/document.js';
import { InputError } from '../../model/errors.js';
import type { Ledger } from '../../model/ledger.js';
import type { FileSet, Snapshot, Source } from '../../model/source.js';
import { decodeText } from '../../model/text.js';
import { ProjectState } from '../../state/project-state.js';
import { openTracker, type TrackerOptions } from '../../trackers/registry.js';
import type { Run } from '../handlers.js';
import { type DocumentOptions, documentOptions, mayLackDocuments, type Project, type Services } from '../project.js';
import type { RunLimit } from './run-limit.js';

/** What every project of a process is planned with. */
export interface SyncDeps extends Services {
  config: Config;
  ledger: Ledger;
  runLimit: RunLimit;
  onboardingLimit: RunLimit;
  /** Open no pull request. The ledger is then a scratch one. */
  dryRun: boolean;
}

/** One project on one night, with its documents read. */
export interface ProjectContext extends SyncDeps {
  run: Run;
  project: Project;
  today: Day;
  source: Source;
  snapshot: Snapshot;
  optionsFor: (path: string) => DocumentOptions;
  documents: Document[];
  /** The files that rows of the documents may link to. */
  plans: FileSet;
}

export async function readProject(deps: SyncDeps, run: Run, project: Project, source: Source): Promise<ProjectContext> {
  const snapshot = await source.read();
  const [unreadable] = snapshot.unreadable;
  if (unreadable) throw new InputError(`${unreadable.path} cannot be read: ${unreadable.reason}.`);
  const optionsFor = documentOptions(project);
  return {
    ...deps,
    run,
    project,
    today: run.today ?? dayIn(project.entry.timezone, run.startedAt),
    source,
    snapshot,
    optionsFor,
    ...(await readWithPlans(snapshot.files, optionsFor, source)),
  };
}

/** The project with its documents, or `only` one of them, read again under the reader's `keep` option. */
export function readAgain(
  context: ProjectContext,
  keepIn: (path: string) => DocumentOptions['keep'],
  only?: string,
): ProjectContext {
  const optionsFor = (path: string) => ({ ...context.optionsFor(path), keep: keepIn(path) });
  const files = context.snapshot.files.filter(({ path }) => only === undefined || path === only);
  return { ...context, optionsFor, documents: readDocuments(files, optionsFor, context.plans) };
}

/** A file with nothing in it is a failed download or a bad merge far more often than a finished backlog. */
export function withoutBlanks({ snapshot, documents }: ProjectContext): Document[] {
  const blank = snapshot.files.filter(({ bytes }) => /^[\s\0]*$/.test(decodeText(bytes).text));
  return documents.filter((document) => !blank.some(({ path }) => path === document.path));
}

/** Throws when there is nothing to read at all. With issues at stake, the brakes speak instead. */
export function requireDocuments({ snapshot, documents, project }: ProjectContext): void {
  if (documents.some(({ readable }) => readable)) return;
  const [first] = documents;
  if (first) {
    const [diagnostic] = first.diagnostics;
    throw new InputError(`${first.path}:${diagnostic?.line ?? 1}: ${diagnostic?.message ?? 'it cannot be read.'}`);
  }
  if (mayLackDocuments(project)) return;
  const where = project.repository ?? project.root;
  throw new InputError(`Project ${project.ref.name}: no file in ${where} matches ${snapshot.unmatched.join(', ')}.`);
}

/** Opens the project's tracker and makes this run the one that may write to it. Jobs of any earlier plan then give up. */
export async function takeOver(
  { config: { people }, env, context, ledger }: SyncDeps,
  run: Run,
  { ref }: Project,
  options: TrackerOptions,
) {
  const tracker = await openTracker({ options, project: ref.id, people, env, context });
  const profile = await tracker.describe();
  const state = ProjectState.of(ledger, ref, options);
  await state.takeOver({ run: run.id, project: ref.id, tracker: options, people });
  return { tracker, profile, state };
}
