import { daysBetween } from '../../model/day.js';
import { dueOn } from '../../model/run.js';
import { countOf } from '../../model/words.js';
import { aboutItem, type Rule } from '../rule.js';

export const overdue: Rule = {
  name: 'overdue',
  severity: 'warning',
  find: ({ unfinished, tracked, today }) =>
    unfinished.flatMap((item) => {
      const target = dueOn(item, tracked);
      if (target === null || target >= today) return [];
      const late = countOf(daysBetween(target, today), 'day');
      const stated = item.target === target ? `target ${target}` : `due ${target} in the tracker`;
      return aboutItem(item, `is ${late} overdue (${stated}). Finish it, or set a new target.`);
    }),
};
