import type { Context } from '../context.js';
import { readContent } from '../fields/content.js';
import { has } from '../fields/fact.js';
import { type Field, isProperty, roleOf } from '../fields/field.js';
import { fieldsOfTable } from '../fields/field-table.js';
import { type Headline, readHeadline } from '../fields/headline.js';
import { readPrefix } from '../fields/prefix.js';
import { readTopic, type Topic } from '../fields/topic.js';
import type { Block } from '../markdown/block.js';
import { bare } from '../markdown/inline.js';
import { BOLD_LEVEL, isBoldLine, type Section } from '../markdown/outline.js';
import { part, spanAt } from '../markdown/span.js';
import type { Role } from '../vocabulary/language.js';
import { fold } from '../vocabulary/lexicon.js';
import { columnsOf } from './columns.js';
import { hasBox, hasKeyword } from './lists.js';

/** What speaks for a heading being an item, from least to most. */
export const RANK = { nothing: 0, cited: 1, described: 2, tracked: 3, identified: 4 };

/** All that bears on whether a heading names an item or a section. */
export interface Profile {
  section: Section;
  headline: Headline;
  topic: Topic;
  rank: number;
  /** The highest rank among the headings, rows and boxes under it. */
  rankBelow: number;
  /** Its fields describe a fault and its cure, where a section would have only an owner, a goal or a date. */
  isDetailed: boolean;
  /** It is one passage of the heading above, such as Context or Proposed fix. */
  isPart: boolean;
  /** It has subheadings that are not such passages. */
  isDivided: boolean;
  hasFields: boolean;
  hasBoxes: boolean;
  hasList: boolean;
  opensWithProse: boolean;
  children: Profile[];
}

/** Further down, bullets are the section's items and not its fields. */
const OPENING_BLOCKS = 100;
const TRACKING: (Role | null)[] = ['status', 'priority', 'severity', 'closed'];
const DESCRIBING: (Role | null)[] = [
  'owner',
  'target',
  'effort',
  'exitCriteria',
  'revisit',
  'description',
  'resolution',
];
const DETAILING: (Role | null)[] = ['detail', 'description', 'resolution', 'revisit', 'title', 'issue', 'exitCriteria'];

function rankOfBlock(block: Block, context: Context): number {
  if (block.type === 'entry') {
    const [line] = block.lines;
    if (!line || !has(readPrefix(bare(part(line, 0, 200)), context).facts, 'id')) return RANK.nothing;
    return hasBox(block, context) ? RANK.tracked : RANK.cited;
  }
  if (block.type !== 'table' || fieldsOfTable(block, context).length > 0) return RANK.nothing;
  const roles = columnsOf(block, context).map(({ role }) => role);
  if (roles.includes('id'))
    return roles.includes('title') || roles.some((role) => TRACKING.includes(role)) ? RANK.tracked : RANK.described;
  return !roles.includes('tally') && roles.some((role) => isProperty(role) || role === 'title')
    ? RANK.described
    : RANK.nothing;
}

/** Works out each section's profile, from its fields and from how often the document repeats their names. */
export class Profiler {
  readonly #fields = new Map<Section, Field[]>();
  /** A label or subheading that recurs is a field, whatever it is called and in whatever language. */
  readonly #uses = new Map<string, number>();
  readonly #context: Context;

  constructor(outline: Section, context: Context) {
    this.#context = context;
    this.#survey(outline);
  }

