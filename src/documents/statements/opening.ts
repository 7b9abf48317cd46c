import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import type { Block } from '../structure/block.js';
import { bare } from '../text/inline.js';
import { part, trimmed } from '../text/span.js';
import { bracketFacts } from './brackets.js';
import { type Fact, has } from './fact.js';
import { fieldsOn } from './field.js';
import { labelledTags } from './labelled-tags.js';
import { statusTag } from './tags.js';

const SET_OFF = /^[*_`@\p{Extended_Pictographic}]/u;
const LONGEST = 200;

/**
 * What a line straight under a heading says of it, though it is no field: `P1 · open · @ana`,
 * `*Status: fixed*`, or a banner such as `✅ Resolved in v2`.
 */
export function openingLineFacts([block]: readonly Block[], context: Context): Fact[] {
  if (block?.type === 'quote') return openingLineFacts(block.children, context);
  const line = block?.type === 'paragraph' ? block.lines[0] : undefined;
  const isCaption = /[:：]\W{0,2}$/.test(line?.text ?? '');
  if (!line || isCaption || !SET_OFF.test(line.text) || fieldsOn(line, context).length > 0) return [];
  const view = trimmed(bare(part(line, 0, LONGEST)));
  const tags = bracketFacts(view, context);
  if (tags.isAll && has(tags.facts, 'priority', 'owners', 'target')) return tags.facts;
  const [status] = statusTag(view, context)?.facts ?? [];
  // A mark alone may tick off one part of the work.
  if (status) return isFinished(status.value) && /\p{L}/u.test(status.at.text) ? [{ ...status, form: 'implied' }] : [];
  const labelled = labelledTags(view, context);
  return labelled[0]?.start === view.start ? labelled.flatMap(({ facts }) => facts) : [];
}
