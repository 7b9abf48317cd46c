import { aboutItem, type Rule } from '../rule.js';

export const unknownDependency: Rule = {
  name: 'unknown-dependency',
  severity: 'warning',
  find: ({ unfinished }) =>
    unfinished.flatMap((item) =>
      item.unknownDependencies.map((name) =>
        aboutItem(item, `depends on "${name}", which names no item. Correct it, or take it out.`, name),
      ),
    ),
};
