import type { Context } from '../context.js';
import { findDate } from '../fields/dates.js';
import { roleOf } from '../fields/field.js';
import { isIdLike } from '../fields/ids.js';
import { issueOf } from '../fields/issue-link.js';
import { isPlaceholder } from '../fields/placeholder.js';
import { leadingPriority } from '../fields/priority.js';
import { statusOf, tokensOf } from '../fields/status.js';
import type { Table } from '../markdown/block.js';
import { bare, plain } from '../markdown/inline.js';
import { part, type Span } from '../markdown/span.js';
import { MAY_GROUP_ROWS, PLAINLY_TITLE } from '../vocabulary/cues.js';
import type { Role } from '../vocabulary/language.js';
import { isMark, tokenize } from '../vocabulary/lexicon.js';

export interface Column {
  name: string;
  role: Role | null;
  /** The first few cells that hold a value. */
  sample: Span[];
}

export interface Columns {
  all: Column[];
  /** The one that names the rows. */
  title: Column | undefined;
  /** The table could be the fields of the heading above it. */
  areFields: boolean;
}

const SAMPLE = 60;
const LONGEST_SAMPLED = 400;

export const share = <T>(all: readonly T[], test: (each: T) => unknown): number =>
  all.filter(test).length / (all.length || 1);

const isNumber = ({ text }: Span) => /^#?\d{1,5}\.?$/.test(plain(text)) && !/^0\d/.test(plain(text));
const isId = ({ text }: Span) =>
  isIdLike(plain(text).replace(/^\W{1,8}|\W{1,8}$/g, '')) ||
  /^(?:0\d{1,4}|\d{1,3}(?:\.\d{1,3}){1,2}|\d{1,3}[a-c])$/.test(plain(text));
const wordCount = ({ text }: Span) => tokenize(plain(text.slice(0, 300))).length;

/** "Debt ID", "Jira status", "Task description": the last word says what it is. */
function namedRole(name: string, context: Context): Role | null {
  const last = context.vocabulary.fields.trailing(tokenize(name.replace(/\(.*/, ''), 80))?.meaning;
  const mayEnd: (Role | undefined)[] = [
    'id',
    'title',
    'owner',
    'priority',
    'severity',
    'description',
    'effort',
    'tally',
  ];
  return roleOf(name, context) ?? (mayEnd.includes(last) || /\sstatus$/i.test(name) ? (last ?? null) : null);
}

/** The cells have the last word: an "Issue" column may hold links or titles, and a "Plan" column IDs. */
function roleByCells({ name, role, sample }: Column, index: number, context: Context): Role | null {
  const most = (test: (cell: Span) => unknown) => share(sample, test) > 0.5;
  const isMarks = (cell: Span) => /^\W*\[.?\]\W*$/.test(cell.text) || tokensOf(cell).every(isMark);
  const isStatus = (cell: Span) =>
    isMarks(cell)
      ? statusOf(bare(cell), context)
      : context.vocabulary.statuses.exactly(tokensOf(cell).filter((token) => !isMark(token)));
  const isPriority = (cell: Span) =>
    /^P[0-4]$/.test(plain(cell.text)) || (isMarks(cell) && leadingPriority(cell, context));

  if (role === 'issue' && (sample.length === 0 || most((cell) => issueOf(cell) && (index > 0 || !isId(cell)))))
    return role;
  if (role === 'id') return most((cell) => !isId(cell) && plain(cell.text).includes(' ')) ? null : role;
  const mayBeId = role === null || ['number', 'title', 'issue'].includes(role);
  // Under a name that says nothing, codes that recur are a category.
  const isCategory = role === null && new Set(sample.map(({ text }) => text)).size <= sample.length * 0.8;
  if (mayBeId && index < 2 && most(isId) && !isCategory) return 'id';
  if (mayBeId && index === 0 && most(isNumber)) return 'number';
  if (role === 'issue') return 'title';
  const isRanking = role === 'priority' && sample.some((cell) => isNumber(cell) && Number(plain(cell.text)) > 4);
  if (isRanking) return null;
  if ((role === null || role === 'updated' || name === '') && most(isStatus)) return 'status';
  if ((role === null || role === 'tally') && most(isPriority)) return 'priority';
  const isOccasion = role === 'target' && index === 0 && /^(?:when|time)/i.test(name);
  return isOccasion && !most((cell) => findDate(bare(cell), context.calendar)) ? null : role;
}

export function columnsOf({ header, rows }: Table, context: Context): Column[] {
  const columns = header.map(({ text }, index): Column => {
    const name = plain(text.slice(0, 200));
    const cells = rows
      .slice(0, SAMPLE)
      .flatMap(({ cells: { [index]: cell } }) => (cell ? part(cell, 0, LONGEST_SAMPLED) : []));
    const sample = cells.filter((cell) => /\[.?\]/.test(cell.text) || !isPlaceholder(cell.text, context));
    const column = { name, role: namedRole(name, context), sample };
    return { ...column, role: roleByCells(column, index, context) };
  });
  // A second column of IDs cites other items, and "#" beside "ID" only counts the rows.
  const id =
    columns.find(({ name, role }) => role === 'id' && namedRole(name, context) === 'id') ??
    columns.find(({ role }) => role === 'id');
  const isGuessed = ({ name, role }: Column) => role === 'status' && namedRole(name, context) !== 'status';
  const statuses = columns.filter(({ role }) => role === 'status');
  return columns.map((column) => {
    if (column.role === 'id' && column !== id) return { ...column, role: 'detail' };
    // Several columns of ticks compare things, and beside a column called Status none is guessed.
    return statuses.length > 1 && isGuessed(column) ? { ...column, role: 'tally' } : column;
  });
}

/**
 * The column that names the rows: one that is called so, or else a description, or else the first of free text.
 * The header decides wherever it can, since a choice made by the cells would rename every item when one row changes.
 */
export function titleColumn(columns: readonly Column[]): Column | undefined {
  const isText = ({ sample }: Column) => sample.some((cell) => /\p{L}{2}|\p{sc=Han}/u.test(cell.text));
  const isWordy = ({ sample }: Column) => share(sample, (cell) => wordCount(cell) > 1) >= 0.5;
  const texts = columns.filter(isText);
  const named = (role: Role | null) => texts.filter((column) => column.role === role);
  const titles = named('title');
  const goal = named('aim').find((column) => column === columns[0] && !MAY_GROUP_ROWS.test(column.name));
  const free = [...named(null), ...named('detail'), ...named('milestone').filter((each) => columns.indexOf(each) < 2)];
  return (
    titles.find(({ name }) => PLAINLY_TITLE.test(name)) ??
    titles.find(({ name }) => !MAY_GROUP_ROWS.test(name)) ??
    titles[0] ??
    goal ??
    named('description')[0] ??
    free.find(isWordy) ??
    named('aim').find(isWordy) ??
    free[0] ??
    named('aim')[0]
  );
}
