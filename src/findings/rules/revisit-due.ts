import { oneLine } from '../../model/words.js';
import { reviewDueOn } from '../reviews.js';
import { aboutItem, type Rule } from '../rule.js';

const LONGEST_CONDITION = 120;

export const revisitDue: Rule = {
  name: 'revisit-due',
  severity: 'warning',
  find({ documents, unfinished, today, options }) {
    const reviewed = options.reviewEvery === 'never' ? [] : documents;
    const inReview = new Set(
      reviewed.flatMap((each) => ((reviewDueOn(each, options) ?? today) < today ? each.path : [])),
    );
    return unfinished.flatMap((item) => {
      if (item.revisitOn !== null) {
        const predicate = `was to be revisited on ${item.revisitOn}. Take it up, drop it, or set a later date.`;
        return item.revisitOn <= today ? aboutItem(item, predicate) : [];
      }
      // Only a person can tell whether a condition in prose is met, and the review is when they look.
      const condition = inReview.has(item.path) && oneLine(item.revisitWhen ?? '', LONGEST_CONDITION);
      if (!condition) return [];
      return aboutItem(item, `waits on "${condition}", and its document is due for review. See whether that has come.`);
    });
  },
};
