import { cut } from '../../model/words.js';
import { plain } from '../markdown/inline.js';

// An issue's words are written as one line of Markdown that opens no block, link, comment or tag. That does not stop the
// reader from finding a field or a status in them, so there are several wordings, and the caller reads each one back.

const LONGEST = { title: 100, text: 300, searched: 10_000 };

const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}]/gu;
const COMMENT = /<!--[^]*?(?:-->|$)/g;
const FENCE = /^ {0,3}(`{3,}|~{3,})[^]*?(?:^ {0,3}\1|$(?![^]))/gm;
const NOT_PROSE = /^\s*(?:[#>|<]|[-*+] |\d+[.)] |!\[|[-=*_]{3}|_No response_)/;
/** Simple code stays code. A mention, a reference or an address becomes code, where it pings, links and closes nothing. */
const AS_CODE =
  /`([\w .,:/()=@#-]+)`|((?<![\w`])(?:@\w[\w/-]*|(?:[\w.-]+\/[\w.-]+)?#\d+|GH-\d+|(?:https?:\/\/|www\.)[\w./?=#-]*[\w/]))/i;
const MARKUP = /[\\`*[\]|~{}$%#@]|&(?=[#\w]+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

const oneLineOf = (text: string, limit: number): string =>
  cut(text.replace(/\s+/g, ' ').replace(INVISIBLE, '').trim(), limit).normalize('NFC');

function literal(line: string): string {
  // Each match leaves its two groups between the pieces of text around it.
  const pieces = line
    .split(AS_CODE)
    .map((piece: string | undefined, at) =>
      at % 3 === 0 ? (piece ?? '').replace(MARKUP, '\\$&').replaceAll('<', '&lt;') : piece ? `\`${piece}\`` : '',
    );
  return pieces
    .join('')
    .replace(/^[-+=>:!]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

const wordsOnly = (line: string): string => line.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim();

/** Ways to write an issue's title, the most faithful first. */
export function titleWordings(title: string, ref: string): string[] {
  const line = oneLineOf(title.replace(COMMENT, ' '), LONGEST.title).replace(/[.:]+$/, '');
  const words = wordsOnly(line);
  const wordings = words === '' ? [] : [literal(line), words, `\`${words}\``];
  return [...new Set([...wordings, `Work described in issue ${wordsOnly(ref)}`])];
}

/** The first paragraph of prose in an issue's text, as Markdown on one line. Empty if there is none. */
export function summaryOf(text: string): string {
  const shown = text.slice(0, LONGEST.searched).replace(/\r\n?/g, '\n').replace(FENCE, '\n').replace(COMMENT, ' ');
  const lines = shown.split('\n').map((line) => (NOT_PROSE.test(line) ? '' : line.trim()));
  const [paragraph = ''] = lines.join('\n').trim().split('\n\n');
  return literal(oneLineOf(plain(paragraph), LONGEST.text));
}
