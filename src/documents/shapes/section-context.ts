import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import type { SectionContext } from '../fields/candidate.js';
import { readContent } from '../fields/content.js';
import { type Fact, has } from '../fields/fact.js';
import { fieldsOn, withTargetRole } from '../fields/field.js';
import { readField } from '../fields/field-facts.js';
import { readOpening } from '../fields/opening.js';
import { readTopic, type Topic } from '../fields/topic.js';
import { type Block, listAt } from '../markdown/block.js';
import { isBoldLine } from '../markdown/outline.js';
import type { Span } from '../markdown/span.js';
import { tokenize } from '../vocabulary/lexicon.js';
import { isSectionField } from './lists.js';

export const TOP: SectionContext = {
  section: [],
  anchor: null,
  standing: 'preamble',
  isStaged: false,
  isPlanned: false,
  facts: [],
};

const HANDED_DOWN = ['status', 'priority', 'owners', 'target', 'milestone', 'problem'];
const OPENING_BLOCKS = 20;
const LONGEST_CAPTION = 8;

function standingUnder(
  { standing }: SectionContext,
  { kind, facts, isGeneric, isStage }: Topic,
): SectionContext['standing'] {
  if (kind === null) return standing === 'preamble' || standing === 'hinted' ? 'plain' : standing;
  if ((kind === 'subject' || kind === 'area') && standing === 'work') return standing;
  if (kind !== 'work') return 'commentary';
  const isNamedWork = has(facts, 'status') || (isGeneric && !isStage && !has(facts, 'priority'));
  // Commentary, too, is ordered by priority or by phase.
  if (standing === 'commentary' && !isNamedWork) return standing;
  return isNamedWork || isStage || standing === 'work' || facts.length > 0 ? 'work' : 'hinted';
}

/** The place under a heading, or under a line that serves as one. */
export function under(place: SectionContext, topic: Topic, fields: Fact[] = []): SectionContext {
  // A phase that is under way or blocked says nothing sure of any one of its items.
  const holdsForAll = (each: Fact) =>
    each.name !== 'status' || !topic.isStage || isFinished(each.value) || each.value === 'open';
  return {
    ...place,
    standing: standingUnder(place, topic),
    isStaged: place.isStaged || topic.isStage || topic.isPlan,
    isPlanned: place.isPlanned || topic.isPlan,
    facts: [...[...fields, ...topic.facts].filter(holdsForAll), ...place.facts],
  };
}

/** The title's date and fields are the document's own. Only a title such as "Resolved debt" hands anything down. */
export const underTitle = (place: SectionContext, { isGeneric, facts }: Topic): SectionContext => ({
  ...place,
  facts: isGeneric ? facts.filter(({ name }) => name === 'status' || name === 'priority') : [],
});

/** The fields that open a section, such as a phase's target, hold for all its items. */
export function openingFacts(blocks: readonly Block[], context: Context): Fact[] {
  const opening = blocks.slice(0, OPENING_BLOCKS);
  const list = listAt(
    opening,
    opening.findIndex(({ type }) => type === 'entry'),
  );
  const isItems = (block: Block) =>
    block.type === 'table' || (block.type === 'entry' && !isSectionField(block, list, context));
  const end = opening.findIndex(isItems);
  const { fields } = readContent(end < 0 ? opening : opening.slice(0, end), context);
  const facts = fields.flatMap((field) => readField(withTargetRole(field, context), context).facts);
  return [...facts.filter(({ form }) => form !== 'implied'), ...readOpening(opening, context).facts]
    .filter(({ name }) => HANDED_DOWN.includes(name))
    .map((each) => ({ ...each, form: 'section' }));
}

/** A bold line, or a short one that ends in a colon, is the heading of the list or table under it. */
export function captionOf(line: Span, context: Context): Topic | null {
  const leadsIn = /[:：]\W{0,2}$/.test(line.text) && tokenize(line.text).length <= LONGEST_CAPTION;
  const isCaption =
    (leadsIn || isBoldLine(line)) && !fieldsOn(line, context).some(({ role, value }) => role && value.text);
  return isCaption ? readTopic(line, context) : null;
}
