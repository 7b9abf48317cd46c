import { isDeepStrictEqual } from 'node:util';
import type { ItemEdit } from '../model/document.js';
import type { SourceFile } from '../model/source.js';
import { decodeText } from '../model/text.js';
import { editFrontMatter, fileObstacle } from './editing/file-item.js';
import { HouseStyle } from './editing/house-style.js';
import { removeItem } from './editing/removal.js';
import { applySplices, type Splice, UnsafeEdit } from './editing/splice.js';
import { editStatus } from './editing/status.js';
import { editOwners, editPriority, editTarget } from './editing/values.js';
import { verify } from './editing/verify.js';
import type { ReadItem } from './items/build.js';
import type { ReadingOptions } from './options.js';
import { readFile, readText } from './pipeline.js';

export interface Edited {
  bytes: Uint8Array;
  applied: ItemEdit[];
  refused: { item: string; reason: string }[];
}

const REASONS = {
  unreadable: 'the document cannot be read in full',
  mixed: 'the file mixes encodings, so it cannot be written back as it was',
  gone: 'the item is no longer in the document',
  twice: 'the item was given two edits at once',
  markup: 'the new value would be read as markup',
  unencodable: "the file's encoding cannot hold the new value",
  comment: 'a comment stands within the text that would be replaced',
  missed: 'the new value cannot be written so that it reads back the same',
  sideEffects: 'the edit would change how the rest of the document reads',
};

function splicesFor(read: ReadItem, edit: ItemEdit, isFile: boolean, style: HouseStyle): Splice[] {
  if (edit.remove) return removeItem(read, style);
  const { item } = read;
  const { splices, rest: set } = isFile ? editFrontMatter(read, edit.set, style) : { splices: [], rest: edit.set };
  return [
    ...splices,
    ...(set.priority && set.priority !== item.priority ? editPriority(read, set.priority, style) : []),
    ...(set.owners && !isDeepStrictEqual(set.owners, item.owners) ? editOwners(read, set.owners, style) : []),
    ...(set.target && set.target !== item.target ? editTarget(read, set.target, style) : []),
    ...(set.status && set.status !== item.status ? editStatus(read, set.status, edit.closedOn, style) : []),
  ];
}

/**
 * Splices the edits into the file in its own style, encoding and line endings. The result is read again, and an edit
 * is refused unless its item, and nothing else, has changed as asked.
 */
export function editDocument(file: SourceFile, edits: readonly ItemEdit[], options: ReadingOptions = {}): Edited {
  const refuseAll = (reason: string) => ({
    bytes: file.bytes,
    applied: [],
    refused: edits.map(({ item }) => ({ item, reason })),
  });
  const before = readFile(file, options);
  if (!before.document.readable || !before.context) return refuseAll(REASONS.unreadable);
  const decoded = decodeText(file.bytes);
  const unchanged = decoded.encode(decoded.text);
  if (!unchanged || Buffer.compare(unchanged, file.bytes) !== 0) return refuseAll(REASONS.mixed);

  const style = new HouseStyle(decoded.text, before.items, before.context);
  const items = new Map(before.items.map((read) => [read.item.key, read]));
  const [plans, reasons, seen] = [new Map<ItemEdit, Splice[]>(), new Map<ItemEdit, string>(), new Set<string>()];
  for (const edit of edits) {
    try {
      const read = items.get(edit.item);
      if (!read) throw new UnsafeEdit(REASONS.gone);
      if (edit.set.owners?.some((owner) => /[\p{Cc}|<>]/u.test(owner))) throw new UnsafeEdit(REASONS.markup);
      if (seen.has(edit.item)) throw new UnsafeEdit(REASONS.twice);
      const isFile = before.document.isItem === true && read === before.items[0];
      const obstacle = isFile && fileObstacle(read, edit);
      if (obstacle) throw new UnsafeEdit(obstacle);
      const splices = splicesFor(read, edit, isFile, style);
      if (splices.some(({ text }) => !decoded.encode(text))) throw new UnsafeEdit(REASONS.unencodable);
      if (!edit.remove && splices.some((splice) => style.commentsIn(splice).length > 0))
        throw new UnsafeEdit(REASONS.comment);
      plans.set(edit, splices);
    } catch (error) {
      if (!(error instanceof UnsafeEdit)) throw error;
      reasons.set(edit, error.message);
    }
    seen.add(edit.item);
  }

  let [applied, text]: [ItemEdit[], string] = [[], decoded.text];
  // All are tried at once. Only when something else changes is the batch halved, to find the edit to blame.
  const attempt = (batch: ItemEdit[]): void => {
    if (batch.length === 0) return;
    const all = [...applied, ...batch];
    const result = applySplices(
      decoded.text,
      all.flatMap((edit) => plans.get(edit) ?? []),
    );
    // As in a run, an item stays an item even if the edit makes its neighbours look less like one.
    const removed = new Set(all.flatMap(({ item, remove }) => (remove ? item : [])));
    const titles = new Set(before.items.flatMap(({ item }) => (removed.has(item.key) ? [] : item.title)));
    const keep = (title: string) => titles.has(title);
    const verdict = result === null ? null : verify(before, readText(file.path, result, { ...options, keep }), all);
    const missed = batch.filter((edit) => verdict?.missed.has(edit));
    if (result !== null && !verdict?.hasSideEffects && verdict?.missed.size === 0) {
      [applied, text] = [all, result];
    } else if (batch.length === 1 || (missed.length > 0 && !verdict?.hasSideEffects)) {
      for (const edit of missed.length > 0 ? missed : batch)
        reasons.set(edit, missed.length > 0 || !verdict ? REASONS.missed : REASONS.sideEffects);
      attempt(batch.filter((edit) => !reasons.has(edit)));
    } else {
      attempt(batch.slice(0, batch.length >> 1));
      attempt(batch.slice(batch.length >> 1));
    }
  };
  attempt([...plans.keys()]);

  return {
    bytes: text === decoded.text ? file.bytes : (decoded.encode(text) ?? file.bytes),
    applied: edits.filter((edit) => !reasons.has(edit)),
    refused: edits.flatMap((edit) => (reasons.has(edit) ? { item: edit.item, reason: reasons.get(edit) ?? '' } : [])),
  };
}
