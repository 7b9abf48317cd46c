import type { Diagnostic } from '../../model/document.js';
import { type Block, descendants } from './block.js';
import { codeIn } from './inline.js';
import type { Page } from './page.js';
import { contains, spanAt } from './span.js';

const DIRECTIVE = /<!--\s{0,8}debtsync[:\s-]{1,4}([\w-]{1,40})[^<>\n]{0,200}-->/gi;

export interface Ignores {
  /** The lines on which nothing may start: an item, a table, or a section with all under it. */
  lines: Set<number>;
  diagnostics: Diagnostic[];
}

/** `ignore` names its own line, or the next when it stands alone. `ignore-start` and `ignore-end` name those between. */
export function findIgnores(page: Page, blocks: readonly Block[]): Ignores {
  const ignores: Ignores = { lines: new Set(), diagnostics: [] };
  const code = [...descendants(blocks)].filter(({ type }) => type === 'code').reverse();
  const ignore = (from: number, to: number) => {
    for (let line = from; line <= to; line++) ignores.lines.add(line);
  };
  let openedAt: number | null = null;
  for (const { 0: whole, 1: name = '', index } of page.text.matchAll(DIRECTIVE)) {
    const [comment, line] = [spanAt(index, whole), page.lineAt(index)];
    while ((code.at(-1)?.end ?? index) < index) code.pop();
    const around = page.span({ start: Math.max(page.startOf(line), index - 400), end: comment.end + 2 });
    if ([...code.slice(-1), ...codeIn(around)].some((range) => contains(range, comment))) continue;
    switch (name.toLowerCase()) {
      case 'ignore': {
        let named = page.line(line).text.trim() === whole ? line + 1 : line;
        while (named < page.lineCount && page.line(named).text === '') named++;
        ignore(named, named);
        break;
      }
      case 'ignore-start':
        openedAt ??= line;
        break;
      case 'ignore-end':
        ignore(openedAt ?? line, line);
        openedAt = null;
        break;
      case 'ignore-file':
        ignore(1, page.lineCount);
        return ignores;
      default: {
        const message = `"debtsync: ${name}" means nothing. Write ignore, ignore-start, ignore-end or ignore-file.`;
        ignores.diagnostics.push({ line, message });
      }
    }
  }
  if (openedAt !== null) {
    ignore(openedAt, page.lineCount);
    const message = 'All below is ignored, as this ignore-start has no end. Add <!-- debtsync: ignore-end -->.';
    ignores.diagnostics.push({ line: openedAt, message });
  }
  return ignores;
}
