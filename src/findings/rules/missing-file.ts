import { citationsOf } from '../citations.js';
import { aboutItem, type Rule } from '../rule.js';

export const missingFile: Rule = {
  name: 'missing-file',
  severity: 'info',
  ask: ({ unfinished }) => ({
    paths: unfinished.flatMap(citationsOf).flatMap(({ readings }) => readings.flatMap((r) => [r.path, r.witness])),
  }),
  find({ unfinished }, { existing }) {
    if (existing === null) return [];
    return unfinished.flatMap((item) =>
      citationsOf(item)
        .filter(({ readings }) => readings.some(({ witness }) => existing.has(witness)))
        .filter(({ readings }) => !readings.some(({ path }) => existing.has(path)))
        .map(({ path }) => {
          const advice = 'Correct the path, or close the item if the debt went with the file.';
          return aboutItem(item, `cites ${path}, which is not in the repository. ${advice}`, path);
        }),
    );
  },
};
