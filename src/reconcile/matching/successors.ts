import type { Item } from '../../model/item.js';
import { Matcher } from './matcher.js';
import { itemSide, type KnownSide } from './sides.js';
import { pairUp } from './steps.js';

/**
 * What each item of one version of the documents is called in the next, by key. A mistake here only shows or hides one
 * finding, so it takes the close calls too.
 */
export function successorsOf(before: readonly Item[], after: readonly Item[]): Map<string, string> {
  const known = before.map((item): KnownSide => ({ ...itemSide(item), issue: null, finishedAlike: [] }));
  const paths = new Set(after.map(({ path }) => path));
  const matcher = new Matcher(
    after.map((item) => itemSide(item)),
    known,
    paths,
  );
  pairUp(matcher);
  for (const doubt of matcher.doubts) matcher.pair(doubt.item, doubt.known);
  return new Map([...matcher.pairs].map(([now, old]) => [old.identity.key, now.identity.key]));
}
