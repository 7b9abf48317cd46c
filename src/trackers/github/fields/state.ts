import { isFinished, type Status } from '../../../model/item.js';
import type { IssueNode } from '../issue-node.js';
import type { GitHubField } from './field.js';

export function statusOf({ state, stateReason }: Pick<IssueNode, 'state' | 'stateReason'>): Status {
  if (state === 'OPEN') return 'open';
  return stateReason === 'NOT_PLANNED' || stateReason === 'DUPLICATE' ? 'dropped' : 'done';
}

export const stateField: GitHubField = {
  id: 'state',
  field: 'status',
  name: 'the state',
  shape: (value) => (value === null || isFinished(value) ? value : 'open'),
  read: statusOf,
  initial: (value) => (isFinished(value) ? null : {}),
  mutations({ value }, { id: issueId, values }) {
    if (value === values.state) return [];
    if (!isFinished(value)) return [{ name: 'reopenIssue', input: { issueId } }];
    return [{ name: 'closeIssue', input: { issueId, stateReason: value === 'done' ? 'COMPLETED' : 'NOT_PLANNED' } }];
  },
};
