import { aboutProject, type Rule } from '../rule.js';

export const missingDocument: Rule = {
  name: 'missing-document',
  severity: 'error',
  find: ({ snapshot }) =>
    snapshot.unmatched.map((pattern) =>
      aboutProject(`No file matches ${pattern}. Restore the document, or correct the documents option.`, pattern),
    ),
};
