import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import { Matcher } from './matcher.js';
import { itemSide, type KnownSide } from './sides.js';
import { pairUp } from './steps.js';
import { plainTitle, wordsOf } from './words.js';

/** Bounds the work when a whole large document has been rewritten. */
const MOST_COMPARED = 50;

export interface KnownTitle {
  title: string;
  plainTitle: string;
}

/** A wide and cheap test of whether a title could be that of one of these issues' items, reworded or not. */
export function resemblesAny(issues: readonly KnownTitle[]): (title: string) => boolean {
  const exact = new Set(issues.map((issue) => issue.plainTitle));
  const titles = issues.map(({ title }) => wordsOf(title));
  const byWord = groupBy(
    titles.flatMap((words) => words.map((word) => ({ word, words }))),
    ({ word }) => word,
  );
  return (title) => {
    if (exact.has(plainTitle(title))) return true;
    const own = new Set(wordsOf(title));
    const isAlike = (words: string[]) =>
      2 * words.filter((word) => own.has(word)).length >= (own.size + words.length) * 0.6;
    return [...own].some((word) =>
      byWord
        .get(word)
        ?.slice(0, MOST_COMPARED)
        .some(({ words }) => isAlike(words)),
    );
  };
}

/**
 * Those of the lines that the reader passed over which are these issues' items. A reworded one must still be in its
 * section: elsewhere it is more likely a changelog's line about the item.
 */
export function recover(passedOver: readonly Item[], issues: readonly KnownSide[]): Item[] {
  const paths = new Set(issues.map(({ identity }) => identity.path));
  const matcher = new Matcher(
    passedOver.map((item) => itemSide(item)),
    issues,
    paths,
  );
  pairUp(matcher);
  const doubts = matcher.doubts.map(({ item, known }) => [item, known] as const);
  return [...matcher.pairs, ...doubts].flatMap(([{ item, identity, plainTitle: title }, known]) =>
    title === known.plainTitle || identity.section === known.identity.section ? item : [],
  );
}
