import { findComments } from './comments.js';
import { findFences } from './fences.js';
import { type Range, rangeAt, type Span, spanAt } from './span.js';

const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff\f\v]/g;
/** What text pasted from a terminal or a fixed-width export brings along. */
const CONTROLS = /\p{Cc}\[[\d;]{0,20}m|[^\P{Cc}\t\n]/gu;
const ODD_BULLET = /^([ \t]*)[•◦▪▫‣●○■·・–—](?=[ \t])/gm;

/** Each replacement is as wide as what it replaces, so that an offset here is an offset in the file. */
const normalize = (text: string): string =>
  text
    .replaceAll('\r\n', ' \n')
    .replaceAll('\r', '\n')
    .replace(ODD_SPACE, ' ')
    .replace(CONTROLS, (code) => (/^[\t\n]/.test(code) ? code : ' '.repeat(code.length)))
    .replace(ODD_BULLET, '$1-');

/** A task whose bullet an exporter has escaped. */
const ESCAPED_BULLET = /^([ \t]*)\\([-*+])(?= \\?\[.\\?\] )/gm;
/** A heading's attributes, as in `{#id}` or `{: .wide }`, and the backslash that breaks the line after a bold field. */
const LINE_SUFFIX =
  /^(#{1,6} .{1,300} )\{:? ?[#.][a-z][^{}\n]{0,80}\}(?= *$)|^([-*+ ]{0,12}\*\*.{1,300}[^\\\n])\\(?= *$)/gim;

/** Turns to spaces what other dialects do not show. HTML comments stay, as remark knows them. */
function hideDialects(text: string, comments: readonly Span[], fences: readonly Range[]): string {
  let [shown, from] = ['', 0];
  for (const comment of comments.filter((each) => !each.text.startsWith('<!--'))) {
    shown += text.slice(from, comment.start) + comment.text.replace(/[^\n]/g, ' ');
    from = comment.end;
  }
  return (shown + text.slice(from))
    .replace(ESCAPED_BULLET, (whole, indent: string, bullet: string, at: number) =>
      rangeAt(fences, at) ? whole : `${indent}${bullet} `,
    )
    .replace(LINE_SUFFIX, (whole, heading: string | undefined, field: string | undefined, at: number) =>
      rangeAt(fences, at) ? whole : (heading ?? field ?? '').padEnd(whole.length),
    );
}

export const widthOf = (indent: string): number =>
  indent.includes('\t')
    ? indent.split('').reduce((at, char) => (char === '\t' ? at + 4 - (at % 4) : at + 1), 0)
    : indent.length;

export const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);

/** A document's text with one kind of line ending, space and bullet. Lines count from 1. */
export class Page {
  readonly text: string;
  readonly fences: readonly Range[];
  /** As written. In `text`, all but HTML's are spaces. */
  readonly comments: readonly Span[];
  readonly #starts = [0];

  constructor(decoded: string) {
    const text = normalize(decoded);
    this.fences = findFences(text);
    this.comments = findComments(text, this.fences);
    this.text = hideDialects(text, this.comments, this.fences);
    for (let at = this.text.indexOf('\n'); at >= 0; at = this.text.indexOf('\n', at + 1)) this.#starts.push(at + 1);
  }

  get lineCount(): number {
    return this.#starts.length;
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  /** Without trailing space. */
  line(line: number): Span {
    return spanAt(this.startOf(line), this.text.slice(this.startOf(line), this.startOf(line + 1)).trimEnd());
  }

  lineAt(offset: number): number {
    let [low, high] = [1, this.#starts.length];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  span({ start, end }: Range): Span {
    return spanAt(start, this.text.slice(start, end));
  }

  /** What stands before the offset on its line. */
  before(offset: number): string {
    return this.text.slice(this.startOf(this.lineAt(offset)), offset);
  }

  /** The range as Markdown that stands alone: later lines lose the indent and quote marks at which the first one starts. */
  markdown(range: Range): string {
    const [first = '', ...rest] = this.span(range).text.split('\n');
    const before = rest.length > 0 ? this.before(range.start) : '';
    const [margin, quotes] = [widthOf(before), /^[\s>]*>/.exec(before)?.[0] ?? ''];
    const unquote = (line: string) =>
      line.startsWith(quotes) ? ' '.repeat(quotes.length) + line.slice(quotes.length) : line;
    const outdent = (line: string) => ' '.repeat(Math.max(0, widthOf(indentOf(line)) - margin)) + line.trimStart();
    return [first, ...rest.map(unquote).map(outdent)].map((line) => line.trimEnd()).join('\n');
  }
}
