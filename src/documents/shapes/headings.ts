import type { Context } from '../context.js';
import { fieldsOfTable, isProperty, readContent } from '../statements/content.js';
import { has } from '../statements/fact.js';
import { roleOf } from '../statements/field.js';
import { type Headline, readHeadline } from '../statements/headline.js';
import type { Evidence } from '../statements/statement.js';
import { readTopic, type Topic } from '../statements/topic.js';
import type { Block } from '../structure/block.js';
import { blocksUnder, type Section } from '../structure/outline.js';
import { tokenize } from '../vocabulary/lexicon.js';
import { columnsOf, share } from './columns.js';
import { hasBox } from './lists.js';

/** What speaks for a heading being an item, from least to most. */
const RANK = { nothing: 0, described: 1, tracked: 2, identified: 3 };

/** All that bears on whether a heading names an item or a section. */
export interface Profile {
  section: Section;
  headline: Headline;
  topic: Topic;
  rank: number;
  /** Its fields describe a fault and its cure, where a section would have only an owner or a date. */
  isDetailed: boolean;
  /** The highest rank among the headings, rows and bullets under it. */
  rankBelow: number;
  hasBoxes: boolean;
  hasList: boolean;
  opensWithProse: boolean;
  /** It has subheadings other than the names of fields. */
  isDivided: boolean;
  children: Profile[];
}

function rankOfBlock(block: Block, context: Context): number {
  if (block.type === 'entry')
    return hasBox(block, context) && block.lines[0] && has(readHeadline(block.lines[0], context).facts, 'id')
      ? RANK.tracked
      : RANK.nothing;
  if (block.type !== 'table' || fieldsOfTable(block, context).length > 0) return RANK.nothing;
  const roles = columnsOf(block, context).map(({ role }) => role);
  if (roles.includes('id') && roles.some((role) => role === 'status' || role === 'priority' || role === 'title'))
    return RANK.tracked;
  return roles.includes('title') && roles.some(isProperty) ? RANK.described : RANK.nothing;
}

export function profileOf(section: Section, context: Context): Profile {
  const text = section.heading?.text ?? { start: 0, end: 0, text: '' };
  const [headline, topic] = [readHeadline(text, context, { isHeading: true }), readTopic(text, context)];
  const children = section.children.map((child) => profileOf(child, context));
  const isPart = ({ section: { name }, topic: { isGeneric, kind } }: Profile) =>
    (roleOf(name, context) ?? 'tally') !== 'tally' || (isGeneric && kind !== 'work');
  const parts = children.filter(isPart);
  // A long run of bullets is the section's items; reading each as a field would only cost time.
  const own = section.blocks.filter((block, at) => block.type !== 'entry' || (at < 200 && !hasBox(block, context)));
  const { fields, passages } = readContent(
    [...own, ...parts.flatMap((part) => blocksUnder({ ...section, blocks: [], children: [part.section] }).slice(0, 2))],
    context,
  );
  const isBullet = ({ whole }: (typeof fields)[number]) => /[-*+.]\s+$/.test(context.page.before(whole.start));
  const roles = [...fields, ...passages]
    .filter((field) => field.role || (field.isBold && !isBullet(field)))
    .map(({ role }) => role);
  const details = new Set(
    [...fields, ...passages]
      .filter(
        (field) =>
          ['detail', 'description', 'effort', 'resolution', 'revisit', 'title', 'issue'].includes(field.role ?? '') ||
          (!field.role && field.isBold && !isBullet(field)),
      )
      .map(({ name }) => name),
  );
  const isAny = (...wanted: string[]) => roles.some((role) => wanted.includes(role ?? ''));

  let rank = RANK.nothing;
  if (has(headline.facts, 'id', 'issue') || isAny('id')) rank = RANK.identified;
  else if (isAny('status', 'priority', 'severity', 'closed')) rank = RANK.tracked;
  else if (
    details.size > 1 ||
    isAny('owner', 'target', 'effort', 'exitCriteria', 'revisit', 'description', 'resolution')
  )
    rank = RANK.described;
  if (topic.isGeneric && !has(headline.facts, 'id')) rank = RANK.nothing;

  const divisions = children.filter((child) => !isPart(child));
  const [first] = section.blocks;
  const ranks = [
    ...section.blocks.slice(0, 200).map((block) => rankOfBlock(block, context)),
    ...children.map((child) => Math.max(isPart(child) ? 0 : child.rank, child.rankBelow)),
  ];
  return {
    section,
    headline,
    topic,
    rank,
    isDetailed:
      [...details].filter(
        (name) =>
          !/^(?:goal|objective|theme|focus|note|duration|scope)/i.test(name) &&
          roleOf(name, context) &&
          roleOf(name, context) !== 'effort',
      ).length > 1 ||
      (details.size > 0 && isAny('exitCriteria')),
    rankBelow: ranks.reduce((a, b) => Math.max(a, b), 0),
    hasBoxes:
      section.blocks.some((block) => block.type === 'entry' && hasBox(block, context)) ||
      children.some((child) => child.hasBoxes),
    hasList: section.blocks.some(({ type }) => type === 'entry' || type === 'table'),
    opensWithProse:
      first?.type === 'quote' ||
      first?.type === 'code' ||
      (first?.type === 'paragraph' &&
        (section.blocks[1]?.type !== 'entry' || !/[:：]\W{0,2}$/.test(first.lines.at(-1)?.text ?? ''))),
    isDivided: divisions.length > 0,
    children,
  };
}

