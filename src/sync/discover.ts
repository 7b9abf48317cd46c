import picomatch from 'picomatch';
import type { Config, Entry } from '../config/config.js';
import type { ListedRepository } from '../sources/descriptor.js';
import { openHost } from '../sources/registry.js';
import type { ProjectRef } from './handlers.js';
import { refOf, type Services } from './project.js';
import { isNamed } from './selection.js';

function selects({ organization, repository }: Entry, { name, topics }: ListedRepository): boolean {
  if (!organization) return repository?.toLowerCase() === name.toLowerCase();
  const [owner = '', short = ''] = name.split('/');
  const matches = (globs: string[]) => picomatch.isMatch(short, globs, { dot: true, nocase: true });
  return (
    owner.toLowerCase() === organization.name.toLowerCase() &&
    matches(organization.include) &&
    !matches(organization.exclude) &&
    (organization.topics.length === 0 || organization.topics.some((topic) => topics.includes(topic.toLowerCase())))
  );
}

/** A repository belongs to the entry that names it, or else to the first that selects it, so it is never synced twice. */
function entryFor({ entries }: Config, repository: ListedRepository): Entry | undefined {
  const candidates = entries.filter((entry) => selects(entry, repository));
  return candidates.find(({ organization }) => !organization) ?? candidates[0];
}

/** An organisation's projects are known by repository id, so that a rename changes nothing. `names` narrows them. */
export async function projectsOf(
  config: Config,
  entry: Entry,
  services: Services,
  names: readonly string[] = [entry.name],
): Promise<ProjectRef[]> {
  if (!entry.organization) return [refOf(entry)];
  const repositories = await (await openHost(entry.host, services)).repositories(entry.organization.name);
  return repositories
    .filter((repository) => !repository.isFork && !repository.isArchived && entryFor(config, repository) === entry)
    .map(({ id, name }) => ({ id: `repository:${id}`, name, entry: entry.name, repository: name }))
    .filter((project) => isNamed(project, names));
}
