import { reviewDueOn, reviewOf } from '../reviews.js';
import { aboutDocument, type Rule } from '../rule.js';

export const reviewUndated: Rule = {
  name: 'review-undated',
  severity: 'info',
  find: ({ documents, options }) =>
    documents.flatMap((document) => {
      const review = reviewOf(document, options);
      if (!review || document.isItem || reviewDueOn(document, options) !== null) return [];
      const fact = `${document.path} is to be reviewed ${review.howOften}, but does not say when it last was.`;
      return aboutDocument(document.path, `${fact} Add "Last reviewed: YYYY-MM-DD".`);
    }),
};
