import { shownValue } from './cards.js';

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
    board: Object.fromEntries(Array.from(card?.values ?? [], ([field, value]) => [field.name, shownValue(value)])),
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

export const repositoryState = (repository) => ({
  repositoryId: repository.id,
  issues: repository.issues.map(issueState),
  pullRequests: [],
});
