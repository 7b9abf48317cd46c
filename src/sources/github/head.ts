import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { Revision } from '../../model/source.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { exactTexts, textSelection } from './blobs.js';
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
  /** The blobs that were asked for, and those of them that came whole. */
  asked: readonly string[];
  texts: [string, Uint8Array][];
}

const commit = z.object({ oid: z.string(), committedDate: z.string(), tree: z.object({ oid: z.string() }) });
const ref = z.object({ name: z.string(), target: commit }).nullable();

const answer = z.object({
  repository: z
    .looseObject({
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

/** The branch's latest commit. The tags and the files in `blobs` are fetched in the same request, at no extra cost. */
export async function readHead(
  client: GitHubClient,
  { repository, branch }: { repository: string; branch: string | null },
  blobs: readonly string[],
): Promise<Head> {
  const { parameters, fields, variables } = textSelection(blobs);
  const { repository: found } = await client.query(
    `query Head($owner: String!, $name: String!, $branch: String!, $isNamed: Boolean!${parameters}) {
      repository(owner: $owner, name: $name) {
        nameWithOwner url isPrivate
        defaultBranchRef { ...tip }
        ref(qualifiedName: $branch) @include(if: $isNamed) { ...tip }
        refs(refPrefix: "refs/tags/", first: 100) { nodes { name } pageInfo { hasNextPage } }
        ${fields}
      }
    }
    fragment tip on Ref { name target { ... on Commit { oid committedDate tree { oid } } } }`,
    { ...ownerAndName(repository), branch: `refs/heads/${branch ?? ''}`, isNamed: branch !== null, ...variables },
    answer,
    { tolerate: isRepositoryHidden },
  );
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
    asked: blobs,
    texts: exactTexts(blobs, found),
  };
}

function tipOf(branch: string, { oid, committedDate, tree }: z.infer<typeof commit>): Head['tip'] {
  const committedAt = new Date(committedDate).toISOString();
  return { revision: { commit: oid, committedAt, branch, expectedBranch: branch }, branch, tree: tree.oid };
}
