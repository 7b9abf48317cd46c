import type { ItemKind } from '../../model/document.js';
import type { Context } from '../context.js';
import type { Candidate, Passed, SectionContext } from '../fields/candidate.js';
import { has } from '../fields/fact.js';
import { type Field, fieldsOn } from '../fields/field.js';
import { isPlaceholderTitle } from '../fields/placeholder.js';
import { readTopic, type Topic } from '../fields/topic.js';
import { type Block, type Entry, listAt, type Paragraph, rangeOf, type Table } from '../markdown/block.js';
import { plain } from '../markdown/inline.js';
import { extentOf, type Section } from '../markdown/outline.js';
import { type Range, type Span, spanAt } from '../markdown/span.js';
import type { Columns } from '../shapes/columns.js';
import { readHeading } from '../shapes/headings.js';
import { isGrouping, isSectionField, opensLikeItem, readEntry } from '../shapes/lists.js';
import { mayBeRecord, readRecord } from '../shapes/records.js';
import { captionOf, openingFacts, TOP, under, underTitle } from '../shapes/section-context.js';
import { readTable } from '../shapes/tables.js';
import { fold } from '../vocabulary/lexicon.js';

/** The document, or anything in it that has candidates under it. */
export interface Parent {
  /** Its text, by which an answer names it. */
  name: string;
  parent: Parent | null;
  children: CandidateNode[];
}

/** A candidate at its place in the document's tree. */
export interface CandidateNode extends Parent {
  parent: Parent;
  /** Its position among all nodes, in the document's order. */
  index: number;
  kind: ItemKind;
  /** For a heading, only what stands above its first subheading has been read. */
  candidate: Candidate;
  /** Reads all of it, less the blocks that are items of their own. */
  readWhole(without: ReadonlySet<number>): Candidate;
  /** What it says of the candidates under it, if it can head any. */
  topic: Topic | null;
  /** What stands under its first line, without subsections. */
  blocks: readonly Block[];
  /** Labels such as "Fix:" that head a part of its body, and so are not among its fields. */
  passages: Field[];
  /** The paragraph straight above its list or table. */
  intro: string;
  level: number;
  columns: Columns | null;
  isQuoted: boolean;
  isRecord: boolean;
  /** Why it cannot be an item, whatever the model says. */
  veto: Veto | null;
}

export interface Veto {
  reason: string;
  byUser: boolean;
  /** If it would have been an item, all that is under it is left out with it. */
  hidesChildren: boolean;
}

export interface CandidateTree {
  root: Parent;
  title: string;
  nodes: CandidateNode[];
  /** What did not even become a candidate. */
  passed: Passed[];
  /** The paragraphs, where progress notes may stand. */
  prose: { text: Span; parent: Parent }[];
}

type NodeInput = Pick<CandidateNode, 'kind' | 'candidate'> & Partial<CandidateNode>;

/** Where the next candidates go, and what they take over from above. */
interface Position {
  parent: Parent;
  place: SectionContext;
  /** How many list entries they are inside. */
  depth: number;
  isQuoted: boolean;
  /** False above the headings that the includeSections option names. */
  isIncluded: boolean;
}

export const IGNORED = 'an ignore comment covers it';
/** Entries that are nested deeper are always part of those above. */
const DEEPEST = 4;

export const isListed = (name: string, phrases: string[] = []): boolean =>
  phrases.some((phrase) => fold(name).includes(fold(phrase)));

export const isNode = (parent: Parent): parent is CandidateNode => parent.parent !== null;

export function* nodesUnder({ children }: Parent): Generator<CandidateNode> {
  for (const child of children) {
    yield child;
    yield* nodesUnder(child);
  }
}

class TreeBuilder {
  readonly tree: CandidateTree = {
    root: { name: '', parent: null, children: [] },
    title: '',
    nodes: [],
    passed: [],
    prose: [],
  };
  readonly #records = { make: 'records' };