/** An item by its own showing. What is as well marked below it makes it a section instead. */
function ownEvidence({
  rank,
  rankBelow,
  hasBoxes,
  hasList,
  isDetailed,
  isDivided,
  topic,
  headline,
}: Profile): Evidence | null {
  if (rank === RANK.nothing || rankBelow >= rank || headline.title === '') return null;
  if (rank === RANK.identified) return { strength: 'sure', reason: 'a heading with an ID' };
  if (topic.isStage && (hasBoxes || hasList || isDivided)) return null;
  if (rank === RANK.tracked) return { strength: 'sure', reason: 'a heading with a status or priority' };
  return (hasBoxes && !isDetailed) || (topic.kind !== null && topic.kind !== 'work' && !isDetailed)
    ? null
    : { strength: 'likely', reason: 'a heading with fields' };
}

/** Which of the headings under one parent are items. Those that say nothing for themselves go by their siblings. */
export function itemsAmong(siblings: readonly Profile[], { options }: Context): Map<Profile, Evidence> {
  const items = new Map<Profile, Evidence>();
  if (options.headingLevel !== undefined) {
    const chosen = siblings.filter(({ section }) => section.heading?.level === options.headingLevel);
    return new Map(chosen.map((each) => [each, { strength: 'sure', reason: 'a heading of the configured level' }]));
  }
  for (const each of siblings) {
    const evidence = ownEvidence(each);
    if (evidence) items.set(each, evidence);
  }
  const isNumbered = ({ headline }: Profile) => headline.number !== null;
  const isMarked = ({ headline }: Profile) => has(headline.facts, 'status', 'priority');
  const isLong = ({ headline }: Profile, words: number) => tokenize(headline.title).length >= words;
  const unnamed = siblings.filter(
    (each) =>
      !items.has(each) && !each.topic.isGeneric && each.rankBelow === RANK.nothing && each.headline.title !== '',
  );
  const open = unnamed.filter(
    (each) =>
      (each.topic.kind === null ||
        isNumbered(each) ||
        isMarked(each) ||
        (each.topic.kind !== 'aside' && isLong(each, 4))) &&
      !(each.topic.isStage && (each.hasList || each.isDivided)),
  );

  if (items.size > 0) {
    const inSeries = [...items.keys()].some(isNumbered);
    const areMost = items.size >= open.length;
    const haveIds = [...items.keys()].every(({ rank }) => rank === RANK.identified);
    for (const each of open) {
      const isAlike = inSeries ? isNumbered(each) : areMost && !haveIds;
      const isBare = !each.hasBoxes && !each.isDivided && (each.opensWithProse || !each.hasList);
      if ((isAlike && (isBare || (areMost && each.topic.kind === null))) || (isMarked(each) && isBare))
        items.set(each, { strength: 'likely', reason: 'a heading among items' });
    }
    return items;
  }

  const leaves = open.filter((each) => !each.hasBoxes && !each.isDivided);
  const isTold = (each: Profile) =>
    each.opensWithProse ||
    (!each.hasList && (each.children.length > 0 || isNumbered(each) || isMarked(each))) ||
    (each.hasList && isLong(each, isNumbered(each) || isMarked(each) ? 3 : 6));
  const told = leaves.filter(isTold);
  const readsAsItems =
    share(told, (each) => !each.hasList || isNumbered(each) || isMarked(each) || isLong(each, 4)) >= 1 / 3;
  const isForced = [options.shape].flat().includes('headings');
  if (isForced || (readsAsItems && told.length >= unnamed.length * 0.6)) {
    for (const each of isForced
      ? open.filter(({ isDivided }) => !isDivided)
      : leaves.filter((leaf) => isTold(leaf) || leaf.hasList))
      items.set(each, { strength: 'loose', reason: 'a heading over prose' });
  }
  return items;
}
