import { blockersOf } from '../dependencies.js';
import { aboutItem, quoted, type Rule } from '../rule.js';

export const doneBeforeDependency: Rule = {
  name: 'done-before-dependency',
  severity: 'warning',
  find: (facts) =>
    facts.items
      .filter(({ status }) => status === 'done')
      .flatMap((item) =>
        blockersOf(item, facts).map((blocker) => {
          const fact = `is done, but depends on ${quoted(blocker)}, which is not.`;
          return aboutItem(item, `${fact} Correct a status, or take out the dependency.`, blocker.id ?? blocker.key);
        }),
      ),
};
