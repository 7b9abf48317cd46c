import { posix } from 'node:path';
import { isFinished } from '../../model/item.js';
import { idKey } from '../fields/ids.js';
import type { ReadItem } from '../items/build.js';
import { linksIn } from '../markdown/inline.js';
import type { Reading } from '../pipeline.js';
import { cluesOf, isIndex, isTemplate } from './path.js';

/** With fewer of its open items in files than this, a README is still the list itself. */
const SHARE_IN_FILES = 1 / 4;

/** Takes a document's items out, but for those that have issues. */
export function dropItems(reading: Reading, reason: string): void {
  const { document, context } = reading;
  reading.items = reading.items.filter(({ item }) => context?.options.keep?.(item.title));
  document.items = reading.items.map(({ item }) => item);
  document.questions = [];
  document.skipReason = reason;
}

/** Takes the items out of each README, index and template in a folder that keeps one file for each item. */
export function dropCompanions(readings: readonly Reading[]): void {
  const files = readings.filter(({ document }) => document.isItem);
  const folderOf = (path: string) => cluesOf(path).itemFolder ?? posix.dirname(path);
  // In a folder of plans it is the index that tracks the work.
  const isFiled = ({ document, context }: Reading) =>
    cluesOf(document.path).itemFolder !== null || context?.options.shape === 'file';
  const folders = new Set(files.filter(isFiled).map(({ document }) => folderOf(document.path)));
  const ids = new Set(files.flatMap(({ document }) => document.items.flatMap(({ id }) => (id ? idKey(id) : []))));

  for (const reading of readings) {
    const { document, context, items } = reading;
    const { path } = document;
    if (!context || !(isIndex(path) || isTemplate(path))) continue;
    const { shape } = context.options;
    const isBeside =
      folders.has(folderOf(path)) || folders.has(posix.dirname(path)) || folders.has(folderOf(posix.dirname(path)));
    const isFiledTemplate = isTemplate(path) && cluesOf(path).itemFolder !== null;
    if (shape !== 'file' && (shape !== undefined || !(isBeside || isFiledTemplate))) continue;
    const hasFile = ({ item, main }: ReadItem) =>
      ids.has(idKey(item.id ?? '')) ||
      linksIn(context.page.span(main.extent)).some(({ url }) => /^[^:]+\.md\b/.test(url));
    const tracked = isTemplate(path)
      ? []
      : items.filter(
          ({ item }) => !isFinished(item.status) && (item.id ?? item.target ?? item.priority ?? item.owners[0]),
        );
    const unfiled = tracked.filter((each) => !hasFile(each));
    if (shape !== 'file' && unfiled.length > tracked.length * (1 - SHARE_IN_FILES)) continue;
    // The issue of a row passes to the file with the same ID.
    reading.items = items.filter(({ item }) => !ids.has(idKey(item.id ?? '')));
    dropItems(reading, 'it stands beside files that are one item each');
    const kept = new Set(reading.items);
    const lost = unfiled.find((each) => !kept.has(each));
    if (!lost) continue;
    document.diagnostics.push({
      line: lost.item.line,
      message: `This is the index of a folder with one file for each item, so what it lists without a file (${unfiled.length} open) is not read. Give each a file, or set this document's shape.`,
    });
  }
}
