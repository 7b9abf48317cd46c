import type { Context } from '../context.js';
import type { Table } from '../markdown/block.js';
import { plain } from '../markdown/inline.js';
import { type Field, isProperty, roleOf } from './field.js';

const NAMES_A_ROW: Field['role'][] = ['title', 'description', 'issue', 'tally', null];

/** The fields of a table that describes one item: names and values downwards, or one row across. */
export function fieldsOfTable({ header, rows }: Table, context: Context): Field[] {
  const [only] = rows;
  const isAcross = rows.length === 1 && header.length > 2;
  if (!isAcross && header.length !== 2) return [];
  const headerIsPair =
    !isAcross &&
    isProperty(roleOf(plain(header[0]?.text ?? ''), context)) &&
    !roleOf(plain(header[1]?.text ?? ''), context);
  const pairs = isAcross
    ? header.map((name, at) => [name, only?.cells[at]])
    : [...(headerIsPair ? [header] : []), ...rows.map(({ cells }) => cells)];
  const fields = pairs.flatMap(([label, value]): Field[] => {
    const name = plain(label?.text ?? '').replace(/[:：]$/, '');
    return value
      ? [
          {
            name,
            role: roleOf(name, context),
            form: 'column',
            isBold: true,
            value,
            more: '',
            bullets: [],
            whole: value,
          },
        ]
      : [];
  });
  const known = fields.filter(({ role }) => role !== null && role !== 'tally');
  const isOneRowOfMany = isAcross && fields.some(({ role }) => NAMES_A_ROW.includes(role));
  return !isOneRowOfMany && known.length >= Math.max(2, fields.length / 2) ? fields : [];
}
