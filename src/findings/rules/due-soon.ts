import { daysBetween } from '../../model/day.js';
import { targetOf } from '../../model/run.js';
import { aboutItem, type Rule } from '../rule.js';

export const dueSoon: Rule = {
  name: 'due-soon',
  severity: 'info',
  find: ({ unfinished, tracked, today, options }) =>
    unfinished.flatMap((item) => {
      const target = targetOf(item, tracked);
      // A target that was put off in the tracker is reported as drift.
      if (target === null || tracked[item.key]?.postponedTo) return [];
      const days = daysBetween(today, target);
      if (days < 0 || days > options.dueSoonDays) return [];
      return aboutItem(item, `is due ${['today', 'tomorrow'][days] ?? `in ${days} days`} (${target}).`);
    }),
};
