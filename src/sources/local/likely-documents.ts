import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { cluesOf } from '../../documents/files/path.js';
import { readFile as readDocument } from '../../documents/pipeline.js';
import { REPORT_MARK } from '../../model/document.js';
import type { Environment } from '../../model/service.js';
import type { SourceFile } from '../../model/source.js';
import { MAX_BYTES, readFiles } from './files.js';
import { gitList } from './git.js';
import { MARKDOWN, NEVER_GLOBS } from './patterns.js';

/** Words of a file's name, in lower case with single spaces between them. */
const DEBT_NAME = new RegExp(
  [
    String.raw`\b(?:(?:tech)?debts?|backlogs?|road ?maps?|to ?dos?|fixmes?|follow ?ups?)\b`,
    String.raw`\b(?:known (?:issues|problems|bugs|gaps)|open (?:items|issues)|action items)\b`,
    String.raw`\b(?:deuda|d[ií]vida|d[eé]bito|dette|schulden)\b|долг|技术债|技術的?負債|부채`,
    '^tasks$',
  ].join('|'),
);

/** Every document in such a folder is taken. */
const DEBT_FOLDER = /^(?:(?:tech(?:nical)? ?)?debts?|backlog|roadmaps?|todos?)$/;

/** Only the index of such a folder is taken: the plans themselves list steps, not debt. */
const PLAN_FOLDER = /^(?:exec )?plans$/;
const INDEX_NAME = /^(?:readme|index)$/;

const NOT_A_LIST = /\b(?:templates?|examples?|samples?|archived?|policy|guidelines?)\b/;

/** Other people's code, build output, test data, and prompts for tools. */
const FOREIGN_FOLDERS = [
  ['node_modules', 'vendor', 'third_party', 'third-party', 'site-packages', 'venv', '.venv', '.cache', 'Pods'],
  ['dist', 'build', 'target', 'fixtures', '__fixtures__', 'testdata', 'examples', 'templates', 'archive'],
  ['archived', 'ISSUE_TEMPLATE', 'commands', 'prompts', 'skills'],
].flat();

const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();

export function isLikelyDocument(path: string): boolean {
  if (!MARKDOWN.test(path)) return false;
  const folders = path.replace(MARKDOWN, '').split('/');
  const name = wordsOf(folders.pop() ?? '');
  if (NOT_A_LIST.test(name) || folders.some((folder) => FOREIGN_FOLDERS.includes(folder))) return false;
  const parent = wordsOf(folders.at(-1) ?? '');
  return DEBT_NAME.test(name) || DEBT_FOLDER.test(parent) || (PLAN_FOLDER.test(parent) && INDEX_NAME.test(name));
}

/** Git lists files that have been deleted; and `debt-report.md` may be our own, which the next report replaces. */
async function isAuthored(file: string): Promise<boolean> {
  const stats = await stat(file).catch(() => null);
  if (!stats?.isFile()) return false;
  // One that cannot be read is kept, so that reading it says why.
  return stats.size > MAX_BYTES || !(await readFile(file, 'utf8').catch(() => '')).startsWith(REPORT_MARK);
}

export function mayBeTrackedItem(path: string): boolean {
  const isForeign = path.split('/').some((folder) => FOREIGN_FOLDERS.includes(folder));
  return MARKDOWN.test(path) && !isForeign && cluesOf(path).isNamedForItems;
}

/** A manual has a `tasks` folder too, so only a file with an ID, a priority or a status is taken from one. */
export function isTrackedItem(file: SourceFile): boolean {
  const { document, items } = readDocument(file, {});
  const { id, status, priority } = items[0]?.settled ?? {};
  return document.isItem === true && (id ?? status ?? priority) !== undefined;
}

const holdsTrackedItem = async (root: string, path: string): Promise<boolean> =>
  mayBeTrackedItem(path) && (await readFiles(root, [path])).files.some(isTrackedItem);

/** Paths from `root`, sorted. In a checkout, what git ignores is left out. */
export async function findLikelyDocuments(root: string, env: Environment = {}): Promise<string[]> {
  const known = await gitList(
    { cwd: root, env },
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    '\0',
  );
  const ignore = [...NEVER_GLOBS, ...FOREIGN_FOLDERS.map((folder) => `**/${folder}/**`)];
  // Git lists nothing in a folder that is itself ignored, and someone who runs us there means that folder.
  const paths = known?.length
    ? known
    : await glob('**', { cwd: root, dot: true, ignore, deep: 6, followSymbolicLinks: false });
  const found: string[] = [];
  for (const path of new Set(paths))
    if (isLikelyDocument(path) ? await isAuthored(join(root, path)) : await holdsTrackedItem(root, path))
      found.push(path);
  return found.sort();
}