  #survey(section: Section): void {
    const opening = section.blocks
      .slice(0, OPENING_BLOCKS)
      .filter((block) => block.type !== 'entry' || !(hasBox(block, this.#context) || hasKeyword(block, this.#context)));
    const { fields, passages } = readContent(opening, this.#context);
    const all = [...fields, ...passages];
    this.#fields.set(section, all);
    for (const name of new Set([...all, ...section.children].map((each) => fold(each.name)))) {
      this.#uses.set(name, (this.#uses.get(name) ?? 0) + 1);
    }
    for (const child of section.children) this.#survey(child);
  }

  #recurs = (name: string): boolean => (this.#uses.get(fold(name)) ?? 0) > 1;

  profile(section: Section, context = this.#context): Profile {
    const text = section.heading?.text ?? spanAt(0, '');
    const isHeading = section.heading?.level !== BOLD_LEVEL || isBoldLine(text);
    const [headline, topic] = [readHeadline(text, context, { isHeading }), readTopic(text, context)];
    // "Q1" under "2027" is of that year.
    const year = /^\D{0,12}(20\d\d)\D{0,12}$/.exec(section.name)?.[1];
    const within = year ? { ...context, calendar: { ...context.calendar, anchor: `${year}-01-01` } } : context;
    const children = section.children.map((child) => this.profile(child, within));
    const hasBoxes =
      section.blocks.some((block) => block.type === 'entry' && hasBox(block, context)) ||
      children.some((child) => child.hasBoxes);

    const parts = children
      .filter(({ isPart }) => isPart)
      .map(({ section: { name } }) => ({ name, role: roleOf(name, context) }));
    const labels = [...(this.#fields.get(section) ?? []), ...parts].filter(({ name, role }) =>
      role ? role !== 'tally' : this.#recurs(name),
    );
    const hasAny = (roles: (Role | null)[]) => labels.some(({ role }) => roles.includes(role));
    const count = (roles: (Role | null)[]) =>
      new Set(labels.flatMap(({ name, role }) => (roles.includes(role) ? name : []))).size;
    // As in "Task 2.1: Parser".
    const isCalledItem =
      headline.number !== null &&
      /^\p{L}/u.test(section.name) &&
      section.name.indexOf(headline.title) > 4 &&
      !headline.facts.length;
    let rank = RANK.nothing;
    if (has(headline.facts, 'id', 'issue') || hasAny(['id'])) rank = RANK.identified;
    else if (hasAny(TRACKING)) rank = RANK.tracked;
    else if (isCalledItem || hasAny(DESCRIBING) || count([...DETAILING, 'aim', null]) > 1) rank = RANK.described;
    // "Dependencies" may be an item when it has a status or a number; "Open items" and "Legend" never are.
    const isSubject = topic.kind === 'subject' || topic.kind === 'area';
    const mayBeNamedSo = rank >= RANK.tracked && (isSubject || (topic.kind !== 'work' && headline.number !== null));
    if (
      (topic.isGeneric || (topic.kind === 'aside' && rank < RANK.tracked)) &&
      !mayBeNamedSo &&
      !has(headline.facts, 'id')
    )
      rank = RANK.nothing;

    const role =
      roleOf(section.name, context) ??
      (roleOf(section.name.split(/[:：]| [A-Z\d]\b/)[0] ?? '', context) === 'detail' ? 'detail' : null);
    const isRepeated = this.#recurs(section.name) && topic.kind !== 'work' && !hasBoxes;
    const [first, second] = section.blocks;
    const leadsIn =
      first?.type === 'paragraph' && second?.type === 'entry' && /[:：]\W{0,2}$/.test(first.lines.at(-1)?.text ?? '');
    const below = children.map((child) => Math.max(child.isPart ? RANK.nothing : child.rank, child.rankBelow));
    return {
      section,
      headline,
      topic,
      rank,
      rankBelow: [
        ...section.blocks.slice(0, OPENING_BLOCKS).map((block) => rankOfBlock(block, context)),
        ...below,
      ].reduce((a, b) => Math.max(a, b), 0),
      isDetailed: count(DETAILING) > 1,
      isPart:
        rank < RANK.tracked &&
        ((role !== null && role !== 'tally') ||
          ((isRepeated || (topic.isGeneric && topic.kind !== 'work')) && rank === RANK.nothing)),
      isDivided: children.some(({ isPart }) => !isPart),
      hasFields: labels.length > 0,
      hasBoxes,
      hasList: section.blocks.some(({ type }) => type === 'entry' || type === 'table'),
      opensWithProse: !leadsIn && ['paragraph', 'quote', 'code'].includes(first?.type ?? ''),
      children,
    };
  }
}
