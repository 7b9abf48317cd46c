import { posix } from 'node:path';
import type { Snapshot } from '../../model/source.js';
import type { GitHubClient } from '../../services/github/client.js';
import { MAX_BYTES, TOO_LARGE } from '../local/files.js';
import { fetchBytes, fetchTexts, textBatches } from './blobs.js';
import type { Head } from './head.js';
import type { GitHubTreeEntry } from './tree.js';

const LINK_MODE = '120000';
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

type FileContents = Pick<Snapshot, 'files' | 'unreadable'>;

/** Git stores a link or an LFS file as a line that points elsewhere. Read as a document, its items would look removed. */
export async function readContents(
  client: GitHubClient,
  head: Head,
  entries: readonly GitHubTreeEntry[],
): Promise<FileContents> {
  const known = new Map(head.texts);
  for (const ids of textBatches(entries.filter(({ sha }) => !head.asked.includes(sha)))) {
    for (const [id, bytes] of await fetchTexts(client, head.repository, ids)) known.set(id, bytes);
  }
  const regular = new Set(entries.filter(({ mode }) => mode !== LINK_MODE).map(({ path }) => path));
  const { files, unreadable }: FileContents = { files: [], unreadable: [] };
  for (const entry of entries) {
    const { path, sha, size, mode } = entry;
    if (size > MAX_BYTES) {
      unreadable.push({ path, reason: TOO_LARGE });
      continue;
    }
    const bytes = known.get(sha) ?? (await fetchBytes(client, head.repository, entry));
    const opening = new TextDecoder().decode(bytes.subarray(0, 1000));
    if (mode === LINK_MODE) {
      const target = posix.join(posix.dirname(path), opening);
      if (!regular.has(target)) unreadable.push({ path, reason: `it is a link; list ${target} instead` });
    } else if (opening.startsWith(LFS_POINTER)) unreadable.push({ path, reason: 'it is stored in Git LFS' });
    else files.push({ path, bytes });
  }
  return { files, unreadable };
}
