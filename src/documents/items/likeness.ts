import { isMark, keyOf, tokenize } from '../vocabulary/lexicon.js';

/** They are in every other title, and so tell none apart. */
const COMMON = new Set(
  'a an and the of to for in on with from by is are no not add fix remove update implement improve use make missing new'.split(
    ' ',
  ),
);
const MOST_CANDIDATES = 30;

export const titleKey = (title: string): string => keyOf(tokenize(title).filter((token) => !isMark(token)));

/** The stems of the words that tell one title from another. */
export function significantWords(words: readonly string[]): string[] {
  const kept = words.filter((word) => !COMMON.has(word) && /^[\p{L}\p{N}]/u.test(word));
  return [...new Set(kept.map((word) => word.replace(/(?<=\p{L}{3})(?:ing|ies|ed|es|[sye])$/u, '').slice(0, 7)))];
}

const wordsOf = (title: string): string[] =>
  significantWords(tokenize(title.replace(/\([^()]*\)/g, '')).map(({ word }) => word));

export interface Likeness {
  shared: number;
  /** The share of the shorter title's words that the other has too. */
  overlap: number;
}

export function likenessOf(a: string, b: string): Likeness {
  const [left, right] = [wordsOf(a), wordsOf(b)];
  const shared = left.filter((word) => right.includes(word)).length;
  return { shared, overlap: shared / (Math.min(left.length, right.length) || 1) };
}

/** Finds the title most like a given one, at a cost that does not grow with their number. */
export class TitleIndex<Value> {
  readonly #postings = new Map<string, { title: string; value: Value }[]>();

  add(title: string, value: Value): void {
    const entry = { title, value };
    for (const word of wordsOf(title)) {
      const list = this.#postings.get(word) ?? [];
      if (list.length <= MOST_CANDIDATES) this.#postings.set(word, [...list, entry]);
    }
  }

  /** Null where two are as close as each other. */
  closest(title: string, admits: (value: Value) => boolean): (Likeness & { value: Value }) | null {
    const lists = wordsOf(title).map((word) => this.#postings.get(word) ?? []);
    const candidates = [...new Set(lists.filter(({ length }) => length <= MOST_CANDIDATES).flat())].filter(
      ({ value }) => admits(value),
    );
    const scored = candidates
      .slice(0, MOST_CANDIDATES * 2)
      .map((each) => ({ value: each.value, ...likenessOf(title, each.title) }));
    const [best, next] = scored.sort((a, b) => b.shared - a.shared || b.overlap - a.overlap);
    return best && !(next?.shared === best.shared && next.overlap === best.overlap) ? best : null;
  }
}
