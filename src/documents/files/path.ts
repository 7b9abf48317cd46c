import { posix } from 'node:path';
import { isFinished, PRIORITIES } from '../../model/item.js';
import type { Context } from '../context.js';
import { type Fact, fact } from '../fields/fact.js';
import { isIdLike } from '../fields/ids.js';
import { keyOf, tokenize } from '../vocabulary/lexicon.js';

/** What a file's folders and name say. */
export interface PathClues {
  /** The nearest folder that is named for items, such as `docs/tasks`, or else for a status. */
  itemFolder: string | null;
  isNamedForItems: boolean;
  /** The ID or number that the name begins with. */
  id: string | null;
  /** The rest of the name, as words. */
  words: string;
}

const ITEM_FOLDER =
  /^(?:(?:tech(?:nical)?|known|open|work)[-_ ]?)?(?:debts?|tasks?|issues?|todos?|bugs?|tickets?|stories|items|backlog|findings|follow-?ups)$/i;
/** Within such a folder, these hold something else. */
const OTHER_FOLDER = /^(?:docs?|decisions|milestones|templates|assets)$/i;
const STATUS_WORDS =
  'open|todo|pending|ready|doing|wip|in[-_ ]?progress|blocked|deferred|done|completed?|closed|resolved|fixed|wont[-_ ]?fix|cancell?ed|rejected';
const STATUS_FOLDER = new RegExp(`^(?:${STATUS_WORDS}|active)$`, 'i');
const ARCHIVE = /^archived?$/i;
const STATUS_IN_NAME = new RegExp(`^(?:p[0-4] )?(${STATUS_WORDS})\\b|\\b(${STATUS_WORDS})$`, 'i');
const LEADING_ID = /^(?:\d{1,8}|[a-z]{1,8}(?:-[a-z]{1,8})?[-_]?\d{1,8})(?:\.\d{1,3}){0,2}(?=$|[-_. ])/i;
/** A date, a release or a step of a plan begins the name of a list, not of an item. */
const NO_ID = /^(?:(?:19|20)\d\d(?:\d{4})?(?!\d)|(?:[vqhmp]|sprint|phase|week|wave|epic|release|part)[-_]?\d)/i;
/** How many folders up a file may be from its item folder: `tasks/done/2026/`. */
const DEEPEST = 3;

const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);
/** `3-done` and `_done` sort well. */
const unsorted = (folder: string): string => folder.replace(/^[\d._ -]+/, '');

export function cluesOf(path: string): PathClues {
  const folders = foldersOf(path);
  const names = folders.map(unsorted);
  const named = names.findLastIndex((name, at) => at >= names.length - DEEPEST && ITEM_FOLDER.test(name));
  const depth = named >= 0 ? named + 1 : STATUS_FOLDER.test(names.at(-1) ?? '') ? names.length - 1 : null;
  const isApart = depth !== null && names.slice(depth).some((name) => OTHER_FOLDER.test(name));
  const name = posix.parse(path).name;
  const [lead = ''] = LEADING_ID.exec(name) ?? [];
  const isId = /^\d/.test(lead) || isIdLike(lead) || /^(?:task|issue|bug|debt|story|ticket|todo)[-_]?\d/i.test(lead);
  const id = isId && !NO_ID.test(name) ? lead : null;
  const words = name.slice(id?.length).replace(/[-_. ]+/g, ' ');
  return {
    itemFolder: depth === null || isApart ? null : folders.slice(0, depth).join('/'),
    isNamedForItems: named >= 0 && !isApart,
    id,
    words: words.trim(),
  };
}

export const isTemplate = (path: string): boolean =>
  /^(?:\w+ )?template$|^(?:example|sample)(?: \w+)?$/i.test(cluesOf(path).words) &&
  !/[1-9]/.test(cluesOf(path).id ?? '');

/** A README, an index, or a list such as `closed.md`. */
export function isIndex(path: string): boolean {
  const { id, words } = cluesOf(path);
  const isList = /^(?:readme\b.*|index|contents|summary|overview|agents|claude|archive)$/i.test(words);
  return !/[1-9]/.test(id ?? '') && (isList || STATUS_FOLDER.test(words));
}

/**
 * The ID, status and priority that a path gives, a finished status first. They stand nowhere in the text, so each
 * is at its start. A word of the title is no status: `012-open-redirect.md`.
 */
export function pathFacts(path: string, title: string, { vocabulary }: Context): Fact[] {
  const { itemFolder, id, words } = cluesOf(path);
  const at = (text: string) => ({ start: 0, end: 0, text });
  const file = at(posix.basename(path));
  const [, first, last] = STATUS_IN_NAME.exec(words) ?? [];
  const word = first ?? last ?? '';
  const isMeant = /\bp[0-4]\b/i.test(words) || !keyOf(tokenize(title || words)).includes(keyOf(tokenize(word)));
  const status = isMeant ? vocabulary.statuses.exactly(word) : undefined;
  const priority = PRIORITIES.find((each) => new RegExp(`^(?:\\S+ ){0,2}${each}\\b`, 'i').test(words));
  const facts = [
    ...(id ? [fact('id', id, 'path', file)] : []),
    ...(status ? [fact('status', status, 'path', file)] : []),
    ...(priority ? [fact('priority', priority, 'path', file)] : []),
  ];
  const folders = foldersOf(path);
  for (const folder of folders
    .slice(itemFolder === null ? -1 : foldersOf(`${itemFolder}/`).length - Number(!itemFolder))
    .reverse()) {
    const name = unsorted(folder);
    const said = ARCHIVE.test(name) ? undefined : vocabulary.statuses.exactly(name);
    const rank = PRIORITIES.find((each) => each === folder.toUpperCase()) ?? vocabulary.priorities.exactly(name);
    if (said) facts.push(fact('status', said, 'path', at(`${folder}/`)));
    if (rank) facts.push(fact('priority', rank, 'path', at(`${folder}/`)));
  }
  facts.sort((a, b) => Number(isFinished(b.value)) - Number(isFinished(a.value)));
  // An archive also holds what was put aside, so it speaks only for a file that states no status.
  const archive = folders.slice(-DEEPEST).find((folder) => ARCHIVE.test(unsorted(folder)));
  return archive ? [...facts, fact('status', 'done', 'section', at(`${archive}/`))] : facts;
}
