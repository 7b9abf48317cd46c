import { FOOTNOTE_MARK } from './footnotes.js';
import { decodeEntity, type Markup, markupIn } from './markup.js';
import { memoize } from './memoize.js';
import { blanked, type Range, type Span, spanAt } from './span.js';

const ANY_MARKUP = /[*_~`\\<]|\]\(|\[\^/;
const TAG = /^<(\/?)([a-z]+)(\s[^]*?)?\/?>$/i;
/** Tags that format text. Any other, as in `Promise<Order>` or `<button>`, is what the author is writing about. */
const FORMATTING = /^(?:a|b|code|del|div|em|font|i|ins|kbd|mark|s|small|span|strike|strong|sub|sup|u|ul)$/;
const NEVER_TEXT = /^(?:br|details|img|li|summary)$/;
const STRIKING = /^<(s|del|strike)>$/i;

/**
 * A title or a value is often cut out of a longer line, which leaves marks without their partner. Markdown also fails to
 * pair those that have a space or Chinese punctuation on the wrong side. Neither kind is text.
 */
const UNPAIRED =
  /(?<![/*])\*{2,3}(?![/*])|~~|(?<![\p{L}\p{N}_/.])__(?=\S)(?!\w{1,40}__[.(])|(?<=\S)__(?![\p{L}\p{N}_(]|\.\w)/u;
/** A backslash whose character was cut out, as the brackets of `\[x\]` are. */
const CUT_ESCAPE = /\\(?=\0)/;
const OPERATOR = /(?<=\d)\*\*(?=\d)|(?<=\w[ (])\*\*(?=kwargs|args)/;
const IN_TEXT = new RegExp(
  String.raw`(?<operator>${OPERATOR.source})|\\(?<escaped>[!-/:-@[-\x60{-~])|${CUT_ESCAPE.source}|${UNPAIRED.source}|${FOOTNOTE_MARK.source}`,
  'gu',
);
const MAY_BE_IN_TEXT = /\\|\*\*|~~|__|\[\^/;
const ENTITY = /&#?\w{1,32};/g;

function isFormatting(html: string, text: string): boolean {
  const [, closing, written = '', attributes] = TAG.exec(html) ?? [];
  const name = written.toLowerCase();
  if (html.startsWith('<!--') || NEVER_TEXT.test(name)) return true;
  if (!FORMATTING.test(name)) return false;
  return Boolean(closing || attributes) || text.startsWith(html) || text.includes(`</${written}>`);
}

/** A stretch of a line: words, the marks around them, or code and escaped characters, which are words as they stand. */
type Writer = (piece: string, kind: 'text' | 'mark' | 'literal') => string;

/** For what remark takes as text, which still holds its escapes and any marks that are left over. */
function rewriteText(text: string, write: Writer): string {
  if (!MAY_BE_IN_TEXT.test(text)) return write(text, 'text');
  let [result, done] = ['', 0];
  for (let match = IN_TEXT.exec(text); match; match = IN_TEXT.exec(text)) {
    const kept = match.groups?.operator ?? match.groups?.escaped ?? '';
    const mark = match[0].slice(0, match[0].length - kept.length);
    result += write(text.slice(done, match.index), 'text') + write(mark, 'mark') + write(kept, 'literal');
    done = IN_TEXT.lastIndex;
  }
  return result + write(text.slice(done), 'text');
}

function rewrite(text: string, write: Writer): string {
  let [result, done] = ['', 0];
  const writeUpTo = (end: number, kind: Parameters<Writer>[1]) => {
    if (end <= done) return;
    result += kind === 'text' ? rewriteText(text.slice(done, end), write) : write(text.slice(done, end), kind);
    done = end;
  };
  const open: Markup[] = [];
  const closeBefore = (offset: number) => {
    for (let node = open.at(-1); node && node.end <= offset; node = open.at(-1)) {
      writeUpTo(node.content.end, node.type === 'inlineCode' ? 'literal' : 'text');
      writeUpTo(node.end, 'mark');
      open.pop();
    }
  };
  for (const node of markupIn(text)) {
    if (node.type === 'html' && !isFormatting(text.slice(node.start, node.end), text)) continue;
    closeBefore(node.start);
    // The third star of `***`, whose partner was cut off.
    writeUpTo(node.start - Number(node.type === 'strong' && text[node.start - 1] === '*'), 'text');
    writeUpTo(node.content.start, 'mark');
    open.push(node);
  }
  closeBefore(text.length);
  writeUpTo(text.length, 'text');
  return result;
}

const inPlace: Writer = (piece, kind) => (kind === 'mark' ? ' '.repeat(piece.length) : piece);

const rendered: Writer = (piece, kind) => {
  if (kind === 'mark') return /^<(?:br|li)/i.test(piece) ? ' ' : '';
  return kind === 'text' && piece.includes('&') ? piece.replace(ENTITY, (entity) => decodeEntity(entity)) : piece;
};

const bareText = memoize({ count: 200, length: 4000 }, (text) => rewrite(text, inPlace));

/** The words where they stand, with spaces for the markup. */
export const bare = (span: Span): Span => (ANY_MARKUP.test(span.text) ? spanAt(span.start, bareText(span.text)) : span);

/** As the text reads when rendered, on one line. */
export const plain = (markdown: string): string =>
  (ANY_MARKUP.test(markdown) ? rewrite(markdown, rendered) : rendered(markdown, 'text'))
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim()
    .normalize('NFC');

const nodesIn = ({ text }: Span, type: Markup['type']): Markup[] => markupIn(text).filter((node) => node.type === type);
const within = (span: Span, { start, end }: Range): Range => ({ start: span.start + start, end: span.start + end });

export const codeIn = (span: Span): Range[] =>
  span.text.includes('`') ? nodesIn(span, 'inlineCode').map((node) => within(span, node)) : [];

/** What is struck out, by tildes or by tags, in order. */
export function struckIn(span: Span): Range[] {
  if (!/~~|<\//.test(span.text)) return [];
  const tags = nodesIn(span, 'html').map((node) => ({ ...node, html: span.text.slice(node.start, node.end) }));
  const tagged = tags.flatMap(({ start, html }, at) => {
    const closing = STRIKING.test(html) && tags.slice(at, at + 10).find((tag) => tag.html === html.replace('<', '</'));
    return closing ? { start, end: closing.end } : [];
  });
  // GitHub shows `~~Slow search ~~` with its tildes, but the author has struck it out all the same.
  const paired = nodesIn(span, 'delete');
  const rest = blanked(spanAt(0, span.text), [...paired, ...nodesIn(span, 'inlineCode')]).text;
  const loose = Array.from(rest.matchAll(/~~[^~]{1,600}~~/g), ({ 0: whole, index }) => spanAt(index, whole));
  return [...paired, ...tagged, ...loose].sort((a, b) => a.start - b.start).map((range) => within(span, range));
}

/** A value that was struck out has been replaced by the one beside it. */
export const unstruck = (span: Span): Span => blanked(span, struckIn(span));

export interface Link extends Range {
  label: string;
  url: string;
}

/** Those written as `[label](url)`. */
export function linksIn(span: Span): Link[] {
  const { text } = span;
  if (!text.includes('](')) return [];
  return nodesIn(span, 'link')
    .filter(({ start }) => text[start] !== '<')
    .map(({ start, end, content }) => ({
      ...within(span, { start, end }),
      label: text.slice(content.start, content.end),
      url: /[^\s<>]+/.exec(text.slice(content.end + 2, end - 1))?.[0] ?? '',
    }));
}

export function withoutComments(markdown: string): string {
  if (!markdown.includes('<!--')) return markdown;
  let [result, from] = ['', 0];
  for (const { start, end } of nodesIn(spanAt(0, markdown), 'html')) {
    if (!markdown.startsWith('<!--', start)) continue;
    result += markdown.slice(from, start);
    from = end;
  }
  return result + markdown.slice(from);
}
