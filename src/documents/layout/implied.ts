import type { Context } from '../context.js';
import { factsNamed, has } from '../fields/fact.js';
import { fieldsOn, isProperty } from '../fields/field.js';
import { familyOf } from '../fields/ids.js';
import { readPrefix } from '../fields/prefix.js';
import { type Block, paragraphOf } from '../markdown/block.js';
import { bare } from '../markdown/inline.js';
import { BOLD_LEVEL, isBoldLine } from '../markdown/outline.js';
import { type Span, trimmed } from '../markdown/span.js';
import { restoreCopied } from './copied.js';

const LONGEST_FOOTER = 12;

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

/** Adds the headings and tables that only the words show, not the Markdown, and leaves out the footer. */
export const withImpliedLayout = (blocks: readonly Block[], context: Context): Block[] =>
  withBoldHeadings(withoutFooter(restoreCopied(blocks, context), context), context);