  #pass({ start, end }: Range, text: string, reason: string, byUser: boolean): void {
    this.tree.passed.push({ start, end, text, reason, byUser });
  }

  #add(input: NodeInput, { parent, isQuoted, isIncluded }: Position, context: Context): CandidateNode {
    const { candidate } = input;
    const node: CandidateNode = {
      name: candidate.headline.title,
      parent,
      children: [],
      index: this.tree.nodes.length,
      readWhole: () => candidate,
      topic: null,
      blocks: [],
      passages: [],
      intro: '',
      level: 0,
      columns: null,
      isQuoted,
      isRecord: false,
      veto: vetoOf(candidate, isIncluded, context),
      ...input,
    };
    parent.children.push(node);
    this.tree.nodes.push(node);
    return node;
  }

  section({ heading, name, blocks, children }: Section, position: Position, context: Context): void {
    const { place, isIncluded } = position;
    if (isIncluded) this.#blocks(blocks, position, context);
    else if (blocks.length > 0) this.#pass(rangeOf(blocks), name, 'the includeSections option does not name it', true);

    const group = { make: 'headings' };
    for (const [at, section] of children.entries()) {
      if (isListed(section.name, context.options.skipSections)) {
        this.#pass(extentOf(section), section.name, 'the skipSections option names it', true);
        continue;
      }
      if (section.heading && isIgnoredWhole(section.heading, context)) {
        this.#pass(extentOf(section), section.name, IGNORED, true);
        continue;
      }
      const isTitle = heading === null && at === 0 && section.heading?.level === 1;
      if (isTitle) this.tree.title = section.name;
      const isNamed = isListed(section.name, context.options.includeSections);
      const written = readTopic(section.heading?.text ?? spanAt(0, ''), context);
      const topic: Topic = isNamed ? { ...written, kind: 'work', isGeneric: true } : written;
      const node = this.#add(
        {
          ...readHeading(section, place, group, context),
          kind: 'headings',
          name: section.name,
          topic,
          blocks: section.blocks,
          level: section.heading?.level ?? 0,
        },
        { ...position, isIncluded: isIncluded && !isNamed },
        context,
      );
      if (
        section.children.length === 0 &&
        section.blocks.every((block) => block.type === 'paragraph' && !mayHoldCandidate(block, context))
      ) {
        this.tree.prose.push(...section.blocks.map((block) => ({ text: context.page.span(block), parent: node })));
        continue;
      }
      const above = isNamed ? { ...place, standing: 'work' as const } : place;
      const inside = {
        ...(isTitle ? underTitle(place, topic) : under(above, topic, openingFacts(section.blocks, context))),
        anchor: section.anchor,
        section: isTitle || !section.name ? place.section : [...place.section, section.name],
      };
      const next = { ...position, parent: node, place: inside, isIncluded: isIncluded || isNamed };
      this.section(section, next, withYearOf(section.name, context));
    }
  }

  #blocks(blocks: readonly Block[], position: Position, context: Context): void {
    const paragraphs = { make: 'list' };
    /** The paragraph above, if it heads the next list or table. */
    let caption: Position | null = null;
    for (let at = 0; at < blocks.length; at++) {
      const [above, block] = [blocks[at - 1], blocks[at] as Block];
      const here: Position = caption ?? position;
      const intro = above?.type === 'paragraph' ? (above.lines.at(-1)?.text ?? '') : '';
      caption = null;
      if (block.type === 'entry') {
        const list = listAt(blocks, at);
        at += list.length - 1;
        this.#list(list, intro, here, context);
        continue;
      }
      const record =
        block.type === 'quote' || here.depth > 0 ? null : readRecord(block, here.place, this.#records, context);
      if (record) this.#add({ kind: 'paragraphs', candidate: record, isRecord: true }, here, context);
      else if (block.type === 'table') this.#table(block, intro, here, context);
      else if (block.type === 'quote') this.#blocks(block.children, { ...here, isQuoted: !block.callout }, context);
      else if (block.type === 'paragraph' && here.depth === 0) {
        this.tree.prose.push({ text: context.page.span(block), parent: here.parent });
        const next = blocks[at + 1];
        const below = next?.type === 'table' ? [next] : listAt(blocks, at + 1);
        caption = this.#paragraph(block, below, paragraphs, here, context);
      } else if (block.type === 'html' && /^<table/i.test(context.page.span(block).text))
        this.#pass(block, 'HTML table', 'only Markdown tables are read', false);
    }
  }

  /** A paragraph is a candidate when it is set off, or heads a list or table. Gives the position of what it heads. */
  #paragraph(paragraph: Paragraph, below: Block[], group: Candidate['group'], position: Position, context: Context) {
    const last = paragraph.lines.at(-1);
    const topic = last && below.length > 0 ? captionOf(last, context) : null;
    if (!topic && !opensLikeItem(paragraph, context)) return null;
    const [lines, children] = topic ? [paragraph.lines.slice(-1), below] : [paragraph.lines, []];
    const entry: Entry = { type: 'entry', ...rangeOf([...lines, ...children]), lines, children };
    const read = (shown: Block[]) =>
      readEntry({ ...entry, children: shown }, position.place, { checklist: group, list: group }, context);
    const node = this.#add(
      {
        kind: 'paragraphs',
        candidate: read(children.slice(0, SAMPLED_BLOCKS)),
        readWhole: (without) => read(withoutBlocks(children, without)),
        topic,
        blocks: children,
      },
      position,
      context,
    );
    return topic && { ...position, parent: node, place: under(position.place, topic) };
  }

  #table(table: Table, intro: string, position: Position, context: Context): void {
    const header = table.header.map(({ text }) => plain(text)).join(' | ');
    if (isIgnoredWhole(table, context)) return this.#pass(table, header, IGNORED, true);
    const { columns, rows } = readTable(table, position.place, context);
    if (rows.length === 0) this.#pass(table, header, 'no column names the rows', false);
    for (const candidate of rows) this.#add({ kind: 'rows', candidate, columns, intro }, position, context);
  }

  #list(entries: readonly Entry[], intro: string, position: Position, context: Context): void {
    const groups = { checklist: { make: 'checklist' }, list: { make: 'list' } };
    const { place, depth } = position;
    for (const entry of entries) {
      const [line] = entry.lines;
      const hasNested = entry.children.some(({ type }) => type === 'entry' || type === 'quote');
      if (!line) {
        this.#pass(entry, '', 'it has no text', false);
        continue;
      }
      if (depth > 0) {
        const role = fieldsOn(line, context)[0]?.role;
        if (role && !(hasNested && role === 'title')) continue;
      } else if (!hasNested && isSectionField(entry, entries, context)) {
        this.#pass(entry, plain(line.text.slice(0, 300)), 'it is a field of its section', false);
        continue;
      }
      const candidate = readEntry(entry, place, groups, context);
      const node = this.#add(
        {
          kind: depth > 0 ? 'nested' : candidate.shape === 'checklist' ? 'checkboxes' : 'bullets',
          candidate,
          readWhole: (without) =>
            without.size > 0
              ? readEntry({ ...entry, children: withoutBlocks(entry.children, without) }, place, groups, context)
              : candidate,
          blocks: entry.children,
          intro,
        },
        position,
        context,
      );
      if (!hasNested || depth + 1 >= DEEPEST) continue;
      const topic = isGrouping(entry, context) ? readTopic(line, context) : null;
      node.topic = topic;
      const next = { ...position, parent: node, place: topic ? under(place, topic) : place, depth: depth + 1 };
      this.#blocks(entry.children, next, context);
    }
  }
}

