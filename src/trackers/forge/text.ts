import type { Value } from '../../model/issue.js';
import { cut } from '../../model/words.js';
import { type Dialect, defuseMarkdown } from './defuse.js';

/** A body on GitHub holds 65,536 characters. The rest is room for the marker, and for what people add. */
const TEXT_LIMIT = 48_000;
const LAST_LINE_LIMIT = 2000;

export const asText = (value: Value | undefined): string | null => (typeof value === 'string' ? value : null);

/** Keeps the last line, which links to the whole text. */
function abridged(text: string, limit: number): string {
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  const tail = lastLine.length <= LAST_LINE_LIMIT ? `\n\n${lastLine}` : '';
  const head = cut(text, limit - tail.length);
  const fences = head.match(/^(?:`{3,}|~{3,})/gm) ?? [];
  return head + (fences.length % 2 === 1 ? `\n${fences.at(-1)}` : '') + tail;
}

/** Cutting can turn code into text, so it comes first; defusing lengthens the text, so it may have to come again. */
export function shapeBody(value: Value, dialect: Dialect): string | null {
  const source = (asText(value) ?? '').replace(/\r\n?/g, '\n').trim();
  for (let limit = TEXT_LIMIT; ; limit = Math.floor(limit * 0.8)) {
    const text = defuseMarkdown(source.length > limit ? abridged(source, limit) : source, dialect);
    if (text.length <= TEXT_LIMIT) return text || null;
  }
}
