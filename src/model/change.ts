import type { Value } from './value.js';

export const CHANGE_TYPES = [
  'create',
  'update',
  'close',
  'reopen',
  // Take over the issue that the item's issue field names.
  'adopt',
  // Set blocking links, once the issues at both ends exist.
  'link',
  // Close the younger of two issues made for one item.
  'close-twin',
] as const;
export type ChangeType = (typeof CHANGE_TYPES)[number];

export type Outcome = 'planned' | 'applied' | 'held' | 'failed';

export interface Change {
  type: ChangeType;
  /** The item's key. A run has at most one change of each type for it, twins aside. */
  item: string;
  title: string;
  /** The fields that it writes. None means that only the marker moves. */
  fields: string[];
  /** For the close of an item that has left its document: `dropped` if the user ignored or skipped it. */
  status?: 'done' | 'dropped' | undefined;
  /** For an undo: what each field goes back to. */
  restores?: Record<string, Value> | undefined;
  outcome: Outcome;
  /** Why it was held, or how it failed. */
  reason: string | null;
}
