import { membersOf } from '../../../model/issue.js';
import { type GitHubField } from './field.js';

const MOST_BLOCKERS = 50;

export const blockedByField: GitHubField = {
  id: 'blocked-by',
  field: 'dependsOn',
  name: 'the blocked-by links',
  shape: (value) => [...new Set(membersOf(value))].slice(0, MOST_BLOCKERS),
  read: ({ blockedBy }) => blockedBy?.map(({ id }) => id),
  initial: () => null,
  mutations({ trackerField, value, remove }, { id: issueId, values }) {
    const held = membersOf(values[trackerField]);
    const link = (name: string, blockingIssueId: string) => ({ name, input: { issueId, blockingIssueId } });
    return [
      ...membersOf(value).flatMap((id) => (held.includes(id) ? [] : link('addBlockedBy', id))),
      ...remove.flatMap((id) => (held.includes(id) ? { ...link('removeBlockedBy', id), removes: [id] } : [])),
    ];
  },
};
