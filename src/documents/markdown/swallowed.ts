import type { Diagnostic } from '../../model/document.js';
import { type Block, descendants } from './block.js';
import type { Page } from './page.js';

const LIKE_AN_ITEM = /^[ \t]{0,8}(?:#{2,6} |[-*+] |\d{1,9}[.)] |\|)/;
const LIKE_A_TASK = /^[ \t]{0,8}(?:#{2,6} |[-*+] \[.\] )/;

function fenceSwallows([opening = '', ...inside]: string[]): boolean {
  const [, fence, language = ''] = /^(`{3,}|~{3,})\s*(\w*)/.exec(opening) ?? [];
  if (!fence) return false;
  const content = inside.map((line) => line.replace(/^[\s>]+/, ''));
  const last = content.at(-1) ?? '';
  if (!last.startsWith(fence) || /[^`~]/.test(last)) return inside.some((line) => LIKE_AN_ITEM.test(line));
  // A fence that was left open is closed by the end of the next one, whose opening is then inside it.
  const next = content.findIndex((line) => line.startsWith(fence) && /^\w+$/.test(line.slice(fence.length)));
  return (
    !/^(?:md|markdown)$/i.test(language) && next > 0 && inside.slice(0, next).some((line) => LIKE_A_TASK.test(line))
  );
}

/** Fences and comments that were never closed, and so hide what looks like items. */
export function findSwallowed(page: Page, blocks: readonly Block[]): Diagnostic[] {
  return [...descendants(blocks)].flatMap((block) => {
    if (block.type !== 'code' && block.type !== 'html') return [];
    const { text } = page.span(block);
    const lines = text.split('\n').map((line) => line.trimEnd());
    const isOpenComment = text.trimStart().startsWith('<!--') && !text.includes('-->');
    const swallows =
      block.type === 'code' ? fenceSwallows(lines) : isOpenComment && lines.some((line) => LIKE_AN_ITEM.test(line));
    if (!swallows) return [];
    const what = block.type === 'code' ? 'code fence' : 'comment';
    return {
      line: page.lineAt(block.start),
      message: `This ${what} is never closed, and hides what follows. Close it.`,
    };
  });
}
