import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import { plainTitle, sketchOf, wordsOf } from './words.js';

/** The share of their words that two titles must have in common for one to be the other, reworded. */
const REWORDED = 0.6;

/** From the surest sign to the weakest. An item that lacks the sign gives null. */
const SIGNS: ((item: Item) => string | null)[] = [
  (item) => JSON.stringify([item.path, item.id, plainTitle(item.title), item.section]),
  (item) => JSON.stringify([item.path, item.id, plainTitle(item.title)]),
  (item) => plainTitle(item.title),
  (item) => item.id && `${item.path}#${item.id}`,
];

/** A few words of text are shared by too many items to tell one by. */
const textOf = (item: Item): string | null => (wordsOf(item.body).length >= 4 ? (sketchOf(item) ?? null) : null);

function overlap(a: readonly string[], b: readonly string[]): number {
  return (2 * a.filter((word) => b.includes(word)).length) / Math.max(1, a.length + b.length);
}

/**
 * What each item of one version of the documents is called in the next, by key, through moves, renumbering and
 * rewording. A mistake here shows or hides one finding, so it guesses where matching to issues would ask.
 */
export function successorsOf(before: readonly Item[], after: readonly Item[]): Map<string, string> {
  const successors = new Map<string, string>();
  const [earlier, later] = [new Set(before), new Set(after)];
  const pair = (old: Item, item: Item) => {
    successors.set(old.key, item.key);
    earlier.delete(old);
    later.delete(item);
  };

  for (const signOf of [...SIGNS, textOf]) {
    const candidates = groupBy(later, signOf);
    candidates.delete(null);
    for (const old of earlier) {
      const item = candidates.get(signOf(old))?.shift();
      if (item) pair(old, item);
    }
  }

  const titles = [...later].map((item) => ({ item, words: wordsOf(item.title) }));
  for (const old of earlier) {
    const words = wordsOf(old.title);
    const [best] = titles
      .filter(({ item }) => later.has(item) && item.path === old.path && (old.id === null || item.id === null))
      .map((title) => ({ item: title.item, score: overlap(words, title.words) }))
      .sort((a, b) => b.score - a.score);
    if (best && best.score >= REWORDED) pair(old, best.item);
  }
  return successors;
}
