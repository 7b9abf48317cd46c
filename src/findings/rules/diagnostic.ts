import { aboutDocument, type Rule } from '../rule.js';

export const diagnostic: Rule = {
  name: 'diagnostic',
  severity: 'warning',
  find: ({ documents }) =>
    documents.flatMap(({ path, diagnostics }) =>
      diagnostics.map(({ line, message }) => {
        // A message may point to another line, whose number changes with every edit above it.
        const subject = message.replace(/\blines? \d+/g, 'line');
        return { ...aboutDocument(path, message, subject), line };
      }),
    ),
};
