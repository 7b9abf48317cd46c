import { groupBy } from '../../model/group.js';
import type { Environment, ServiceContext, Stamp } from '../../model/service.js';
import { GiteaClient } from '../../services/gitea/client.js';
import type { GiteaConnection } from '../../services/gitea/options.js';
import { findRepository, giteaRepository, readRepository } from '../../services/gitea/repository.js';
import type { BranchAddress, Host, ListedRepository } from '../descriptor.js';
import { HostedSource } from '../forge/source.js';
import { HostedWriteBack } from '../forge/write-back.js';
import { readCommit } from './commit.js';
import { GiteaOnboarding } from './onboarding.js';
import { GiteaWriteBackHost } from './write-back.js';

/** This route serves organisations too. */
const repositoriesOf = (client: GiteaClient, owner: string) =>
  client.list(`/users/${encodeURIComponent(owner)}/repos`, giteaRepository);

async function poll(client: GiteaClient, branches: readonly BranchAddress[]): Promise<Stamp[]> {
  const names = branches.map(({ repository }) => repository.toLowerCase());
  const stamps = new Map<string, string | undefined>();
  for (const [owner, [name, ...others]] of groupBy(new Set(names), (each) => each.slice(0, each.indexOf('/')))) {
    if (others.length === 0) stamps.set(name, (await findRepository(client, name))?.updated_at);
    else
      for (const each of await repositoriesOf(client, owner)) stamps.set(each.full_name.toLowerCase(), each.updated_at);
  }
  return names.map((name) => stamps.get(name) ?? null);
}

async function listRepositories(client: GiteaClient, owner: string): Promise<ListedRepository[]> {
  return (await repositoriesOf(client, owner)).map(({ id, full_name: name, topics, fork, archived }) => ({
    id: `gitea-${id}`,
    name,
    topics: topics ?? [],
    isFork: fork,
    isArchived: archived,
  }));
}

export function openGitea(connection: GiteaConnection, env: Environment, context: ServiceContext): Host {
  const client = new GiteaClient(connection, env, context);
  return {
    source: (options) => new HostedSource(options, () => readCommit(client, options, context.cache)),
    writeBack: (options) => new HostedWriteBack(new GiteaWriteBackHost(options, client)),
    onboarding: (options) => new GiteaOnboarding(options, client),
    repositories: (owner) => listRepositories(client, owner),
    poll: (branches) => poll(client, branches),
    isPrivate: async (repository) => !(await findRepository(client, repository))?.isPublic,
    mayPush: async (repository) => (await readRepository(client, repository)).permissions.push,
  };
}
