import type { Change, ChangeType } from '../model/change.js';
import type { ItemEdit } from '../model/document.js';
import type { Finding } from '../model/finding.js';
import type { Field, Issue } from '../model/issue.js';
import { isFinished, nameOf } from '../model/item.js';
import type { Identity, Write } from '../model/marker.js';
import type { Intent } from './intent.js';

/** An issue by its id, or the one that this run is about to make for an item. */
export type IssueOrItem = { id: string } | { key: string };

/** What an apply job is told to do. It is plain data. */
export type Action =
  | { kind: 'create'; intent: Intent }
  /** The job merges again on a fresh read, and writes no field but these. */
  | { kind: 'amend'; issue: string; intent: Intent; fields: Field[] }
  | { kind: 'link'; issue: IssueOrItem; intent: Intent; blockers: IssueOrItem[] }
  | { kind: 'close-twin'; twin: string; survivor: string };

export interface Step {
  change: Change;
  action: Action;
  /** The document that it comes from. */
  path: string;
}

/** What is made of one item or issue. */
export interface Decision {
  steps?: Step[];
  findings?: Finding[];
  edits?: ItemEdit[];
}

export function stepOf(type: ChangeType, about: Identity, fields: readonly string[], action: Action): Step {
  const change: Change = {
    type,
    item: about.key,
    title: nameOf(about),
    fields: [...fields],
    outcome: 'planned',
    reason: null,
  };
  return { change, action, path: about.path };
}

export const fieldsOf = (writes: readonly Write[]): Field[] => [...new Set(writes.map(({ field }) => field))];

function typeOf(issue: Issue, intent: Intent, writes: readonly Write[]): ChangeType {
  const state = writes.find(({ place }) => place === 'state');
  if (state && isFinished(state.value) !== (issue.closure !== null)) return issue.closure ? 'reopen' : 'close';
  return intent.adopted && issue.claim.kind !== 'marked' ? 'adopt' : 'update';
}

export function amendment(issue: Issue, intent: Intent, writes: readonly Write[]): Step {
  const fields = fieldsOf(writes);
  return stepOf(typeOf(issue, intent, writes), intent.identity, fields, {
    kind: 'amend',
    issue: issue.id,
    intent,
    fields,
  });
}

export const quoted = (item: Pick<Identity, 'id' | 'title'>): string => `"${nameOf(item)}"`;
