import { lstat, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { DEFAULT_FILE, parseConfig } from '../../config/load.js';
import { readDocuments } from '../../documents/read.js';
import { dayIn } from '../../model/day.js';
import type { Document } from '../../model/document.js';
import { InputError, messageOf } from '../../model/errors.js';
import { groupBy } from '../../model/group.js';
import { isFinished } from '../../model/item.js';
import { listOf } from '../../model/words.js';
import { readOrigin } from '../../sources/local/checkout.js';
import { findLikelyDocuments } from '../../sources/local/likely-documents.js';
import { pathFrom } from '../../sources/local/patterns.js';
import { LocalSource } from '../../sources/local/source.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { schemaLocation } from '../init/schema-location.js';
import { starterText } from '../init/starter.js';
import { renderInit } from '../init/summary.js';
import { print, terminalStyle } from '../output.js';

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
  if (paths.length > 0) return { patterns: paths, documents: await readPatterns(paths), leftOut: [] };
  const likely = await readPatterns(await findLikelyDocuments(process.cwd(), process.env));
  const documents = likely.filter(({ items }) => items.length > 0);
  const leftOut = likely.filter(({ items }) => items.length === 0).map(({ path }) => path);
  if (documents.length === 0) {
    throw new InputError(`No items were found in ${listOf(leftOut)}. "debtsync scan --explain" says why. ${EXAMPLE}`);
  }
  return { patterns: documents.map(({ path }) => path), documents, leftOut };
}

function ownersIn(documents: readonly Document[]): string[] {
  const owners = documents.flatMap(({ items }) =>
    items.flatMap((item) => (isFinished(item.status) ? [] : item.owners)),
  );
  const groups = groupBy(owners, (owner) => owner.replace(/^@/, '').toLowerCase());
  return [...groups.values()].sort((a, b) => b.length - a.length).map(([first]) => first);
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

export const run: CommandHandler = async ({ config: file = DEFAULT_FILE }, paths) => {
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
    name:
      basename(remote?.url ?? process.cwd())
        .slice(0, 100)
        .trim() || 'debt',
    documents: patterns.map(fromRoot),
    remote,
    owners: ownersIn(documents),
  });
  const config = parseConfig(text, file);
  await writeNew(file, text);

  const configFlag = file === DEFAULT_FILE ? '' : ` --config ${file}`;
  const today = dayIn(config.timezone, Date.now());
  print(renderInit({ config, documents, leftOut, today, configFlag }, terminalStyle()));
  return EXIT.done;
};
