import type { Environment, ServiceContext } from '../../model/service.js';
import { GiteaClient } from '../../services/gitea/client.js';
import type { GiteaConnection } from '../../services/gitea/options.js';
import { findRepository, giteaRepository, readRepository } from '../../services/gitea/repository.js';
import type { Host, ListedRepository } from '../descriptor.js';
import { HostedSource } from '../forge/source.js';
import { HostedWriteBack } from '../forge/write-back.js';
import { readCommit } from './commit.js';
import { GiteaOnboarding } from './onboarding.js';
import { GiteaWriteBackHost } from './write-back.js';

/** This route serves organisations too. */
async function listRepositories(client: GiteaClient, owner: string): Promise<ListedRepository[]> {
  const repositories = await client.list(`/users/${encodeURIComponent(owner)}/repos`, giteaRepository);
  return repositories.map(({ id, full_name: name, topics, fork, archived }) => ({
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
    isPrivate: async (repository) => !(await findRepository(client, repository))?.isPublic,
    mayPush: async (repository) => (await readRepository(client, repository)).permissions.push,
  };
}
