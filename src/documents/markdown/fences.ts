import type { Range } from './span.js';

const FENCE = /^([ \t>]{0,300}(?:(?:[-*+]|\d{1,9}[.)])[ \t]{1,4})?)(`{3,}(?!.*`)|~{3,})(.*)$/gm;

/**
 * The code fences that are closed, in order. Comments and containers change how the text is parsed, so they are found
 * before remark has seen it, and must not be looked for in code.
 */
export function findFences(text: string): Range[] {
  const fences: Range[] = [];
  let open: { start: number; margin: string; fence: string } | null = null;
  for (const { 0: line, 1: margin = '', 2: fence = '', 3: info = '', index } of text.matchAll(FENCE)) {
    if (!open) {
      open = { start: index, margin, fence };
    } else if (fence.startsWith(open.fence) && info.trim() === '' && margin.length < open.margin.length + 4) {
      fences.push({ start: open.start, end: index + line.length });
      open = null;
    }
  }
  return fences;
}
