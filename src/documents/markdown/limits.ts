import type { Diagnostic } from '../../model/document.js';
import { figure } from '../../model/words.js';
import { indentOf, type Page, widthOf } from './page.js';
import { rangeAt } from './span.js';

export const LIMITS = { megabytes: 20, lines: 500_000, depth: 64, linesInEntry: 5000 };

const MARKER = /[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))/gy;
const SAMPLE_LENGTH = 4000;
const RULE = /^[-*\s]*$/;

export function oversize(bytes: Uint8Array): Diagnostic | null {
  if (bytes.length <= LIMITS.megabytes * 2 ** 20) return null;
  const size = Math.ceil((bytes.length / 2 ** 20) * 10) / 10;
  return { line: 1, message: `The file is ${size} MB, and the limit is ${LIMITS.megabytes} MB. Split it.` };
}

function tooDeep(page: Page): Diagnostic | null {
  const open: number[] = [];
  for (let line = 1; line <= page.lineCount; line++) {
    const { text } = page.line(line);
    const markers = RULE.test(text) ? 0 : (text.match(MARKER)?.length ?? 0);
    if (markers === 0) continue;
    const indent = widthOf(indentOf(text));
    while ((open.at(-1) ?? -1) >= indent) open.pop();
    if (open.length + markers > LIMITS.depth) {
      return { line, message: `Lists or quotes are nested more than ${LIMITS.depth} levels deep. Flatten them.` };
    }
    open.push(indent);
  }
  return null;
}

/** Both sides of a conflict would be read as items. One that begins and ends in the same code fence hides none. */
function conflict(page: Page): Diagnostic | null {
  const marks = [...page.text.matchAll(/^(?:<{7}(?: |$)|>{7} [^\s>])/gm)].map(({ index }) => index);
  const fences = marks.map((at) => rangeAt(page.fences, at));
  const at = marks.find(
    (_, nth) => !fences[nth] || (fences[nth] !== fences[nth - 1] && fences[nth] !== fences[nth + 1]),
  );
  if (at === undefined) return null;
  return { line: page.lineAt(at), message: 'A merge conflict is unresolved here. Finish the merge.' };
}

/** Within a line they are only blanked out. Before a bullet or a heading, they would hide it. */
function colourCode(page: Page, decoded: string): Diagnostic | null {
  const at = decoded.search(/^(?![\t\r\n])\p{Cc}\[[\d;]{0,20}m/mu);
  return at < 0
    ? null
    : { line: page.lineAt(at), message: "The line begins with a terminal's colour code. Take it out." };
}

/** Text may have a stray control character. Many are a binary file, and a run of zeros is one that a crash cut short. */
function binary(decoded: string): Diagnostic | null {
  const sample = decoded.slice(0, SAMPLE_LENGTH);
  const unprintable = sample.replace(/\s|\p{Cc}\[/gu, '').match(/[\p{Cc}\p{Co}\p{Cs}\ufffd]/gu)?.length ?? 0;
  const isBinary = decoded.includes('\0\0') || unprintable > Math.max(1, sample.length / 25);
  const message = 'The file is binary, not text. Leave it out of the documents, or save it as Markdown in UTF-8.';
  return isBinary ? { line: 1, message } : null;
}

/** Why the text must not be parsed, if so. */
export function refusalOf(page: Page, decoded: string): Diagnostic | null {
  if (page.lineCount <= LIMITS.lines)
    return binary(decoded) ?? conflict(page) ?? colourCode(page, decoded) ?? tooDeep(page);
  const message = `The file has ${figure(page.lineCount)} lines, and the limit is ${figure(LIMITS.lines)}. Split it.`;
  return { line: 1, message };
}
