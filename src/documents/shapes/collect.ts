import { isFinished } from '../../model/item.js';
import type { Context } from '../context.js';
import type { Shape } from '../options.js';
import { readContent } from '../statements/content.js';
import { type Fact, has } from '../statements/fact.js';
import { fieldsOn } from '../statements/field.js';
import { readField } from '../statements/field-facts.js';
import {
  type Evidence,
  type Group,
  type Passed,
  type Place,
  partsOf,
  type Statement,
} from '../statements/statement.js';
import { readTopic, type Topic } from '../statements/topic.js';
import { type Block, type Entry, listAt, rangeOf } from '../structure/block.js';
import { blocksUnder, isBoldLine, type Section } from '../structure/outline.js';
import { plain } from '../text/inline.js';
import type { Range, Span } from '../text/span.js';
import { isPlaceholderTitle } from '../values/placeholder.js';
import { fold, tokenize } from '../vocabulary/lexicon.js';
import { itemsUnder } from './headings.js';
import { hasBox, isGrouping, objectionTo, readEntry } from './lists.js';
import { type Profile, Profiler } from './profile.js';
import { readRecord } from './records.js';
import { readTable } from './tables.js';

export interface Collected {
  statements: Statement[];
  passed: Passed[];
  /** The paragraphs between the statements, where progress notes may stand. */
  prose: Span[];
  /** Whether its title says that it lists work. */
  isTitledWork: boolean;
}

const HANDED_DOWN = ['status', 'priority', 'owners', 'target', 'milestone', 'problem'];
const LONGEST_CAPTION = 8;

/** Walks the outline, handing each heading's meaning down, and gathers all that might be an item. */
class Collector {
  readonly found: Collected = { statements: [], passed: [], prose: [], isTitledWork: false };
  readonly #context: Context;
  readonly #records: Group = { make: 'records' };

  constructor(context: Context) {
    this.#context = context;
  }

