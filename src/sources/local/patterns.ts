import { lstat, stat } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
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

async function candidatesOf(root: string, pattern: string): Promise<string[]> {
  const plain = pathFrom(root, pattern);
  const absolute = resolve(root, pattern);
  if ((await stat(absolute).catch(() => null))?.isDirectory()) {
    const inside = await glob('**', { cwd: absolute, ignore: NEVER_GLOBS });
    return inside.map((path) => pathFrom(root, resolve(absolute, path)));
  }
  // A broken link, or a file in a folder that we may not enter, is unreadable rather than gone.
  const isThere = await lstat(absolute).then(
    () => true,
    (error: NodeJS.ErrnoException) => error.code === 'EACCES',
  );
  if (isThere) return [plain];
  return isDynamicPattern(plain) ? glob(plain, { cwd: root, ignore: NEVER_GLOBS, expandDirectories: false }) : [];
}

/** Paths from `root`, sorted, each once. */
export async function findPaths(root: string, patterns: readonly string[]) {
  const isExcluded = excluderOf(root, patterns);
  const paths = new Set<string>();
  const unmatched: string[] = [];
  for (const pattern of includesOf(patterns)) {
    const matched = (await candidatesOf(root, pattern)).filter(matcherOf(root, pattern));
    const kept = matched.filter((path) => !isExcluded(path));
    if (kept.length === 0) unmatched.push(pattern);
    for (const path of kept) paths.add(path);
  }
  return { paths: [...paths].sort(), unmatched };
}
