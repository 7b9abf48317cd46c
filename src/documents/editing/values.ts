import type { Day } from '../../model/day.js';
import type { Priority } from '../../model/item.js';
import { type FactOf, factsNamed } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import type { Statement } from '../fields/statement.js';
import type { ReadItem } from '../items/build.js';
import { witnessesOf } from '../items/settle.js';
import { contains, part } from '../markdown/span.js';
import { addField, addTag, fillField, nameFor, removeTag, wrappedLike } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { dayLike, rewritePriority } from './spelling.js';
import { replace, type Splice } from './splice.js';

interface Rewrite<Name extends 'priority' | 'target' | 'owners'> {
  name: Name;
  role: 'priority' | 'target' | 'owner';
  text: string;
  /** For an item that has no fields. */
  tag: string;
  rewrite(said: FactOf<Name>, field: Field | undefined, statement: Statement): Splice[];
}

/** Rewrites the value wherever the item itself gives it. One that came from a section is overruled on the item alone. */
function editValue<Name extends 'priority' | 'target' | 'owners'>(
  read: ReadItem,
  how: Rewrite<Name>,
  style: HouseStyle,
): Splice[] {
  const splices = witnessesOf(read).flatMap((statement) => {
    const said = factsNamed(statement.facts, how.name).find(({ form }) => form !== 'implied');
    return said
      ? how.rewrite(
          said,
          statement.fields.find(({ whole }) => contains(whole, said.at)),
          statement,
        )
      : [];
  });
  if (splices.length > 0 || how.text === '') return splices;
  const { main } = read;
  const field = main.fields.find(({ role }) => role === how.role);
  if (field) return [fillField(field, how.text, style)];
  const takesFields = main.shape === 'headings' || main.fields.some(({ form }) => form === 'field');
  return [takesFields ? addField(main, how.role, how.text, style) : addTag(main, how.tag)];
}

export const editPriority = (read: ReadItem, priority: Priority, style: HouseStyle): Splice[] =>
  editValue(
    read,
    {
      name: 'priority',
      role: 'priority',
      text: priority,
      tag: `[${priority}]`,
      rewrite: ({ at }, field) => rewritePriority(field?.value.text ? field.value : at, priority, style),
    },
    style,
  );

export const editTarget = (read: ReadItem, day: Day, style: HouseStyle): Splice[] =>
  editValue(
    read,
    {
      name: 'target',
      role: 'target',
      text: day,
      tag: `(${nameFor('target', 'target', style)}: ${day})`,
      // A day in brackets, unlike a quarter, is read as a target only when it is called one.
      rewrite: ({ at, form, whole }) => [
        replace(
          at,
          `${form === 'tag' && !/[\p{L}\p{Extended_Pictographic}@/>]/u.test(style.text.slice(whole.start, at.start)) ? 'target: ' : ''}${dayLike(at.text, day, style)}`,
        ),
      ],
    },
    style,
  );

export function editOwners(read: ReadItem, owners: readonly string[], style: HouseStyle): Splice[] {
  const text = owners.join(', ');
  const rewrite: Rewrite<'owners'>['rewrite'] = ({ at, value, form, whole }, field, statement) => {
    const isLabelled = /[:：]/.test(style.text.slice(whole.start, at.start));
    if (form === 'tag' && owners.length === 0) return [removeTag(whole, statement, style)];
    if (form === 'tag' && !isLabelled && owners.some((owner) => !owner.startsWith('@'))) {
      return [removeTag(whole, statement, style), addTag(statement, `(owner: ${text})`)];
    }
    if (field && at.text === '') return [replace({ start: at.start, end: whole.end }, ` ${text || 'TBD'}`)];
    // A remark after the names stays, unless links make it hard to tell where they end.
    const last = value.at(-1) ?? '';
    const found = at.text.includes('](') ? -1 : at.text.lastIndexOf(last);
    const end =
      found < 0
        ? at.text.length
        : found + last.length + (/^(?:`|\*\*)?/.exec(at.text.slice(found + last.length))?.[0].length ?? 0);
    const isOpen = at.text.slice(0, end).split('(').length > at.text.slice(0, end).split(')').length;
    const written = (owners.length > 0 ? owners : ['TBD']).map((owner) => wrappedLike(at.text, owner)).join(', ');
    return [replace(isOpen ? at : part(at, 0, end), written)];
  };
  return editValue(
    read,
    { name: 'owners', role: 'owner', text, tag: `(${nameFor('owner', 'owner', style)}: ${text})`, rewrite },
    style,
  );
}
