import type { Diagnostic } from '../../model/document.js';
import { type Block, descendants } from './block.js';
import type { Page } from './page.js';
import { rangeAt } from './span.js';

/** The first words of a comment, after whatever opens it. */
const DIRECTIVE = /^(?:\{%.{1,12}%\}|#\+\w+|\s*\[\w+\])?\W{0,20}debtsync[:\s-]{1,4}([a-z]+(?:-[a-z]+)*)/i;
const BLANK = /^[\s>]*$/;

export interface Ignores {
  /** The lines on which nothing may start: an item, a table, or a section with all under it. */
  lines: Set<number>;
  diagnostics: Diagnostic[];
}

/** `ignore` names its own line, or the next when it stands alone. `ignore-start` and `ignore-end` name those between. */
export function findIgnores(page: Page, blocks: readonly Block[]): Ignores {
  const ignores: Ignores = { lines: new Set(), diagnostics: [] };
  const code = [...descendants(blocks)].filter(({ type }) => type === 'code');
  const ignore = (from: number, to: number) => {
    for (let line = from; line <= to; line++) ignores.lines.add(line);
  };
  let openedAt: number | null = null;
  for (const comment of page.comments) {
    const name = DIRECTIVE.exec(comment.text)?.[1];
    if (!name || rangeAt(code, comment.start)) continue;
    const line = page.lineAt(comment.start);
    switch (name.toLowerCase()) {
      case 'ignore': {
        const last = page.lineAt(comment.end);
        const beside = page.before(comment.start) + page.text.slice(comment.end, page.startOf(last + 1));
        let named = BLANK.test(beside) ? last + 1 : line;
        while (named < page.lineCount && BLANK.test(page.line(named).text)) named++;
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
