import { type Dirent, readdir } from 'node:fs';
import { lstat, stat } from 'node:fs/promises';
import { basename, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { escapePath, glob, isDynamicPattern } from 'tinyglobby';

export const MARKDOWN = /\.(?:md|markdown|mdx)$/i;

const NEVER = /(?:^|\/)(?:node_modules|\.git)\//;
export const NEVER_GLOBS = ['**/node_modules/**', '**/.git/**'];

export const pathFrom = (root: string, path: string): string =>
  relative(root, resolve(root, path)).replaceAll(sep, '/');

/** A pattern is a plain path first, so that `docs/[draft] debt.md` means that file. */
function matcherOf(root: string, pattern: string): (path: string) => boolean {
  const plain = pathFrom(root, pattern);
  const folder = plain === '' ? '' : `${plain}/`;
  const matchesGlob = isDynamicPattern(plain) ? picomatch(plain) : () => false;
  // `docs` and `docs/*` name no kind of file, and nobody means the images.
  const anyKind = plain.endsWith('*');
  return (path) => {
    if (path === plain) return true;
    if (path.startsWith(folder)) return MARKDOWN.test(path) && !/(?:^|\/)\./.test(path.slice(folder.length));
    return matchesGlob(path) && (!anyKind || MARKDOWN.test(path));
  };
}

function excluderOf(root: string, patterns: readonly string[]): (path: string) => boolean {
  const excludes = patterns.filter((each) => each.startsWith('!')).map((each) => pathFrom(root, each.slice(1)) || '**');
  const globs = excludes.flatMap((each) => [each, escapePath(each)]).flatMap((each) => [each, `${each}/**`]);
  const isExcluded = picomatch(globs, { dot: true });
  return (path) => NEVER.test(path) || isExcluded(path);
}

export const includesOf = (patterns: readonly string[]) => patterns.filter((pattern) => !pattern.startsWith('!'));

/** Tells whether the patterns select a path from `root`, which need not be on disk. */
export function selectorOf(root: string, patterns: readonly string[]): (path: string) => boolean {
  const matchers = includesOf(patterns).map((pattern) => matcherOf(root, pattern));
  const isExcluded = excluderOf(root, patterns);
  return (path) => matchers.some((matches) => matches(path)) && !isExcluded(path);
}

/** The files that a glob matches, and the folders that it had to look into and could not. Both as absolute paths. */
async function search(cwd: string, pattern: string) {
  const closed: string[] = [];
  // The library passes over such a folder in silence, and its documents would look deleted.
  const list = (
    folder: string,
    options: { withFileTypes: true },
    done: (error: Error | null, found: Dirent[]) => void,
  ) =>
    readdir(folder, options, (error, found) => {
      if (error && error.code !== 'ENOENT' && error.code !== 'ENOTDIR') closed.push(folder);
      done(error, found);
    });
  const fs = { readdir: list as typeof readdir };
  const files = await glob(pattern, { cwd, ignore: NEVER_GLOBS, expandDirectories: false, absolute: true, fs });
  return { files, closed };
}

async function candidatesOf(root: string, pattern: string): ReturnType<typeof search> {
  const plain = pathFrom(root, pattern);
  const absolute = resolve(root, pattern);
  if ((await stat(absolute).catch(() => null))?.isDirectory()) return search(absolute, '**');
  // A broken link, or a file in a folder that we may not enter, is unreadable rather than gone.
  const isThere = await lstat(absolute).then(
    () => true,
    (error: NodeJS.ErrnoException) => error.code === 'EACCES',
  );
  if (isThere) return { files: [absolute], closed: [] };
  return isDynamicPattern(plain) ? search(root, plain) : { files: [], closed: [] };
}

/** Paths from `root`, sorted, each once. `closed` are the folders that may hold documents and cannot be listed. */
export async function findPaths(root: string, patterns: readonly string[]) {
  const isExcluded = excluderOf(root, patterns);
  const included = (found: string[]) =>
    found.map((path) => pathFrom(root, path) || '.').filter((path) => !isExcluded(path));
  const [paths, closed, unmatched] = [new Set<string>(), new Set<string>(), [] as string[]];
  for (const pattern of includesOf(patterns)) {
    const candidates = await candidatesOf(root, pattern);
    const files = included(candidates.files).filter(matcherOf(root, pattern));
    const folders = included(candidates.closed).filter((folder) => basename(folder) !== 'lost+found');
    if (files.length + folders.length === 0) unmatched.push(pattern);
    for (const path of files) paths.add(path);
    for (const folder of folders) closed.add(folder);
  }
  return { paths: [...paths].sort(), closed: [...closed].sort(), unmatched };
}
