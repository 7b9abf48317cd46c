import { groupBy } from '../../model/group.js';
import type { Context } from '../context.js';
import { readContent } from '../fields/content.js';
import { has } from '../fields/fact.js';
import { readHeadline } from '../fields/headline.js';
import { readOpening } from '../fields/opening.js';
import { isPlaceholderTitle } from '../fields/placeholder.js';
import { type Evidence, type Group, type Passed, type Place, partsOf, type Statement } from '../fields/statement.js';
import { readTopic, type Topic } from '../fields/topic.js';
import { type Block, type Entry, listAt, rangeOf, type Table } from '../markdown/block.js';
import { plain } from '../markdown/inline.js';
import { blocksUnder, extentOf, type Section } from '../markdown/outline.js';
import type { Range, Span } from '../markdown/span.js';
import type { Shape } from '../options.js';
import { fold } from '../vocabulary/lexicon.js';
import { itemsUnder } from './headings.js';
import { asEntry, isGrouping, objectionTo, readEntry } from './lists.js';
import { captionOf, openingFacts, TOP, under, underTitle } from './place.js';
import { type Profile, Profiler, RANK } from './profile.js';
import { readRecord } from './records.js';
import { readTable } from './tables.js';

export interface Collected {
  title: string;
  statements: Statement[];
  passed: Passed[];
  /** The paragraphs between the statements, where progress notes may stand. */
  prose: Span[];
}

const IGNORED = 'an ignore comment covers it';
/** A template shows one or two made-up items. More than that, all tracked, is a register that lacks its own heading. */
const MOST_EXAMPLES = 2;

const isListed = (name: string, phrases: string[] = []): boolean =>
  phrases.some((phrase) => fold(name).includes(fold(phrase)));

/** Among Parser, Storage and Docs, "Dependencies" is one more area that has work listed under it. */
const isSortedByArea = ({ children }: Profile): boolean =>
  !children.some(({ topic }) => topic.isStage) &&
  children.filter(({ topic, opensWithProse, hasList }) => topic.kind === null && hasList && !opensWithProse).length > 1;

/** Walks the outline, handing each heading's meaning down, and gathers all that might be an item. */
class Collector {
  readonly found: Collected = { title: '', statements: [], passed: [], prose: [] };
  readonly #context: Context;
  readonly #records: Group = { make: 'records' };

  constructor(context: Context) {
    this.#context = context;
  }

