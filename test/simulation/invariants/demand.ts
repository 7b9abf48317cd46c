import { titleOf } from '../subjects.js';

/** `detail` is called only on failure. */
export function demand(holds, invariant, detail) {
  if (!holds) throw new Error(`Broken: ${invariant}: ${detail()}`);
}

export const nameOf = (item) => `"${item.id ? `${item.id} ` : ''}${titleOf(item)}" of ${item.file.path}`;
