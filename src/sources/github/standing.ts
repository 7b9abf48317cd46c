import { z } from 'zod';
import type { GitHubClient } from '../../services/github/client.js';
import { isOutOfSight, outOfSight, ownerAndName, pageInfo } from './repositories.js';

/** How many pull requests back a refusal still counts. */
const REMEMBERED = 100;

const QUERY = `query WriteBack(
  $owner: String!, $name: String!, $branch: String!, $head: String!, $draft: String!, $base: String!, $after: String
) {
  repository(owner: $owner, name: $name) {
    id url nameWithOwner
    head: ref(qualifiedName: $head) { target { oid } }
    draft: ref(qualifiedName: $draft) { target { oid } }
    base: ref(qualifiedName: $base) { target { oid } }
    pullRequests(headRefName: $branch, first: 100, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { id url state body baseRefName headRefOid isCrossRepository mergedAt }
      pageInfo { hasNextPage endCursor }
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
});

const answer = z.object({
  repository: standing.extend({ pullRequests: z.object({ nodes: z.array(pullRequest), pageInfo }) }).nullable(),
});

/** The commit of each branch, where it exists, and the pull requests from `head`, newest first. */
export type Standing = z.infer<typeof standing> & { pullRequests: PullRequest[] };

export async function readStanding(
  client: GitHubClient,
  repository: string,
  branches: Record<'head' | 'draft' | 'base', string>,
): Promise<Standing> {
  const refs = Object.fromEntries(Object.entries(branches).map(([role, name]) => [role, `refs/heads/${name}`]));
  const variables = { ...ownerAndName(repository), branch: branches.head, ...refs, after: null as string | null };
  const pullRequests: PullRequest[] = [];
  for (;;) {
    const { repository: found } = await client.query(QUERY, variables, answer, { tolerate: isOutOfSight });
    if (!found) throw outOfSight(repository);
    // Anyone can open a pull request from a fork's branch of the same name.
    pullRequests.push(...found.pullRequests.nodes.filter(({ isCrossRepository }) => !isCrossRepository));
    const { hasNextPage, endCursor } = found.pullRequests.pageInfo;
    if (!hasNextPage || pullRequests.length >= REMEMBERED) return { ...found, pullRequests };
    variables.after = endCursor;
  }
}
