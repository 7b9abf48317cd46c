import type { Item } from '../../model/item.js';
import { aboutItem, type Rule } from '../rule.js';

/** Each document numbers its own items, so the same ID in two documents is no fault. */
export const duplicateId: Rule = {
  name: 'duplicate-id',
  severity: 'error',
  find: ({ documents }) =>
    documents.flatMap(({ items }) => {
      const holders = new Map<string, Item>();
      return items.flatMap((item) => {
        if (item.id === null) return [];
        const id = item.id.toUpperCase();
        const first = holders.get(id);
        if (first) return aboutItem(item, `has the same ID as "${first.title}". Give one of them a new ID.`, id);
        holders.set(id, item);
        return [];
      });
    }),
};
