import type { Context } from '../context.js';
import { readContent } from '../fields/content.js';
import { has } from '../fields/fact.js';
import { fieldsOn, isProperty } from '../fields/field.js';
import { readHeadline } from '../fields/headline.js';
import { readPrefix } from '../fields/prefix.js';
import { type Evidence, type Group, type Parts, type Place, partsOf, type Statement } from '../fields/statement.js';
import { leadingBox } from '../fields/status.js';
import { readTopic } from '../fields/topic.js';
import { type Block, descendants, type Entry, rangeOf } from '../markdown/block.js';
import { bare } from '../markdown/inline.js';
import { part, trimmed } from '../markdown/span.js';

const ONLY_A_LINK = /^\[[^\]]{1,200}\]\(#[^)]{0,200}\)$|^\[\[[^\]]{1,200}\]\]$|^<?https?:\S+$/;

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

export function hasBox({ lines: [line] }: Entry, context: Context): boolean {
  return line !== undefined && leadingBox(trimmed(bare(part(line, 0, 200))), context) !== null;
}

/** `TODO: vendor zlib` and `DONE: drop Python 2` wear a word for a box, where `DONE: 2026-03-01` is a field. */
export function hasKeyword({ lines: [line] }: Entry, { vocabulary }: Context): boolean {
  const word = /^(\p{Lu}{3,12}): \p{L}+ /u.exec(line?.text ?? '')?.[1];
  return word !== undefined && vocabulary.statuses.exactly(word) !== undefined;
}

/** A paragraph that opens with an ID in bold is a bullet that lacks its mark. */
export function asEntry(block: Block, context: Context): Block {
  const line = block.type === 'paragraph' ? block.lines[0] : undefined;
  if (block.type !== 'paragraph' || !line || !/^(?:\*\*|__)/.test(line.text)) return block;
  const view = bare(part(line, 0, 200));
  const { facts, end } = readPrefix(view, context);
  const startsTitle = /^\P{Ll}/u.test(view.text.slice(end - view.start));
  return has(facts, 'id') && startsTitle ? { ...block, type: 'entry', children: [] } : block;
}

/** Why an entry is not even a candidate, if so. */
export function objectionTo(entry: Entry, list: readonly Entry[], context: Context): string | null {
  const [line] = entry.lines;
  if (!line) return 'it has no text';
  if (ONLY_A_LINK.test(line.text)) return 'it is only a link';
  const roleIn = ({ lines: [first] }: Entry) =>
    (first && fieldsOn(first, context).find(({ name }) => !context.vocabulary.statuses.exactly(name))?.role) ?? null;
  const role = roleIn(entry);
  if (!role) return null;
  // "Impact: high" among its like is a field, while a lone "Files: split the largest" is an item with its subject in front.
  const names = new Set(
    list.slice(0, 20).flatMap((each) => (roleIn(each) ? each.lines[0]?.text.split(/[:：]/)[0] : [])),
  );
  const isField =
    (names.size > 1 && names.size >= Math.min(list.length, 20) / 2) ||
    (SECTION_FIELDS.includes(role) && line.text.length < 80);
  return isField ? 'it is a field of its section' : null;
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

function evidenceOf({ facts, fields }: Parts): Evidence {
  const isBoxed = facts.some(({ form }) => form === 'box');
  const what = isBoxed ? 'a checkbox' : 'a bullet';
  if (has(facts, 'id')) return { strength: isBoxed ? 'sure' : 'likely', reason: `${what} with an ID` };
  const known = fields.filter(({ role }) => role !== null);
  const isTracked =
    known.some(({ role }) => isProperty(role) && role !== 'issue') ||
    known.length > 1 ||
    has(facts, 'owners', 'target', 'priority');
  return { strength: isBoxed || isTracked ? 'likely' : 'loose', reason: isTracked ? `${what} with fields` : what };
}

export function readEntry(
  entry: Entry,
  place: Place,
  groups: Record<'checklist' | 'list', Group>,
  context: Context,
): Statement {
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
    ...evidenceOf(parts),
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
