import type { Context } from '../context.js';
import { type Candidate, type Group, partsOf, type SectionContext } from '../fields/candidate.js';
import { readContent } from '../fields/content.js';
import type { Field } from '../fields/field.js';
import { readHeadline } from '../fields/headline.js';
import { readOpening } from '../fields/opening.js';
import type { Block } from '../markdown/block.js';
import { BOLD_LEVEL, blocksUnder, extentOf, isBoldLine, type Section } from '../markdown/outline.js';
import { spanAt } from '../markdown/span.js';
import { hasKeyword } from './lists.js';

/** So many blocks show what a heading is. The others are read only if it turns out to be an item. */
const OPENING_BLOCKS = 40;

/** The heading with the blocks that open it, and a way to read it with all its subsections. */
export function readHeading(section: Section, place: SectionContext, group: Group, context: Context) {
  const text = section.heading?.text ?? spanAt(0, '');
  const headline = readHeadline(text, context, {
    isHeading: section.heading?.level !== BOLD_LEVEL || isBoldLine(text),
  });
  const extent = extentOf(section);
  const read = (blocks: readonly Block[]): { candidate: Candidate; passages: Field[] } => {
    const opening = readOpening(blocks, context);
    const content = readContent(opening.rest, context);
    const parts = partsOf(headline, content, context);
    const facts = [...parts.facts, ...opening.facts];
    return {
      candidate: { ...parts, facts, shape: 'headings', extent, place: { ...place, anchor: section.anchor }, group },
      passages: content.passages,
    };
  };
  const opening = section.blocks
    .slice(0, OPENING_BLOCKS)
    .filter((block) => block.type !== 'entry' || !hasKeyword(block, context));
  const { candidate, passages } = read(opening);
  const isWhole = section.children.length === 0 && opening.length === section.blocks.length;
  return { candidate, passages, readWhole: () => (isWhole ? candidate : read(blocksUnder(section)).candidate) };
}
