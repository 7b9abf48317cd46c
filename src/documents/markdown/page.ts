import { type Range, type Span, spanAt } from './span.js';

const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff\f\v]/g;
/** What text pasted from a terminal or a fixed-width export brings along. */
const DEBRIS = /\p{Cc}\[[\d;]{0,20}m|[^\P{Cc}\t\n]/gu;
const ODD_BULLET = /^([ \t]*)[•◦▪▫‣●○■·・–—](?=[ \t])/gm;

/** Each replacement is as wide as what it replaces, so that an offset here is an offset in the file. */
const evenOut = (text: string): string =>
  text
    .replaceAll('\r\n', ' \n')
    .replaceAll('\r', '\n')
    .replace(ODD_SPACE, ' ')
    .replace(DEBRIS, (debris) => (/^[\t\n]/.test(debris) ? debris : ' '.repeat(debris.length)))
    .replace(ODD_BULLET, '$1-');

export const widthOf = (indent: string): number =>
  indent.includes('\t')
    ? indent.split('').reduce((at, char) => (char === '\t' ? at + 4 - (at % 4) : at + 1), 0)
    : indent.length;

export const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);

/** A document's text with one kind of line ending, space and bullet. Lines count from 1. */
export class Page {
  readonly text: string;
  readonly #starts = [0];

  constructor(decoded: string) {
    this.text = evenOut(decoded);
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

  /** The range as Markdown that stands alone: later lines lose the indent at which the first one starts. */
  markdown(range: Range): string {
    const [first = '', ...rest] = this.span(range).text.split('\n');
    const margin = rest.length > 0 ? widthOf(this.before(range.start)) : 0;
    const outdent = (line: string) => ' '.repeat(Math.max(0, widthOf(indentOf(line)) - margin)) + line.trimStart();
    return [first, ...rest.map(outdent)].map((line) => line.trimEnd()).join('\n');
  }
}
