import { daysBetween } from '../../model/day.js';
import { isFinished } from '../../model/item.js';
import { countOf } from '../../model/words.js';
import { aboutDocument, type Rule } from '../rule.js';

export const staleDocument: Rule = {
  name: 'stale-document',
  severity: 'info',
  find: ({ documents, today, options }) =>
    documents.flatMap(({ path, items, updatedOn }) => {
      // A record of finished work has no reason to change.
      if (updatedOn === null || items.every(({ status }) => isFinished(status))) return [];
      const age = daysBetween(updatedOn, today);
      if (age <= options.staleAfterDays) return [];
      const fact = `${path} was last updated on ${updatedOn}, ${countOf(age, 'day')} ago.`;
      return aboutDocument(path, `${fact} Check that it is still true, and renew the date.`);
    }),
};
