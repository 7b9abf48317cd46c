import type { Status } from '../../model/item.js';
import type { Context } from '../context.js';
import { part, type Span } from '../markdown/span.js';
import { isMark, type Token, tokenize } from '../vocabulary/lexicon.js';
import { BALLOT_BOXES, KEYWORDS, SHORTCODES } from '../vocabulary/marks.js';

export interface Found<Value> {
  value: Value;
  at: Span;
}

const SHORTCODE = new RegExp(`:(${Object.keys(SHORTCODES).join('|')}):`, 'g');

/** The first tokens of a value. A shortcode is its emoji, and the selector that colours an emoji is part of it. */
export function tokensOf({ text }: Span, longest = 120): Token[] {
  const head = text.slice(0, longest);
  const drawn = head.replace(SHORTCODE, (whole, name: string) =>
    (SHORTCODES[name] ?? '').padEnd(whole.length, '\ufe0f'),
  );
  const tokens = tokenize(drawn, longest);
  for (const token of tokens) while (drawn[token.end] === '\ufe0f') token.end++;
  return tokens;
}

export const BOX = /^\s{0,4}\\?\[\s?(\S{0,2}?)\ufe0f?\s?\\?\](?![(:[])/u;

export function boxStatus(inside: string, { legend }: Context): Status | null {
  return legend.boxes.get(inside.toLowerCase()) ?? null;
}

const BALLOT_BOX = new RegExp(`^(${Object.keys(BALLOT_BOXES).join('|')})[\ufe0e\ufe0f]?`, 'u');
/** "TODO comments are out of date" is about the word itself. */
const KEYWORD = new RegExp(
  `^(${Object.keys(KEYWORDS).join('|')})(?= (?!(?:comments?|items?|lists?|markers?|notes?|and|or|in|is|are)\\b)[^—–:(-])`,
);
const AFTER_BULLET = /(?:^|\n)[\t >]*[-*+][\t ]+$/;

/** The box that a bullet's text opens with: `[x]`, `☐`, or a keyword such as `TODO`. */
export function leadingBox(span: Span, context: Context): Found<Status> | null {
  const [box, inside = ''] = BOX.exec(span.text) ?? [];
  const [ballot, character = ''] = BALLOT_BOX.exec(span.text) ?? [];
  const [keyword] = KEYWORD.exec(span.text) ?? [];
  const isKeyword =
    keyword &&
    /[\p{Ll}\p{Lo}]/u.test(span.text) &&
    AFTER_BULLET.test(context.page.text.slice(Math.max(0, span.start - 80), span.start));
  const value = box ? boxStatus(inside, context) : isKeyword ? KEYWORDS[keyword] : BALLOT_BOXES[character];
  return value ? { value, at: part(span, 0, (box ?? ballot ?? keyword)?.length) } : null;
}

export const markStatus = (token: Token, { vocabulary, legend }: Context): Status | undefined =>
  vocabulary.statuses.exactly([token]) ?? legend.statuses.get(token.word);

/** The status that text without markup begins with. Words count before a mark: `✅ Partial` is in progress. */
export function leadingStatus(span: Span, context: Context): Found<Status> | null {
  const box = BOX.exec(span.text);
  const boxed = box && boxStatus(box[1] ?? '', context);
  const tokens = tokensOf(span).filter(({ start }) => !boxed || start >= box[0].length);
  const firstWord = tokens.findIndex((token) => !isMark(token));
  const marks = firstWord < 0 ? tokens : tokens.slice(0, firstWord);
  const from = boxed ? span.text.search(/\S/) : (tokens[0]?.start ?? 0);
  const words = firstWord < 0 ? null : context.vocabulary.statuses.at(tokens, firstWord);
  if (words) {
    // "Partially" and "not yet" govern the word after them.
    const governed = words.meaning === 'done' ? null : context.vocabulary.statuses.at(tokens, firstWord + words.length);
    const end = governed && span.text.slice(words.end, governed.start) === ' ' ? governed.end : words.end;
    return { value: words.meaning, at: part(span, from, end) };
  }
  if (boxed) return { value: boxed, at: part(span, from, box[0].length) };
  for (const mark of marks) {
    const value = markStatus(mark, context);
    if (value) return { value, at: part(span, mark.start, mark.end) };
  }
  return null;
}

/** `Closed (won't fix)` was dropped, and `Resolved - partially` is in progress. */
function withReasonForClosing(found: Found<Status>, span: Span, context: Context): Found<Status> {
  const end = found.at.end - span.start;
  const [aside, reason = ''] = /^ {0,4}[(:—–-] {0,4}([^()]{1,40})(?:\)|$)/.exec(span.text.slice(end)) ?? [];
  const value = found.value === 'done' ? context.vocabulary.statuses.exactly(reason) : undefined;
  return aside && (value === 'dropped' || (value === 'in_progress' && /^part/i.test(reason)))
    ? { value, at: part(span, found.at.start - span.start, end + aside.trimEnd().length) }
    : found;
}

/** The status that a field gives: its leading phrase, or else a percentage or a mark further on. */
export function statusOf(span: Span, context: Context): Found<Status> | null {
  const leading = leadingStatus(span, context);
  if (leading) return withReasonForClosing(leading, span, context);
  const day = /^\s{0,4}\d{4}-\d\d-\d\d/.exec(span.text)?.[0];
  const dated = day && leadingStatus(part(span, day.length), context);
  if (dated) return dated;
  const percent = /^\s{0,4}(\d{1,3})\s?%/.exec(span.text);
  if (percent) {
    const value = percent[1] === '100' ? 'done' : percent[1] === '0' ? 'open' : 'in_progress';
    return { value, at: part(span, span.text.search(/\S/), percent[0].length) };
  }
  const mark = tokensOf(span, 60).find((token) => isMark(token) && markStatus(token, context));
  return mark ? leadingStatus(part(span, mark.start), context) : null;
}
