import { byPlace } from '../../model/finding.js';
import { listOf } from '../../model/words.js';
import { findCycles } from '../cycles.js';
import { blockersOf } from '../dependencies.js';
import { aboutItem, quoted, type Rule } from '../rule.js';

/** One finding for each cycle, on its first item. A cycle through a finished item blocks nothing. */
export const circularDependency: Rule = {
  name: 'circular-dependency',
  severity: 'error',
  find: (facts) =>
    findCycles(facts.unfinished, (item) => blockersOf(item, facts)).flatMap((cycle) => {
      const [first, ...others] = cycle.sort(byPlace);
      if (!first) return [];
      const through = others.length > 0 ? ` through ${listOf(others.map(quoted), 3)}` : '';
      return aboutItem(first, `depends on itself${through}, so it can never start. Take out one dependency.`);
    }),
};
