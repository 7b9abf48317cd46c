import type { Value } from '../../../model/issue.js';
import { isFinished, type Status } from '../../../model/item.js';
import type { IssueNode } from '../issue-node.js';
import type { GitHubField } from './field.js';

export function statusOf({ state, stateReason }: Pick<IssueNode, 'state' | 'stateReason'>): Status {
  if (state === 'OPEN') return 'open';
  return stateReason === 'NOT_PLANNED' || stateReason === 'DUPLICATE' ? 'dropped' : 'done';
}

const reasonFor = (status: Value): string => (status === 'done' ? 'COMPLETED' : 'NOT_PLANNED');

/** Only a retraction's write is left for `replacement`: all others are mutations of their own. */
export const stateField: GitHubField = {
  id: 'state',
  field: 'status',
  name: 'the state',
  shape: (value) => (value === null || isFinished(value) ? value : 'open'),
  read: statusOf,
  initial: (value) => (isFinished(value) ? null : {}),
  replacement: (value) => ({ stateInput: { value: 'CLOSED', stateReason: reasonFor(value) } }),
  mutations({ value }, { id: issueId, values }) {
    if (value === values.state) return [];
    if (!isFinished(value)) return [{ name: 'reopenIssue', input: { issueId } }];
    return [{ name: 'closeIssue', input: { issueId, stateReason: reasonFor(value) } }];
  },
};
