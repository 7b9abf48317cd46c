import { reviewDueOn, reviewOf } from '../reviews.js';
import { aboutDocument, type Rule } from '../rule.js';

export const reviewDue: Rule = {
  name: 'review-due',
  severity: 'warning',
  find: ({ documents, today, options }) =>
    documents.flatMap((document) => {
      const dueOn = reviewDueOn(document, options);
      if (dueOn === null || dueOn >= today) return [];
      const review = document.reviewOn === null ? reviewOf(document, options) : null;
      const remedy = review
        ? ` (${review.howOften}, from ${review.lastOn}). Review it, and write the day under "Last reviewed:".`
        : '. Review it, and set the next date.';
      return aboutDocument(document.path, `${document.path} was due for review on ${dueOn}${remedy}`);
    }),
};
