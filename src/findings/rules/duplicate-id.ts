import { groupBy } from '../../model/group.js';
import { aboutItem, type Rule } from '../rule.js';

/** Each document numbers its own items, so the same ID in two documents is no fault. */
export const duplicateId: Rule = {
  name: 'duplicate-id',
  severity: 'error',
  find: ({ items }) => {
    const numbered = items.filter(({ id }) => id !== null);
    return [...groupBy(numbered, ({ path, id }) => `${path}#${id?.toUpperCase()}`).values()].flatMap(
      ([first, ...others]) =>
        others.map((item) =>
          aboutItem(item, `has the same ID as "${first.title}". Give one of them a new ID.`, item.id?.toUpperCase()),
        ),
    );
  },
};