  #pass({ start, end }: Range, text: string, reason: string): void {
    this.found.passed.push({ start, end, text, reason, byUser: reason === IGNORED || / option /.test(reason) });
  }

  #isIgnored({ start }: Range, below = 0): boolean {
    const { ignoredLines, page } = this.#context;
    return ignoredLines.size > 0 && ignoredLines.has(page.lineAt(start) + below);
  }

  /** A stretch of ignored lines may end within a section or table, whose later items then count. */
  #isIgnoredWhole(range: Range): boolean {
    return this.#isIgnored(range) && !this.#isIgnored(range, 1);
  }

  #allows(shape: Shape): boolean {
    return [this.#context.options.shape ?? shape].flat().includes(shape);
  }

  #add(statement: Statement): void {
    const { extent, headline, shape, facts } = statement;
    const isPlaceholder =
      isPlaceholderTitle(headline.title, this.#context) && !(headline.title === '' && has(facts, 'id'));
    if (this.#isIgnored(extent)) this.#pass(extent, headline.title, IGNORED);
    else if (!this.#allows(shape)) this.#pass(extent, headline.title, `the shape option leaves out ${shape}`);
    else if (isPlaceholder) this.#pass(extent, headline.title, 'it is a placeholder');
    else this.found.statements.push(statement);
  }

  /** `isIncluded` is false above the headings that the includeSections option names. */
  section(profile: Profile, place: Place, isIncluded: boolean): void {
    const { options } = this.#context;
    if (isIncluded) this.#blocks(profile.section.blocks, place);
    else if (profile.section.blocks.length > 0)
      this.#pass(rangeOf(profile.section.blocks), profile.section.name, 'the includeSections option does not name it');

    const items =
      this.#allows('headings') && isIncluded ? itemsUnder(profile, this.#context) : new Map<Profile, Evidence>();
    const group = { make: 'headings' };
    const isByArea = isSortedByArea(profile);
    for (const [at, child] of profile.children.entries()) {
      const { section, topic } = child;
      const isNamed = isListed(section.name, options.includeSections);
      const isFirst = profile.section.heading === null && at === 0 && section.heading?.level === 1;
      // A file may be one item, whose title has its ID; or all its items may be top-level headings.
      const mayBeItem =
        !isFirst || items.size > 2 || (has(child.headline.facts, 'id') && child.rankBelow < RANK.described);
      const evidence = mayBeItem && !isNamed ? items.get(child) : undefined;
      const here = (above: Place): Place => ({
        ...above,
        anchor: section.anchor,
        section: isFirst || !section.name ? place.section : [...place.section, section.name],
      });

      if (isListed(section.name, options.skipSections))
        this.#pass(extentOf(section), section.name, 'the skipSections option names it');
      else if (evidence) this.#add(this.#heading(child, evidence, place, group));
      else if (section.heading && this.#isIgnoredWhole(section.heading))
        this.#pass(extentOf(section), section.name, IGNORED);
      else if (isFirst) {
        this.found.title = section.name;
        this.section(child, here(underTitle(place, topic)), isIncluded || isNamed);
      } else if (topic.kind === 'aside' && isIncluded && !isNamed) this.#aside(child, here(place));
      else {
        const isArea = topic.kind === 'area' && (isByArea || child.children.some(({ rank }) => rank >= RANK.tracked));
        const area: Topic = isArea ? { ...topic, kind: null } : topic;
        const meant: Topic = isNamed ? { ...topic, kind: 'work', isGeneric: true } : area;
        this.section(
          child,
          here(
            under(isNamed ? { ...place, standing: 'work' } : place, meant, openingFacts(section.blocks, this.#context)),
          ),
          isIncluded || isNamed,
        );
      }
    }
  }

  #aside(profile: Profile, place: Place): void {
    const inner = new Collector(this.#context);
    inner.section(profile, { ...place, standing: 'commentary' }, true);
    const isTracked = ({ shape, strength, facts }: Statement) =>
      (shape === 'table' || shape === 'headings') &&
      strength !== 'loose' &&
      [has(facts, 'id'), has(facts, 'status'), has(facts, 'owners'), has(facts, 'priority', 'target')].filter(Boolean)
        .length > 1;
    const registers = [...groupBy(inner.found.statements, ({ group }) => group).values()].filter(
      (all) => all.filter(isTracked).length > MOST_EXAMPLES,
    );
    const section = extentOf(profile.section);
    this.#pass(
      { start: section.start, end: Math.min(section.end, (registers[0]?.[0].extent.start ?? Infinity) - 1) },
      profile.section.name,
      'such a section holds no items',
    );
    for (const each of registers.flat())
      this.found.statements.push({ ...each, place: { ...each.place, standing: 'plain' } });
  }

  #heading({ section, headline }: Profile, evidence: Evidence, place: Place, group: Group): Statement {
    const opening = readOpening(blocksUnder(section), this.#context);
    const parts = partsOf(headline, readContent(opening.rest, this.#context), this.#context);
    return {
      ...evidence,
      ...parts,
      facts: [...parts.facts, ...opening.facts],
      shape: 'headings',
      extent: extentOf(section),
      place: { ...place, anchor: section.anchor },
      group,
    };
  }

  #blocks(written: readonly Block[], place: Place): void {
    const context = this.#context;
    const blocks = written.map((block) => asEntry(block, context));
    for (let at = 0; at < blocks.length; at++) {
      const [above, block] = [blocks[at - 1], blocks[at] as Block];
      const record =
        block.type === 'entry' || block.type === 'quote' ? null : readRecord(block, place, this.#records, context);
      const list = listAt(blocks, at);
      at += Math.max(0, list.length - 1);
      if (record) this.#add(record);
      else if (block.type === 'paragraph') this.found.prose.push(context.page.span(block));
      else if (block.type === 'quote') this.#blocks(block.children, { ...place, standing: 'commentary' });
      else if (block.type === 'html' && /^<table/i.test(context.page.span(block).text))
        this.#pass(block, 'HTML table', 'only Markdown tables are read');
      else if (block.type === 'entry' || block.type === 'table') {
        const line = above?.type === 'paragraph' ? above.lines.at(-1) : undefined;
        const caption = line && captionOf(line, context);
        const here = caption && caption.kind !== 'aside' ? under(place, caption) : place;
        // A legend's line often stands straight above the table that it explains.
        if (block.type === 'table') this.#table(block, caption?.kind === 'aside' ? under(place, caption) : here);
        else if (line && caption?.kind === 'aside')
          this.#pass(rangeOf(list), plain(line.text), 'such a list holds no items');
        else this.#list(list, here);
      }
    }
  }

  #table(table: Table, place: Place): void {
    const rows = this.#isIgnoredWhole(table) ? IGNORED : readTable(table, place, this.#context);
    if (typeof rows === 'string') this.#pass(table, table.header.map(({ text }) => plain(text)).join(' | '), rows);
    else for (const row of rows) this.#add(row);
  }

  #list(entries: readonly Entry[], place: Place): void {
    const groups = { checklist: { make: 'checklist' }, list: { make: 'list' } };
    for (const entry of entries) {
      const [line] = entry.lines;
      const { keep } = this.#context.options;
      const isKept = () => line && keep?.(readHeadline(line, this.#context).title);
      const topic =
        line && !this.#isIgnored(entry) && isGrouping(entry, this.#context) && !isKept()
          ? readTopic(line, this.#context)
          : null;
      const objection =
        topic?.kind === 'aside'
          ? 'such a list holds no items'
          : topic
            ? null
            : objectionTo(entry, entries, this.#context);
      if (objection) this.#pass(entry, plain(line?.text.slice(0, 300) ?? ''), objection);
      else if (topic) this.#blocks(entry.children, under(place, topic));
      else this.#add(readEntry(entry, place, groups, this.#context));
    }
  }
}

export function collect(outline: Section, context: Context): Collected {
  const collector = new Collector(context);
  collector.section(
    new Profiler(outline, context).profile(outline),
    TOP,
    context.options.includeSections === undefined,
  );
  return collector.found;
}
