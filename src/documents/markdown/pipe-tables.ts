import { type Block, paragraphOf, type Row, rangeOf, type Table } from './block.js';
import { codeIn } from './inline.js';
import { blanked, part, type Span, splitSpan, trimmed } from './span.js';

const PIPE = /(?<!\\)\|/g;
const WIDEST_GUESSED = 30;
const LONGEST_MASKED = 20_000;

const isDelimiter = ({ text }: Span): boolean =>
  /^[\s|:=+–—-]+$/.test(text) && /[-=–—]/.test(text) && text.includes('|');

function cellsOf(line: Span, view: Span): Span[] {
  const cells = splitSpan(view, PIPE).map(({ start, end }) => part(line, start - line.start, end - line.start));
  return cells.slice(cells[0]?.text === '' ? 1 : 0, cells.length > 1 && cells.at(-1)?.text === '' ? -1 : undefined);
}

/** The cell that holds the surplus pipes is the one that leaves the row most like a whole one; failing that, the last. */
function overflowAt(cells: readonly Span[], model: readonly Span[] | undefined, width: number): number {
  const extra = cells.length - width;
  const size = ({ text }: Span) => Math.log(text.trim().length + 1);
  const unlikeness = (at: number) =>
    (model ?? []).reduce((sum, like, column) => {
      const cell = cells[column < at ? column : column + extra];
      // Only prose has pipes in it, and prose may be of any length.
      if (column === at) return sum + (like.text.trim().includes(' ') ? 0 : 1);
      return sum + (cell ? Math.abs(size(cell) - size(like)) : 0);
    }, 0);
  const columns = Array.from({ length: Math.min(width, WIDEST_GUESSED) }, (_, at) => width - 1 - at);
  return columns.reduce((best, at) => (unlikeness(at) < unlikeness(best) - 0.5 ? at : best), width - 1);
}

/** GitHub cuts at a pipe inside code and drops the cells that overflow. The author meant neither. */
function rowOf(line: Span, width: number, model: () => Span[] | undefined): Row {
  let cells = cellsOf(line, line);
  if (cells.length > width && line.text.length < LONGEST_MASKED) cells = cellsOf(line, blanked(line, codeIn(line)));
  while (cells.length > width && cells.at(-1)?.text.trim() === '') cells.pop();
  if (cells.length > width && width > 0) {
    const [at, count] = [overflowAt(cells, model(), width), cells.length - width + 1];
    const { start, end } = rangeOf(cells.slice(at, at + count));
    cells.splice(at, count, part(line, start - line.start, end - line.start));
  }
  return { start: line.start, end: line.end, cells: cells.map(trimmed) };
}

function extend(table: Table, line: Span, below: readonly Span[]): void {
  const { header, rows } = table;
  const wholeBelow = () => below.map((each) => cellsOf(each, each)).find(({ length }) => length === header.length);
  if (!isDelimiter(line))
    rows.push(
      rowOf(
        line,
        header.length,
        () => rows.slice(-3).findLast(({ cells }) => cells.length === header.length)?.cells ?? wholeBelow(),
      ),
    );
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
      extend(table, line, lines.slice(at + 1, at + 4));
    } else {
      table = null;
      prose.push(line);
    }
  }
  return [...blocks, ...paragraphOf(prose)];
}
