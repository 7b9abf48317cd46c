import type { Context } from '../context.js';
import { type Candidate, type Group, partsOf, type SectionContext } from '../fields/candidate.js';
import { readContent } from '../fields/content.js';
import { has } from '../fields/fact.js';
import { fieldsOn, isProperty } from '../fields/field.js';
import { readHeadline } from '../fields/headline.js';
import { leadingBox } from '../fields/status.js';
import { readTopic } from '../fields/topic.js';
import { descendants, type Entry, type Paragraph, rangeOf } from '../markdown/block.js';
import { bare } from '../markdown/inline.js';
import { part, trimmed } from '../markdown/span.js';

const SECTION_FIELDS = [
  'status',
  'priority',
  'owner',
  'target',
  'effort',
  'updated',
  'review',
  'dependsOn',
  'exitCriteria',
];

export function hasBox({ lines: [line] }: Entry | Paragraph, context: Context): boolean {
  return line !== undefined && leadingBox(trimmed(bare(part(line, 0, 200))), context) !== null;
}

/** `TODO: vendor zlib` and `DONE: drop Python 2` wear a word for a box, where `DONE: 2026-03-01` is a field. */
export function hasKeyword({ lines: [line] }: Entry | Paragraph, { vocabulary }: Context): boolean {
  const word = /^(\p{Lu}{3,12}): \p{L}+ /u.exec(line?.text ?? '')?.[1];
  return word !== undefined && vocabulary.statuses.exactly(word) !== undefined;
}

/** A paragraph that opens in bold, with a box or with a keyword may be a bullet that lacks its mark. */
export function opensLikeItem(paragraph: Paragraph, context: Context): boolean {
  const [line] = paragraph.lines;
  if (!line) return false;
  if (hasKeyword(paragraph, context) || hasBox(paragraph, context)) return true;
  return /^[^\p{L}*_]{0,12}(?:\*\*|__)/u.test(line.text) && !fieldsOn(line, context)[0]?.role;
}

/** Whether the entry is a field of the heading above it, such as `- Owner: Ana`. */
export function isSectionField(entry: Entry, list: readonly Entry[], context: Context): boolean {
  const roleIn = ({ lines: [first] }: Entry) =>
    (first && fieldsOn(first, context).find(({ name }) => !context.vocabulary.statuses.exactly(name))?.role) ?? null;
  const role = roleIn(entry);
  if (!role) return false;
  // "Impact: high" among its like is a field, while a lone "Files: split the largest" is an item with its subject in front.
  const names = new Set(
    list.slice(0, 20).flatMap((each) => (roleIn(each) ? each.lines[0]?.text.split(/[:：]/)[0] : [])),
  );
  return (
    (names.size > 1 && names.size >= Math.min(list.length, 20) / 2) ||
    (SECTION_FIELDS.includes(role) && (entry.lines[0]?.text.length ?? 0) < 80)
  );
}

/** Whether the entry only heads those under it, as `- Backend` does over its boxes or `- Q3 2026:` over its bullets. */
export function isGrouping(entry: Entry, context: Context): boolean {
  const nested = entry.children.filter((child) => child.type === 'entry');
  const [line] = entry.lines;
  if (!line || nested.length === 0 || hasBox(entry, context)) return false;
  const fieldsOf = ({ lines: [first] }: Entry) => (first ? fieldsOn(first, context) : []);
  if (
    fieldsOn(line, context).some(({ role }) => isProperty(role)) ||
    nested.some((child) => fieldsOf(child).some(({ role }) => role))
  )
    return false;
  if (has(readHeadline(line, context).facts, 'id')) return false;
  const topic = readTopic(line, context);
  return (
    (topic.isGeneric && topic.kind !== null) ||
    topic.isStage ||
    [...descendants(nested)].some((child) => child.type === 'entry' && hasBox(child, context))
  );
}

export function readEntry(
  entry: Entry,
  place: SectionContext,
  groups: Record<'checklist' | 'list', Group>,
  context: Context,
): Candidate {
  const headline = readHeadline(context.page.span(rangeOf(leadOf(entry, context))), context);
  const rest = entry.lines.slice(leadOf(entry, context).length);
  const blocks =
    rest.length > 0
      ? [{ type: 'paragraph' as const, ...rangeOf(rest), lines: rest }, ...entry.children]
      : entry.children;
  const parts = partsOf(headline, readContent(blocks, context), context);
  const shape = parts.facts.some(({ form }) => form === 'box') ? 'checklist' : 'list';
  return {
    shape,
    extent: { start: entry.start, end: entry.end },
    place,
    group: groups[shape],
    ...parts,
  };
}

/** The lines of the first paragraph, up to one that begins with a field. */
function leadOf({ lines }: Entry, context: Context): Entry['lines'] {
  const end = lines.findIndex(
    (line, at) =>
      at > 0 && fieldsOn(line, context).some(({ role, isBold }) => role && (isBold || /^\P{Ll}/u.test(line.text))),
  );
  return end < 0 ? lines : lines.slice(0, end);
}
