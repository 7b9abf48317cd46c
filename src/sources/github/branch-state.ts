import { z } from 'zod';
import { type GitHubClient, ownerAndName, pageInfo } from '../../services/github/client.js';
import { hiddenRepositoryError, isRepositoryHidden } from './repositories.js';

/** How many pull requests back a refusal still counts. */
const REMEMBERED = 100;

const PARAMETERS = {
  ...Object.fromEntries(['owner', 'name', 'branch', 'head', 'draft', 'base'].map((name) => [name, 'String!'])),
  after: 'String',
};

const REPOSITORY = `repository(owner: $owner, name: $name) {
  id url nameWithOwner
  head: ref(qualifiedName: $head) { target { oid } }
  draft: ref(qualifiedName: $draft) { target { oid } }
  base: ref(qualifiedName: $base) { target { oid } }
  pullRequests(headRefName: $branch, first: 100, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {
    nodes { id url state body baseRefName headRefOid isCrossRepository mergedAt }
    pageInfo { hasNextPage endCursor }
  }
}`;

const QUERY = {
  name: 'WriteBack',
  parameters: PARAMETERS,
  fields: { repository: REPOSITORY },
  share: 0.1,
  points: 0.01,
};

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
type PullRequest = z.infer<typeof pullRequest>;

const tip = z
  .object({ target: z.object({ oid: z.string() }) })
  .nullable()
  .transform((ref) => ref?.target.oid ?? null);

const tips = z.object({
  id: z.string(),
  url: z.string(),
  nameWithOwner: z.string(),
  head: tip,
  draft: tip,
  base: tip,
});

const answer = z.object({
  repository: tips.extend({ pullRequests: z.object({ nodes: z.array(pullRequest), pageInfo }) }).nullable(),
});

/** The commit of each branch, where it exists, and the pull requests from `head`, newest first. */
export type BranchState = z.infer<typeof tips> & { pullRequests: PullRequest[] };

export async function readBranchState(
  client: GitHubClient,
  repository: string,
  branches: Record<'head' | 'draft' | 'base', string>,
): Promise<BranchState> {
  const refs = Object.fromEntries(Object.entries(branches).map(([role, name]) => [role, `refs/heads/${name}`]));
  const variables = { ...ownerAndName(repository), branch: branches.head, ...refs, after: null as string | null };
  const pullRequests: PullRequest[] = [];
  for (;;) {
    const { repository: found } = await client.queryInBatch({ ...QUERY, variables }, answer, {
      tolerate: isRepositoryHidden,
    });
    if (!found) throw hiddenRepositoryError(repository);
    // Anyone can open a pull request from a fork's branch of the same name.
    pullRequests.push(...found.pullRequests.nodes.filter(({ isCrossRepository }) => !isCrossRepository));
    const { hasNextPage, endCursor } = found.pullRequests.pageInfo;
    if (!hasNextPage || pullRequests.length >= REMEMBERED) return { ...found, pullRequests };
    variables.after = endCursor;
  }
}
