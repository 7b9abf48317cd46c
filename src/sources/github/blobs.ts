import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { type GitHubClient, ownerAndName } from '../../services/github/client.js';
import { blobId } from '../forge/trailer.js';
import type { TreeEntry } from '../forge/tree.js';

/** GraphQL cuts a file's text here. */
const TEXT_LIMIT = 512_000;
const FILES_PER_QUERY = 100;
const BYTES_PER_QUERY = 4_000_000;

/** The ids of the files that GraphQL can give, in groups small enough for one query. */
export function textBatches(entries: readonly TreeEntry[]): string[][] {
  const batches: { ids: string[]; bytes: number }[] = [];
  for (const [id, size] of new Map(entries.map(({ sha, size }) => [sha, size]))) {
    if (size > TEXT_LIMIT) continue;
    const last = batches.at(-1);
    if (last && last.ids.length < FILES_PER_QUERY && last.bytes + size <= BYTES_PER_QUERY) {
      last.ids.push(id);
      last.bytes += size;
    } else batches.push({ ids: [id], bytes: size });
  }
  return batches.map(({ ids }) => ids);
}

/** The parts of a query on a repository that ask for these files. */
export const textSelection = (ids: readonly string[]) => ({
  parameters: ids.map((_, index) => `, $b${index}: GitObjectID!`).join(''),
  fields: ids.map((_, index) => `b${index}: object(oid: $b${index}) { ... on Blob { text } }`).join(' '),
  variables: Object.fromEntries(ids.map((id, index) => [`b${index}`, id])),
});

const blobText = z.object({ text: z.string() });

/** GraphQL gives text, not bytes. It is believed only if it hashes to the file's id: neither cut nor transcoded. */
export function exactTexts(ids: readonly string[], answer: Record<string, unknown>): [string, Uint8Array][] {
  return ids.flatMap((id, index) => {
    const bytes = Buffer.from(blobText.safeParse(answer[`b${index}`]).data?.text ?? '');
    return blobId(bytes) === id ? [[id, bytes]] : [];
  });
}

export async function fetchTexts(client: GitHubClient, repository: string, ids: readonly string[]) {
  const { parameters, fields, variables } = textSelection(ids);
  const answer = await client.query(
    `query Documents($owner: String!, $name: String!${parameters}) { repository(owner: $owner, name: $name) { ${fields} } }`,
    { ...ownerAndName(repository), ...variables },
    z.object({ repository: z.looseObject({}) }),
  );
  return exactTexts(ids, answer.repository);
}

export async function fetchBytes(client: GitHubClient, repository: string, { path, sha, size }: TreeEntry) {
  const { content } = await client.rest(
    'GET /repos/{owner}/{name}/git/blobs/{sha}',
    { ...ownerAndName(repository), sha },
    z.object({ content: z.string() }),
  );
  const bytes = Buffer.from(content, 'base64');
  if (bytes.length !== size) throw new ServiceError('transient', `GitHub sent only a part of ${repository}/${path}.`);
  return bytes;
}
