import { z } from 'zod';
import type { GitHubClient } from '../../services/github/client.js';
import { isOutOfSight, outOfSight, ownerAndName } from './repositories.js';

/** The newest are enough: they hold the open one, and the refusals of the last hundred. */
const QUERY = `query WriteBack($owner: String!, $name: String!, $branch: String!, $head: String!, $draft: String!, $base: String!) {
  repository(owner: $owner, name: $name) {
    id url nameWithOwner
    head: ref(qualifiedName: $head) { target { oid } }
    draft: ref(qualifiedName: $draft) { target { oid } }
    base: ref(qualifiedName: $base) { target { oid } }
    pullRequests(headRefName: $branch, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { id url state body baseRefName headRefOid isCrossRepository mergedAt }
    }
  }
}`;

const pullRequest = z.object({
  id: z.string(),
  url: z.string(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  body: z.string(),
  baseRefName: z.string(),
  headRefOid: z.string(),
  isCrossRepository: z.boolean(),
  mergedAt: z.string().nullable(),
});
export type PullRequest = z.infer<typeof pullRequest>;

const tip = z
  .object({ target: z.object({ oid: z.string() }) })
  .nullable()
  .transform((ref) => ref?.target.oid ?? null);

const standing = z.object({
  id: z.string(),
  url: z.string(),
  nameWithOwner: z.string(),
  head: tip,
  draft: tip,
  base: tip,
  // Anyone can open a pull request from a fork's branch of the same name.
  pullRequests: z
    .object({ nodes: z.array(pullRequest) })
    .transform(({ nodes }) => nodes.filter(({ isCrossRepository }) => !isCrossRepository)),
});

/** The commit of each branch, where it exists, and the pull requests from `head`, newest first. */
export type Standing = z.infer<typeof standing>;

export async function readStanding(
  client: GitHubClient,
  repository: string,
  branches: Record<'head' | 'draft' | 'base', string>,
): Promise<Standing> {
  const refs = Object.fromEntries(Object.entries(branches).map(([role, name]) => [role, `refs/heads/${name}`]));
  const variables = { ...ownerAndName(repository), branch: branches.head, ...refs };
  const shape = z.object({ repository: standing.nullable() });
  const answer = await client.query(QUERY, variables, shape, { tolerate: isOutOfSight });
  if (!answer.repository) throw outOfSight(repository);
  return answer.repository;
}
