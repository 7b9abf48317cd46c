import type { Context } from '../context.js';
import { has } from '../fields/fact.js';
import { roleOf } from '../fields/field.js';
import { leadingStatus } from '../fields/status.js';
import { readTopic } from '../fields/topic.js';
import { type Block, type Heading, type Paragraph, paragraphOf, rangeOf, type Table } from '../markdown/block.js';
import { isBoldLine } from '../markdown/outline.js';
import { part, type Span, splitSpan, trimmed } from '../markdown/span.js';
import type { Role } from '../vocabulary/language.js';

/** What a browser adds above the page. */
const CHROME = /^(?:skip to (?:main )?content|[\w./-]+\.(?:md|markdown|txt))$/i;
const LEVEL = /^(?:(?:very )?(?:low|med(?:ium)?|high|critical)(?:[-–/](?:med(?:ium)?|high))?|P[0-4])(?=\s|$)/i;
const SIZE = /^(?:X{0,2}[SML](?:[-–/]X?[SML])?|~?\d[\d.–-]{0,6} ?(?:[hdw]|hours?|days?|weeks?))(?=\s|$)/;
const DATE = /^(?:\d{4}-\d\d-\d\d|Q[1-4] \d{4}|TBD|[—–-])(?=\s|$)/;

/** How a cell is known where only spaces part it from the next. A column that is not here holds free text. */
const CELLS: Partial<Record<Role, RegExp>> = {
  number: /^\d+(?=\s|$)/,
  id: /^\S*\d\S*/,
  effort: SIZE,
  priority: LEVEL,
  severity: LEVEL,
  owner: /^(?:@\S+|TBD)(?=\s|$)/,
  target: DATE,
  closed: DATE,
};

function spacedHeader(line: Span, context: Context): Span[] | null {
  const words = splitSpan(line, / /g);
  const names: Span[] = [];
  for (let at = 0; at < words.length && words.length <= 24; ) {
    const nameOf = (count: number) => context.page.span(rangeOf(words.slice(at, at + count)));
    const count = [3, 2, 1].find((each) => at + each <= words.length && roleOf(nameOf(each).text, context));
    if (!count || /^\p{Ll}|:/u.test(nameOf(1).text)) return null;
    names.push(nameOf(count));
    at += count;
  }
  return names.length >= 3 ? names : null;
}

function spacedCells(line: Span, header: Span[], context: Context): Span[] {
  const lengthAt = (column: number, text: string): number | null | undefined => {
    const name = header[column]?.text ?? '';
    const role = roleOf(name, context);
    if (role === 'status') return /^\P{Ll}/u.test(text) ? (leadingWords(text, context) ?? null) : null;
    const pattern = /^(?:risk|impact|roi)$/i.test(name) ? LEVEL : role && CELLS[role];
    return pattern ? (pattern.exec(text)?.[0].length ?? null) : undefined;
  };
  let rest = line;
  return header.map((_, column) => {
    let length = column === header.length - 1 ? rest.text.length : lengthAt(column, rest.text);
    if (length === undefined) {
      // Free text runs up to the first word that one of the later columns knows as its own.
      const next = header.findIndex((__, later) => later > column && lengthAt(later, '') !== undefined);
      const spaces = [...rest.text.slice(0, 600).matchAll(/ /g)];
      length =
        spaces.find(({ index }) => next > 0 && lengthAt(next, rest.text.slice(index + 1, index + 60)))?.index ??
        rest.text.length;
    }
    const cell = part(rest, 0, length ?? 0);
    rest = part(rest, cell.text.length + Number(rest.text[cell.text.length] === ' '));
    return cell;
  });
}

const leadingWords = (text: string, context: Context): number | undefined => {
  const found = leadingStatus({ start: 0, end: text.length, text }, context);
  return found?.at.start === 0 ? found.at.end : undefined;
};

/** A table as it is pasted from a page or a spreadsheet: with tabs between the cells, or only spaces. */
function pastedTable(paragraph: Paragraph, context: Context): Block[] {
  const { lines } = paragraph;
  for (const [at, first] of lines.slice(0, Math.min(3, lines.length - 1)).entries()) {
    const gap = first.text.includes('\t') ? /\t/g : / {2,}/g;
    const gapped = splitSpan(first, gap).map(trimmed);
    const isGapped = gapped.length > 1 && gapped.some(({ text }) => roleOf(text, context)) && !/[:：]/.test(first.text);
    const header = isGapped ? gapped : spacedHeader(first, context);
    if (!header) continue;
    const cellsOf = (line: Span) => (isGapped ? splitSpan(line, gap).map(trimmed) : spacedCells(line, header, context));
    const rows = lines
      .slice(at + 1)
      .filter(({ text }) => !/^[\s=-]+$/.test(text))
      .map((line) => ({ start: line.start, end: line.end, cells: cellsOf(line) }));
    const table: Table = { type: 'table', start: first.start, end: paragraph.end, header, rows };
    return [...paragraphOf(lines.slice(0, at)), table];
  }
  return [paragraph];
}

function bareHeading(block: Block, context: Context): Heading | null {
  const [line, second] = block.type === 'paragraph' ? block.lines : [];
  if (!line || second || line.text.length > 140 || /[.:;,。：]$|^[<|]/.test(line.text)) return null;
  const label = /^\W{0,2}([^:：*]{1,30})\W{0,2}[:：]/.exec(line.text)?.[1];
  if (label && roleOf(label, context)) return null;
  return { type: 'heading', start: line.start, end: line.end, level: 2, text: line, isMarked: false };
}

/** Bare lines have no levels. One that names a group and has no list of its own is taken to hold those after it. */
function withBareHeadings(blocks: readonly Block[], context: Context): Block[] {
  const headed = blocks.flatMap((block) => {
    const heading = bareHeading(block, context);
    return heading && CHROME.test(heading.text.text) ? [] : (heading ?? block);
  });
  let isInGroup = false;
  for (const [at, block] of headed.entries()) {
    if (block.type !== 'heading') continue;
    const { kind, facts, isGeneric, isStage } = readTopic(block.text, context);
    const next = headed.slice(at + 1, at + 3).find(({ type }) => type !== 'paragraph');
    if (at === 0 && !has(facts, 'status', 'priority') && !isStage && !isBoldLine(block.text)) block.level = 1;
    else if (isGeneric || isStage) isInGroup = kind === 'work' && next?.type === 'heading';
    else if (isInGroup) block.level = 3;
  }
  return headed;
}

/** Gives text that was copied from a rendered page the blocks that its Markdown had. */
export function restoreCopied(blocks: readonly Block[], context: Context): Block[] {
  const tabled = blocks.flatMap((block) => (block.type === 'paragraph' ? pastedTable(block, context) : block));
  return blocks.some(({ type }) => type === 'heading') ? tabled : withBareHeadings(tabled, context);
}
