import { isDeepStrictEqual } from 'node:util';
import type { Day } from '../../model/day.js';
import type { Priority } from '../../model/item.js';
import type { Candidate } from '../fields/candidate.js';
import { findDate } from '../fields/dates.js';
import { type FactOf, factsNamed } from '../fields/fact.js';
import type { Field } from '../fields/field.js';
import type { ReadItem } from '../items/build.js';
import { occurrencesOf } from '../items/settle.js';
import { bare, plain, unstruck } from '../markdown/inline.js';
import { markupIn } from '../markdown/markup.js';
import { blanked, contains, part, type Span } from '../markdown/span.js';
import { blankTagOf } from './blanks.js';
import { addField, addTag, fillField, nameFor, removeTag, wrappedLike } from './fields.js';
import type { HouseStyle } from './house-style.js';
import { dayLike, rewritePriority } from './spelling.js';
import { quoted, replace, type Splice, UnsafeEdit } from './splice.js';

interface Rewrite<Name extends 'priority' | 'target' | 'owners'> {
  name: Name;
  role: 'priority' | 'target' | 'owner';
  text: string;
  /** For an item that has no fields. */
  tag: string;
  rewrite(said: FactOf<Name>, field: Field | undefined, candidate: Candidate): Splice[];
}

/** Rewrites the value wherever the item itself gives it. One that came from a section is overruled on the item alone. */
function editValue<Name extends 'priority' | 'target' | 'owners'>(
  read: ReadItem,
  how: Rewrite<Name>,
  style: HouseStyle,
): Splice[] {
  const splices = occurrencesOf(read).flatMap((candidate) => {
    const fieldOf = ({ at }: FactOf<Name>) => candidate.fields.find(({ whole }) => contains(whole, at));
    const [first, ...others] = factsNamed(candidate.facts, how.name).filter(({ form }) => form !== 'implied');
    if (!first) return [];
    // A tag in the heading may repeat a field. A severity or a milestone beside it is a value of its own.
    const repeats = others.filter(
      (each) => isDeepStrictEqual(each.value, first.value) && (each.form === 'tag' || fieldOf(each)?.role === how.role),
    );
    return [first, ...repeats].flatMap((said) => how.rewrite(said, fieldOf(said), candidate));
  });
  if (splices.length > 0 || how.text === '') return splices;
  const { main } = read;
  const field = main.fields.find(({ role }) => role === how.role);
  if (field) return [fillField(field, how.text, style)];
  const blank = blankTagOf(main, how.role, style.context);
  if (blank) return [replace(blank, how.text)];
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
      rewrite: ({ at, form, whole, value }, field) => {
        // As in `2026-03-01 (Q1 2026)`.
        const other = field && findDate(blanked(bare(unstruck(field.value)), [at]), style.context.calendar);
        if (other?.day && (other.day === value || (other.isPeriod && other.day > value)))
          throw new UnsafeEdit(`its target also says ${quoted(other.at.text)}, which may contradict the new one`);
        // A day in brackets, unlike a quarter, is read as a target only when it is called one.
        const needsLabel =
          form === 'tag' && !/[\p{L}\p{Extended_Pictographic}@/>]/u.test(style.text.slice(whole.start, at.start));
        return [replace(at, `${needsLabel ? 'target: ' : ''}${dayLike(at.text, day, style)}`)];
      },
    },
    style,
  );

/** From the first name to the last, with the markup around them. A remark after them is left out. */
function namesIn(text: Span, names: readonly string[]): Span {
  const last = names.at(-1) ?? '';
  const found = bare(text).text.lastIndexOf(last);
  let end = found < 0 ? text.text.length : found + last.length;
  for (const node of markupIn(text.text)) if (node.start < end) end = Math.max(end, node.end);
  const isInBracket = text.text.slice(0, end).split('(').length > text.text.slice(0, end).split(')').length;
  return isInBracket ? text : part(text, 0, end);
}

const saysOnly = ({ text }: Span, names: readonly string[]): boolean =>
  !/[\p{L}\p{N}]/u.test(
    names
      .toSorted((a, b) => b.length - a.length)
      .reduce((rest, name) => rest.replaceAll(name, ' '), plain(text))
      .replace(/\b(?:and|y|et|und)\b| и /g, ''),
  );

export function editOwners(read: ReadItem, owners: readonly string[], style: HouseStyle): Splice[] {
  const text = owners.join(', ');
  const rewrite: Rewrite<'owners'>['rewrite'] = ({ at, value, form, whole }, field, candidate) => {
    const isLabelled = /[:：]/.test(style.text.slice(whole.start, at.start));
    if (form === 'tag' && owners.length === 0) return [removeTag(whole, candidate, style)];
    if (form === 'tag' && !isLabelled && owners.some((owner) => !owner.startsWith('@'))) {
      return [removeTag(whole, candidate, style), addTag(candidate, `(owner: ${text})`)];
    }
    const isBelow = field && at.text === '';
    const names = isBelow ? style.context.page.span({ start: at.start, end: whole.end }) : namesIn(at, value);
    const wrapped = (all: readonly string[]) => all.map((owner) => wrappedLike(at.text, owner)).join(', ');
    if (saysOnly(names, value))
      return [replace(names, (isBelow ? ' ' : '') + wrapped(owners.length > 0 ? owners : ['TBD']))];
    throw new UnsafeEdit(`its owners come with remarks that would be lost: ${quoted(names.text)}`);
  };
  return editValue(
    read,
    { name: 'owners', role: 'owner', text, tag: `(${nameFor('owner', 'owner', style)}: ${text})`, rewrite },
    style,
  );
}
