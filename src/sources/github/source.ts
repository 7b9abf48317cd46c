import { z } from 'zod';
import { type Cache, noCache } from '../../model/cache.js';
import { encodePath } from '../../model/source.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import type { BranchAddress, RemoteSourceOptions } from '../descriptor.js';
import { withCachedBlobs, withCachedTree } from '../forge/cached.js';
import { type HostedCommit, HostedSource } from '../forge/source.js';
import { Tree } from '../forge/tree.js';
import { fetchBlobs } from './blobs.js';
import { readHead } from './head.js';
import { treeListerOf } from './tree.js';

export class GitHubSource extends HostedSource {
  constructor(options: RemoteSourceOptions, client: GitHubClient, cache: Cache = noCache) {
    super(options, () => readCommit(client, options, cache));
  }
}

/** The branch is asked for its commit once. All else is read by id, whatever is pushed meanwhile. */
async function readCommit(client: GitHubClient, address: BranchAddress, cache: Cache): Promise<HostedCommit> {
  const { repository, url, isPrivate, tip, tags } = await readHead(client, address);
  const listTree = tip && withCachedTree(treeListerOf(client, repository), cache, `${url} ${tip.branch}`, tip.tree);
  return {
    facts: {
      revision: tip?.revision ?? null,
      webUrl: tip && `${url}/blob/${encodePath(tip.branch)}/`,
      permalinks: tip && {
        commit: `${url}/commit/${tip.revision.commit}`,
        files: `${url}/blob/${tip.revision.commit}/`,
      },
      repository,
      isPrivate,
    },
    tree: tip && listTree && (await Tree.at(listTree, repository, tip.tree)),
    fetchBlobs: withCachedBlobs((entries) => fetchBlobs(client, repository, entries), cache),
    tags: async () => tags ?? listTags(client, repository),
  };
}

async function listTags(client: GitHubClient, repository: string): Promise<string[]> {
  const route = 'GET /repos/{owner}/{name}/git/matching-refs/tags';
  const refs = await client.rest(route, ownerAndName(repository), z.array(z.object({ ref: z.string() })));
  return refs.map(({ ref }) => ref.slice('refs/tags/'.length));
}
