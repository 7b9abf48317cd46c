import type { Nodes } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { LIMITS } from './limits.js';
import { memoize } from './memoize.js';
import { indentOf } from './page.js';

/** A block of remark's tree. Lines count from the first of its chunk, and `column` is in characters. */
export interface Node {
  type: Nodes['type'];
  line: number;
  column: number;
  lastLine: number;
  depth: number;
  children: Node[];
}

export interface Chunk {
  /** The index of its first line. */
  offset: number;
  nodes: Node[];
}

const INLINE = ['attention', 'autolink', 'codeText', 'htmlText', 'labelEnd', 'labelStartImage', 'labelStartLink'];
const processor = unified()
  .use(remarkParse)
  .data('micromarkExtensions', [{ disable: { null: INLINE } }])
  .freeze();

const PROSE = /^[ \t>]*x$/;
const OPENER = /^[ \t]*(?:#|[-*+][ \t]|\d{1,9}[.)][ \t])/;

/** A list gives way to its entries, so that one which is cut in two reads the same. */
export function parseWhole(markdown: string): Node[] {
  const compact = (node: Nodes): Node[] => {
    if (node.type === 'root' || node.type === 'list') return node.children.flatMap(compact);
    const { start = { line: 1, column: 1 }, end = start } = node.position ?? {};
    const children = node.type === 'listItem' || node.type === 'blockquote' ? node.children.flatMap(compact) : [];
    const depth = node.type === 'heading' ? node.depth : 0;
    return [
      { type: node.type, line: start.line - 1, column: start.column - 1, lastLine: end.line - 1, depth, children },
    ];
  };
  return compact(processor.parse(markdown));
}

/** Skeletons recur, within a document and from one to the next. */
const parseSkeleton = memoize({ count: 2000, length: 1000 }, parseWhole);

/** A line of prose that repeats the one above can only go on with the same block, so remark need not see it. */
function parse(lines: readonly string[]): Node[] {
  const kept: number[] = [];
  for (const [at, line] of lines.entries()) if (line !== lines[at - 1] || !PROSE.test(line)) kept.push(at);
  const nodes = parseSkeleton(kept.map((at) => lines[at]).join('\n'));
  const restore = (node: Node): Node => ({
    ...node,
    line: kept[node.line] ?? 0,
    lastLine: (kept[node.lastLine + 1] ?? lines.length) - 1,
    children: node.children.map(restore),
  });
  return kept.length === lines.length ? nodes : nodes.map(restore);
}

/** The next line that looks like the start of a block. Only remark can say whether it is one. */
function nextOpening(lines: readonly string[], from: number): number {
  const margin = indentOf(lines[from] ?? '').length;
  for (let at = from + 1; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (line !== '' && indentOf(line).length <= margin && (lines[at - 1] === '' || OPENER.test(line))) return at;
  }
  return lines.length;
}

function nestedBullets(lines: readonly string[]): number {
  const nests = /^[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])/;
  return nests.test(lines[0] ?? '') ? lines.filter((line) => nests.test(line)).length : 0;
}

/**
 * remark is quadratic in the length of a list, so it is given one block at a time. The last block of a window may be
 * cut short, so it is left to the next window; one that fills its window doubles it. The cuts are therefore remark's
 * own. Where a single entry or quote is too long to parse, `stoppedAt` is the index of its line.
 */
export function parseInChunks(lines: readonly string[]): { chunks: Chunk[]; stoppedAt: number | null } {
  const chunks: Chunk[] = [];
  let offset = 0;
  while (offset < lines.length) {
    if (lines[offset] === '') {
      offset++;
      continue;
    }
    let size = nextOpening(lines, offset) - offset + 1;
    for (; ; size *= 2) {
      const window = lines.slice(offset, offset + size);
      if (size > LIMITS.linesInEntry && nestedBullets(window) > LIMITS.linesInEntry)
        return { chunks, stoppedAt: offset };
      const nodes = parse(window);
      const isEnd = offset + size >= lines.length;
      const cut = nodes.at(-1)?.line ?? 0;
      if (!isEnd && cut === 0) continue;
      chunks.push({ offset, nodes: isEnd ? nodes : nodes.slice(0, -1) });
      offset += isEnd ? size : cut;
      break;
    }
  }
  return { chunks, stoppedAt: null };
}
