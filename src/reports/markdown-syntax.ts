import { literalMarkdown } from '../model/defuse.js';
import { clean } from './wording.js';

/** A report gets pasted into issues and comments, where `@name` would ping and `#12` would cross-link. */
const WORD_JOINER = '\u2060';

/** Text that renders as itself, in a paragraph or in a table's cell. */
export const escapeMarkdown = (text: string): string => literalMarkdown(clean(text), WORD_JOINER);

/** Plain text when there is no web address to link to. */
export function markdownLink(text: string, url: string | null | undefined): string {
  if (!url || !/^https?:\/\//.test(url)) return escapeMarkdown(text);
  const target = clean(url).replace(/[ ()<>|\\]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${escapeMarkdown(text).replaceAll(WORD_JOINER, '')}](${target})`;
}

/** The cells are Markdown already. A column that is empty throughout is left out. */
export function markdownTable(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const isUsed = headings.map((_, index) => rows.some((row) => row[index]));
  const line = (cells: readonly string[]) => `| ${cells.filter((_, index) => isUsed[index]).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}