const SAMPLED_BLOCKS = 20;

const mayHoldCandidate = (paragraph: Paragraph, context: Context): boolean =>
  opensLikeItem(paragraph, context) || mayBeRecord(paragraph);

/** The blocks, less the entries that start at these offsets. */
const withoutBlocks = (blocks: readonly Block[], starts: ReadonlySet<number>): Block[] =>
  blocks.flatMap((block) => {
    if (starts.has(block.start)) return [];
    if (block.type !== 'entry') return block;
    const children = withoutBlocks(block.children, starts);
    return { ...block, children, end: (children.at(-1) ?? block.lines.at(-1) ?? block).end };
  });

const isIgnored = ({ start }: Range, { ignoredLines, page }: Context, below = 0): boolean =>
  ignoredLines.size > 0 && ignoredLines.has(page.lineAt(start) + below);

/** A stretch of ignored lines may end within a section or table, whose later items then count. */
const isIgnoredWhole = (range: Range, context: Context): boolean =>
  isIgnored(range, context) && !isIgnored(range, context, 1);

function vetoOf({ extent, shape, headline, facts }: Candidate, isIncluded: boolean, context: Context): Veto | null {
  const byUser = (reason: string, hidesChildren: boolean) => ({ reason, byUser: true, hidesChildren });
  if (isIgnored(extent, context)) return byUser(IGNORED, true);
  if (!isIncluded) return byUser('the includeSections option leaves it out', false);
  const allowed = context.options.shape;
  if (allowed && allowed !== 'file' && ![allowed].flat().includes(shape))
    return byUser(`the shape option leaves out ${shape}`, shape === 'checklist');
  const isPlaceholder = isPlaceholderTitle(headline.title, context) && !(headline.title === '' && has(facts, 'id'));
  return isPlaceholder ? { reason: 'it is a placeholder', byUser: false, hidesChildren: false } : null;
}

/** "Q1" under "2027" is of that year. */
function withYearOf(name: string, context: Context): Context {
  const year = /^\D{0,12}(20\d\d)\D{0,12}$/.exec(name)?.[1];
  return year ? { ...context, calendar: { ...context.calendar, anchor: `${year}-01-01` } } : context;
}

/** Every heading, list entry, table row and set-off paragraph, each with what the headings above it hand down. */
export function buildTree(outline: Section, context: Context): CandidateTree {
  const builder = new TreeBuilder();
  const isIncluded = context.options.includeSections === undefined;
  builder.section(outline, { parent: builder.tree.root, place: TOP, depth: 0, isQuoted: false, isIncluded }, context);
  return builder.tree;
}
