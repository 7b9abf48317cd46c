import { codeIn } from '../text/inline.js';
import { blanked, part, type Span, splitSpan, trimmed } from '../text/span.js';
import { type Block, paragraphOf, type Row, rangeOf, type Table } from './block.js';

const PIPE = /(?<!\\)\|/g;
const LONGEST_MASKED = 20_000;

const isDelimiter = ({ text }: Span): boolean =>
  /^[\s|:=+–—-]+$/.test(text) && /[-=–—]/.test(text) && text.includes('|');

function cellsOf(line: Span, view: Span): Span[] {
  const cells = splitSpan(view, PIPE).map(({ start, end }) => part(line, start - line.start, end - line.start));
  return cells.slice(cells[0]?.text === '' ? 1 : 0, cells.length > 1 && cells.at(-1)?.text === '' ? -1 : undefined);
}

/** GitHub cuts at a pipe inside code and drops the cells that overflow. The author meant neither. */
function rowOf(line: Span, width: number): Row {
  let cells = cellsOf(line, line);
  if (cells.length > width && line.text.length < LONGEST_MASKED) cells = cellsOf(line, blanked(line, codeIn(line)));
  while (cells.length > width && cells.at(-1)?.text.trim() === '') cells.pop();
  const extra = cells.length - width;
  if (extra > 0) {
    const length = (at: number) => (cells[at + extra]?.end ?? 0) - (cells[at]?.start ?? 0);
    const at = Array.from({ length: width }, (_, index) => index).reduce((a, b) => (length(b) > length(a) ? b : a), 0);
    const { start, end } = rangeOf(cells.slice(at, at + extra + 1));
    cells.splice(at, extra + 1, part(line, start - line.start, end - line.start));
  }
  return { start: line.start, end: line.end, cells: cells.map(trimmed) };
}

function extend(table: Table, line: Span): void {
  if (!isDelimiter(line)) table.rows.push(rowOf(line, table.header.length));
  table.end = line.end;
}

/**
 * Finds the tables in a paragraph's lines. remark-gfm is quadratic in their rows, and takes neither a ragged header
 * nor rows that a blank line has parted from the table `above`.
 */
export function splitTables(lines: readonly Span[], above: Table | null): Block[] {
  const blocks: Block[] = [];
  let prose: Span[] = [];
  let table = lines[0]?.text.startsWith('|') ? above : null;
  for (const [at, line] of lines.entries()) {
    const next = lines[at + 1];
    const hasPipe = line.text.includes('|');
    const lacksDelimiter = !table && line.text.startsWith('|') && next?.text.startsWith('|');
    if (hasPipe && next && (lacksDelimiter || (isDelimiter(next) && (!table || table === above)))) {
      table = { type: 'table', start: line.start, end: line.end, header: cellsOf(line, line).map(trimmed), rows: [] };
      blocks.push(...paragraphOf(prose), table);
      prose = [];
    } else if (table && hasPipe) {
      extend(table, line);
    } else {
      table = null;
      prose.push(line);
    }
  }
  return [...blocks, ...paragraphOf(prose)];
}
