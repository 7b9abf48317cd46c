import { z } from 'zod';
import { findingOptions } from '../findings/options.js';
import { figure } from '../model/words.js';
import type { Entry } from './config.js';
import { ConfigError, type Mistake } from './config-error.js';
import { isMapping, type Mapping, merged, withoutEmpty } from './defaults.js';
import { type Problem, problemsOf, wording } from './problems.js';
import { configFile, projectEntry, sharedOptions } from './schema.js';
import { objectionTo, patternProblems } from './untrusted-patterns.js';
import { YamlFile } from './yaml-file.js';

/** At the repository's root. */
export const REPOSITORY_FILE = 'debtsync.yaml';

const MOST_CHARACTERS = 50_000;
const MOST_VALUES = 20_000;

/** All that a repository may set. None of it names a server, a secret, a person or a place to write to. */
const REPOSITORY_OPTIONS = sharedOptions
  .pick({
    documents: true,
    reading: true,
    writeBack: true,
    onRemoved: true,
    minPriority: true,
    idInTitle: true,
    comments: true,
    dashboard: true,
    addTo: true,
    fillBlanks: true,
    snoozeDays: true,
    limits: true,
    timezone: true,
  })
  .extend(findingOptions.shape);

export interface RepositoryConfig {
  /** The central entry with the repository's options merged over it. */
  entry: Entry;
  /** The file lists its own documents, each of which must then exist. */
  namesDocuments: boolean;
  /** Limits that the file tries to raise, and which keep the central value. */
  overruled: Mistake[];
}

/** The options that a file states for its project, and the path to them. */
interface StatedOptions {
  options: Mapping;
  path: Problem['path'];
  problems: Problem[];
}

const isPermitted = (key: string): boolean => Object.hasOwn(REPOSITORY_OPTIONS.shape, key);
const isCentralOnly = (key: string): boolean =>
  !isPermitted(key) && (Object.hasOwn(projectEntry.shape, key) || Object.hasOwn(configFile.shape, key));

const keep = (options: Mapping, isKept: (key: string) => boolean): Mapping =>
  Object.fromEntries(Object.entries(options).filter(([key]) => isKept(key)));

/** Whether a file holds a project's options at its top level, and is no whole configuration. */
export const isOptionsOnly = (value: unknown): boolean => isMapping(value) && !('projects' in value);

function atTopLevel({ version: _version, ...file }: Mapping): StatedOptions {
  const message = "cannot be set by a repository. Take it out, or ask for it in the worker's central configuration.";
  return {
    options: keep(file, (key) => !isCentralOnly(key)),
    path: [],
    problems: Object.keys(file).flatMap((key) => (isCentralOnly(key) ? { path: [key], message } : [])),
  };
}

/** A whole configuration also serves its team's own commands, so what a repository may not set is passed over. */
function inWholeFile(file: Mapping, central: Entry): StatedOptions {
  const path = ['projects', 0];
  const inherited = merged({ timezone: file.timezone }, file.defaults);
  const projects = (Array.isArray(file.projects) ? file.projects : []).map((each) => merged(inherited, each));
  // The worker's own configuration may well be kept in one of the repositories that it reads.
  const isCentral = (project: unknown) =>
    isMapping(project) && (project.organization || (project.repository && project.name === central.name));
  if (projects.some(isCentral)) return { options: {}, path, problems: [] };
  const [project] = projects;
  if (projects.length !== 1 || !isMapping(project)) {
    const message = "must be a list of one project in a repository's own file. Put all its documents in that one.";
    return { options: {}, path, problems: [{ path: ['projects'], message }] };
  }
  const outline = z.strictObject(
    Object.fromEntries(Object.keys(configFile.shape).map((key) => [key, z.unknown().optional()])),
  );
  const { error } = outline.safeParse(file, { error: wording });
  const options = keep(withoutEmpty(project), (key) => !isCentralOnly(key));
  return { options, path, problems: error ? problemsOf(error) : [] };
}

/** Only the patterns that the file itself states: the central entry's are trusted. */
function unsafePatternsIn({ documents, addTo }: Pick<Entry, 'documents' | 'addTo'>, stated: Mapping): Problem[] {
  const message = stated.addTo && addTo.path ? objectionTo(addTo.path) : null;
  return [
    ...(stated.documents ? patternProblems(documents) : []),
    ...(message ? [{ path: ['addTo', 'path'], message }] : []),
  ];
}

function withinLimits(own: Entry['limits'], central: Entry['limits']) {
  const limits = { ...own };
  const problems: Problem[] = [];
  for (const kind of REPOSITORY_OPTIONS.shape.limits.unwrap().keyof().options) {
    const most = central[kind];
    if (most === null || most === undefined || (own[kind] ?? Infinity) <= most) continue;
    limits[kind] = most;
    problems.push({ path: ['limits', kind], message: `stays ${most}: a repository can lower a limit, not raise it.` });
  }
  return { limits, problems };
}

/** Reads a repository's own file, in either form. Nothing in it is trusted. It throws a `ConfigError`. */
export function parseRepositoryConfig(text: string, central: Entry, file = REPOSITORY_FILE): RepositoryConfig {
  if (text.length > MOST_CHARACTERS) {
    const message = `it is longer than ${figure(MOST_CHARACTERS)} characters. Name folders instead of single files.`;
    throw new ConfigError(file, [{ line: 1, message }]);
  }
  const yaml = new YamlFile(text, file, MOST_VALUES);
  if (!isMapping(yaml.value)) {
    throw yaml.errorFor([{ path: [], message: 'must be a mapping of options, such as documents: [docs/DEBT.md].' }]);
  }
  const written = withoutEmpty(yaml.value);
  const stated = isOptionsOnly(yaml.value) ? atTopLevel(written) : inWholeFile(written, central);
  const placed = (problems: Problem[]) => problems.map((each) => ({ ...each, path: [...stated.path, ...each.path] }));

  const inherited = keep({ ...central, ...central.findings }, isPermitted);
  const parsed = REPOSITORY_OPTIONS.safeParse(merged(inherited, stated.options), { error: wording });
  const namesDocuments = 'documents' in stated.options;
  const invalid = parsed.success ? unsafePatternsIn(parsed.data, stated.options) : problemsOf(parsed.error);
  const problems = [...stated.problems, ...placed(invalid)];
  if (!parsed.success || problems.length > 0) throw yaml.errorFor(problems);

  const { limits, problems: raised } = withinLimits(parsed.data.limits, central.limits);
  const options = keep(parsed.data, (key) => !Object.hasOwn(findingOptions.shape, key));
  return {
    entry: { ...central, ...options, limits, findings: findingOptions.strip().parse(parsed.data) },
    namesDocuments,
    overruled: placed(raised).map((problem) => yaml.locate(problem)),
  };
}
