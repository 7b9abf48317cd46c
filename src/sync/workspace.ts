import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import type { Config, Entry } from '../config/config.js';
import { DEFAULT_FILE, loadConfig } from '../config/load.js';
import type { ReadingOptions } from '../documents/options.js';
import { readWithPlans } from '../documents/read.js';
import { type FindingOptions, findingOptions } from '../findings/options.js';
import { type Day, dayIn } from '../model/day.js';
import type { Document } from '../model/document.js';
import { InputError } from '../model/errors.js';
import type { People } from '../model/people.js';
import type { Environment } from '../model/service.js';
import type { Snapshot, Source } from '../model/source.js';
import { listOf } from '../model/words.js';
import { findCheckout, readOrigin } from '../sources/local/checkout.js';
import { findLikelyDocuments } from '../sources/local/likely-documents.js';
import { pathFrom, selectorOf } from '../sources/local/patterns.js';
import { LocalSource } from '../sources/local/source.js';
import { projectsOf } from './discover.js';
import { documentOptions, openSource, type Project, patternsOf, projectOf, type Services } from './project.js';
import { isNamed, noSuchRepository, type ProjectSelection, selectProjects } from './selection.js';

/** Which documents to read: `paths`, or else the configured ones, or else the likely ones. */
export interface ReadRequest {
  /** The folder that `paths` and `config` are relative to. */
  cwd: string;
  paths?: readonly string[];
  config?: string;
  project?: string;
  today?: Day;
}

interface DocumentSet {
  name: string;
  source: Source;
  /** Null without a configuration. */
  entry: Entry | null;
  optionsFor: (path: string) => ReadingOptions;
}

/** A project as read, with all that `inspectDocuments` needs. */
export interface ReadProject extends DocumentSet {
  snapshot: Snapshot;
  documents: Document[];
  options: FindingOptions;
  people: People;
  today: Day;
}

export interface Workspace {
  config: Config | null;
  projects: ReadProject[];
}

/** Files that are named are read with the options of the project that they belong to. */
async function selectPaths(request: ReadRequest, config: Config | null, env: Environment): Promise<DocumentSet> {
  const { paths = [] } = request;
  const root = resolve(request.cwd);
  const patterns = paths.length > 0 ? paths : await findLikelyDocuments(root, env);
  if (patterns.length === 0) {
    throw new InputError('No likely debt document was found here. Name one, as in: debtsync scan docs/DEBT.md');
  }
  const source = new LocalSource({ root, patterns, env });
  const name = basename(root) || 'documents';
  if (!config) return { name, source, entry: null, optionsFor: () => ({}) };
  const { entries } = selectionOf(config, request);
  const fromConfig = (path: string) => pathFrom(config.root, `${root}/${pathFrom(root, path)}`);
  const ownerOf = (path: string) => entries.find((each) => selectorOf(config.root, patternsOf(each))(fromConfig(path)));
  const entry = patterns.map(ownerOf).find(Boolean) ?? entries[0] ?? null;
  const optionsFor = (path: string) => {
    const owner = ownerOf(path) ?? entry;
    return owner ? documentOptions({ entry: owner, root: config.root })(fromConfig(path)) : {};
  };
  return { name: entry?.name ?? name, source, entry, optionsFor };
}

export const selectionOf = (config: Config, { project }: Pick<ReadRequest, 'project'>): ProjectSelection =>
  selectProjects(config, project === undefined ? undefined : [project]);

/** Lists the organisations among the selection. Throws for a repository that none of them has. */
export async function selectedProjects(config: Config, { entries, names }: ProjectSelection, services: Services) {
  const refs = (await Promise.all(entries.map((entry) => projectsOf(config, entry, services, names)))).flat();
  const unknown = names.find(
    (name) => !entries.some((entry) => entry.name === name) && !refs.some((ref) => isNamed(ref, [name])),
  );
  if (unknown !== undefined) throw noSuchRepository(unknown);
  return refs.map((ref) => projectOf(config, ref));
}

/**
 * Where an entry's documents are on this disk, if they are. Those of a repository are in its checkout, when the
 * configuration is in one; or when the working folder is, and the request names that repository as its project.
 */
export async function localFolderOf(config: Config, entry: Entry, { cwd, project }: ReadRequest, env: Environment) {
  if (!entry.repository && !entry.organization) return config.root;
  const named = project === entry.name ? undefined : project;
  const repository = (entry.repository ?? named)?.toLowerCase();
  if (repository === undefined) return null;
  for (const folder of named === undefined ? [config.root] : [cwd, config.root]) {
    const [checkout, origin] = await Promise.all([findCheckout(folder, env), readOrigin(folder, env)]);
    if ('top' in checkout && origin?.repository?.toLowerCase() === repository) return checkout.top;
  }
  return null;
}

async function selectProject(
  config: Config,
  project: Project,
  request: ReadRequest,
  services: Services,
): Promise<DocumentSet> {
  const { ref, entry } = project;
  const root = await localFolderOf(config, entry, request, services.env);
  const source = await openSource(root === null ? project : { ...project, root, repository: null }, services);
  return { name: ref.name, source, entry, optionsFor: documentOptions(project) };
}

async function read(
  set: DocumentSet,
  config: Config | null,
  request: ReadRequest,
  hasPaths: boolean,
): Promise<ReadProject[]> {
  const { source, entry, optionsFor } = set;
  const snapshot = await source.read();
  const [unreadable] = snapshot.unreadable;
  if (unreadable) throw new InputError(`${unreadable.path} cannot be read: ${unreadable.reason}.`);
  // An organisation's patterns are places to look, and a repository is free to use none of them.
  const isInOrganization = !hasPaths && entry?.organization !== undefined;
  if (snapshot.files.length === 0 && isInOrganization && (request.project ?? entry.name) === entry.name) return [];
  if (snapshot.files.length === 0 || (hasPaths && snapshot.unmatched.length > 0)) {
    throw new InputError(`No file matches ${listOf(snapshot.unmatched)}.`);
  }
  const timezone = entry?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [
    {
      ...set,
      snapshot: isInOrganization ? { ...snapshot, unmatched: [] } : snapshot,
      documents: (await readWithPlans(snapshot.files, optionsFor, source)).documents,
      options: entry?.findings ?? findingOptions.parse({}),
      people: config?.people ?? {},
      today: request.today ?? dayIn(timezone, Date.now()),
    },
  ];
}

/** A project that is normally read from GitHub is read from its checkout, when the configuration is in one. */
export async function readWorkspace(request: ReadRequest, services: Services): Promise<Workspace> {
  const { cwd, paths = [], config: file, project } = request;
  const isConfigured = file !== undefined || project !== undefined || existsSync(resolve(cwd, DEFAULT_FILE));
  const config = isConfigured ? await loadConfig(file, cwd) : null;
  if (paths.length > 0 || !config) {
    return { config, projects: await read(await selectPaths(request, config, services.env), config, request, true) };
  }
  const selected = await selectedProjects(config, selectionOf(config, request), services);
  const limit = pLimit(config.runtime.concurrency);
  const projects = await Promise.all(
    selected.map((each) =>
      limit(async () => read(await selectProject(config, each, request, services), config, request, false)),
    ),
  );
  return { config, projects: projects.flat() };
}
