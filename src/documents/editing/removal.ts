import type { Candidate } from '../fields/candidate.js';
import { idKey, mentionsIn } from '../fields/ids.js';
import type { ReadItem } from '../items/build.js';
import { occurrencesOf } from '../items/settle.js';
import { containerDepthChange } from '../markdown/containers.js';
import { plain } from '../markdown/inline.js';
import { indentOf } from '../markdown/page.js';
import { contains, type Range, rangeAt, type Span } from '../markdown/span.js';
import type { HouseStyle } from './house-style.js';
import { quoted, replace, type Splice, UnsafeEdit } from './splice.js';

const RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;
/** Labels and tags, such as `(owner: …, due: …)`, reach the issue as values and not as words. */
const MOST_UNCOPIED_WORDS = 3;
const DEFINITION = /^\s*(\[[^\]]{1,200}\]):\s/;

/** Lines `first` to `last`, both included. */
interface Lines {
  first: number;
  last: number;
}

/** The nearest line that is not blank in the file itself. A comment that the reader does not see is not blank. */
function skipBlanks(from: number, step: 1 | -1, { context: { page }, text }: HouseStyle): number {
  let line = from;
  while (line >= 1 && line <= page.lineCount && text.slice(page.startOf(line), page.startOf(line + 1)).trim() === '')
    line += step;
  return line;
}

/** The candidate's lines, and those below that close a container which it opens. */
function linesOf({ extent }: Candidate, style: HouseStyle): Lines {
  const { page } = style.context;
  const lines = { first: page.lineAt(extent.start), last: page.lineAt(extent.end) };
  const change = (line: number) =>
    rangeAt(page.fences, page.startOf(line)) ? 0 : containerDepthChange(page.line(line).text);
  let depth = 0;
  for (let line = lines.first; line <= lines.last && depth >= 0; line++) depth += change(line);
  for (
    let next = skipBlanks(lines.last + 1, 1, style);
    depth > 0 && change(next) < 0;
    next = skipBlanks(next + 1, 1, style)
  ) {
    depth += change(next);
    lines.last = next;
  }
  if (depth !== 0) throw new UnsafeEdit('it opens or closes a container that holds other text too');
  return lines;
}

/** A line that Markdown counts as part of the candidate, but that its author may well have meant for something else. */
function foreignLine(candidate: Candidate, { first, last }: Lines, style: HouseStyle): Span | undefined {
  const { page } = style.context;
  const { extent, shape, fields } = candidate;
  const margin = page.before(extent.start).length;
  const isBullet = /^(?:[-*+]|\d+[.)])\s/.test(page.text.slice(extent.start, extent.start + 12));
  const isCitedElsewhere = (label: string) =>
    `${page.text.slice(0, extent.start)}${page.text.slice(extent.end)}`.toLowerCase().includes(label.toLowerCase());
  for (let at = first + 1; at <= last; at++) {
    const line = page.line(at);
    if (line.text === '' || rangeAt(page.fences, line.start)) continue;
    const isField = fields.some(({ whole }) => whole.start >= line.start && whole.start < line.end);
    const isUnindented = isBullet && indentOf(line.text.replaceAll('>', ' ')).length <= margin;
    if (isUnindented && !isField && !/^[\s>]*\p{Ll}/u.test(line.text)) return line;
    const label = DEFINITION.exec(line.text)?.[1];
    if (label && isCitedElsewhere(label)) return line;
    // Under a rule stands the document's footer, or the opening of its next part.
    if (shape === 'headings' && RULE.test(line.text) && at > first + 1) return page.line(skipBlanks(at + 1, 1, style));
  }
  return undefined;
}

function requireOwnText(candidate: Candidate, lines: Lines, style: HouseStyle): void {
  const { page } = style.context;
  const range: Range = { start: page.startOf(lines.first), end: page.startOf(lines.last + 1) };
  const title = { start: range.start, end: page.startOf(lines.first + 1) };
  // The issue has no copy of a comment, and one on a line of its own may be about the next item.
  const foreign =
    style.commentsIn(range).find((comment) => !contains(title, comment)) ?? foreignLine(candidate, lines, style);
  if (foreign)
    throw new UnsafeEdit(
      `line ${page.lineAt(foreign.start)} would go with it, and may not be its own: ${quoted(foreign.text)}`,
    );
}

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFC')
    .toLowerCase()
    .match(/\p{L}{3,}/gu) ?? [];

/** The issue is where a removed item lives on, so text that never reached the issue must not go. */
function requireCopy(
  { facts, fields }: Candidate,
  { first, last }: Lines,
  { item }: ReadItem,
  style: HouseStyle,
): void {
  const { page } = style.context;
  const values = facts.filter(({ form }) => form !== 'implied').map(({ at }) => at.text);
  const texts = [item.title, item.body, ...item.exitCriteria, ...Object.values(item.fields), ...values];
  const copied = new Set(wordsOf([...texts, ...fields.map(({ name }) => name)].join(' ')));
  for (let at = first; at <= last; at++) {
    const line = page.line(at);
    const missing = wordsOf(plain(line.text)).filter((word) => !copied.has(word));
    if (missing.length > MOST_UNCOPIED_WORDS && containerDepthChange(line.text) === 0)
      throw new UnsafeEdit(`the issue has no copy of line ${at}: ${quoted(line.text)}`);
  }
}

/** Its lines, and the blank line or rule that parted it from the next, so that the spacing stays even. */
function removeLines({ first, last }: Lines, style: HouseStyle): Splice {
  const { page } = style.context;
  const above = skipBlanks(first - 1, -1, style);
  let below = skipBlanks(last + 1, 1, style);
  if (RULE.test(page.line(below).text) && above >= 1 && RULE.test(page.line(above).text))
    below = skipBlanks(below + 1, 1, style);
  if (below > page.lineCount) return replace({ start: page.startOf(above + 1), end: page.text.length }, '');
  const isSpaced = above < first - 1 || first === 1;
  return replace({ start: page.startOf(first), end: page.startOf(isSpaced ? below : last + 1) }, '');
}

/** Whether a place that repeats the item is about another item too, or has text that the issue lacks. */
function saysMore(repeat: Candidate, { item, repeats, notes }: ReadItem, style: HouseStyle): boolean {
  const { headline, body } = repeat;
  const isOther = (id: string) => idKey(id) !== idKey(item.id ?? '') && style.ids.has(idKey(id));
  return (
    mentionsIn(headline.at.text).some(({ id }) => isOther(id)) ||
    repeats.some(({ candidate, tie }) => candidate === repeat && tie === 'wording') ||
    notes.some(({ whole }) => whole.start === headline.at.start) ||
    !item.body.includes(body)
  );
}

/**
 * Takes out the item and what only repeats it: a summary row would take the item's place if it were left behind.
 * A bullet that says more, such as a progress note, stays.
 */
export const removeItem = (read: ReadItem, style: HouseStyle): Splice[] =>
  occurrencesOf(read).flatMap((candidate) => {
    if (candidate !== read.main && saysMore(candidate, read, style)) {
      if (candidate.shape === 'list') return [];
      const line = style.context.page.lineAt(candidate.extent.start);
      throw new UnsafeEdit(`line ${line} repeats it and says more: ${quoted(candidate.headline.at.text)}`);
    }
    const lines = linesOf(candidate, style);
    requireOwnText(candidate, lines, style);
    if (candidate === read.main) requireCopy(candidate, lines, read, style);
    return removeLines(lines, style);
  });
