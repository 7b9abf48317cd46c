import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { type GitHubClient, ownerAndName, pageInfo } from '../../services/github/client.js';
import type { GitHubGraphError } from '../../services/github/failures.js';
import type { ListedRepository } from '../descriptor.js';

/** GitHub gives the same answer for a repository that is not there and one that is hidden. */
export const isRepositoryHidden = ({ type, path }: GitHubGraphError): boolean =>
  type === 'NOT_FOUND' && path?.length === 1;

export const hiddenRepositoryError = (repository: string): ServiceError =>
  new ServiceError('not-found', `Cannot see ${repository} on GitHub. Check its name, and that the token may read it.`);

/** Oldest first, so that neither a push nor a rename moves a repository between pages. It can have 20 topics. */
const LIST = `query Repositories($owner: String!, $after: String) {
  repositoryOwner(login: $owner) {
    repositories(first: 100, after: $after, ownerAffiliations: [OWNER], orderBy: { field: CREATED_AT, direction: ASC }) {
      nodes { id nameWithOwner isFork isArchived repositoryTopics(first: 20) { nodes { topic { name } } } }
      pageInfo { hasNextPage endCursor }
    }
  }
}`;

const listed = z
  .object({
    id: z.string(),
    nameWithOwner: z.string(),
    isFork: z.boolean(),
    isArchived: z.boolean(),
    repositoryTopics: z.object({ nodes: z.array(z.object({ topic: z.object({ name: z.string() }) })) }),
  })
  .transform(({ nameWithOwner, repositoryTopics, ...rest }) => ({
    ...rest,
    name: nameWithOwner,
    topics: repositoryTopics.nodes.map(({ topic }) => topic.name),
  }));

const listing = z.object({
  repositoryOwner: z.object({ repositories: z.object({ nodes: z.array(listed), pageInfo }) }).nullable(),
});

/** All that an organisation or user owns and the token can see, or an error: a part would make the rest look gone. */
export async function listRepositories(client: GitHubClient, owner: string): Promise<ListedRepository[]> {
  const repositories: ListedRepository[] = [];
  let after: string | null = null;
  do {
    const answer: z.infer<typeof listing> = await client.query(LIST, { owner, after }, listing);
    if (!answer.repositoryOwner) {
      throw new ServiceError('not-found', `GitHub has no organisation or user "${owner}". Check organization.name.`);
    }
    const page = answer.repositoryOwner.repositories;
    repositories.push(...page.nodes);
    after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after !== null);
  return repositories;
}

const PRIVACY = `query RepositoryPrivacy($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { isPrivate }
}`;
const privacy = z.object({ repository: z.object({ isPrivate: z.boolean() }).nullable() });

/** Anyone can see a public repository, so one that we cannot see counts as private. */
export async function isRepositoryPrivate(client: GitHubClient, repository: string): Promise<boolean> {
  const tolerate = (error: GitHubGraphError) => isRepositoryHidden(error) || error.type === 'FORBIDDEN';
  const answer = await client.query(PRIVACY, ownerAndName(repository), privacy, { tolerate });
  return answer.repository?.isPrivate ?? true;
}

const PERMISSION = `query RepositoryPermission($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) { viewerPermission }
}`;
const permission = z.object({ repository: z.object({ viewerPermission: z.string().nullable() }) });

/** This is the account's role, of which an app has none. A token may be allowed less. */
export async function mayPushTo(client: GitHubClient, repository: string): Promise<boolean> {
  const { viewerPermission } = (await client.query(PERMISSION, ownerAndName(repository), permission)).repository;
  return viewerPermission !== 'READ' && viewerPermission !== 'TRIAGE';
}
