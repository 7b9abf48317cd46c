import type { Change, ChangeType } from '../model/change.js';
import type { ItemEdit } from '../model/document.js';
import type { Finding } from '../model/finding.js';
import { type Field, type Issue, markerOf } from '../model/issue.js';
import { isFinished, nameOf } from '../model/item.js';
import type { Cause, LoggedWrite } from '../model/logged-change.js';
import type { Identity, Write } from '../model/marker.js';
import type { Intent } from './intent.js';
import { registerOf } from './losses.js';

/** An issue by its id, or the one that this run is about to make for an item. */
export type IssueOrItem = { id: string } | { key: string };

export type ItemName = Pick<Identity, 'key' | 'path' | 'id' | 'title'>;

/** What an apply job is told to do. It is plain data. */
export type Action = { cause?: Cause | undefined } & (
  | { kind: 'create'; intent: Intent }
  /** The job merges again on a fresh read, and writes no field but these. `takenFrom` is the issue's former project. */
  | { kind: 'amend'; issue: string; intent: Intent; fields: Field[]; takenFrom?: string | undefined }
  | { kind: 'link'; issue: IssueOrItem; intent: Intent; blockers: IssueOrItem[] }
  | { kind: 'close-twin'; twin: string; survivor: string }
  /** Puts `writes` back; or, given `retractAs`, closes the issue and records that as the document's status. */
  | { kind: 'undo'; project: string; issue: string; item: ItemName; retractAs: string | null; writes: LoggedWrite[] }
);

export interface Step {
  change: Change;
  action: Action;
  /** The document that it comes from, or the folder if each file there is one item. */
  path: string;
  /** A person has agreed to this very change, so no brake that counts changes holds it. */
  isApproved?: true;
  /** Such a brake holds it. */
  mayBeApproved?: true;
}

/** What is made of one item or issue. */
export interface Decision {
  steps?: Step[];
  findings?: Finding[];
  edits?: ItemEdit[];
}

export function stepOf(type: ChangeType, about: ItemName, fields: readonly string[], action: Action): Step {
  const change: Change = {
    type,
    item: about.key,
    title: nameOf(about),
    fields: [...fields],
    outcome: 'planned',
    reason: null,
  };
  return { change, action, path: registerOf(about) };
}

export const fieldsOf = (writes: readonly Write[]): Field[] => [...new Set(writes.map(({ field }) => field))];

export function typeOf(issue: Issue, writes: readonly Write[], isAdopted = false): ChangeType {
  const state = writes.find(({ trackerField }) => trackerField === 'state');
  if (state && isFinished(state.value) !== (issue.closure !== null)) return issue.closure ? 'reopen' : 'close';
  return isAdopted && issue.claim.kind !== 'marked' ? 'adopt' : 'update';
}

export function amendment(issue: Issue, intent: Intent, writes: readonly Write[]): Step {
  const fields = fieldsOf(writes);
  const owner = markerOf(issue)?.project;
  const action: Action = { kind: 'amend', issue: issue.id, intent, fields };
  if (owner !== undefined && owner !== intent.project) action.takenFrom = owner;
  return stepOf(typeOf(issue, writes, intent.adopted), intent.identity, fields, action);
}

export const quoted = (item: Pick<Identity, 'id' | 'title'>): string => `"${nameOf(item)}"`;
