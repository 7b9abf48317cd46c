import type { Document } from '../../model/document.js';
import { aboutDocument, type Rule } from '../rule.js';

/** Milder than `no-items`, since a glob often catches a README or a template beside the real documents. */
export const emptyDocument: Rule = {
  name: 'empty-document',
  severity: 'info',
  find({ documents, options }) {
    if (documents.every(({ items }) => items.length === 0)) return [];
    const isAskedAbout = ({ questions }: Document) => options.unsure === 'ask' && questions.length > 0;
    const advice = 'Run "debtsync scan --explain" to see why, or leave it out of the documents option.';
    return documents
      .filter(
        (document) =>
          document.readable && document.items.length === 0 && !document.skipReason && !isAskedAbout(document),
      )
      .map(({ path }) => aboutDocument(path, `No items were found in ${path}. ${advice}`));
  },
};
