import { z } from 'zod';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { contentIn, hasTrailer } from '../forge/trailer.js';

const FILES_PER_PAGE = 100;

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
    if (!hasTrailer(commit.message)) return null;
    changes.push(...files.map((file) => `${file.sha} ${file.filename}`));
    if (files.length === FILES_PER_PAGE) continue;
    return contentIn(
      commit.message,
      parents.map((parent) => parent.sha),
      changes,
    );
  }
}
