import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { type Candidate, partsOf, type SectionContext } from '../fields/candidate.js';
import { type Fact, fact, has } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import { fieldsOfTable } from '../fields/field-table.js';
import { readHeadline } from '../fields/headline.js';
import { statusTag } from '../fields/tags.js';
import { readTopic } from '../fields/topic.js';
import type { Row, Table } from '../markdown/block.js';
import { bare, linksIn, plain, struckIn } from '../markdown/inline.js';
import { part, type Span, splitSpan, trimmed } from '../markdown/span.js';
import { type Column, type Columns, columnsOf, titleColumn } from './columns.js';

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

/** The rows as candidates. There are none if no column can name them. */
export function readTable(
  table: Table,
  place: SectionContext,
  context: Context,
): { columns: Columns; rows: Candidate[] } {
  const all = columnsOf(table, context);
  const title = titleColumn(all);
  const group = { make: `table ${all.map(({ name }) => name).join('|')}` };
  let here = place;
  const rows = table.rows.flatMap((row): Candidate[] => {
    const [only, second] = row.cells.filter(({ text }) => text !== '');
    // One bold cell alone in its row heads the rows below it.
    if (only && !second && all.length > 2 && /^(?:\*\*|__)/.test(only.text)) {
      here = { ...place, facts: [...readTopic(only, context).facts, ...place.facts] };
      return [];
    }
    const parts = readRow(row, all, title, context);
    return parts ? [{ ...parts, shape: 'table', extent: row, place: here, group }] : [];
  });
  return { columns: { all, title, areFields: fieldsOfTable(table, context).length > 0 }, rows };
}
