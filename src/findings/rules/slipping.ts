import { countOf } from '../../model/words.js';
import { aboutItem, type Rule } from '../rule.js';

export const slipping: Rule = {
  name: 'slipping',
  severity: 'warning',
  find: ({ unfinished, tracked, options }) =>
    unfinished.flatMap((item) => {
      const slips = tracked[item.key]?.slips ?? 0;
      if (slips <= options.maxSlips) return [];
      // The count is the subject, so that each further slip is news.
      return aboutItem(item, `has been put off ${countOf(slips, 'time')}. Split it, staff it or drop it.`, `${slips}`);
    }),
};
