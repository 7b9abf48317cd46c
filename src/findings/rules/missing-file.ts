import type { Item } from '../../model/item.js';
import { type Citation, citationsOf } from '../citations.js';
import { blockersOf } from '../dependencies.js';
import { aboutItem, type Facts, type Rule } from '../rule.js';

/** The files that must exist now: not those that the item, or one that it waits for, will create. */
function expectedFiles(item: Item, facts: Facts): Citation[] {
  const own = citationsOf(item);
  if (own.length === 0) return [];
  const all = [...own, ...blockersOf(item, facts).flatMap(citationsOf)];
  const excused = all.filter(({ claim }) => claim === 'planned' || claim === 'absent');
  const mayBeAbsent = new Set(excused.flatMap(({ locations }) => locations.map(({ path }) => path)));
  const expected = own.filter(
    ({ claim, locations }) => claim === 'line' || !locations.some(({ path }) => mayBeAbsent.has(path)),
  );
  return [...new Map(expected.map((citation) => [citation.path, citation])).values()];
}

export const missingFile: Rule = {
  name: 'missing-file',
  severity: 'info',
  needs: (facts) => ({
    paths: facts.unfinished
      .flatMap((item) => expectedFiles(item, facts))
      .flatMap(({ locations }) => locations.flatMap(({ path, parent }) => [path, parent])),
  }),
  find(facts, { existing }) {
    if (existing === null) return [];
    const advice = 'Correct the path, or close the item if the debt went with the file.';
    return facts.unfinished.flatMap((item) =>
      expectedFiles(item, facts)
        .filter(({ locations }) => locations.some(({ parent }) => existing.has(parent)))
        .filter(({ locations }) => !locations.some(({ path }) => existing.has(path)))
        .map(({ path }) => aboutItem(item, `cites ${path}, which is not in the repository. ${advice}`, path)),
    );
  },
};
