import { checkWrite, lookUp } from '../access.js';
import { addCard, checkBoardWrite } from '../boards.js';
import { cardOf } from '../cards.js';
import * as issues from '../issues.js';
import { createLabel, deleteLabel, updateLabel } from '../labels.js';
import { unprocessable } from '../refusal.js';

const all = (session, ids, ...types) => ids?.map((id) => lookUp(session, id, ...types));
const issueOf = (session, id) => lookUp(session, id, 'Issue');
const numberedOf = (session, id) => lookUp(session, id, 'Issue', 'PullRequest');

const EXCLUSIVE = [
  ['labelIds', 'labels'],
  ['assigneeIds', 'assignees'],
  ['state', 'stateInput'],
];

function issueFields(input, session) {
  for (const [one, other] of EXCLUSIVE)
    if (input[one] && input[other]) unprocessable(`Give either ${one} or ${other}, not both`);
  return {
    title: input.title ?? undefined,
    body: input.body === null ? '' : input.body,
    labels: all(session, input.labelIds ?? input.labels?.map(({ labelId }) => labelId), 'Label'),
    assignees: all(session, input.assigneeIds ?? input.assignees?.map(({ actorId }) => actorId), 'User', 'Bot'),
    milestone: input.milestoneId && lookUp(session, input.milestoneId, 'Milestone'),
  };
}

const closing = (session, { stateReason, duplicateIssueId }) => ({
  stateReason,
  duplicateOf: duplicateIssueId ? issueOf(session, duplicateIssueId) : null,
});

function createIssue(input, session) {
  const boards = all(session, input.projectV2Ids, 'ProjectV2') ?? [];
  for (const board of boards) checkBoardWrite(session, board, 'CreateIssue');
  const issue = issues.createIssue(
    session,
    lookUp(session, input.repositoryId, 'Repository'),
    issueFields(input, session),
  );
  for (const board of boards) {
    const add = () => issue.deleted || cardOf(issue, board) || addCard(session, board, issue);
    if (session.world.settings.slowProjectV2Ids) session.world.backlog.push(add);
    else add();
  }
  return { issue };
}

function updateIssue(input, session) {
  const issue = issueOf(session, input.id);
  const state = input.state ?? input.stateInput?.value;
  const how = closing(session, input.stateInput ?? {});
  issues.updateIssue(session, issue, issueFields(input, session));
  if (state === 'OPEN') issues.reopenIssue(session, issue);
  if (state === 'CLOSED' && (input.stateInput || issue.state === 'OPEN')) issues.closeIssue(session, issue, how);
  return { issue };
}

/** A mutation on `labels` or `assignees`; `change` says what to add and take, from those given and those there. */
const setMutation = (property, change) => (input, session) => {
  const target = numberedOf(session, input.labelableId ?? input.assignableId);
  const byLogin = input.actorLogins?.map((login) => session.world.account(login)?.id);
  const given =
    issueFields({ ...input, assigneeIds: input.assigneeIds ?? input.actorIds ?? byLogin }, session)[property] ?? [];
  issues.changeSet(session, target, property, change(given, target[property]));
  return { labelable: target, assignable: target };
};

const dependencyMutation = (change) => (input, session) => {
  const [issue, blockingIssue] = all(session, [input.issueId, input.blockingIssueId], 'Issue');
  change(session, issue, blockingIssue);
  return { issue, blockingIssue };
};

const lockMutation = (locked) => (input, session) => {
  const record = numberedOf(session, input.lockableId);
  checkWrite(session, record.repository, 'WRITE', 'LockLockable');
  record.locked = locked;
  return { lockedRecord: record, unlockedRecord: record };
};

export const issueMutations = {
  Mutation: {
    createIssue,
    updateIssue,
    closeIssue(input, session) {
      const issue = issueOf(session, input.issueId);
      issues.closeIssue(session, issue, closing(session, input));
      return { issue };
    },
    reopenIssue({ issueId }, session) {
      const issue = issueOf(session, issueId);
      issues.reopenIssue(session, issue);
      return { issue };
    },
    deleteIssue({ issueId }, session) {
      const issue = issueOf(session, issueId);
      issues.deleteIssue(session, issue);
      return { repository: issue.repository };
    },
    transferIssue: ({ issueId, repositoryId }, session) => ({
      issue: issues.transferIssue(session, issueOf(session, issueId), lookUp(session, repositoryId, 'Repository')),
    }),
    addComment({ subjectId, body }, session) {
      const subject = numberedOf(session, subjectId);
      return { subject, commentEdge: { node: issues.addComment(session, subject, body) } };
    },
    addLabelsToLabelable: setMutation('labels', (add) => ({ add })),
    removeLabelsFromLabelable: setMutation('labels', (take) => ({ take })),
    clearLabelsFromLabelable: setMutation('labels', (_given, take) => ({ take })),
    addAssigneesToAssignable: setMutation('assignees', (add) => ({ add })),
    removeAssigneesFromAssignable: setMutation('assignees', (take) => ({ take })),
    replaceActorsForAssignable: setMutation('assignees', (add, held) => ({
      add,
      take: held.filter((user) => !add.includes(user)),
    })),
    addBlockedBy: dependencyMutation(issues.addBlockedBy),
    removeBlockedBy: dependencyMutation(issues.removeBlockedBy),
    lockLockable: lockMutation(true),
    unlockLockable: lockMutation(false),
    createLabel: (input, session) => ({
      label: createLabel(session, lookUp(session, input.repositoryId, 'Repository'), input),
    }),
    updateLabel: (input, session) => ({ label: updateLabel(session, lookUp(session, input.id, 'Label'), input) }),
    deleteLabel: ({ id }, session) => deleteLabel(session, lookUp(session, id, 'Label')),
  },
};
