import { posix } from 'node:path';
import type { Document } from '../../model/document.js';
import { groupBy } from '../../model/group.js';
import { cluesOf } from './path.js';

const isWithin = (path: string, folder: string): boolean => path.startsWith(`${folder}/`);

/** The outermost folders that keep one file for each item. Naming one also takes the files that are added later. */
export function itemFoldersOf(documents: readonly Document[]): string[] {
  const folders = [...new Set(documents.flatMap(({ isItem, path }) => (isItem && cluesOf(path).itemFolder) || []))];
  return folders.filter((folder) => !folders.some((other) => isWithin(folder, other)));
}

/** Patterns that leave out what else such folders hold, such as `backlog/docs`. */
export const exclusionsFor = (documents: readonly Pick<Document, 'path'>[]): string[] => [
  ...new Set(documents.flatMap(({ path }) => (cluesOf(path).itemFolder === null ? `!${posix.dirname(path)}` : []))),
];

/** The documents with each such folder as one, under the folder's path. */
export function byItemFolder(documents: readonly Document[]): Document[] {
  const folders = itemFoldersOf(documents);
  const groups = groupBy(documents, ({ path }) => folders.find((folder) => isWithin(path, folder)) ?? path);
  return [...groups].map(([path, all]) => ({
    ...all[0],
    path,
    items: all.flatMap(({ items }) => items),
    questions: all.flatMap(({ questions }) => questions),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics),
  }));
}
