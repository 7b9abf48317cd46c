import type { Config } from '../../config/config.js';
import { type Day, dayIn } from '../../model/day.js';
import type { Document } from '../../model/document.js';
import { InputError } from '../../model/errors.js';
import type { Issue } from '../../model/issue.js';
import type { Ledger } from '../../model/ledger.js';
import type { FileSet, Snapshot, Source, SourceFile } from '../../model/source.js';
import { decodeText } from '../../model/text.js';
import type { Tracker } from '../../model/tracker.js';
import { ProjectState } from '../../state/project-state.js';
import { openTracker, type TrackerOptions } from '../../trackers/registry.js';
import type { Run } from '../handlers.js';
import { type DocumentOptions, documentOptions, mayLackDocuments, type Project, type Services } from '../project.js';
import { type KeptTitles, keepOf, type Reader } from '../reading/request.js';
import type { RunLimit } from './run-limit.js';

type KeptIn = (path: string) => KeptTitles | undefined;

const NO_FILES: FileSet = { files: [], unreadable: [] };

/** What every project of a process is planned with. */
export interface SyncDeps extends Services {
  config: Config;
  ledger: Ledger;
  read: Reader;
  runLimit: RunLimit;
  onboardingLimit: RunLimit;
  /** Open no pull request. The ledger is then a scratch one. */
  dryRun: boolean;
}

/** What was fetched for a project before its turn, in requests that it shared with others. */
export interface FetchedAhead {
  snapshot: Snapshot;
  /** The project's tracker, and the answer of its `listOurs`. */
  listed?: { tracker: Tracker; ours: Issue[] } | undefined;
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
  listed?: FetchedAhead['listed'];
}

const requested = (files: readonly SourceFile[], optionsFor: ProjectContext['optionsFor'], keptIn?: KeptIn) =>
  files.map(({ path, bytes }) => ({
    path,
    bytes,
    options: { ...optionsFor(path), keep: undefined },
    kept: keptIn?.(path),
  }));

export async function readProject(
  deps: SyncDeps,
  run: Run,
  project: Project,
  source: Source,
  ahead?: FetchedAhead,
): Promise<ProjectContext> {
  const snapshot = ahead?.snapshot ?? (await source.read());
  const [unreadable] = snapshot.unreadable;
  if (unreadable) throw new InputError(`${unreadable.path} cannot be read: ${unreadable.reason}.`);
  const optionsFor = documentOptions(project);
  const files = requested(snapshot.files, optionsFor);
  const alone = await deps.read({ files, plans: NO_FILES });
  const linked = alone.missingPlans.length > 0 ? await source.linked(alone.missingPlans) : NO_FILES;
  const hasPlans = linked.files.length + linked.unreadable.length > 0;
  const { documents } = hasPlans ? await deps.read({ files, plans: linked }) : alone;
  return {
    ...deps,
    run,
    project,
    today: run.today ?? dayIn(project.entry.timezone, run.startedAt),
    source,
    snapshot,
    optionsFor,
    documents,
    plans: { ...linked, files: [...snapshot.files, ...linked.files] },
    listed: ahead?.listed,
  };
}

/** The project with its documents, or `only` one of them, read again under the reader's `keep` option. */
export async function readAgain(context: ProjectContext, keptIn: KeptIn, only?: string): Promise<ProjectContext> {
  const { snapshot, plans } = context;
  const chosen = new Set(snapshot.files.filter(({ path }) => only === undefined || path === only));
  const { documents } = await context.read({
    files: requested([...chosen], context.optionsFor, keptIn),
    plans: { ...plans, files: plans.files.filter((file) => !chosen.has(file)) },
  });
  const optionsFor = (path: string) => {
    const kept = keptIn(path);
    return { ...context.optionsFor(path), keep: kept && keepOf(kept) };
  };
  return { ...context, optionsFor, documents };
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
  { config: { people }, env, context, ledger, listed }: SyncDeps & Pick<ProjectContext, 'listed'>,
  run: Run,
  { ref }: Project,
  options: TrackerOptions,
) {
  const tracker = listed?.tracker ?? (await openTracker({ options, project: ref.id, people, env, context }));
  const profile = await tracker.describe();
  const state = ProjectState.of(ledger, ref, options);
  await state.takeOver({ run: run.id, project: ref.id, tracker: options, people });
  return { tracker, profile, state };
}
