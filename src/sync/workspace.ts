import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import pLimit from 'p-limit';
import { type Config, type Entry, selectEntries } from '../config/config.js';
import { DEFAULT_FILE, loadConfig } from '../config/load.js';
import type { ReadingOptions } from '../documents/options.js';
import { readDocuments } from '../documents/read.js';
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
import { documentOptions, openSource, patternsOf, projectOf, type Services } from './project.js';

/** Which documents to read: `paths`, or else the configured ones, or else the likely ones. */
export interface ReadRequest {
  /** The folder that `paths` and `config` are relative to. */
  cwd: string;
  paths?: readonly string[];
  config?: string;
  project?: string;
  today?: Day;
}

interface Selection {
  name: string;
  source: Source;
  /** Null without a configuration. */
  entry: Entry | null;
  optionsFor: (path: string) => ReadingOptions;
}

/** A project as read, with all that `inspectDocuments` needs. */
export interface ReadProject extends Selection {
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

/** Files named on the command line are read with the options of the project that they belong to. */
async function selectPaths(request: ReadRequest, config: Config | null, env: Environment): Promise<Selection> {
  const { paths = [], project } = request;
  const root = resolve(request.cwd);
  const patterns = paths.length > 0 ? paths : await findLikelyDocuments(root, env);
  if (patterns.length === 0) {
    throw new InputError('No likely debt document was found here. Name one, as in: debtsync scan docs/DEBT.md');
  }
  const source = new LocalSource({ root, patterns, env });
  const name = basename(root) || 'documents';
  if (!config) return { name, source, entry: null, optionsFor: () => ({}) };
  const entries = selectEntries(config, project);
  const fromConfig = (path: string) => pathFrom(config.root, `${root}/${pathFrom(root, path)}`);
  const ownerOf = (path: string) => entries.find((each) => selectorOf(config.root, patternsOf(each))(fromConfig(path)));
  const entry = patterns.map(ownerOf).find(Boolean) ?? entries[0] ?? null;
  const optionsFor = (path: string) => {
    const owner = ownerOf(path) ?? entry;
    return owner ? documentOptions({ entry: owner, root: config.root })(fromConfig(path)) : {};
  };
  return { name: entry?.name ?? name, source, entry, optionsFor };
}

/** The checkout around the configuration, if it is one of the repository that this entry would read from GitHub. */
export async function checkoutOf(entry: Entry, config: Config, env: Environment): Promise<string | null> {
  if (!entry.repository) return null;
  const [checkout, origin] = await Promise.all([findCheckout(config.root, env), readOrigin(config.root, env)]);
  return 'top' in checkout && origin?.repository?.toLowerCase() === entry.repository.toLowerCase()
    ? checkout.top
    : null;
}

async function selectEntry(entry: Entry, config: Config, services: Services): Promise<Selection[]> {
  const optionsFor = documentOptions({ entry, root: config.root });
  const root = await checkoutOf(entry, config, services.env);
  if (root !== null) {
    const source = new LocalSource({ root, patterns: patternsOf(entry), branch: entry.branch, env: services.env });
    return [{ name: entry.name, source, entry, optionsFor }];
  }
  const projects = (await projectsOf(config, entry, services)).map((ref) => projectOf(config, ref));
  return Promise.all(
    projects.map(async (each) => ({
      name: each.ref.name,
      source: await openSource(each, services),
      entry,
      optionsFor,
    })),
  );
}

async function read(
  selection: Selection,
  config: Config | null,
  request: ReadRequest,
  named: boolean,
): Promise<ReadProject[]> {
  const { source, entry, optionsFor } = selection;
  const snapshot = await source.read();
  const [unreadable] = snapshot.unreadable;
  if (unreadable) throw new InputError(`${unreadable.path} cannot be read: ${unreadable.reason}.`);
  if (snapshot.files.length === 0 && entry?.organization && !named) return [];
  if (snapshot.files.length === 0 || (named && snapshot.unmatched.length > 0)) {
    throw new InputError(`No file matches ${listOf(snapshot.unmatched)}.`);
  }
  const timezone = entry?.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  return [
    {
      ...selection,
      snapshot,
      documents: readDocuments(snapshot.files, optionsFor),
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
  const entries = selectEntries(config, project);
  const selections = await Promise.all(entries.map((entry) => selectEntry(entry, config, services)));
  const limit = pLimit(config.runtime.concurrency);
  const projects = await Promise.all(selections.flat().map((each) => limit(() => read(each, config, request, false))));
  return { config, projects: projects.flat() };
}
