import { groupBy } from '../../model/group.js';
import type { KnownSide } from './sides.js';
import { shareIn } from './words.js';

/** A line of a table of contents names an item, and outlives it. */
const LINK_TO_HEADING = /^[\s>*+\d.-]*\[[^\]]*\]\(#[^)]*\)\s*$/;
const NO_TEXT = /\]\([^()\s]*\)|<\/?[a-z][^<>]{0,200}>|&#?\w{1,10};|\[[^\]]?\]/g;
const WORD = /[\p{L}\p{N}+#]+/gu;
/** How many IDs, priorities and words like TODO may stand before a title. */
const MOST_PREFIXES = 6;
/** A shorter title begins too many sentences, so it must be all there is, or be followed by punctuation. */
const LEAST_LETTERS = 16;
const INDEXED_LETTERS = 4;
/** With this share of its words in a document, a text is still there. */
const TEXT_PRESENT = 0.6;

/** The ways to read a line or cell as a title: from its first word, or from after a prefix in capitals. */
function* readingsOf(cell: string): Generator<{ whole: string; lead: string }> {
  const text = cell.normalize('NFKC').replace(NO_TEXT, ' ');
  const lettersOf = (part: string) => (part.toLowerCase().match(WORD) ?? []).join('');
  for (const { 0: word, index } of [...text.matchAll(WORD)].slice(0, MOST_PREFIXES)) {
    const rest = text.slice(index);
    yield { whole: lettersOf(rest), lead: lettersOf(rest.split(/[.:;,(@—–[<]|\*\*|~~| [-#]/, 1)[0] ?? '') };
    if (/\p{Ll}/u.test(word)) return;
  }
}

/**
 * The lines, counted from 1, that begin with each issue's title, whether or not the reader takes them for items.
 * A mention in the middle of a sentence does not count.
 */
export function findTitles<Known extends KnownSide>(text: string, issues: readonly Known[]): Map<Known, number[]> {
  const byStart = groupBy(issues, ({ plainTitle }) => plainTitle.slice(0, INDEXED_LETTERS));
  const byTitle = groupBy(issues, ({ plainTitle }) => plainTitle);
  const lengths = new Map(
    [...byStart].map(([start, group]) => [start, [...new Set(group.map(({ plainTitle }) => plainTitle.length))]]),
  );
  const found = new Map<Known, number[]>();
  const lines = text.split(/\r\n?|\n/);
  for (const [at, line] of lines.entries()) {
    if (LINK_TO_HEADING.test(line)) continue;
    // A title may be wrapped onto the next line, or the one after.
    const wrapped = [line, lines[at + 1], lines[at + 2]].join(' ');
    const cells = line.includes('|') ? [line, ...line.split('|')] : /[\p{L}\p{N}]/u.test(line) ? [line, wrapped] : [];
    for (const { whole, lead } of cells.flatMap((cell) => [...readingsOf(cell.slice(0, 1000))])) {
      const long = (lengths.get(whole.slice(0, INDEXED_LETTERS)) ?? []).filter((length) => length >= LEAST_LETTERS);
      for (const title of [whole, lead, ...long.map((length) => whole.slice(0, length))]) {
        for (const issue of byTitle.get(title) ?? []) {
          const own = found.get(issue) ?? [];
          if (own.at(-1) !== at + 1) own.push(at + 1);
          found.set(issue, own);
        }
      }
    }
  }
  return found;
}

/** Where several issues have one title and fewer lines do, those whose text has left while the others' is there. */
export function outnumbered<Known extends KnownSide>(
  text: string,
  issues: readonly Known[],
  linesOf: (issue: Known) => number[],
): Set<Known> {
  const groups = [...groupBy(issues, ({ plainTitle }) => plainTitle).values()].filter((group) => group.length > 1);
  const shareOf = groups.length > 0 ? shareIn(text) : () => 0;
  const left = groups.flatMap((group) => {
    const missing = group.filter(({ identity }) => shareOf(identity.sketch) < TEXT_PRESENT);
    return group.length - missing.length >= linesOf(group[0]).length ? missing : [];
  });
  return new Set(left);
}
