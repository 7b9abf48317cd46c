import picocolors from 'picocolors';
import stringWidth from 'string-width';

export { clean } from '../wording.js';

export type Paint = (text: string) => string;

export interface Style extends Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan' | 'magenta', Paint> {
  /** The terminal's width; infinite in a pipe, where nothing is cut or wrapped. */
  columns: number;
}

export function createStyle({ color = false, columns = Number.POSITIVE_INFINITY } = {}): Style {
  const { bold, dim, red, yellow, green, cyan, magenta } = picocolors.createColors(color);
  return { bold, dim, red, yellow, green, cyan, magenta, columns };
}

export const plainStyle: Style = createStyle();

/** In terminal cells. Measuring by grapheme is slow, and most text needs none of it. */
export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

export const pad = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)));

/** Cuts unpainted text to `width` cells, between characters as a reader sees them. */
export function truncate(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = '';
  let used = 0;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    used += widthOf(segment);
    if (used >= width) break;
    kept += segment;
  }
  return `${kept.trimEnd()}…`;
}

/** Breaks text at spaces. A word longer than `width`, such as a URL, stays whole. */
function wrap(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last) + 1 + widthOf(word) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

const GAP = '  ';
const NARROWEST_WRAP = 30;

/**
 * Lines of aligned cells, which may be painted. A column that is empty throughout is left out.
 * The last column wraps under itself to fit `columns`.
 */
export function alignRows(
  rows: readonly (readonly string[])[],
  { indent = '', columns = Number.POSITIVE_INFINITY } = {},
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, widthOf(cell));
  }
  return rows.flatMap((row) => {
    const cells = row.slice(0, -1).map((cell, index) => (widths[index] ? pad(cell, widths[index]) + GAP : ''));
    const lead = indent + cells.join('');
    const hang = widthOf(lead);
    const last = row.at(-1) ?? '';
    const lines = columns - hang < NARROWEST_WRAP ? [last] : wrap(last, columns - hang);
    return lines.map((line, index) => ((index === 0 ? lead : ' '.repeat(hang)) + line).trimEnd());
  });
}
