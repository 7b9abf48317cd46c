import type { Range, Span } from './span.js';

export interface Heading extends Range {
  type: 'heading';
  /** 7 for a bold line that serves as a heading. */
  level: number;
  text: Span;
  /** False for a bare or bold line, which has no anchor. */
  isMarked: boolean;
}

export interface Paragraph extends Range {
  type: 'paragraph';
  lines: Span[];
}

/** One member of a list. */
export interface Entry extends Range {
  type: 'entry';
  /** Its first paragraph. */
  lines: Span[];
  children: Block[];
}

export interface Row extends Range {
  cells: Span[];
}

export interface Table extends Range {
  type: 'table';
  header: Span[];
  rows: Row[];
}

export interface Quote extends Range {
  type: 'quote';
  /** In lower case, as `todo` for `> [!TODO]`. A callout holds the author's own words, where a quote holds another's. */
  callout: string | null;
  children: Block[];
}

/** The line that opens or closes a dialect's container is `html` too, unless it gives a title: that is a paragraph. */
export interface Verbatim extends Range {
  type: 'code' | 'html' | 'rule';
}

export type Block = Heading | Paragraph | Entry | Table | Quote | Verbatim;

export const rangeOf = (parts: readonly Range[]): Range => ({
  start: parts[0]?.start ?? 0,
  end: parts.at(-1)?.end ?? 0,
});

export const paragraphOf = (lines: Span[]): Paragraph[] =>
  lines.length > 0 ? [{ type: 'paragraph', ...rangeOf(lines), lines }] : [];

/** The entries that follow one another from `from` on. */
export function listAt(blocks: readonly Block[], from: number): Entry[] {
  const entries: Entry[] = [];
  for (let block = blocks[from]; block?.type === 'entry'; block = blocks[from + entries.length]) entries.push(block);
  return entries;
}

export function* descendants(blocks: readonly Block[]): Generator<Block> {
  for (const block of blocks) {
    yield block;
    if ('children' in block) yield* descendants(block.children);
  }
}
