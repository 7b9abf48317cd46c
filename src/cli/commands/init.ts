import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, posix, resolve } from 'node:path';
import { DEFAULT_FILE, parseConfig } from '../../config/load.js';
import { byItemFolder, exclusionsFor, itemFoldersOf } from '../../documents/files/item-folders.js';
import { cluesOf } from '../../documents/files/path.js';
import { readDocuments } from '../../documents/read.js';
import { dayIn } from '../../model/day.js';
import type { Document } from '../../model/document.js';
import { InputError, messageOf } from '../../model/errors.js';
import { groupBy } from '../../model/group.js';
import { isFinished } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import { countOf, listOf } from '../../model/words.js';
import { findCheckout, readOrigin } from '../../sources/local/checkout.js';
import { findLikelyDocuments } from '../../sources/local/likely-documents.js';
import { pathFrom } from '../../sources/local/patterns.js';
import type { Remote } from '../../sources/local/remote.js';
import { LocalSource } from '../../sources/local/source.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { schemaLocation } from '../init/schema-location.js';
import { starterText } from '../init/starter.js';
import { renderInit } from '../init/summary.js';
import { print, terminalStyle } from '../output.js';
import { hasTerminal, withPrompt } from '../prompt.js';

const LONGEST_NAME = 100;
const EXAMPLE = 'Name one, as in: debtsync init docs/DEBT.md';

const existsAlready = (file: string) =>
  new InputError(`${file} already exists, and init never overwrites it. Edit it, or name another file with --config.`);

async function readPatterns(patterns: readonly string[]): Promise<Document[]> {
  if (patterns.length === 0) throw new InputError(`No likely debt document was found here. ${EXAMPLE}`);
  const { files, unreadable, unmatched } = await new LocalSource({ root: '.', patterns, env: process.env }).read();
  if (unreadable[0]) throw new InputError(`${unreadable[0].path} cannot be read: ${unreadable[0].reason}.`);
  if (unmatched.length > 0) throw new InputError(`No file matches ${listOf(unmatched)}.`);
  return readDocuments(files);
}

/** What was named is kept as it was named. Of what was only guessed at, a file with no items is left out. */
async function chooseDocuments(paths: readonly string[]) {
  if (paths.length > 0) return { patterns: paths, documents: byItemFolder(await readPatterns(paths)), leftOut: [] };
  const found = await readPatterns(await findLikelyDocuments(process.cwd(), process.env));
  const folders = itemFoldersOf(found);
  const inFolders = folders.length > 0 ? await readPatterns(folders) : [];
  const exclusions = exclusionsFor(inFolders);
  const likely = byItemFolder([
    ...found.filter(({ path }) => !inFolders.some((each) => each.path === path)),
    ...inFolders.filter(({ path }) => cluesOf(path).itemFolder !== null),
  ]);
  const documents = likely.filter(({ items }) => items.length > 0);
  const leftOut = likely.filter(({ items }) => items.length === 0).map(({ path }) => path);
  if (documents.length === 0) {
    throw new InputError(`No items were found in ${listOf(leftOut)}. "debtsync scan --explain" says why. ${EXAMPLE}`);
  }
  return { patterns: [...documents.map(({ path }) => path), ...exclusions], documents, leftOut };
}

function ownersIn(documents: readonly Document[]): string[] {
  const owners = documents.flatMap(({ items }) =>
    items.flatMap((item) => (isFinished(item.status) ? [] : item.owners)),
  );
  const groups = groupBy(owners, (owner) => owner.replace(/^@/, '').toLowerCase());
  return [...groups.values()].sort((a, b) => b.length - a.length).map(([first]) => first);
}

/**
 * The repository's name, and the way from its root to the configuration, as in `shop/web`. Two configurations of one
 * repository must not share a name, which is how a project knows its issues.
 */
async function projectName(file: string, remote: Remote | null): Promise<string> {
  const checkout = await findCheckout('.', process.env);
  const { top, prefix } = 'top' in checkout ? checkout : { top: process.cwd(), prefix: '' };
  const path = posix.join(prefix, pathFrom('.', file));
  const { dir, name } = posix.parse(path.startsWith('../') ? prefix + basename(file) : path);
  const repository = basename(remote?.url ?? top).trim() || 'debt';
  const whole = posix.join(repository, dir, name === 'debtsync' ? '' : name);
  return whole.length > LONGEST_NAME ? `${whole.slice(0, LONGEST_NAME - 13)}-${hashOf(whole)}` : whole;
}

async function writeNew(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, text, { flag: 'wx' });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST' && syscall === 'open') throw existsAlready(file);
    throw new InputError(`${file} cannot be written: ${messageOf(error)}.`);
  }
}

export const run: CommandHandler = async (input) => {
  const { config: file = DEFAULT_FILE, paths = [] } = input;
  if (await lstat(file).catch(() => null)) throw existsAlready(file);
  const root = dirname(resolve(file));
  const { patterns, documents, leftOut } = await chooseDocuments(paths);
  const remote = await readOrigin(process.cwd(), process.env);
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const fromRoot = (pattern: string) =>
    pattern.replace(/^(!?)(.*)$/s, (_, not: string, path: string) => not + (pathFrom(root, resolve(path)) || '.'));

  const text = starterText({
    schema: schemaLocation(root),
    // Node has no name for a zone that it does not know.
    timezone: !timezone || timezone === 'Etc/Unknown' ? 'UTC' : timezone,
    name: await projectName(file, remote),
    documents: patterns.map(fromRoot),
    remote,
    owners: ownersIn(documents),
  });
  const config = parseConfig(text, file);
  await writeNew(file, text);

  const configFlag = file === DEFAULT_FILE ? '' : ` --config ${file}`;
  const today = dayIn(config.timezone, Date.now());
  print(renderInit({ config, documents, leftOut, today, configFlag }, terminalStyle()));

  const questions = documents.flatMap((document) => document.questions).length;
  if (questions === 0 || !hasTerminal()) return EXIT.done;
  return withPrompt(async (prompt) => {
    print('\n');
    const reply = await prompt(`Answer the reader's ${countOf(questions, 'question')} now? [Y/n] `);
    return reply === '' || reply?.startsWith('y') ? (await import('./review.js')).review(input, prompt) : EXIT.done;
  });
};
