import { z } from 'zod';
import { messageOf } from '../../model/errors.js';
import type { SourceFile } from '../../model/source.js';
import type { GitHubClient } from '../../services/github/client.js';

/** Where `updateRefs` takes a commit, this stands for a branch that does not exist. */
export const ABSENT = '0'.repeat(40);

interface NewCommit {
  branch: string;
  /** The commit is refused unless the branch is still here. */
  parent: string;
  message: { headline: string; body?: string };
  files: readonly SourceFile[];
}

/** Resolves to the commit's id. */
export async function commitFiles(
  client: GitHubClient,
  { nameWithOwner }: { nameWithOwner: string },
  { branch, parent, message, files }: NewCommit,
): Promise<string> {
  const additions = files.map(({ path, bytes }) => ({ path, contents: Buffer.from(bytes).toString('base64') }));
  const input = {
    branch: { repositoryNameWithOwner: nameWithOwner, branchName: branch },
    expectedHeadOid: parent,
    message,
    fileChanges: { additions },
  };
  const { commit } = await client.mutateOne(
    { name: 'createCommitOnBranch', input, select: 'commit { oid }' },
    z.object({ commit: z.object({ oid: z.string() }) }),
  );
  return commit.oid;
}

/** Resolves to its address. */
export async function openPullRequest(
  client: GitHubClient,
  { id, url }: { id: string; url: string },
  fields: Record<'baseRefName' | 'headRefName' | 'title' | 'body', string>,
): Promise<string> {
  try {
    const { pullRequest } = await client.mutateOne(
      { name: 'createPullRequest', input: { repositoryId: id, ...fields }, select: 'pullRequest { url }' },
      z.object({ pullRequest: z.object({ url: z.string() }) }),
    );
    return pullRequest.url;
  } catch (error) {
    if (!/pull request already exists/i.test(messageOf(error))) throw error;
    // It is ours, and too new to be listed.
    return `${url}/pulls?q=head:${fields.headRefName}`;
  }
}

export async function updatePullRequest(
  client: GitHubClient,
  pullRequestId: string,
  fields: { body: string; state?: 'CLOSED' },
): Promise<void> {
  await client.mutateOne({ name: 'updatePullRequest', input: { pullRequestId, ...fields } }, z.unknown());
}
