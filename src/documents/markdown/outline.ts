import GithubSlugger from 'github-slugger';
import type { Context } from '../context.js';
import { factsNamed, has } from '../fields/fact.js';
import { fieldsOn, isProperty } from '../fields/field.js';
import { familyOf } from '../fields/ids.js';
import { readPrefix } from '../fields/prefix.js';
import { type Block, type Heading, paragraphOf } from './block.js';
import { bare, plain } from './inline.js';
import { type Range, type Span, trimmed } from './span.js';

export interface Section {
  /** Null for the document itself. */
  heading: Heading | null;
  name: string;
  anchor: string | null;
  /** Those before the first subheading. */
  blocks: Block[];
  children: Section[];
}

const BOLD_LINE = /^(?:[^\p{L}*_]{0,12})(\*\*|__)[^*]{2,200}\1(?:[^\p{L}]{0,12}|\s{0,3}[([—–-].{0,80})$/u;
const SUMMARY = /^(?:<details[^<>]{0,40}>\s{0,8})?<summary>/i;

/** Below every real heading. */
export const BOLD_LEVEL = 7;
const LONGEST_FOOTER = 12;

export const isBoldLine = ({ text }: Span): boolean => BOLD_LINE.test(text) || SUMMARY.test(text);

/** A bold line serves as an item's heading when it has an ID or a number, or has an item's fields under it. */
function withBoldHeadings(blocks: readonly Block[], context: Context): Block[] {
  // One of a series stays a heading when its line runs on, or the item above would swallow it.
  const series = new Set<string>();
  return blocks.flatMap((block, at) => {
    if (block.type === 'heading') series.clear();
    const [line, ...rest] = block.type === 'paragraph' ? block.lines : [];
    if (!line || !(isBoldLine(line) || (series.size > 0 && line.text.startsWith('**')))) return block;
    if (/[:：]\W{0,2}$/.test(line.text) || fieldsOn(line, context).some(({ role }) => role)) return block;
    const next = blocks[at + 1];
    const below = rest[0] ?? (next && 'lines' in next ? next.lines[0] : undefined);
    const { facts, number } = readPrefix(bare(line), context);
    const family = familyOf(factsNamed(facts, 'id')[0]?.value ?? '');
    const hasFields = below && fieldsOn(below, context).some(({ role }) => isProperty(role) || role === 'description');
    const isHeading = isBoldLine(line) ? hasFields || number || has(facts, 'id') : series.has(family);
    if (!isHeading) return block;
    if (family) series.add(family);
    return [
      { type: 'heading', start: line.start, end: line.end, level: BOLD_LEVEL, text: line, isMarked: false },
      ...paragraphOf(rest),
    ];
  });
}

/** What stands under the last rule and dates the document is its footer, and no part of the last item. */
function withoutFooter(blocks: readonly Block[], context: Context): readonly Block[] {
  const rule = blocks.findLastIndex(({ type }) => type === 'rule');
  const footer = rule < 0 ? [] : blocks.slice(rule + 1);
  if (
    footer[0]?.type !== 'paragraph' ||
    footer.length > LONGEST_FOOTER ||
    footer.some(({ type }) => type === 'heading' || type === 'table')
  )
    return blocks;
  const lines = footer.flatMap((block) => ('lines' in block ? block.lines : []));
  const isDating = (line: Span) =>
    fieldsOn(trimmed(bare(line)), context).some(({ role }) => role === 'updated' || role === 'review');
  const isFooter =
    (lines.some(isDating) || lines.every(({ text }) => /^([*_])[^*_].*\1$/.test(text))) &&
    !lines.some(({ text }) => text.startsWith('['));
  return isFooter ? blocks.slice(0, rule) : blocks;
}

export function outlineOf(blocks: readonly Block[], context: Context): Section {
  const slugger = new GithubSlugger();
  const root: Section = { heading: null, name: '', anchor: null, blocks: [], children: [] };
  const open = [root];
  let anchor: string | null = null;
  for (const block of withBoldHeadings(withoutFooter(blocks, context), context)) {
    if (block.type !== 'heading') {
      open.at(-1)?.blocks.push(block);
      continue;
    }
    const name = plain(block.text.text.slice(0, 2000));
    if (block.isMarked) anchor = slugger.slug(name) || null;
    const section = { heading: block, name, anchor, blocks: [], children: [] };
    while ((open.at(-1)?.heading?.level ?? 0) >= block.level) open.pop();
    open.at(-1)?.children.push(section);
    open.push(section);
  }
  return root;
}

/** All that stands under a section's heading, its subheadings included. */
export const blocksUnder = ({ blocks, children }: Section): Block[] => [
  ...blocks,
  ...children.flatMap((child) => [...(child.heading ? [child.heading] : []), ...blocksUnder(child)]),
];

/** From its heading to its last words. A rule or comment after those belongs to what comes next. */
export function extentOf(section: Section): Range {
  const last = blocksUnder(section).findLast(({ type }) => type !== 'rule' && type !== 'html') ?? section.heading;
  return { start: section.heading?.start ?? 0, end: last?.end ?? 0 };
}
