import { isFinished } from '../../model/item.js';
import { listOf } from '../../model/words.js';
import type { Context } from '../context.js';
import { findDate } from '../fields/dates.js';
import { type Fact, fact, has } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import { readHeadline } from '../fields/headline.js';
import { type Evidence, type Place, partsOf, type Statement } from '../fields/statement.js';
import { statusOf } from '../fields/status.js';
import { statusTag } from '../fields/tags.js';
import { readTopic } from '../fields/topic.js';
import type { Row, Table } from '../markdown/block.js';
import { bare, linksIn, plain, struckIn } from '../markdown/inline.js';
import { part, type Span, splitSpan, trimmed } from '../markdown/span.js';
import { type Column, columnsOf, share, titleColumn } from './columns.js';

const TRACKING = ['id', 'status', 'priority', 'severity', 'owner', 'target', 'dependsOn', 'exitCriteria', 'closed'];

/** How far the columns say that the rows are items, or why they cannot be. */
function evidenceOf(columns: Column[], title: Column | undefined, place: Place, context: Context): Evidence | string {
  const roles = columns.map(({ role }) => role);
  const [first] = columns;
  const isNamed = title?.role === 'title';
  if (!title && !roles.includes('id')) return 'no column names the rows';
  if (!roles.includes('id')) {
    const figures = columns.filter(
      ({ role, sample }) => role === 'tally' && share(sample, ({ text }) => /^\W*\d/.test(text)) > 0.5,
    );
    if (first?.role === 'tally' || (!isNamed && figures.length > 0)) return 'the table counts or measures';
    const isKeyed =
      ['status', 'priority', 'severity', 'effort'].includes(first?.role ?? '') &&
      new Set(first?.sample.map(({ text }) => text)).size === first?.sample.length;
    const isRegister = isNamed || roles.includes('owner') || (place.standing === 'work' && columns.length > 2);
    if (isKeyed && !isRegister) return 'the table is a legend';
  }
  const tracking = columns.filter(({ role, sample }) => {
    if (role === 'status' && !isNamed && title?.role !== 'description')
      return share(sample, (cell) => statusOf(bare(cell), context)) >= 0.5;
    if (role === 'target' && !isNamed) return share(sample, (cell) => findDate(bare(cell), context.calendar)) > 0;
    return TRACKING.includes(role ?? '');
  });
  if (tracking.length === 0) {
    const isUnderWork = place.standing === 'work' && !place.isStaged && !roles.includes('tally');
    const isDescribed = title?.role === 'description' || roles.includes('resolution') || roles.includes('effort');
    if (!isNamed && !isUnderWork && !isDescribed) return 'no column tracks work';
    return { strength: isNamed && isUnderWork ? 'likely' : 'loose', reason: `a row under ${title?.name}` };
  }
  const reason = `a row of a table with ${listOf(tracking.map(({ name }) => name || 'marks'))}`;
  if (roles.includes('id')) return { strength: 'sure', reason };
  return { strength: isNamed || title?.role === 'description' || tracking.length > 1 ? 'likely' : 'loose', reason };
}

/** Without a status column, people write `— **done**` or `✅` into whichever cell has room. */
function strayStatus(cells: Span[], context: Context): Fact[] {
  for (const cell of cells) {
    for (const [at, piece] of splitSpan(bare(part(cell, 0, 600)), /\s[—–]\s/g)
      .map(trimmed)
      .entries()) {
      const tag = statusTag(piece, context);
      const isSetOff = at > 0 || /^[^\p{L}\p{N}`[]|^\p{Lu}{4}/u.test(cell.text) || tag?.end === piece.end;
      if (tag && isSetOff && (isFinished(tag.facts[0]?.value) || at > 0 || tag.end === piece.end)) return tag.facts;
    }
  }
  return [];
}

function readRow(row: Row, columns: Column[], title: Column | undefined, context: Context) {
  const cellOf = (column: Column | undefined) => (column ? row.cells[columns.indexOf(column)] : undefined);
  const idCell = cellOf(columns.find(({ role }) => role === 'id'));
  const titleCell = [cellOf(title), idCell].find((cell) => cell?.text);
  if (!titleCell) return null;
  const fields = columns.flatMap((column): Field[] => {
    const value = cellOf(column);
    const role = column.role === 'title' ? 'detail' : column.role;
    return value && column !== title
      ? [{ name: column.name, role, form: 'column', isBold: true, value, more: '', bullets: [], whole: value }]
      : [];
  });
  const parts = partsOf(readHeadline(titleCell, context), { fields, body: '' }, context);
  const { facts, headline } = parts;
  if (idCell && idCell !== titleCell) {
    const beside = readHeadline(idCell, context).facts.filter(({ name }) => name === 'status' || name === 'id');
    facts.push(...beside);
    if (struckIn(idCell).length > 0 && !has(beside, 'status')) facts.push(fact('status', 'done', 'strike', idCell));
  }
  const others = fields
    .filter(({ role }) => !['id', 'closed', 'target', 'tally'].includes(role ?? ''))
    .map(({ value }) => value);
  if (!columns.some(({ role }) => role === 'status')) facts.push(...strayStatus(others, context));
  headline.number ??=
    /^#?\d+/.exec(plain(cellOf(columns.find(({ role }) => role === 'number'))?.text ?? ''))?.[0] ?? null;
  headline.anchors.push(
    ...(idCell ? linksIn(idCell) : []).flatMap(({ url }) => (url.startsWith('#') ? url.slice(1) : [])),
  );
  return parts;
}

/** The rows as statements, or why the table holds none. */
export function readTable(table: Table, place: Place, context: Context): Statement[] | string {
  const columns = columnsOf(table, context);
  const title = titleColumn(columns);
  const found = evidenceOf(columns, title, place, context);
  const evidence =
    typeof found === 'string' && title && context.options.shape === 'table'
      ? ({ strength: 'loose', reason: 'a row' } as const)
      : found;
  if (typeof evidence === 'string') return evidence;
  const group = { make: `table ${columns.map(({ name }) => name).join('|')}` };
  let here = place;
  return table.rows.flatMap((row): Statement[] => {
    const [only, second] = row.cells.filter(({ text }) => text !== '');
    // One bold cell alone in its row heads the rows below it.
    if (only && !second && columns.length > 2 && /^(?:\*\*|__)/.test(only.text)) {
      here = { ...place, facts: [...readTopic(only, context).facts, ...place.facts] };
      return [];
    }
    const parts = readRow(row, columns, title, context);
    const strength = evidence.strength === 'loose' && parts && has(parts.facts, 'id') ? 'likely' : evidence.strength;
    return parts ? [{ ...evidence, ...parts, strength, shape: 'table', extent: row, place: here, group }] : [];
  });
}
