import { type Config, type Entry, selectEntries } from '../config/config.js';
import { InputError } from '../model/errors.js';
import type { ProjectRef } from './handlers.js';

/** The projects that a command is about. */
export interface ProjectSelection {
  /** The entries of the configuration that they come from. */
  entries: Entry[];
  /** Each is the name of an entry, or `owner/name` for one repository of an organisation. */
  names: string[];
}

const isSame = (a: string | undefined, b: string | undefined): boolean => a?.toLowerCase() === b?.toLowerCase();

function selectOne(config: Config, name: string): ProjectSelection {
  const whole = (entries: Entry[]) => ({ entries, names: entries.map((entry) => entry.name) });
  const owner = /^([^/\s]+)\/[^/\s]+$/.exec(name)?.[1];
  if (owner === undefined || config.entries.some((entry) => entry.name === name)) {
    return whole(selectEntries(config, name));
  }
  const own = config.entries.filter(({ repository }) => isSame(repository, name));
  if (own.length > 0) return whole(own);
  // Which of these has the repository depends on its topics, which only the listing tells.
  const entries = config.entries.filter(({ organization }) => isSame(organization?.name, owner));
  return entries.length > 0 ? { entries, names: [name] } : whole(selectEntries(config, name));
}

/** Every project, without `names`. */
export function selectProjects(config: Config, names?: readonly string[]): ProjectSelection {
  if (names?.length === 0) throw new InputError('The list of projects is empty. Name one, or leave the list out.');
  const parts = (names ?? config.entries.map(({ name }) => name)).map((name) => selectOne(config, name));
  return {
    entries: config.entries.filter((entry) => parts.some(({ entries }) => entries.includes(entry))),
    names: [...new Set(parts.flatMap((part) => part.names))],
  };
}

export const isNamed = ({ name, entry }: Pick<ProjectRef, 'name' | 'entry'>, names: readonly string[]): boolean =>
  names.includes(entry) || (name !== entry && names.some((each) => isSame(each, name)));

export const noSuchRepository = (name: string): InputError =>
  new InputError(
    `No project is the repository ${name}. Check its name, that it is no fork or archive, and the organisation's include, exclude and topics.`,
  );
