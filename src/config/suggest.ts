import { distance } from 'fastest-levenshtein';

const plain = (word: string): string => word.toLowerCase().replace(/[_\s-]/g, '');

/** "Did you mean …?", when a known word is a slip of the hand away, or is what `typed` abbreviates. */
export function suggest(typed: string, known: readonly string[]): string | null {
  const wanted = plain(typed);
  const near = known
    .map((word) => ({ word, apart: distance(wanted, plain(word)) }))
    .filter(({ word, apart }) => {
      const abbreviates = wanted.length >= 3 && plain(word).startsWith(wanted);
      return abbreviates || apart <= Math.min(3, Math.floor(Math.max(wanted.length, word.length) / 2.5));
    });
  const [best] = near.sort((a, b) => a.apart - b.apart);
  return best ? `Did you mean ${best.word}?` : null;
}
