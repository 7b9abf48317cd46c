import type { Environment, ServiceContext } from '../../model/service.js';
import { GitHubClient } from '../../services/github/client.js';
import type { GitHubConnection } from '../../services/github/options.js';
import type { Host } from '../descriptor.js';
import { GitHubOnboarding } from './onboarding.js';
import { pollBranch } from './poll.js';
import { isRepositoryPrivate, listRepositories, mayPushTo } from './repositories.js';
import { GitHubSource } from './source.js';
import { PullRequestWriteBack } from './write-back.js';

export function openGitHub(connection: GitHubConnection, env: Environment, context: ServiceContext): Host {
  const client = new GitHubClient(connection, env, context);
  return {
    source: (options) => new GitHubSource(options, client, context.cache),
    writeBack: (options) => new PullRequestWriteBack(options, client),
    onboarding: (options) => new GitHubOnboarding(options, client),
    repositories: (owner) => listRepositories(client, owner),
    poll: (branches) => Promise.all(branches.map((branch) => pollBranch(client, branch))),
    isPrivate: (repository) => isRepositoryPrivate(client, repository),
    mayPush: (repository) => mayPushTo(client, repository),
  };
}
