import { aboutItem, type Rule } from '../rule.js';

export const revisitDue: Rule = {
  name: 'revisit-due',
  severity: 'warning',
  find: ({ unfinished, today }) =>
    unfinished.flatMap((item) => {
      if (item.revisitOn === null || item.revisitOn > today) return [];
      return aboutItem(item, `was to be revisited on ${item.revisitOn}. Take it up, drop it, or set a later date.`);
    }),
};
