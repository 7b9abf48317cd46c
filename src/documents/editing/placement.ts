import { groupBy } from '../../model/group.js';
import { isFinished, type Priority } from '../../model/item.js';
import type { Candidate } from '../fields/candidate.js';
import { factsNamed } from '../fields/fact.js';
import type { ReadItem } from '../items/build.js';
import type { Heading } from '../markdown/block.js';
import { plain } from '../markdown/inline.js';
import { parseBlocks } from '../markdown/parse.js';
import type { HouseStyle } from './house-style.js';
import { insert, type Splice } from './splice.js';

export const isSectionNamed = (heading: string, section: string): boolean =>
  heading.toLowerCase().includes(section.toLowerCase());

/**
 * The items that a new one could be written like, the best first: an open one, in a section that hands down nothing but
 * the new item's own priority, and the last of those. There is one for each list, table or series of headings.
 */
export function neighboursIn(items: readonly ReadItem[], priority: Priority | undefined): ReadItem[] {
  const fitOf = ({ item, main: { place } }: ReadItem) => {
    const [handed] = factsNamed(place.facts, 'priority');
    const handsDown = place.facts.some(({ name, value }) => name !== 'priority' && value !== 'open');
    const signs = [
      !isFinished(item.status),
      item.sure,
      !handsDown,
      handed !== undefined && handed.value === priority,
      handed === undefined,
      item.id !== null,
      item.status === 'open',
    ];
    return signs.reduce((sum, sign) => sum * 2 + Number(sign), 0);
  };
  const isArchived = ({ main }: ReadItem) => isFinished(factsNamed(main.place.facts, 'status')[0]?.value);
  const ranked = items
    .filter((read) => !isArchived(read))
    .reverse()
    .sort((a, b) => fitOf(b) - fitOf(a));
  return [...groupBy(ranked, ({ main }) => main.group).values()].map(([best]) => best);
}

/** Those of the candidates that stand in one list, table or series of headings with `model`. */
export const siblingsOf = (model: Candidate, candidates: readonly Candidate[]): Candidate[] =>
  candidates
    .filter(({ group, place }) => group === model.group && place.section.join('\n') === model.place.section.join('\n'))
    .sort((a, b) => a.extent.start - b.extent.start);

const endOfWords = (offset: number, style: HouseStyle): number =>
  style.endOfLine(style.text.slice(0, offset).trimEnd().length);

/** Puts the lines after the last of the siblings, set off from it as that is from the one before. */
export function afterSiblings(siblings: readonly Candidate[], lines: readonly string[], style: HouseStyle): Splice[] {
  const { page } = style.context;
  const [last, previous] = siblings.toReversed();
  if (!last) return [];
  const from = previous ? endOfWords(previous.extent.end, style) : 0;
  const between = style.text.slice(from, page.startOf(page.lineAt(last.extent.start)));
  const isUsable = previous && last.shape !== 'table' && /^\s*(?:[-*_]{3,}\s*)?[\r\n]$/.test(between);
  const gap = isUsable ? between : style.newline.repeat(last.shape === 'headings' ? 2 : 1);
  return [insert(endOfWords(last.extent.end, style), gap + lines.join(style.newline))];
}

/** The header of the table that a row is in. */
export function headerOf({ extent }: Candidate, { context: { page } }: HouseStyle): string[] {
  let line = page.lineAt(extent.start);
  while (line > 1 && !/^[\s|:]*-[\s|:-]*$/.test(page.line(line).text)) line--;
  return [page.line(line - 1).text, page.line(line).text];
}

/** Puts the lines at the end of a section that has no items yet, which is added to the document if it is not there. */
export function inSection(section: string | undefined, lines: readonly string[], style: HouseStyle): Splice[] {
  const { page } = style.context;
  const { blocks } = parseBlocks(page, 1);
  const headings = blocks.filter((block): block is Heading => block.type === 'heading');
  const found = section ? headings.find(({ text }) => isSectionNamed(plain(text.text), section)) : undefined;
  const next = found && headings[headings.indexOf(found) + 1];
  const ownLevel = /^#+/.exec(lines[0] ?? '')?.[0].length;
  const level = found?.level ?? Math.min(2, Math.max(1, (ownLevel ?? 3) - 1));
  const [first = '', ...rest] = lines;
  const opening = section && !found ? [`${'#'.repeat(level)} ${section}`, ''] : [];
  const placed = [...opening, first.replace(/^#+/, '#'.repeat(Math.min(6, level + 1))), ...rest];
  const at = endOfWords(next?.start ?? style.text.length, style);
  return [insert(at, style.newline.repeat(at > 0 ? 2 : 0) + placed.join(style.newline))];
}
