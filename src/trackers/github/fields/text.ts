import type { Value } from '../../../model/issue.js';
import { cut, oneLine } from '../../../model/words.js';
import { textOf } from '../body.js';
import { defuseMarkdown, defuseText } from '../defuse.js';
import { asText, type GitHubField } from './field.js';

const TITLE_LIMIT = 256;
/** A body holds 65,536 characters. The rest is room for the marker, and for what people add. */
const TEXT_LIMIT = 48_000;
const LAST_LINE_LIMIT = 2000;

export function titleField(host: string): GitHubField {
  const initial = (value: Value) => ({ title: asText(value) ?? '' });
  return {
    id: 'title',
    field: 'title',
    name: 'the title',
    shape: (value) => oneLine(defuseText(asText(value) ?? '', host), TITLE_LIMIT),
    read: ({ title }) => title,
    initial,
    replacement: initial,
  };
}

/** Keeps the last line, which links to the whole text. */
function abridged(text: string, limit: number): string {
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  const tail = lastLine.length <= LAST_LINE_LIMIT ? `\n\n${lastLine}` : '';
  const head = cut(text, limit - tail.length);
  const fences = head.match(/^(?:`{3,}|~{3,})/gm) ?? [];
  return head + (fences.length % 2 === 1 ? `\n${fences.at(-1)}` : '') + tail;
}

/** Cutting can turn code into text, so it comes first; defusing lengthens the text, so it may have to come again. */
function shapeText(source: string, host: string): string {
  for (let limit = TEXT_LIMIT; ; limit = Math.floor(limit * 0.8)) {
    const text = defuseMarkdown(source.length > limit ? abridged(source, limit) : source, host);
    if (text.length <= TEXT_LIMIT) return text;
  }
}

export function bodyField(host: string): GitHubField {
  const initial = (value: Value) => ({ text: asText(value) ?? '' });
  return {
    id: 'body',
    field: 'body',
    name: 'the text',
    shape: (value) => shapeText((asText(value) ?? '').replace(/\r\n?/g, '\n').trim(), host) || null,
    read: (_node, body) => (body.region === null ? undefined : textOf(body)),
    initial,
    replacement: initial,
  };
}
