import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { blobId } from '../forge/trailer.js';
import type { TreeEntry } from '../forge/tree.js';

/** GraphQL cuts a file's text here. */
const TEXT_LIMIT = 512_000;
const FILES_PER_QUERY = 100;
const BYTES_PER_QUERY = 4_000_000;

const answer = z.object({ repository: z.object({ object: z.object({ text: z.string().nullish() }).nullable() }) });

/** GraphQL gives text, not bytes. It is believed only if it hashes to the file's id: neither cut nor transcoded. */
async function fetchText(client: GitHubClient, repository: string, { sha, size }: TreeEntry) {
  if (size > TEXT_LIMIT) return null;
  const part = {
    name: 'Documents',
    parameters: { owner: 'String!', name: 'String!', sha: 'GitObjectID!' },
    fields: { repository: 'repository(owner: $owner, name: $name) { object(oid: $sha) { ... on Blob { text } } }' },
    variables: { ...ownerAndName(repository), sha },
    share: Math.max(1 / FILES_PER_QUERY, size / BYTES_PER_QUERY),
    points: 0,
  };
  const bytes = Buffer.from((await client.queryInBatch(part, answer)).repository.object?.text ?? '');
  return blobId(bytes) === sha ? bytes : null;
}

async function fetchBytes(client: GitHubClient, repository: string, { path, sha, size }: TreeEntry) {
  const { content } = await client.rest(
    'GET /repos/{owner}/{name}/git/blobs/{sha}',
    { ...ownerAndName(repository), sha },
    z.object({ content: z.string() }),
  );
  const bytes = Buffer.from(content, 'base64');
  if (bytes.length !== size) throw new ServiceError('transient', `GitHub sent only a part of ${repository}/${path}.`);
  return bytes;
}

export async function fetchBlobs(client: GitHubClient, repository: string, entries: readonly TreeEntry[]) {
  const distinct = [...new Map(entries.map((entry) => [entry.sha, entry])).values()];
  const texts = await Promise.all(distinct.map((entry) => fetchText(client, repository, entry)));
  const blobs = new Map<string, Uint8Array>();
  for (const [index, entry] of distinct.entries()) {
    blobs.set(entry.sha, texts[index] ?? (await fetchBytes(client, repository, entry)));
  }
  return blobs;
}
