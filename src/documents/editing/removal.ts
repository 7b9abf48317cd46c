import type { Statement } from '../fields/statement.js';
import type { ReadItem } from '../items/build.js';
import { witnessesOf } from '../items/settle.js';
import type { HouseStyle } from './house-style.js';
import { replace, type Splice } from './splice.js';

const RULE = /^(?:-{3,}|\*{3,}|_{3,})$/;

/** Its lines, and the blank line or rule that parted it from the next, so that the spacing stays even. */
function removeStatement({ extent }: Statement, { context: { page } }: HouseStyle): Splice {
  const skipBlanks = (from: number, step: 1 | -1) => {
    let line = from;
    while (line >= 1 && line <= page.lineCount && page.line(line).text === '') line += step;
    return line;
  };
  const [first, last] = [page.lineAt(extent.start), page.lineAt(extent.end)];
  const above = skipBlanks(first - 1, -1);
  let below = skipBlanks(last + 1, 1);
  if (RULE.test(page.line(below).text) && above >= 1 && RULE.test(page.line(above).text))
    below = skipBlanks(below + 1, 1);
  if (below > page.lineCount) return replace({ start: page.startOf(above + 1), end: page.text.length }, '');
  const isSpaced = above < first - 1 || first === 1;
  return replace({ start: page.startOf(first), end: page.startOf(isSpaced ? below : last + 1) }, '');
}

/** A summary row would take the item's place if it were left behind. */
export const removeItem = (read: ReadItem, style: HouseStyle): Splice[] =>
  witnessesOf(read).map((statement) => removeStatement(statement, style));
