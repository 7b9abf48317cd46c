import type { Config, Entry } from '../config/config.js';
import type { RepositoryConfig } from '../config/repository-config.js';
import type { ReadingOptions } from '../documents/options.js';
import { InputError } from '../model/errors.js';
import type { Environment, ServiceContext } from '../model/service.js';
import type { Source, SourceFile, WriteBack } from '../model/source.js';
import type { FileSelection } from '../sources/descriptor.js';
import { selectorOf } from '../sources/local/patterns.js';
import { LocalSource } from '../sources/local/source.js';
import { giteaUrlOf, openHost } from '../sources/registry.js';
import { completeTracker, type TrackerOptions } from '../trackers/registry.js';
import type { ProjectRef } from './handlers.js';

export interface Services {
  env: Environment;
  context: ServiceContext;
}

/** One set of documents and its tracker. An entry is one project, or one for each repository of an organisation. */
export interface Project {
  ref: ProjectRef;
  entry: Entry;
  /** The folder of its local documents. */
  root: string;
  /** The repository of its documents, or null when they are on disk. */
  repository: string | null;
  tracker: TrackerOptions | null;
  /** Set when the repository's own `debtsync.yaml` has been merged into `entry`. */
  ownConfig?: OwnConfig | undefined;
}

export interface OwnConfig extends Omit<RepositoryConfig, 'entry'> {
  file: SourceFile;
  /** The entry as the central configuration has it. */
  central: Entry;
}

export const refOf = ({ name }: Entry): ProjectRef => ({ id: name, name, entry: name, repository: null });

export function projectOf({ entries, root, file }: Config, ref: ProjectRef): Project {
  const entry = entries.find(({ name }) => name === ref.entry);
  if (!entry) throw new InputError(`${file} no longer has the project "${ref.entry}".`);
  const repository = ref.repository ?? entry.repository ?? null;
  const tracker = entry.tracker ? completeTracker(entry.tracker, repository) : null;
  return { ref, entry, root, repository, tracker };
}

/** An entry that holds answers for one file of a listed folder or glob adds no pattern: that file is free to go. */
export function patternsOf({ documents }: Entry): string[] {
  const all = documents.map((document) => (typeof document === 'string' ? { path: document } : document));
  const isListed = selectorOf(
    '.',
    all.flatMap(({ path, answers }) => (answers ? [] : path)),
  );
  return all.flatMap(({ path, answers }) => (answers && !path.includes('*') && isListed(path) ? [] : path));
}

export type DocumentOptions = ReadingOptions & Pick<Entry, 'onRemoved'>;

/** The project's options, overridden by each entry of `documents` that selects the path, in order. */
export function documentOptions({ entry, root }: Pick<Project, 'entry' | 'root'>): (path: string) => DocumentOptions {
  const shared: DocumentOptions = { ...entry.reading, onRemoved: entry.onRemoved };
  const special = entry.documents.flatMap((document) => {
    if (typeof document === 'string') return [];
    const { path, ...options } = document;
    return { selects: selectorOf(root, [path]), options };
  });
  return (path) =>
    special.reduce((sofar, { selects, options }) => (selects(path) ? { ...sofar, ...options } : sofar), shared);
}

/** An organisation's patterns are places to look, and a repository is free to use none. Its own must all match. */
export const mayLackDocuments = ({ entry, ownConfig }: Pick<Project, 'entry' | 'ownConfig'>): boolean =>
  entry.organization !== undefined && !ownConfig?.namesDocuments;

export const selectionIn = (project: Project): FileSelection => ({
  patterns: patternsOf(project.entry),
  areAlternatives: mayLackDocuments(project),
});

export const localSourceOf = (entry: Entry, root: string, env: Environment): LocalSource =>
  new LocalSource({ root, patterns: patternsOf(entry), branch: entry.branch, env, giteaUrl: giteaUrlOf(entry.host) });

/** The documents that `project` selects as it stands. `openProject` first reads the repository's own options. */
export async function openSource(project: Project, services: Services): Promise<Source> {
  const { entry, root, repository } = project;
  const branch = entry.branch ?? null;
  if (repository === null) return localSourceOf(entry, root, services.env);
  return (await openHost(entry.host, services)).source({ repository, branch, ...selectionIn(project) });
}

/** Null for documents on disk. */
export async function openWriteBack(
  { ref, entry, repository }: Project,
  services: Services,
): Promise<WriteBack | null> {
  if (repository === null) return null;
  return (await openHost(entry.host, services)).writeBack({ repository, project: ref.id });
}
