import { posix } from 'node:path';
import type { Snapshot } from '../../model/source.js';
import { MAX_BYTES, TOO_LARGE } from '../local/files.js';
import type { TreeEntry } from './tree.js';

const LINK_MODE = '120000';
const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

/** By id: every one of them, or an error. */
export type FetchBlobs = (entries: readonly TreeEntry[]) => Promise<Map<string, Uint8Array>>;

type FileContents = Pick<Snapshot, 'files' | 'unreadable'>;

/** Git stores a link or an LFS file as a line that points elsewhere. Read as a document, its items would look removed. */
export async function readContents(entries: readonly TreeEntry[], fetchBlobs: FetchBlobs): Promise<FileContents> {
  const blobs = await fetchBlobs(entries.filter(({ size }) => size <= MAX_BYTES));
  const regular = new Set(entries.filter(({ mode }) => mode !== LINK_MODE).map(({ path }) => path));
  const { files, unreadable }: FileContents = { files: [], unreadable: [] };
  for (const entry of entries) {
    const { path, sha, mode } = entry;
    const bytes = blobs.get(sha);
    if (!bytes) {
      unreadable.push({ path, reason: TOO_LARGE });
      continue;
    }
    const opening = new TextDecoder().decode(bytes.subarray(0, 1000));
    if (mode === LINK_MODE) {
      const target = posix.join(posix.dirname(path), opening);
      if (!regular.has(target)) unreadable.push({ path, reason: `it is a link; list ${target} instead` });
    } else if (opening.startsWith(LFS_POINTER)) unreadable.push({ path, reason: 'it is stored in Git LFS' });
    else files.push({ path, bytes });
  }
  return { files, unreadable };
}
