import type { Context } from '../context.js';
import { type Candidate, type Group, partsOf, type SectionContext } from '../fields/candidate.js';
import { readContent } from '../fields/content.js';
import { factsNamed, has } from '../fields/fact.js';
import { readHeadline } from '../fields/headline.js';
import { type Block, type Paragraph, paragraphOf } from '../markdown/block.js';
import { splitSpan, trimmed } from '../markdown/span.js';

const LONGEST = 20_000;

/** A record has at least three fields. */
export const mayBeRecord = ({ lines }: Paragraph): boolean =>
  lines.reduce((count, { text }) => count + (text.match(/[:：]/g)?.length ?? 0), 0) > 2;

/** An item that is nothing but fields, one of them its title: in a fence, a paragraph, a bullet or a two-column table. */
export function readRecord(block: Block, place: SectionContext, group: Group, context: Context): Candidate | null {
  if (block.end - block.start > LONGEST || (block.type === 'paragraph' && !mayBeRecord(block))) return null;
  const blocks =
    block.type === 'code'
      ? paragraphOf(
          splitSpan(context.page.span(block), /\n/g)
            .map(trimmed)
            .filter(({ text }) => !/^(?:```|~~~|$)/.test(text)),
        )
      : [block];
  const { fields, body } = readContent(blocks, context);
  const title = fields.find(({ role }) => role === 'title');
  if (!title || fields.length < 3) return null;
  const parts = partsOf(readHeadline(title.value, context), { fields, body }, context);
  const [id] = factsNamed(parts.facts, 'id');
  // A fence is where templates are kept, so it takes a real ID as well.
  if (
    block.type === 'code'
      ? !/\d$/.test(id?.value ?? '') || place.standing !== 'work'
      : !has(parts.facts, 'id', 'status', 'priority')
  )
    return null;
  return {
    ...parts,
    shape: 'headings',
    extent: { start: block.start, end: block.end },
    place,
    group,
  };
}