  #pass({ start, end }: Range, text: string, reason: string): void {
    this.found.passed.push({ start, end, text, reason });
  }

  #isIgnored = ({ start }: Range): boolean => this.#context.ignoredLines.has(this.#context.page.lineAt(start));
  /** A stretch of ignored lines may end within a section or table, whose later items then count. */
  #isIgnoredWhole = (range: Range): boolean =>
    this.#isIgnored(range) && !this.#context.ignoredLines.has(this.#context.page.lineAt(range.start) + 1);
  #allows = (shape: Shape): boolean => [this.#context.options.shape ?? shape].flat().includes(shape);
  #isListed = (name: string, phrases: string[] = []): boolean =>
    phrases.some((phrase) => fold(name).includes(fold(phrase)));

  #add(statement: Statement): void {
    const { extent, headline, shape, facts } = statement;
    if (this.#isIgnored(extent)) this.#pass(extent, headline.title, 'an ignore comment covers it');
    else if (!this.#allows(shape)) this.#pass(extent, headline.title, `the shape option leaves out ${shape}`);
    else if (isPlaceholderTitle(headline.title, this.#context) && !(headline.title === '' && has(facts, 'id')))
      this.#pass(extent, headline.title, 'it is a placeholder');
    else this.found.statements.push(statement);
  }

  /** `isIncluded` is false until a heading that the includeSections option names has been passed. */
  sections(parent: Profile, place: Place, isIncluded: boolean): void {
    const { options } = this.#context;
    const items = this.#allows('headings') ? itemsUnder(parent, this.#context) : new Map<Profile, Evidence>();
    const group = { make: 'headings' };
    for (const [at, child] of parent.children.entries()) {
      const { section, topic } = child;
      const extent = extentOf(section);
      const isNamed = this.#isListed(section.name, options.includeSections);
      const isTitle = parent.section.heading === null && at === 0 && section.heading?.level === 1;
      const evidence = isNamed || !isIncluded ? undefined : items.get(child);
      const isItem = evidence && (!isTitle || has(child.headline.facts, 'id') || items.size > 2);
      if (this.#isListed(section.name, options.skipSections))
        this.#pass(extent, section.name, 'the skipSections option names it');
      else if (isItem) this.#add(this.#heading(child, evidence, place, group));
      else if (this.#isIgnoredWhole(extent)) this.#pass(extent, section.name, 'an ignore comment covers it');
      else if (topic.kind === 'aside' && !isTitle && !isNamed && isIncluded)
        this.#pass(extent, section.name, 'such a section holds no items');
      else {
        if (isTitle) this.found.isTitledWork = namesWork(section.name, this.#context);
        const here = isTitle
          ? underTitle(place, child)
          : under(place, isNamed ? { ...topic, kind: 'work', isGeneric: true } : topic, this.#fieldsOf(section));
        this.section(
          child,
          {
            ...here,
            section: [...place.section, ...(section.name && !isTitle ? [section.name] : [])],
            anchor: section.anchor,
          },
          isIncluded || isNamed,
        );
      }
    }
  }

  section(profile: Profile, place: Place, isIncluded: boolean): void {
    const { blocks, name } = profile.section;
    if (isIncluded) this.#blocks(blocks, place);
    else if (blocks.length > 0) this.#pass(rangeOf(blocks), name, 'the includeSections option does not name it');
    this.sections(profile, place, isIncluded);
  }

  #heading({ section, headline }: Profile, evidence: Evidence, place: Place, group: Group): Statement {
    const parts = partsOf(headline, readContent(blocksUnder(section), this.#context), this.#context);
    return {
      ...evidence,
      ...parts,
      shape: 'headings',
      extent: extentOf(section),
      place: { ...place, anchor: section.anchor },
      group,
    };
  }

  /** The fields that open a section, such as a phase's target, hold for all its items. */
  #fieldsOf({ blocks }: Section): Fact[] {
    const end = blocks.findIndex(
      (block) =>
        block.type === 'table' ||
        (block.type === 'entry' &&
          (hasBox(block, this.#context) ||
            !objectionTo(
              block,
              listAt(
                blocks,
                blocks.findIndex(({ type }) => type === 'entry'),
              ).slice(0, 20),
              this.#context,
            ))),
    );
    const { fields } = readContent(blocks.slice(0, Math.min(end < 0 ? blocks.length : end, 20)), this.#context);
    const facts = fields.flatMap((field) => readField(field, this.#context).facts);
    return facts
      .filter(({ name, form }) => HANDED_DOWN.includes(name) && form !== 'implied')
      .map((each) => ({ ...each, form: 'section' }));
  }

  #blocks(blocks: readonly Block[], place: Place): void {
    let captioned: Place | Span = place;
    for (let at = 0; at < blocks.length; at++) {
      const block = blocks[at] as Block;
      const list = listAt(blocks, at);
      at += Math.max(0, list.length - 1);
      const record =
        block.type !== 'entry' && block.type !== 'quote'
          ? readRecord(block, place, this.#records, this.#context)
          : null;
      if (record) this.#add(record);
      else if (block.type === 'paragraph') {
        this.found.prose.push(this.#context.page.span(block));
        captioned = this.#under(place, block.lines.at(-1));
        continue;
      } else if (block.type !== 'entry' && block.type !== 'table') {
        if (block.type === 'quote') this.#blocks(block.children, { ...place, standing: 'commentary' });
        if (block.type === 'html' && /^<table/i.test(this.#context.page.span(block).text))
          this.#pass(block, 'HTML table', 'only Markdown tables are read');
      } else if ('text' in captioned)
        this.#pass(list.length > 0 ? rangeOf(list) : block, plain(captioned.text), 'such a list holds no items');
      else if (block.type === 'entry') this.#list(list, captioned);
      else {
        const rows = this.#isIgnoredWhole(block)
          ? 'an ignore comment covers it'
          : readTable(block, captioned, this.#context);
        if (typeof rows === 'string') this.#pass(block, block.header.map(({ text }) => plain(text)).join(' | '), rows);
        else for (const row of rows) this.#add(row);
      }
      captioned = place;
    }
  }

  /** A short line that leads into a list serves as its heading. Gives the line itself if that makes the list an aside. */
  #under(place: Place, line: Span | undefined, isCaption = false): Place | Span {
    const isLeadIn = line && /[:：]\W{0,2}$/.test(line.text) && tokenize(line.text).length <= LONGEST_CAPTION;
    if (
      !line ||
      !(isCaption || isLeadIn || isBoldLine(line)) ||
      fieldsOn(line, this.#context).some(({ role, value }) => role && value.text)
    )
      return place;
    const topic = readTopic(line, this.#context);
    return topic.kind === 'aside' ? line : under(place, topic, []);
  }

  #list(entries: readonly Entry[], place: Place): void {
    const groups = { checklist: { make: 'checklist' }, list: { make: 'list' } };
    for (const entry of entries) {
      const text = () => plain(entry.lines[0]?.text.slice(0, 300) ?? '');
      if (!this.#isIgnored(entry) && isGrouping(entry, this.#context)) {
        const here = this.#under(place, entry.lines[0], true);
        if ('text' in here) this.#pass(entry, text(), 'such a list holds no items');
        else this.#blocks(entry.children, here);
        continue;
      }
      const objection = objectionTo(entry, entries, this.#context);
      if (objection) this.#pass(entry, text(), objection);
      else this.#add(readEntry(entry, place, groups, this.#context));
    }
  }
}

function extentOf(section: Section): Range {
  const last = blocksUnder(section).findLast(({ type }) => type !== 'rule' && type !== 'html') ?? section.heading;
  return { start: section.heading?.start ?? 0, end: last?.end ?? 0 };
}

function standingUnder({ standing }: Place, { kind, facts, isGeneric, isStage }: Topic): Place['standing'] {
  if (kind === null) return standing === 'preamble' || standing === 'hinted' ? 'plain' : standing;
  if (kind === 'subject' && standing === 'work') return standing;
  if (kind !== 'work') return 'commentary';
  const isSure = isStage || has(facts, 'status') || (isGeneric && !has(facts, 'priority'));
  // Commentary, too, is ordered by priority.
  if (standing === 'commentary' && !isSure) return standing;
  return isSure || standing === 'work' || facts.length > 0 ? 'work' : 'hinted';
}

function under(place: Place, topic: Topic, fields: Fact[]): Place {
  const { facts, isStage } = topic;
  const standing = standingUnder(place, topic);
  // A phase that is under way or blocked says nothing sure of any one of its items.
  const handed = [...fields, ...facts].filter(
    (each) => each.name !== 'status' || !isStage || isFinished(each.value) || each.value === 'open',
  );
  return { ...place, standing, isStaged: place.isStaged || isStage, facts: [...handed, ...place.facts] };
}

/** The title's date and fields are the document's own. Only a title such as "Resolved debt" hands anything down. */
const underTitle = (place: Place, { topic }: Profile): Place => ({
  ...place,
  facts: topic.isGeneric ? topic.facts.filter(({ name }) => name === 'status' || name === 'priority') : [],
});

export function namesWork(name: string, { vocabulary }: Context): boolean {
  const tokens = tokenize(name, 300);
  return tokens.some((_, at) => vocabulary.sections.whole.at(tokens, at)?.meaning === 'work');
}

export function collect(outline: Section, context: Context): Collected {
  const collector = new Collector(context);
  const place: Place = { section: [], anchor: null, standing: 'preamble', isStaged: false, facts: [] };
  collector.section(
    new Profiler(outline, context).profile(outline),
    place,
    context.options.includeSections === undefined,
  );
  return collector.found;
}
