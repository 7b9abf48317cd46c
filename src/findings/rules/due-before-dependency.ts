import { dueOn } from '../../model/run.js';
import { blockersOf } from '../dependencies.js';
import { aboutItem, quoted, type Rule } from '../rule.js';

export const dueBeforeDependency: Rule = {
  name: 'due-before-dependency',
  severity: 'warning',
  find: (facts) =>
    facts.unfinished.flatMap((item) => {
      const target = dueOn(item, facts.tracked);
      if (target === null) return [];
      return blockersOf(item, facts).flatMap((blocker) => {
        const later = dueOn(blocker, facts.tracked);
        if (later === null || later <= target) return [];
        const fact = `is due on ${target}, but depends on ${quoted(blocker)}, which is due on ${later}.`;
        return aboutItem(item, `${fact} Move one of the targets.`, blocker.id ?? blocker.key);
      });
    }),
};
