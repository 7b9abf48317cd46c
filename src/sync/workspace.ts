import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import type { Config, Entry } from '../config/config.js';
import { ConfigError } from '../config/config-error.js';
import { DEFAULT_FILE } from '../config/load.js';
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
import { findCheckout, NO_PROVENANCE, readOrigin } from '../sources/local/checkout.js';
import { findLikelyDocuments } from '../sources/local/likely-documents.js';
import { pathFrom, selectorOf } from '../sources/local/patterns.js';
import { LocalSource } from '../sources/local/source.js';
import { giteaUrlOf } from '../sources/registry.js';
import { type LoadedConfig, loadForReading } from './checkout-config.js';
import { projectsOf } from './discover.js';
import { inCheckout, openProject } from './open-project.js';
import {
  documentOptions,
  mayLackDocuments,
  type OwnConfig,
  openSource,
  type Project,
  patternsOf,
  projectOf,
  type Services,
} from './project.js';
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
  /** The repository's own `debtsync.yaml`, where it is part of `entry`. */
  ownConfig?: OwnConfig | undefined;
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
    const [checkout, origin] = await Promise.all([
      findCheckout(folder, env),
      readOrigin(folder, env, giteaUrlOf(entry.host)),
    ]);
    if ('top' in checkout && origin?.repository?.toLowerCase() === repository) return checkout.top;
  }
  return null;
}

async function selectProject(
  { config, ownConfig }: LoadedConfig,
  central: Project,
  request: ReadRequest,
  services: Services,
): Promise<DocumentSet> {
  const openIn = async (root: string) => {
    const project = await inCheckout(config, central, root);
    return { project, source: await openSource({ ...project, repository: null }, services) };
  };
  const root = await localFolderOf(config, central.entry, request, services.env);
  const { project, source } = await (root === null ? openProject(central, { ...services, config }) : openIn(root));
  const { ref, entry } = project;
  return {
    name: ref.name,
    source,
    entry,
    optionsFor: documentOptions(project),
    ownConfig: project.ownConfig ?? ownConfig,
  };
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
  const isOneOfMany = !hasPaths && entry?.organization !== undefined && (request.project ?? entry.name) === entry.name;
  const areAlternatives = !hasPaths && entry !== null && mayLackDocuments({ ...set, entry });
  if (snapshot.files.length === 0 && isOneOfMany && areAlternatives) return [];
  if ((snapshot.files.length === 0 && !isOneOfMany) || (hasPaths && snapshot.unmatched.length > 0)) {
    throw new InputError(`No file matches ${listOf(snapshot.unmatched)}.`);
  }
  const timezone = entry?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [
    {
      ...set,
      snapshot: areAlternatives ? { ...snapshot, unmatched: [] } : snapshot,
      documents: (await readWithPlans(snapshot.files, optionsFor, source)).documents,
      options: entry?.findings ?? findingOptions.parse({}),
      people: config?.people ?? {},
      today: request.today ?? dayIn(timezone, Date.now()),
    },
  ];
}

/** A repository with a mistake in its own file stops no other. The file stands as its one document, which is unreadable. */
async function unreadProject(
  project: Project,
  { file: path, mistakes }: ConfigError,
  { today }: ReadRequest,
  services: Services,
): Promise<ReadProject> {
  const { ref, entry } = project;
  const diagnostics = [...mistakes];
  return {
    name: ref.name,
    source: await openSource(project, services),
    entry,
    optionsFor: () => ({}),
    snapshot: { ...NO_PROVENANCE, files: [], unreadable: [], unmatched: [], isPrivate: null },
    documents: [{ path, items: [], questions: [], diagnostics, readable: false, reviewOn: null, updatedOn: null }],
    options: { ...entry.findings, rules: { 'no-items': 'off' } },
    people: {},
    today: today ?? dayIn(entry.timezone, Date.now()),
  };
}

/** A project that is normally read from GitHub is read from its checkout, when the configuration is in one. */
export async function readWorkspace(request: ReadRequest, services: Services): Promise<Workspace> {
  const { cwd, paths = [], config: file, project } = request;
  const isConfigured = file !== undefined || project !== undefined || existsSync(resolve(cwd, DEFAULT_FILE));
  const loaded = isConfigured ? await loadForReading(request, services.env) : null;
  if (paths.length > 0 || !loaded) {
    const config = loaded?.config ?? null;
    const set = await selectPaths(request, config, services.env);
    return { config, projects: await read(set, config, request, true) };
  }
  const { config } = loaded;
  const selected = await selectedProjects(config, selectionOf(config, request), services);
  const readOne = async (each: Project) => {
    try {
      return await read(await selectProject(loaded, each, request, services), config, request, false);
    } catch (error) {
      if (!(error instanceof ConfigError) || selected.length === 1) throw error;
      return [await unreadProject(each, error, request, services)];
    }
  };
  const limit = pLimit(config.runtime.concurrency);
  return { config, projects: (await Promise.all(selected.map((each) => limit(readOne, each)))).flat() };
}
