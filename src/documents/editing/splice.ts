import type { Range } from '../markdown/span.js';

/** Replaces a stretch of the text. An edit is a few of these, and every other character stays. */
export interface Splice extends Range {
  text: string;
}

export const replace = ({ start, end }: Range, text: string): Splice => ({ start, end, text });
export const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });

/** Null if two of them would rewrite the same characters. Deletions may overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string | null {
  let [result, from] = ['', 0];
  let previous: Splice | undefined;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < from && (splice.text !== '' || previous?.text !== '')) return null;
    result += text.slice(from, Math.max(from, splice.start)) + splice.text;
    from = Math.max(from, splice.end);
    previous = splice;
  }
  return result + text.slice(from);
}

/** Thrown where an edit would drop or contradict the author's words. The message says which, for a person to act on. */
export class UnsafeEdit extends Error {}

const LONGEST_QUOTE = 60;

/** The author's words, short enough for a message. */
export function quoted(text: string): string {
  const words = Array.from(text.replace(/\s+/g, ' ').trim());
  return `"${words.slice(0, LONGEST_QUOTE).join('')}${words.length > LONGEST_QUOTE ? '…' : ''}"`;
}
