import { z } from 'zod';
import { hashOf } from '../../model/marker.js';
import type { Proposal } from '../../model/source.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { blobId } from './blobs.js';

/**
 * Our commit ends in a trailer with a hash of its content, and a checksum of its parent and files. A commit on top has
 * no trailer, and an amend or rebase breaks the checksum. Authorship would not do: the token is often a person's own.
 */
const TRAILER = /^Debtsync-Write-Back: v1 (\S+) (\S+)$/m;

const FILES_PER_PAGE = 100;

const changesOf = ({ files }: Proposal): string[] => files.map(({ path, bytes }) => `${blobId(bytes)} ${path}`);
const digestOf = (lines: readonly string[]): string => hashOf(JSON.stringify([...lines].sort()));

/** Equal for two proposals that differ at most in the commit that they start from. */
export const contentOf = (proposal: Proposal): string => digestOf([...changesOf(proposal), ...proposal.summary]);

export const trailerOf = (proposal: Proposal, parent: string): string =>
  `Debtsync-Write-Back: v1 ${contentOf(proposal)} ${digestOf([parent, ...changesOf(proposal)])}`;

const commitPage = z.object({
  commit: z.object({ message: z.string() }),
  parents: z.array(z.object({ sha: z.string() })),
  files: z.array(z.object({ filename: z.string(), sha: z.string().nullable() })),
});

/** The content that a commit of ours proposes. Null if a person made or changed it. */
export async function trailerContent(client: GitHubClient, repository: string, sha: string): Promise<string | null> {
  const changes: string[] = [];
  for (let page = 1; ; page++) {
    const parameters = { ...ownerAndName(repository), sha, page, per_page: FILES_PER_PAGE };
    const { commit, parents, files } = await client.rest(
      'GET /repos/{owner}/{name}/commits/{sha}',
      parameters,
      commitPage,
    );
    const [, content, checksum] = TRAILER.exec(commit.message) ?? [];
    if (content === undefined) return null;
    changes.push(...files.map((file) => `${file.sha} ${file.filename}`));
    if (files.length === FILES_PER_PAGE) continue;
    return checksum === digestOf([...parents.map((parent) => parent.sha), ...changes]) ? content : null;
  }
}
