import { dirname, join, resolve } from 'node:path';
import type { ChannelOptions } from '../channels/registry.js';
import type { FindingOptions } from '../findings/options.js';
import { InputError } from '../model/errors.js';
import type { People } from '../model/people.js';
import { listOf } from '../model/words.js';
import { type HostOptions, hostOf } from '../sources/registry.js';
import type { RuntimeOptions } from './runtime-options.js';
import type { ConfigFile, ProjectEntry } from './schema.js';
import { suggest } from './suggest.js';

/** One of `projects`, with all that it inherits filled in. */
export interface Entry extends Omit<ProjectEntry, keyof FindingOptions> {
  schedule: string;
  timezone: string;
  /** Where `repository` or `organization` is. */
  host: HostOptions;
  findings: FindingOptions;
}

export interface Config {
  /** As the user named it. */
  file: string;
  version: ConfigFile['version'];
  /** The file's folder, to which local documents are relative. */
  root: string;
  stateDir: string;
  timezone: string;
  entries: Entry[];
  limits: ConfigFile['limits'];
  people: People;
  channels: ChannelOptions[];
  runtime: RuntimeOptions;
}

function entryOf(project: ProjectEntry, { schedule, timezone }: ConfigFile): Entry {
  const { require, rules, dueSoonDays, staleAfterDays, reviewEvery, maxSlips, unsure, ...rest } = project;
  return {
    ...rest,
    schedule: project.schedule ?? schedule,
    timezone: project.timezone ?? timezone,
    host: hostOf(project),
    findings: { require, rules, dueSoonDays, staleAfterDays, reviewEvery, maxSlips, unsure },
  };
}

export function configOf(parsed: ConfigFile, file: string, cwd: string): Config {
  const {
    version,
    timezone,
    schedule: _schedule,
    defaults: _defaults,
    projects,
    limits,
    people,
    channels,
    ...runtime
  } = parsed;
  const root = dirname(resolve(cwd, file));
  const entries = projects.map((project) => entryOf(project, parsed));
  return {
    file,
    version,
    root,
    stateDir: join(root, '.debtsync'),
    timezone,
    entries,
    limits,
    people,
    channels,
    runtime,
  };
}

/** The entries that `--project` selects: all of them, without it. */
export function selectEntries({ entries, file }: Config, name?: string): Entry[] {
  const selected = entries.filter((entry) => name === undefined || entry.name === name);
  if (selected.length > 0) return selected;
  const names = entries.map((entry) => entry.name);
  throw new InputError(`${file} has no project "${name}". ${suggest(name ?? '', names) ?? `It has ${listOf(names)}.`}`);
}
