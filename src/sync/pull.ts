import { resolve } from 'node:path';
import type { Config } from '../config/config.js';
import { InputError, ServiceError } from '../model/errors.js';
import type { Finding } from '../model/finding.js';
import { emptyResult, type RunResult } from '../model/run.js';
import type { Environment } from '../model/service.js';
import type { SourceFile } from '../model/source.js';
import { isSelected } from '../reconcile/input.js';
import { renderDiff } from '../reports/terminal/diff.js';
import { plainStyle } from '../reports/terminal/style.js';
import { createFile, replaceFile } from '../sources/local/replace.js';
import { createHandlers, type HandlerDeps, syncDepsOf } from './create-handlers.js';
import { answersInFile, fileForAnswers } from './dashboard/answers-home.js';
import type { JobHandlers, Run } from './handlers.js';
import { inCheckout } from './open-project.js';
import { readProject, type SyncDeps } from './plan/context.js';
import { reconcile } from './plan/reconcile.js';
import { writeEdits } from './plan/write-back.js';
import { localSourceOf, type Project, projectOf } from './project.js';
import { localFolderOf, type ReadRequest, selectionOf } from './workspace.js';

/** What the tracker's changes do to one project's documents. */
export interface ProjectPull {
  name: string;
  root: string;
  /** One line for each item that is edited, and each answer that is stored. */
  edits: string[];
  /** `before` is null for a new file. */
  files: { before: SourceFile | null; after: SourceFile }[];
  /** The differences that are left to settle by hand. */
  findings: Finding[];
}

async function planPull(deps: SyncDeps, run: Run, project: Project) {
  const { ref, root, entry, tracker } = project;
  if (!tracker) return null;
  const source = localSourceOf(entry, root, deps.env);
  const { plan, context, dashboard } = await reconcile(await readProject(deps, run, project, source), tracker);
  const written = writeEdits(context, plan);
  const edited = new Set(plan.edits.map(({ item }) => item));
  const selected = new Set(plan.items.filter((item) => isSelected(item, run.overrides.item)).map(({ key }) => key));
  const left = plan.findings.filter(
    ({ rule, item }) =>
      item !== null && selected.has(item) && (rule === 'conflict' || (rule === 'drift' && !edited.has(item))),
  );
  const files = written.files.map((after) => ({
    before: context.snapshot.files.find(({ path }) => path === after.path) ?? null,
    after,
  }));
  const pull = { name: ref.name, root, edits: written.summary, files, findings: [...written.findings, ...left] };
  const answers = run.overrides.item === undefined ? (dashboard?.answers ?? []) : [];
  const toStore = answers.length > 0 ? { context, answers, file: await fileForAnswers(context) } : null;
  return { pull, items: plan.items, toStore };
}

type PlannedPull = NonNullable<Awaited<ReturnType<typeof planPull>>>;

/** Adds the answers given on each dashboard. Projects may share a configuration file, so each goes on from the last. */
function withStoredAnswers(planned: readonly PlannedPull[]): ProjectPull[] {
  const latest = new Map<string, Uint8Array>();
  return planned.map(({ pull, toStore }) => {
    if (!toStore) return pull;
    const { context, answers, file } = toStore;
    const location = resolve(pull.root, file?.path ?? '');
    const before = file && { ...file, bytes: latest.get(location) ?? file.bytes };
    const { files, summary, findings } = answersInFile(context, answers, before);
    for (const { bytes } of files) latest.set(location, bytes);
    return {
      ...pull,
      edits: [...pull.edits, ...summary],
      files: [...pull.files, ...files.map((after) => ({ before, after }))],
      findings: [...pull.findings, ...findings],
    };
  });
}

/** The folders of the selected projects that have both a tracker and documents on this disk, by entry name. */
export async function foldersToPull(
  config: Config,
  request: ReadRequest,
  env: Environment,
): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const entry of selectionOf(config, request).entries) {
    const folder = entry.tracker ? await localFolderOf(config, entry, request, env) : null;
    if (folder !== null) folders.set(entry.name, folder);
  }
  if (folders.size > 0) return folders;
  throw new InputError(
    'No project has both a tracker and documents on this disk. Run it in a checkout, or set writeBack.',
  );
}

/** Plan jobs that work out edits instead of changes, and a way to collect those once the run is over. */
export function pullJobs(folders: ReadonlyMap<string, string>) {
  const pulls = new Map<string, PlannedPull>();
  const refusals: InputError[] = [];

  const handlers = (deps: HandlerDeps): JobHandlers => ({
    ...createHandlers(deps),
    async plan(run, ref) {
      const root = folders.get(ref.entry);
      if (root === undefined) return null;
      const inFolder = inCheckout(deps.config, projectOf(deps.config, ref), root);
      const planned = await inFolder
        .then((project) => planPull(syncDepsOf(deps), run, project))
        .catch((error) => {
          if (error instanceof InputError) refusals.push(error);
          throw error;
        });
      if (!planned) return null;
      pulls.set(ref.name, planned);
      return { result: { ...emptyResult(ref.name), items: planned.items }, batches: [] };
    },
  });

  /** Throws unless every project was planned. */
  const collect = ({ projects }: RunResult): ProjectPull[] =>
    withStoredAnswers(
      projects.flatMap(({ name, error }) => {
        if (error !== null) throw refusals[0] ?? new ServiceError('permanent', error);
        return pulls.get(name) ?? [];
      }),
    );

  return { handlers, collect };
}

export async function writePulled(pulls: readonly ProjectPull[]): Promise<void> {
  for (const { root, files } of pulls)
    for (const { before, after } of files)
      await (before ? replaceFile(root, before, after.bytes) : createFile(root, after));
}

export const pullJson = (pulls: readonly ProjectPull[]) => ({
  version: 1 as const,
  projects: pulls.map(({ name, edits, files, findings }) => ({
    name,
    edits,
    files: files.map(({ before, after }) => ({ path: after.path, diff: renderDiff(before, after, plainStyle) })),
    findings,
  })),
});
