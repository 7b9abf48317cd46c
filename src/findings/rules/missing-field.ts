import type { Item } from '../../model/item.js';
import { aboutItem, type Requirable, type Rule } from '../rule.js';

const FIELDS: Record<Requirable, { isStated(item: Item): boolean; lack: string }> = {
  owner: { isStated: ({ owners }) => owners.length > 0, lack: 'has no owner. Add "Owner: @name".' },
  target: { isStated: ({ target }) => target !== null, lack: 'has no target date. Add "Target: YYYY-MM-DD".' },
  priority: { isStated: ({ priority }) => priority !== null, lack: 'has no priority. Add one from P0 to P4.' },
  exitCriteria: {
    isStated: ({ exitCriteria }) => exitCriteria.length > 0,
    lack: 'has no exit criteria. Say under "Exit criteria:" when it is done.',
  },
};

export const missingField: Rule = {
  name: 'missing-field',
  severity: 'error',
  find: ({ unfinished, options }) =>
    unfinished.flatMap((item) =>
      [...new Set(options.require)]
        .filter((field) => !FIELDS[field].isStated(item))
        .map((field) => aboutItem(item, FIELDS[field].lack, field)),
    ),
};
