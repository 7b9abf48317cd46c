import { bare, codeIn, plain } from '../markdown/inline.js';
import { blanked, type Span } from '../markdown/span.js';

/** Stands in for each character that a tag took, so that offsets hold and the markup around it still pairs up. */
export const CUT = '\0';

const COMFORTABLE = 100;
const LONGEST = 120;
const SHORTEST = 12;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|cf|approx|incl|no|[A-Z]))[.!?](?=\s{1,6}[^\s\p{Ll}]|\s{3})|[。！？]/gu;
const PAUSES = [
  /\s[—–]\s|\s--?\s|——/g,
  /[:：](?=\s)|：/g,
  /[;；]/g,
  /\s\(/g,
  /,\s|，/g,
  /\s(?:by|so|because|which|that|with|and|to)\s/g,
];
const FILE_NAME = /^(?:[\w.-]{1,80}\/){0,8}([\p{L}\p{N}]+(?:[-_][\p{L}\p{N}]+)+)\.(?:md|markdown|txt)$/iu;

const lengthOf = (text: string): number => text.replace(/[\s\0]+/g, ' ').trim().length;

/** Less the cuts, and the brackets and separators that they leave hanging. */
export const mended = (text: string): string =>
  text.includes(CUT)
    ? text
        .replace(/\0+/g, CUT)
        .replace(/\0(?:[ ,;，；|·—–-]{0,6}\0){1,20}/g, CUT)
        .replace(/(\*\*|`)\0\1/g, CUT)
        .replace(/[([（] ?\0 ?[)\]）]/g, CUT)
        .replace(/(?<=[([（]) ?\0 ?[,;，] ?/g, '')
        .replace(/(?<=[.!?]) ?\0\./g, '')
        .replace(/(?:[,;]|\s[—–|·-])? ?\0(?= ?(?:[,.;:)]|$))/g, '')
        .replace(/ ?\0/g, '')
    : text;

function boldEnd(text: string, from: number): number | null {
  const marks = [...text.slice(0, from).matchAll(/\*\*|__/g)];
  const open = marks.length % 2 === 1 ? marks.at(-1)?.[0] : undefined;
  const close = open ? text.indexOf(open, from) : -1;
  return close < 0 ? null : close + 2;
}

export interface Split {
  /** Where the title ends, counted from the start of the text. */
  end: number;
  /** False when the title is only the first words of a sentence, which the body then gives in full. */
  isClean: boolean;
}

/** A long line gives its bold lead, or else its first sentence, or else its first clause. */
export function splitTitle(text: Span, from: number): Split {
  const view = bare(text).text;
  const prose = blanked({ ...text, text: view }, codeIn(text)).text;
  const all = { end: view.length, isClean: true };
  const broken = text.text.slice(from).search(/<br ?\/?>/i);
  if (broken > 0 && broken < LONGEST) return { end: from + broken, isClean: true };
  const bold = boldEnd(text.text, from);
  const isOnlyTags = bold !== null && /^(?:\s*\[[^\]]*\])+\s*$/.test(view.slice(from, bold));
  if (bold !== null && !isOnlyTags) {
    const [lead, rest] = [view.slice(from, bold).trim(), view.slice(bold)];
    const isClean =
      /[.:!?。：]$/.test(lead) || /^[\s\0]*(?:$|[:：.—–]|--?\s)/.test(rest) || /^[\s\0]+\p{Lu}/u.test(rest);
    // A word or two before a colon is more often a category than a title.
    const isCategory = lead.split(' ').length <= 2 && lead.length < 20 && (lead.endsWith(':') || /^\s*:/.test(rest));
    if (lengthOf(view.slice(from)) > (isClean && !isCategory ? 0 : COMFORTABLE * 0.8)) return { end: bold, isClean };
  }
  const firstOf = (pattern: RegExp, haystack: string, shortest: number, limit: number) =>
    [...haystack.matchAll(pattern)].find(({ index }) => {
      const head = view.slice(from, index);
      const isInside = head.split('(').length > head.split(')').length || prose[index] !== view[index];
      return index > from && index < limit && !isInside && lengthOf(head) >= shortest;
    });
  const sentence = firstOf(SENTENCE_END, view.slice(0, from + 600), SHORTEST / 2, view.length);
  const first = sentence ? { end: sentence.index + 1, isClean: true } : all;
  if (lengthOf(view.slice(from, first.end)) <= COMFORTABLE) return first;
  for (const [rank, pattern] of PAUSES.entries()) {
    if (rank > 1 && lengthOf(view.slice(from, first.end)) <= LONGEST) return first;
    const pause = firstOf(pattern, view.slice(0, from + 600), rank > 2 ? SHORTEST * 3 : SHORTEST, first.end);
    if (pause && lengthOf(view.slice(from, pause.index)) <= LONGEST) return { end: pause.index, isClean: rank === 0 };
  }
  return { end: first.end, isClean: false };
}

/** Plain text on one line. A file's name becomes words. */
export function titleOf(markdown: string): string {
  const title = mended(plain(markdown))
    .replace(/^[\s:：—–|·]+|^-\s/, '')
    .replace(/[\s:：,;—–|·。]{1,9}$|\s(?:-|[-=]>|→)$|(?<!\.|\betc)\.$/, '')
    .replace(/\p{Cc}/gu, '');
  const words = FILE_NAME.exec(title)?.[1]?.replace(/[-_]/g, ' ');
  if (words) return words.charAt(0).toUpperCase() + words.slice(1);
  const characters = Array.from(title.slice(0, LONGEST * 3));
  if (characters.length <= LONGEST) return title;
  return `${characters
    .slice(0, COMFORTABLE)
    .join('')
    .replace(/[\s,;:]+\S{0,30}$/, '')}…`;
}
