import { posix } from 'node:path';
import type { Document } from '../model/document.js';
import { groupBy } from '../model/group.js';
import type { Identity } from '../model/marker.js';

/** A document that seems to have lost its items, rather than finished them. */
export interface Loss {
  /** A document; or a folder that keeps one file for each item. */
  path: string;
  how: 'gone' | 'unreadable' | 'shrunk';
  /** Its open issues that no item matches, and all its open issues. */
  lost: number;
  had: number;
}

const LEAST_LOSS = 3;

/** What is judged as a whole. Deleting a file that is one item is no more than deleting a line. */
export const registerOf = ({ path, isWholeFile }: Pick<Identity, 'path' | 'isWholeFile'>): string =>
  isWholeFile ? `${posix.dirname(path)}/` : path;

/** `removed` are the open issues whose items are nowhere to be found, and `open` all that are open. */
export function findLosses(
  removed: readonly Identity[],
  open: readonly Identity[],
  documents: readonly Document[],
): Loss[] {
  const readable = new Map(documents.map((document) => [document.path, document.readable]));
  const known = removed.filter(({ path }) => readable.get(path) !== false);
  const [lostIn, openIn] = [groupBy(known, registerOf), groupBy(open, registerOf)];
  const unreadable = documents.flatMap(({ path, readable: isReadable }): Loss | [] => {
    const had = openIn.get(path)?.length ?? 0;
    return isReadable ? [] : { path, how: 'unreadable', lost: had, had };
  });
  const emptied = [...lostIn].flatMap(([path, { length: lost, 0: first }]): Loss | [] => {
    const had = openIn.get(path)?.length ?? 0;
    if (!first.isWholeFile && !readable.has(path)) return { path, how: 'gone', lost, had };
    return lost >= LEAST_LOSS && lost > had / 2 ? { path, how: 'shrunk', lost, had } : [];
  });
  return [...emptied, ...unreadable];
}
