import type { Cache } from '../../model/cache.js';
import { ServiceError } from '../../model/errors.js';
import { encodePath } from '../../model/source.js';
import type { GiteaClient } from '../../services/gitea/client.js';
import { readRepository } from '../../services/gitea/repository.js';
import type { BranchAddress } from '../descriptor.js';
import { withCachedBlobs } from '../forge/cached.js';
import type { HostedCommit } from '../forge/source.js';
import { GitApi } from './git.js';

/** The branch is asked for its commit once. All else is read by that commit's id, whatever is pushed meanwhile. */
export async function readCommit(client: GiteaClient, options: BranchAddress, cache: Cache): Promise<HostedCommit> {
  const repository = await readRepository(client, options.repository);
  const { full_name: name, html_url: url, default_branch: usual } = repository;
  const git = new GitApi(client, repository);
  const branch = options.branch ?? usual;
  const tip = await git.tipOf(branch);
  if (!tip && !repository.empty) {
    const advice =
      branch === usual ? 'Check its access to the code.' : `Correct branch, or leave it out to read ${usual}.`;
    throw new ServiceError('not-found', `${name} has no branch "${branch}" that this token can see. ${advice}`);
  }
  return {
    facts: {
      revision: tip && { commit: tip.id, committedAt: tip.timestamp, branch, expectedBranch: branch },
      webUrl: tip && `${url}/src/branch/${encodePath(branch)}/`,
      permalinks: tip && { commit: `${url}/commit/${tip.id}`, files: `${url}/src/commit/${tip.id}/` },
      repository: name,
      isPrivate: !repository.isPublic,
    },
    tree: tip && (await git.tree(tip.id, cache, branch)),
    fetchBlobs: withCachedBlobs((entries) => git.blobs(tip?.id ?? '', entries), cache),
    tags: async () => (tip ? git.tags() : []),
  };
}
