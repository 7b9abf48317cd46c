import { hasBlank } from '../../documents/editing/blanks.js';
import { readFile } from '../../documents/pipeline.js';
import type { ItemEdit, TrackerValues } from '../../model/document.js';
import { isFinished } from '../../model/item.js';
import type { Captures } from '../../reconcile/capture.js';
import type { ProjectContext } from './context.js';

/** The edits, and with them the tracker's value for each field that says `TBD`, or is required and missing. */
export function withBlanksFilled(
  { project: { entry }, snapshot, documents, optionsFor, today }: ProjectContext,
  edits: readonly ItemEdit[],
  unstated: Captures['unstated'],
): readonly ItemEdit[] {
  if (!entry.fillBlanks) return edits;
  const byItem = new Map(edits.map((edit) => [edit.item, edit]));
  const paths = new Set(
    documents.flatMap(({ path, items }) => (items.some(({ key }) => unstated.has(key)) ? path : [])),
  );
  for (const file of snapshot.files.filter(({ path }) => paths.has(path))) {
    const { items, context } = readFile(file, optionsFor(file.path));
    for (const { item, main } of items) {
      const { priority, target, owners } = unstated.get(item.key) ?? {};
      const isAsked = (role: 'priority' | 'target' | 'owner') =>
        entry.findings.require.includes(role) || (context !== null && hasBlank(main, role, context));
      const set: TrackerValues = {
        ...(priority && isAsked('priority') && { priority }),
        ...(target && isAsked('target') && { target }),
        ...(owners && isAsked('owner') && { owners }),
      };
      const edit = byItem.get(item.key) ?? { item: item.key, set: {}, closedOn: today, remove: false };
      if (Object.keys(set).length === 0 || isFinished(edit.set.status)) continue;
      byItem.set(item.key, { ...edit, set: { ...set, ...edit.set } });
    }
  }
  return [...byItem.values()];
}
