import { posix } from 'node:path';
import picomatch from 'picomatch';
import { selectorOf } from '../local/patterns.js';
import type { Tree, TreeEntry } from './tree.js';

/** Patterns mean what they mean on disk, with the repository as the root of the file system. */
const ROOT = '/';

const isWithin = (path: string, folder: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);

/** Tells the folders in which a pattern could match, so that a huge repository is not walked whole. */
function reachOf(pattern: string): (folder: string) => boolean {
  const plain = posix.resolve(ROOT, pattern).slice(1);
  const { base, glob } = picomatch.scan(plain, { unescape: true });
  const depth = glob.includes('**') ? Number.POSITIVE_INFINITY : plain.split('/').length;
  return (folder) =>
    isWithin(folder, plain) || isWithin(base, folder) || (isWithin(folder, base) && folder.split('/').length < depth);
}

/** The files that the patterns select, sorted, and the patterns that select none. */
export async function select(tree: Tree | null, patterns: readonly string[]) {
  const excludes = patterns.filter((pattern) => pattern.startsWith('!'));
  const includes = patterns.filter((pattern) => !pattern.startsWith('!'));
  const reaches = includes.map(reachOf);
  const enters = (folder: string) => posix.basename(folder) !== 'node_modules' && reaches.some((to) => to(folder));
  const isSelected = selectorOf(ROOT, patterns);
  const entries: TreeEntry[] = ((await tree?.entries(enters)) ?? [])
    .filter(({ type, path }) => type === 'blob' && isSelected(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const unmatched = includes.filter((pattern) => {
    const matches = selectorOf(ROOT, [pattern, ...excludes]);
    return !entries.some(({ path }) => matches(path));
  });
  return { entries, unmatched };
}
