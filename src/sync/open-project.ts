import { lstat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Config } from '../config/config.js';
import { ConfigError } from '../config/config-error.js';
import { parseRepositoryConfig, REPOSITORY_FILE } from '../config/repository-config.js';
import { ServiceError } from '../model/errors.js';
import { type Finding, runFinding } from '../model/finding.js';
import type { Ledger } from '../model/ledger.js';
import type { FileSet, Source } from '../model/source.js';
import { decodeText } from '../model/text.js';
import type { RemoteSource } from '../sources/descriptor.js';
import { readFiles } from '../sources/local/files.js';
import { openHost } from '../sources/registry.js';
import { RepositoryMemory } from '../state/repository-memory.js';
import { openSource, type Project, type Services, selectionIn } from './project.js';

/** A project with its repository's own options in effect, and its documents at the commit that those came from. */
export interface OpenedProject {
  project: Project;
  source: Source;
  /** Set for a repository that has no `debtsync.yaml`, although its organisation's onboarding asks for one. */
  notJoined?: RemoteSource;
}

/** Where several entries name one repository, its file could not say which of them it means. */
export function readsOwnConfig({ entries }: Config, { entry, repository }: Project): boolean {
  const sharing = entries.filter((each) => each.repository?.toLowerCase() === repository?.toLowerCase());
  const isOn = entry.repositoryConfig ?? entry.organization?.onboarding ?? false;
  return isOn && repository !== null && sharing.length <= 1;
}

/** The project under the `debtsync.yaml` among `found`, if there is one. It throws a `ConfigError`. */
export function withOwnConfig(project: Project, { files: [file], unreadable: [unreadable] }: FileSet): Project {
  if (unreadable) {
    const message = `it cannot be read: ${unreadable.reason.replace(/;.*/, '')}. Make it a plain text file.`;
    throw new ConfigError(REPOSITORY_FILE, [{ line: 1, message }]);
  }
  if (!file) return project;
  const { entry, ...rest } = parseRepositoryConfig(decodeText(file.bytes).text, project.entry);
  return { ...project, entry, ownConfig: { ...rest, file, central: project.entry } };
}

/** Opens a project wherever its documents are. With a ledger, it notes whether the repository has its own file. */
export async function openProject(
  central: Project,
  deps: Services & { config: Config; ledger?: Ledger | undefined },
): Promise<OpenedProject> {
  const { entry, repository, ref } = central;
  const isRead = readsOwnConfig(deps.config, central);
  const mustJoin = entry.organization?.onboarding === true;
  if (repository === null || !(isRead || mustJoin))
    return { project: central, source: await openSource(central, deps) };

  const memory = deps.ledger && new RepositoryMemory(deps.ledger, ref.id);
  const host = await openHost(entry.host, deps);
  const commit = host.source({ repository, branch: entry.branch ?? null, patterns: [] });
  const found = await commit.linked([REPOSITORY_FILE]);
  const project = isRead ? withOwnConfig(central, found) : central;
  const hasFile = found.files.length + found.unreadable.length > 0;
  if (hasFile) await memory?.sawFile();
  else if (!mustJoin) await memory?.forget();
  const source = await commit.select(selectionIn(project));
  return { project, source, ...(mustJoin && !hasFile && { notJoined: source }) };
}

/** For work that must go on even when the repository, or its file, cannot be read. */
export async function configuredOrCentral(central: Project, deps: Services & { config: Config }): Promise<Project> {
  try {
    return readsOwnConfig(deps.config, central) ? (await openProject(central, deps)).project : central;
  } catch (error) {
    if (error instanceof ConfigError || (error instanceof ServiceError && error.kind === 'not-found')) return central;
    throw error;
  }
}

/** The project as the checkout of its repository at `root` configures it, committed or not. */
export async function inCheckout(config: Config, central: Project, root: string): Promise<Project> {
  const project = { ...central, root };
  const path = join(root, REPOSITORY_FILE);
  const isCentralFile = path === join(config.root, basename(config.file));
  if (isCentralFile || !readsOwnConfig(config, central) || !(await lstat(path).catch(() => null))) return project;
  return withOwnConfig(project, await readFiles(root, [REPOSITORY_FILE]));
}

/** The limits that a repository's own file tries in vain to raise. */
export const ownConfigFindings = ({ ownConfig }: Pick<Project, 'ownConfig'>): Finding[] =>
  (ownConfig?.overruled ?? []).map(({ line, message }) =>
    runFinding('repository-config', { path: REPOSITORY_FILE, line }, message, message),
  );
