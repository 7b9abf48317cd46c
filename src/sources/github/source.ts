import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { encodePath } from '../../model/source.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import type { RemoteSourceOptions } from '../descriptor.js';
import { select } from '../forge/selection.js';
import { filesAt, type HostedCommit, HostedSource } from '../forge/source.js';
import type { TreeEntry } from '../forge/tree.js';
import { fetchBytes, fetchTexts, textBatches } from './blobs.js';
import { type Head, readHead } from './head.js';
import { readTree } from './tree.js';

export class GitHubSource extends HostedSource {
  constructor(options: RemoteSourceOptions, client: GitHubClient) {
    super(options, () => readCommit(client, options));
  }
}

/**
 * Listing the branch's tree first lets one query bring both the commit and the files. Should the two disagree,
 * because someone pushed in between, the commit stands and its own tree is listed.
 */
async function readCommit(client: GitHubClient, options: RemoteSourceOptions): Promise<HostedCommit> {
  const { branch, patterns, prefetch = [] } = options;
  const guess = await readTree(client, options.repository, branch ?? 'HEAD').catch((error: unknown) => {
    // REST's refusal does not say whether the repository or the branch is missing, or all is merely empty.
    if (error instanceof ServiceError && (error.kind === 'not-found' || error.kind === 'permanent')) return null;
    throw error;
  });
  const selected = await select(guess, patterns);
  const [blobs = []] = textBatches([...(await filesAt(guess, prefetch)), ...selected.entries]);
  const head = await readHead(client, options, blobs);
  const { repository, url, isPrivate, tip } = head;
  const isRight = guess && (guess.id === tip?.tree || guess.id === tip?.revision.commit);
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
    tree: isRight ? guess : tip && (await readTree(client, repository, tip.tree)),
    fetchBlobs: (entries) => fetchBlobs(client, head, entries),
    tags: async () => head.tags ?? listTags(client, repository),
  };
}

async function fetchBlobs(client: GitHubClient, head: Head, entries: readonly TreeEntry[]) {
  const known = new Map(head.texts);
  for (const ids of textBatches(entries.filter(({ sha }) => !head.asked.includes(sha)))) {
    for (const [id, bytes] of await fetchTexts(client, head.repository, ids)) known.set(id, bytes);
  }
  for (const entry of entries) {
    if (!known.has(entry.sha)) known.set(entry.sha, await fetchBytes(client, head.repository, entry));
  }
  return known;
}

async function listTags(client: GitHubClient, repository: string): Promise<string[]> {
  const route = 'GET /repos/{owner}/{name}/git/matching-refs/tags';
  const refs = await client.rest(route, ownerAndName(repository), z.array(z.object({ ref: z.string() })));
  return refs.map(({ ref }) => ref.slice('refs/tags/'.length));
}
