import { listOf } from '../../model/words.js';
import { aboutDocument, aboutProject, type Rule } from '../rule.js';

export const noItems: Rule = {
  name: 'no-items',
  severity: 'warning',
  find({ documents }) {
    if (documents.some(({ items }) => items.length > 0)) return [];
    const paths = documents.map(({ path }) => path);
    if (paths[0] === undefined) return [aboutProject('No items were found, because no document was read.')];
    const advice = 'Run "debtsync scan --explain" to see what was passed over.';
    return [aboutDocument(paths[0], `No items were found in ${listOf(paths, 3)}. ${advice}`)];
  },
};
