import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { Revision } from '../../model/source.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import type { BranchAddress } from '../descriptor.js';
import { hiddenRepositoryError, isRepositoryHidden } from './repositories.js';

export interface Head {
  /** `owner/name` as it is now, which after a rename is not what was asked for. */
  repository: string;
  url: string;
  isPrivate: boolean;
  /** Null in a repository with no commit. */
  tip: { revision: Revision; branch: string; tree: string } | null;
  /** Null when there are more than one page holds. */
  tags: string[] | null;
}

const commit = z.object({ oid: z.string(), committedDate: z.string(), tree: z.object({ oid: z.string() }) });
const ref = z.object({ name: z.string(), target: commit }).nullable();

const answer = z.object({
  repository: z
    .object({
      nameWithOwner: z.string(),
      url: z.string(),
      isPrivate: z.boolean(),
      defaultBranchRef: ref,
      ref: ref.optional(),
      refs: z.object({
        nodes: z.array(z.object({ name: z.string() })),
        pageInfo: z.object({ hasNextPage: z.boolean() }),
      }),
    })
    .nullable(),
});

const TIP = 'name target { ... on Commit { oid committedDate tree { oid } } }';
const REPOSITORY = `repository(owner: $owner, name: $name) {
  nameWithOwner url isPrivate
  defaultBranchRef { ${TIP} }
  ref(qualifiedName: $branch) @include(if: $isNamed) { ${TIP} }
  refs(refPrefix: "refs/tags/", first: 100) { nodes { name } pageInfo { hasNextPage } }
}`;
const HEADS_PER_REQUEST = 50;

/** The variables of a query about a branch. Without `isNamed`, the default branch is meant. */
export const aboutBranch = ({ repository, branch }: BranchAddress) => ({
  parameters: { owner: 'String!', name: 'String!', branch: 'String!', isNamed: 'Boolean!' },
  variables: { ...ownerAndName(repository), branch: `refs/heads/${branch ?? ''}`, isNamed: branch !== null },
});

/** The branch's latest commit, and the repository's tags. */
export async function readHead(client: GitHubClient, { repository, branch }: BranchAddress): Promise<Head> {
  const part = {
    name: 'Head',
    ...aboutBranch({ repository, branch }),
    fields: { repository: REPOSITORY },
    share: 1 / HEADS_PER_REQUEST,
    points: 0.01,
  };
  const { repository: found } = await client.queryInBatch(part, answer, { tolerate: isRepositoryHidden });
  if (!found) throw hiddenRepositoryError(repository);
  const { defaultBranchRef, refs } = found;
  const chosen = branch === null ? defaultBranchRef : found.ref;
  if (!chosen && defaultBranchRef) {
    const advice = `Correct branch, or leave it out to read ${defaultBranchRef.name}.`;
    throw new ServiceError('not-found', `${repository} has no branch "${branch}". ${advice}`);
  }
  return {
    repository: found.nameWithOwner,
    url: found.url,
    isPrivate: found.isPrivate,
    tip: chosen ? tipOf(chosen.name, chosen.target) : null,
    tags: refs.pageInfo.hasNextPage ? null : refs.nodes.map(({ name }) => name),
  };
}

function tipOf(branch: string, { oid, committedDate, tree }: z.infer<typeof commit>): Head['tip'] {
  const committedAt = new Date(committedDate).toISOString();
  return { revision: { commit: oid, committedAt, branch, expectedBranch: branch }, branch, tree: tree.oid };
}
