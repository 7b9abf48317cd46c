import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import { type Block, paragraphOf } from '../markdown/block.js';
import { bare } from '../markdown/inline.js';
import { part, type Span, trimmed } from '../markdown/span.js';
import { bracketFacts } from './brackets.js';
import { type Fact, has } from './fact.js';
import { fieldsOn } from './field.js';
import { labelledTags } from './labelled-tags.js';
import { statusTag } from './tags.js';

const SET_OFF = /^[*_`@\p{Extended_Pictographic}]/u;
const LONGEST = 200;

/** The first of the blocks' lines, without markup, if it is set off from prose and is neither a field nor a caption. */
function setOffLine([block]: readonly Block[], context: Context): Span | null {
  const line = block?.type === 'paragraph' ? block.lines[0] : undefined;
  if (!line || !SET_OFF.test(line.text) || /[:：]\W{0,2}$/.test(line.text)) return null;
  return fieldsOn(line, context).length > 0 ? null : trimmed(bare(part(line, 0, LONGEST)));
}

/** A line of nothing but tags, one of them more than a word of status: `P1 · open · @ana`, `*Status: fixed*`. */
function tagsOn(line: Span, context: Context): Fact[] | null {
  const { facts, isAll } = bracketFacts(line, context);
  const isLabelled = facts.some(({ name, at, whole }) => name === 'status' && whole.start < at.start);
  return isAll && (isLabelled || has(facts, 'priority', 'owners', 'target')) ? facts : null;
}

/** A line that says more, and opens with an ending or a label: `✅ Resolved in v2`, `**Status: Done** at last`. */
function bannerOn(line: Span, context: Context): Fact[] {
  const [status] = statusTag(line, context)?.facts ?? [];
  // A mark alone may tick off one part of the work.
  if (status) return isFinished(status.value) && /\p{L}/u.test(status.at.text) ? [{ ...status, form: 'implied' }] : [];
  const labelled = labelledTags(line, context);
  return labelled[0]?.start === line.start ? labelled.flatMap(({ facts }) => facts) : [];
}

/** What the line straight under a heading says of it, and the blocks less that line if it says nothing else. */
export function readOpening(blocks: readonly Block[], context: Context): { facts: Fact[]; rest: readonly Block[] } {
  const [first] = blocks;
  const line = setOffLine(first?.type === 'quote' ? first.children : blocks, context);
  const tags = line && tagsOn(line, context);
  if (tags && first?.type === 'paragraph')
    return { facts: tags, rest: [...paragraphOf(first.lines.slice(1)), ...blocks.slice(1)] };
  return { facts: tags ?? (line ? bannerOn(line, context) : []), rest: blocks };
}
