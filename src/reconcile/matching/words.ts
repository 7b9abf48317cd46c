import type { Item } from '../../model/item.js';

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]+/gu;
const FILLER = new Set(
  'a an and are as at be by for from in into is it its of on or our that the to we with'.split(' '),
);
const SKETCH_WORDS = 32;
const HASH_LENGTH = 5;
const PROSE_WORDS = 4;

/** A title without case, spacing or punctuation. `C++` and `C#` stay apart, and so do titles of symbols alone. */
export const plainTitle = (title: string): string =>
  title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}+#]/gu, '') || title;

const characterPairs = (run: string): string =>
  ` ${Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2)).join(' ')} `;

const stem = (word: string): string => (word.length > 3 ? word.replace(/(?:ies|ing|ed|es|[sye])$/, '') : word);

/** Distinct words, roughly stemmed. Scripts written without spaces give their overlapping pairs of characters. */
export function wordsOf(text: string): string[] {
  const spaced = text.normalize('NFKC').toLowerCase().replace(UNSPACED, characterPairs);
  const words = new Set(spaced.match(/\p{L}+|\p{N}+/gu));
  return [...new Set([...words].filter((word) => !FILLER.has(word)).map(stem))];
}

type ItemText = Pick<Item, 'body' | 'exitCriteria' | 'fields'>;

const isProse = (text: string): boolean =>
  text.replace(UNSPACED, characterPairs).trim().split(/\s+/, PROSE_WORDS).length === PROSE_WORDS;

/** What the item says in words of its own. A path, an effort and an area would fit many an item. */
export const proseOf = ({ body, exitCriteria, fields }: ItemText): string[] =>
  [body, exitCriteria.join(' '), ...Object.values(fields)].filter(isProse);

export const hasProse = (item: ItemText): boolean => proseOf(item).length > 0;

/** FNV-1a, cut to 25 bits. */
function hashWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 7;
}

/**
 * The smallest hashes of the item's words. Two texts that share most of their words share most of these, whatever
 * their length. Markers store the result, so a change to it, or to `wordsOf`, needs a new marker version.
 */
export function sketchOf({ body, exitCriteria, fields }: ItemText): string | undefined {
  const hashes = Uint32Array.from(wordsOf([body, ...exitCriteria, ...Object.values(fields)].join('\n')), hashWord);
  const smallest = [...hashes.sort().subarray(0, SKETCH_WORDS)];
  return smallest.map((hash) => hash.toString(32).padStart(HASH_LENGTH, '0')).join('') || undefined;
}

/** The share of a sketch's words that are anywhere in the text. */
export function shareIn(text: string): (sketch: string | undefined) => number {
  const all = new Set(wordsOf(text).map(hashWord));
  return (sketch) => {
    const hashes = hashesIn(sketch);
    return hashes.filter((hash) => all.has(Number.parseInt(hash, 32))).length / Math.max(1, hashes.length);
  };
}

export const hashesIn = (sketch = ''): string[] => sketch.match(new RegExp(`.{${HASH_LENGTH}}`, 'g')) ?? [];

/** Both sketches, cut at the hash up to which each is complete. */
export function comparable(a: readonly string[], b: readonly string[]): [string[], string[]] {
  const [end = '~'] = [a, b].flatMap((hashes) => hashes[SKETCH_WORDS - 1] ?? []).sort();
  return [a.filter((hash) => hash <= end), b.filter((hash) => hash <= end)];
}
