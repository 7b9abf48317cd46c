import type { Diagnostic } from '../../model/document.js';
import { figure } from '../../model/words.js';
import type { Block } from './block.js';
import { type Node, parseInChunks } from './chunks.js';
import { type UnwrappedLine, unwrapContainers } from './containers.js';
import { LIMITS } from './limits.js';
import { indentOf, type Page } from './page.js';
import { splitTables } from './pipe-tables.js';
import { skeletonOf } from './skeleton.js';
import { part, type Span, trimmed } from './span.js';

export interface Parsed {
  blocks: Block[];
  /** Link targets and the Markdown of footnotes, by their label in lower case. A footnote's begins with `^`. */
  definitions: Map<string, string>;
  refusal: Diagnostic | null;
}

const DEFINITION = /^\[([^\]^]{1,200})\]:[ \t]*<?([^\s<>]+)>?(?:[ \t]+["'(].*)?$/;
/** Markdown would take the lines under these for raw HTML, up to the next blank one. */
const WRAPPER = /^(?:<\/?(?:details|div|a|br|p|center)\b[^<>]{0,200}>[ \t]*){1,4}$/i;
const SUMMARY = /^(?:<details[^<>]{0,40}>\s{0,8})?<summary>/i;

const FOOTNOTE = /^\[(\^[^\s\]]{1,100})\]:[ \t]*/;
const CALLOUT = /^>\s*\[!([\w-]{1,40})[^\]]{0,40}\]/;

/** Turns remark's nodes, which are of the skeleton, into blocks of the real text. */
class Builder {
  readonly definitions = new Map<string, string>();
  readonly #page: Page;
  readonly #unwrapped: (line: number) => UnwrappedLine | undefined;

  constructor(page: Page, unwrapped: (line: number) => UnwrappedLine | undefined) {
    this.#page = page;
    this.#unwrapped = unwrapped;
  }

  /** Appends the node's blocks. `first` is the line that the node's own lines count from. */
  add(blocks: Block[], node: Node, first: number): Block[] {
    const { removed = 0, marker } = this.#unwrapped(first + node.line) ?? {};
    const opening = part(this.#page.line(first + node.line), Math.max(0, node.column + removed));
    let last = first + node.lastLine;
    while (last > first + node.line && this.#page.line(last).text === '') last--;
    const range = { start: opening.start, end: this.#page.line(last).end };
    const children = () => node.children.reduce<Block[]>((all, child) => this.add(all, child, first), []);
    const lines = () => this.#linesOf(opening, first + node.line, last);
    const footnote = node.type === 'listItem' ? FOOTNOTE.exec(opening.text) : null;

    if (footnote) {
      const text = this.#page.span(range).text.slice(footnote[0].length);
      this.definitions.set(footnote[1]?.toLowerCase() ?? '', text.replace(/ *\n(?: {1,4}|\t)?/g, '\n').trim());
    } else if (marker && node.type === 'thematicBreak') {
      blocks.push(marker.title ? { type: 'paragraph', ...range, lines: [marker.title] } : { type: 'html', ...range });
    } else if (node.type === 'listItem') {
      const all = children();
      const lead = all[0]?.type === 'paragraph' ? all[0].lines : all[0]?.type === 'heading' ? [all[0].text] : [];
      blocks.push({ type: 'entry', ...range, lines: lead, children: all.slice(lead.length > 0 ? 1 : 0) });
    } else if (node.type === 'blockquote') {
      const callout = CALLOUT.exec(opening.text)?.[1]?.toLowerCase() ?? null;
      blocks.push({ type: 'quote', ...range, callout, children: children() });
    } else if (node.type === 'heading' && node.line === node.lastLine) {
      const closing = /[ \t]#{1,6}$/.exec(opening.text)?.index;
      const text = trimmed(part(opening, node.depth, closing));
      blocks.push({ type: 'heading', ...range, level: node.depth, text, isMarked: true });
    } else if (node.type === 'heading') {
      const above = lines().slice(0, -1);
      // Dashes straight under a table or a field were meant as a rule.
      if (above.length > 1 || /^\||:\*\*|\*\*:/.test(opening.text)) this.#addProse(blocks, above);
      else blocks.push({ type: 'heading', ...range, level: node.depth, text: opening, isMarked: true });
    } else if (node.type === 'paragraph') {
      this.#addProse(blocks, lines());
    } else {
      blocks.push({ type: node.type === 'code' || node.type === 'html' ? node.type : 'rule', ...range });
    }
    return blocks;
  }

  #linesOf(opening: Span, first: number, last: number): Span[] {
    const lines = [opening];
    for (let at = first + 1; at <= last; at++) {
      const line = this.#page.line(at);
      lines.push(part(line, Math.max(0, line.text.search(/[^\s>]/))));
    }
    return lines;
  }

  #addProse(blocks: Block[], lines: Span[]): void {
    const prose = lines.filter(({ text }) => {
      const [, label, url] = DEFINITION.exec(text) ?? [];
      const isDefinition = label !== undefined && url !== undefined && /[/#.]/.test(url);
      if (isDefinition) this.definitions.set(label.toLowerCase(), url);
      return !isDefinition;
    });
    const above = blocks.findLast((block, at) => block.type !== 'html' || at < blocks.length - 4);
    for (const block of splitTables(prose, above?.type === 'table' ? above : null)) blocks.push(block);
  }
}

/** A container's marker ends the block above it, as a rule does. A footnote goes on over indented lines, as a bullet does. */
function skeletonLine({ text, marker }: UnwrappedLine): string {
  const content = text.trimStart();
  if (marker) return `${indentOf(text)}___`;
  if (FOOTNOTE.test(content)) return `${indentOf(text)}- x`;
  if (!content.startsWith('<')) return skeletonOf(text);
  if (SUMMARY.test(content)) return `${text.slice(0, -content.length)}x`;
  return WRAPPER.test(content) ? '' : skeletonOf(text);
}

/** The blocks from line `first` on. */
export function parseBlocks(page: Page, first: number): Parsed {
  const lines = unwrapContainers(page, first);
  const { chunks, stoppedAt } = parseInChunks(lines.map(skeletonLine));
  const builder = new Builder(page, (line) => lines[line - first]);
  const blocks: Block[] = [];
  for (const { offset, nodes } of chunks) for (const node of nodes) builder.add(blocks, node, first + offset);
  const message = `More than ${figure(LIMITS.linesInEntry)} lines are nested in one bullet or quote. Use headings instead.`;
  const refusal = stoppedAt === null ? null : { line: first + stoppedAt, message };
  return { blocks, definitions: builder.definitions, refusal };
}
