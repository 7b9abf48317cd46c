import { lookUp } from './access.js';
import * as boards from './boards.js';
import { cardOf, fieldNamed } from './cards.js';
import { contributor } from './git/person.js';
import { setIssueFieldValue, typedIssueFieldValue } from './issue-fields.js';
import * as issues from './issues.js';
import { createLabel, createMilestone, deleteLabel } from './labels.js';
import { notFound } from './refusal.js';
import { byNumber } from './resolvers/issues.js';
import { issueState } from './state.js';

/** An issue by its number, its id, or anything that has its `id`. */
export const findIssue = (session, repository, ref) =>
  typeof ref === 'number'
    ? byNumber('an Issue', 'Issue')(repository, { number: ref })
    : lookUp(session, ref.id ?? ref, 'Issue');

/** What someone does in the browser. It obeys the API's rules, and stays out of the request log and the limits. */
export function person(session, repository, board = repository.owner.boards[0]) {
  const find = (ref) => findIssue(session, repository, ref);
  const labelNamed = (name) => repository.labels.get(name.toLowerCase()) ?? createLabel(session, repository, { name });
  const milestoneTitled = (title) =>
    repository.milestones.find((milestone) => milestone.title === title) ??
    createMilestone(session, repository, { title });
  const users = (logins) => logins?.map((login) => session.world.actor(login));
  const field = (name) => fieldNamed(board, name) ?? notFound(`a field with the name ${name}`);
  const card = (issue) => cardOf(issue, board) ?? boards.addCard(session, board, issue);
  const toFields = ({ labels, assignees, milestone, ...text }) => ({
    ...text,
    labels: labels?.map(labelNamed),
    assignees: users(assignees),
    milestone: milestone && milestoneTitled(milestone),
  });
  function setField(issue, name, value) {
    const { issueField } = field(name);
    if (issueField) setIssueFieldValue(session, issue, issueField, typedIssueFieldValue(issueField, value));
    else boards.setCardValue(session, card(issue), field(name), boards.typedValue(field(name), value));
  }

  const onIssue = {
    edit(issue, { body, ...fields }) {
      issues.updateIssue(
        session,
        issue,
        toFields({ ...fields, body: typeof body === 'function' ? body(issue.body) : body }),
      );
    },
    close: (issue, stateReason = 'COMPLETED') => issues.closeIssue(session, issue, { stateReason }),
    closeAsDuplicate: (issue, survivor) => issues.closeIssue(session, issue, { duplicateOf: find(survivor) }),
    reopen: (issue) => issues.reopenIssue(session, issue),
    label: (issue, ...names) => issues.changeSet(session, issue, 'labels', { add: names.map(labelNamed) }),
    unlabel: (issue, ...names) => issues.changeSet(session, issue, 'labels', { take: names.map(labelNamed) }),
    assign: (issue, ...logins) => issues.changeSet(session, issue, 'assignees', { add: users(logins) }),
    unassign: (issue, ...logins) => issues.changeSet(session, issue, 'assignees', { take: users(logins) }),
    comment: (issue, body) => issues.addComment(session, issue, body),
    block: (issue, blocker) => issues.addBlockedBy(session, issue, find(blocker)),
    unblock: (issue, blocker) => issues.removeBlockedBy(session, issue, find(blocker)),
    delete: (issue) => issues.deleteIssue(session, issue),
    transfer: (issue, target) => issues.transferIssue(session, issue, session.world.repository(target)),
    convertToDiscussion: (issue) => issues.convertToDiscussion(session, issue),
    addCard: card,
    setField,
    moveCard: (issue, status) => setField(issue, board.statusField.name, status),
    archiveCard: (issue) => boards.setArchived(session, card(issue), true),
    unarchiveCard: (issue) => boards.setArchived(session, card(issue), false),
    removeCard: (issue) => boards.deleteCard(session, card(issue)),
  };
  const byReference =
    (act) =>
    (ref, ...args) => {
      const issue = find(ref);
      act(issue, ...args);
      return issueState(issue.movedTo ?? issue);
    };

  return {
    ...Object.fromEntries(Object.entries(onIssue).map(([name, act]) => [name, byReference(act)])),
    ...contributor(session, repository),
    createIssue: (fields) => issueState(issues.createIssue(session, repository, toFields(fields))),
    createLabel: labelNamed,
    deleteLabel: (name) => deleteLabel(session, labelNamed(name)),
    createMilestone: milestoneTitled,
    createField: (name, dataType, options?) =>
      boards.createField(session, board, {
        name,
        dataType,
        singleSelectOptions: options?.map((option) => ({ name: option })),
      }),
    renameField: (name, to) => boards.updateField(session, field(name), { name: to }),
    renameOption: (name, from, to) =>
      boards.updateField(session, field(name), {
        singleSelectOptions: field(name).options.map((option) =>
          option.name === from ? { ...option, name: to } : option,
        ),
      }),
    deleteField: (name) => boards.deleteField(session, field(name)),
  };
}
