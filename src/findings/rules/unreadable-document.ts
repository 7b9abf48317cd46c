import { aboutDocument, type Rule } from '../rule.js';

const MEANWHILE = 'Until that is fixed, none of its items counts as removed.';

export const unreadableDocument: Rule = {
  name: 'unreadable-document',
  severity: 'error',
  find: ({ snapshot, documents }) => [
    ...snapshot.unreadable.map(({ path, reason }) =>
      aboutDocument(path, `${path} cannot be read: ${reason.replace(/\.$/, '')}. ${MEANWHILE}`),
    ),
    ...documents
      .filter(({ readable }) => !readable)
      .map(({ path }) => aboutDocument(path, `${path} cannot be read in full; its diagnostics say why. ${MEANWHILE}`)),
  ],
};
