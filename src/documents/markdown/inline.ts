import { blanked, type Range, type Span, spanAt } from './span.js';

// Every repeat is bounded, so that a line of unclosed marks costs time in proportion to its length.
const CODE = /(?<!`)(?<ticks>`{1,3})(?!`)(?<code>[^]{1,400}?)(?<!`)\k<ticks>(?!`)/;
const ESCAPE = /\\(?<escaped>[!-/:-@[-`{-~])/;
const COMMENT = /<!--(?:(?!<!--)[^]){0,2000}?-->/;
const LINK = /(?<open>!?\[)(?<label>(?:[^[\]]|\[[^[\]]{0,80}\]){0,400})\]\((?<url>(?:[^()]|\([^()]{0,80}\)){0,800})\)/;
const TAG =
  /<\/?(?:a|b|br|code|del|details|div|em|font|i|img|ins|kbd|li|mark|s|small|span|strike|strong|sub|summary|sup|u|ul)(?:\s[^<>]{0,400})?\/?>/;
const STRONG =
  /(?<![/*])\*{2,3}(?![/*])|~~|(?<![\p{L}\p{N}_])__(?=\S)(?!\w{1,40}__[.(]\w)|(?<=\S)__(?![\p{L}\p{N}_(]|\.\w)/u;
const EMPHASIS =
  /(?<![\p{L}\p{N}*_/])(?<mark>[*_])(?<stressed>[^\s*_](?:[^*_\n]{0,300}[^\s*_])?)\k<mark>(?![\p{L}\p{N}])/u;
const MARKUP = new RegExp(
  [CODE, ESCAPE, COMMENT, LINK, TAG, STRONG, EMPHASIS].map(({ source }) => source).join('|'),
  'iuy',
);
/** Where markup can begin. Trying `MARKUP` only there is several times as fast as searching with it. */
const MARK = /[`\\<[*_~]|!(?=\[)/g;

const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: ' ',
  mdash: '—',
  ndash: '–',
  rarr: '→',
};

type Groups = Partial<Record<string, string>>;

/** What to write for markup, and for the text that a code span or a backslash protects. */
interface Rendering {
  drop: (markup: string) => string;
  literal: (text: string) => string;
}

const IN_PLACE: Rendering = { drop: (markup) => ' '.repeat(markup.length), literal: (text) => text };
/** Entities are decoded afterwards, so an ampersand that is meant as written becomes one. */
const RENDERED: Rendering = {
  drop: (markup) => (/^<(?:br|li)/i.test(markup) ? ' ' : ''),
  literal: (text) => text.replaceAll('&', '&amp;'),
};

/** remark's inline parser is slow, quadratic on unclosed marks, and forgets where each word stood. */
function unmark(text: string, rendering: Rendering): string {
  let [result, done] = ['', 0];
  for (MARK.lastIndex = 0; MARK.test(text); ) {
    MARKUP.lastIndex = MARK.lastIndex - 1;
    const match = MARKUP.exec(text);
    if (!match) continue;
    result += text.slice(done, match.index) + unmarkOne(match[0], match.groups ?? {}, rendering);
    done = match.index + match[0].length;
    MARK.lastIndex = done;
  }
  return result + text.slice(done);
}

function unmarkOne(whole: string, groups: Groups, rendering: Rendering): string {
  const { ticks, code = '', escaped, open, label = '', stressed } = groups;
  const { drop, literal } = rendering;
  if (ticks) return drop(ticks) + literal(code) + drop(ticks);
  if (escaped) return drop('\\') + literal(escaped);
  if (open) return drop(open) + unmark(label, rendering) + drop(whole.slice(open.length + label.length));
  return stressed ? drop('*') + unmark(stressed, rendering) + drop('*') : drop(whole);
}

/** The words where they stand, with spaces for the markup. */
export const bare = (span: Span): Span => spanAt(span.start, unmark(span.text, IN_PLACE));

function entity(whole: string, name: string): string {
  if (!name.startsWith('#')) return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? whole) : whole;
  const point = Number(name.slice(1).replace(/^x/i, '0x'));
  return point >= 32 && point <= 0x10ffff ? String.fromCodePoint(point) : whole;
}

/** As the text reads when rendered, on one line. */
export const plain = (markdown: string): string =>
  unmark(markdown, RENDERED)
    .replace(/&(#?\w{1,8});/g, entity)
    .replace(/\s+/g, ' ')
    .trim()
    .normalize('NFC');

function rangesOf(span: Span, pattern: RegExp): Range[] {
  return [...span.text.matchAll(pattern)].map((match) => spanAt(span.start + match.index, match[0]));
}

const CODES = new RegExp(CODE, 'g');
export const codeIn = (span: Span): Range[] => (span.text.includes('`') ? rangesOf(span, CODES) : []);

const STRUCK = /~~[^~](?:[^~]|~(?!~)){0,600}~~|<(s|del|strike)>[^<]{1,600}<\/\1>/gi;
export const struckIn = (span: Span): Range[] => (/~~|<\//.test(span.text) ? rangesOf(span, STRUCK) : []);

/** A value that was struck out has been replaced by the one beside it. */
export const unstruck = (span: Span): Span => blanked(span, struckIn(span));

export interface Link extends Range {
  label: string;
  url: string;
}

const LINKS = new RegExp(LINK, 'g');
export function linksIn(span: Span): Link[] {
  if (!span.text.includes('](')) return [];
  return [...span.text.matchAll(LINKS)].map(({ 0: whole, index, groups }) => ({
    ...spanAt(span.start + index, whole),
    label: groups?.label ?? '',
    url: /[^\s<>]+/.exec(groups?.url ?? '')?.[0] ?? '',
  }));
}

const CODE_OR_COMMENT = new RegExp(`${CODE.source}|${COMMENT.source}`, 'g');
export const withoutComments = (markdown: string): string =>
  markdown.includes('<!--')
    ? markdown.replace(CODE_OR_COMMENT, (whole) => (whole.startsWith('`') ? whole : ''))
    : markdown;
