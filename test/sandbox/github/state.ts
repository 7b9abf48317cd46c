import { shownValue } from './cards.js';
import { textsOf } from './git/objects.js';
import { changesOf } from './git/pull-requests.js';

/** An issue as plain data. `board` holds the values on its first card. */
export function issueState(issue) {
  const { id, number, title, body, state, stateReason, updatedAt } = issue;
  const [card] = issue.cards;
  return {
    id,
    number,
    title,
    body,
    state,
    labels: issue.labels.map(({ name }) => name),
    assignees: issue.assignees.map(({ login }) => login),
    board: Object.fromEntries([
      ...Array.from(card?.values ?? [], ([field, value]) => [field.name, shownValue(value)]),
      ...Array.from((card && issue.fieldValues) ?? [], ([field, { value }]) => [field.name, value]),
    ]),
    card: card ? { id: card.id, isArchived: card.isArchived } : null,
    stateReason,
    duplicateOf: issue.duplicateOf?.number ?? null,
    milestone: issue.milestone?.title ?? null,
    blockedBy: issue.blockedBy.map((blocker) => blocker.number),
    author: issue.author?.login ?? null,
    comments: issue.comments.map((comment) => comment.body),
    updatedAt,
  };
}

/** `files` holds the text of each file that it changes, or null for one that it deletes. */
export function pullRequestState(pullRequest) {
  const { id, number, title, body, state, headRefName: branch, baseRefName: base, head } = pullRequest;
  return { id, number, title, body, state, files: textsOf(changesOf(pullRequest)), branch, base, commit: head.oid };
}

export const repositoryState = (repository) => ({
  repositoryId: repository.id,
  issues: repository.issues.map(issueState),
  pullRequests: repository.pullRequests.map(pullRequestState),
});
