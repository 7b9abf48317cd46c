export const figure = (value, digits = 0) =>
  value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A Markdown table. A column of figures is aligned to the right. */
export function table(head, rows) {
  const widths = head.map((name, at) => Math.max(3, name.length, ...rows.map((row) => row[at].length)));
  const isFigures = head.map((_, at) => rows.every((row) => /^[\d.,]*(×|%| MB| s)?$/.test(row[at])));
  const line = (cells) =>
    `| ${cells.map((cell, at) => (isFigures[at] ? cell.padStart(widths[at]) : cell.padEnd(widths[at]))).join(' | ')} |`;
  const rule = widths.map((width, at) => (isFigures[at] ? ':' : '').padStart(width, '-'));
  return [head, rule, ...rows].map(line).join('\n');
}

const target =
  (bound, holds) =>
  (name, value, limit, { unit = '', digits = 0 } = {}) => ({
    name,
    limit: `${bound} ${limit.toLocaleString('en')}${unit}`,
    measured: `${figure(value, digits)}${unit}`,
    isMet: holds(value, limit),
  });

export const atMost = target('at most', (value, limit) => value <= limit);
export const atLeast = target('at least', (value, limit) => value >= limit);
export const TIMES = { unit: '×', digits: 1 };

export const targetTable = (targets) =>
  table(
    ['Figure', 'Target', 'Measured', 'Met'],
    targets.map(({ name, limit, measured, isMet }) => [name, limit, measured, isMet ? 'yes' : '**no**']),
  );

/** Results go to stdout, so that they can be sent to a file. */
export const progress = (text) => console.error(`… ${text}`);
