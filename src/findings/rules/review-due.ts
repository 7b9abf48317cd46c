import { aboutDocument, type Rule } from '../rule.js';

export const reviewDue: Rule = {
  name: 'review-due',
  severity: 'warning',
  find: ({ documents, today }) =>
    documents.flatMap(({ path, reviewOn }) => {
      if (reviewOn === null || reviewOn >= today) return [];
      return aboutDocument(path, `${path} was due for review on ${reviewOn}. Review it, and set the next date.`);
    }),
};
