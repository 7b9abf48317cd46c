import type { Context } from '../context.js';
import { roleOf } from '../statements/field.js';
import type { Table } from '../structure/block.js';
import { bare, plain } from '../text/inline.js';
import { part, type Span } from '../text/span.js';
import { findDate } from '../values/dates.js';
import { isIdLike } from '../values/ids.js';
import { issueOf } from '../values/issue-link.js';
import { isPlaceholder } from '../values/placeholder.js';
import { leadingPriority } from '../values/priority.js';
import { statusOf, tokensOf } from '../values/status.js';
import type { Role } from '../vocabulary/language.js';
import { isMark, tokenize } from '../vocabulary/lexicon.js';

export interface Column {
  name: string;
  role: Role | null;
  /** The first few cells that hold a value. */
  sample: Span[];
}

const SAMPLE = 60;
const LONGEST_SAMPLED = 400;

export const share = <T>(all: readonly T[], test: (each: T) => unknown): number =>
  all.filter(test).length / (all.length || 1);

const isNumber = ({ text }: Span) => /^#?\d{1,5}\.?$/.test(plain(text)) && !/^0\d/.test(plain(text));
const isId = ({ text }: Span) =>
  isIdLike(plain(text).replace(/^\W{1,8}|\W{1,8}$/g, '')) ||
  /^(?:0\d{1,4}|\d{1,3}(?:\.\d{1,3}){1,2}|\d{1,3}[a-z])$/.test(plain(text));
const wordCount = ({ text }: Span) => tokenize(plain(text.slice(0, 300))).length;
const distinct = ({ sample }: Column) => new Set(sample.map(({ text }) => text)).size / (sample.length || 1);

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
  if (role === 'issue' && (sample.length === 0 || most((cell) => issueOf(cell) && (index > 0 || !isId(cell)))))
    return role;
  const mayBeId = role === null || ['id', 'number', 'title', 'issue'].includes(role);
  if (
    mayBeId &&
    (index < 2 || role === 'id') &&
    most(isId) &&
    (role === 'id' || new Set(sample.map(({ text }) => text)).size > sample.length * 0.8)
  )
    return 'id';
  if (role === 'id') return most((cell) => plain(cell.text).includes(' ')) ? null : role;
  if (mayBeId && index === 0 && most(isNumber)) return 'number';
  if (role === 'issue') return 'title';
  if (role === 'priority' && sample.some((cell) => isNumber(cell) && Number(plain(cell.text)) > 4)) return null;
  if ((role === null || name === '') && most((cell) => isMarks(cell) && statusOf(bare(cell), context))) return 'status';
  if (
    (role === null || role === 'tally') &&
    most((cell) => /^P[0-4]$/.test(plain(cell.text)) || (isMarks(cell) && leadingPriority(cell, context)))
  )
    return 'priority';
  if (
    role === 'target' &&
    index === 0 &&
    /^(?:when|time)/i.test(name) &&
    !most((cell) => findDate(bare(cell), context.calendar))
  )
    return null;
  return role;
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
  return columns.map((column) => (column.role === 'id' && column !== id ? { ...column, role: null } : column));
}

/** The column that names the rows: one that is called so, or else a description, or else the first of free text. */
export function titleColumn(columns: readonly Column[], context: Context): Column | undefined {
  const isText = (column: Column) => share(column.sample, (cell) => /\p{L}{2}|\p{sc=Han}/u.test(cell.text)) > 0.5;
  const named = (role: Role) => columns.filter((column) => column.role === role && isText(column));
  const [titles, descriptions] = [named('title'), named('description')];
  const isPlainly = ({ name }: Column) =>
    context.vocabulary.fields.exactly(name) === 'title' && /^(?:title|name)$/i.test(name);
  const free = columns.filter(
    (column, at) =>
      isText(column) &&
      (column.role === null ||
        column.role === 'detail' ||
        column.role === 'aim' ||
        (column.role === 'milestone' && at < 2)),
  );
  const isWordy = (column: Column) => share(column.sample, (cell) => wordCount(cell) > 1) >= 0.5;
  // A first column of phrases that no vocabulary knows names the rows better than a description does.
  const leading = columns
    .slice(0, 1)
    .filter((column) => free.includes(column) && column.role !== 'detail' && isWordy(column));
  const varied = [...titles, ...leading, ...descriptions, ...free].filter((column) => distinct(column) > 0.7);
  const [first] = varied;
  return (
    titles.find(isPlainly) ??
    (first && (leading.includes(first) || !free.includes(first)) ? first : varied.find(isWordy)) ??
    first ??
    titles[0] ??
    descriptions[0] ??
    free[0]
  );
}
