import { checkWrite, grantOf, holds } from './access.js';
import { checkLength, checkName, notFound, refuse, unprocessable } from './refusal.js';
import { addEvent, touch } from './timeline.js';
import { onIssueClosed, onIssueCreated, onIssueReopened } from './workflows.js';
import { remove } from './world.js';

const MAX_LABELS = 100;
const MAX_DEPENDENCIES = 50;

export function checkText({ title, body }) {
  if (title !== undefined) checkName('Title', title, 256);
  checkLength('Body', body, 65_536);
}

/** Authors may edit, close and reopen their own issues without any other access. */
export function checkAuthorOr(session, issue, needed, action, area?) {
  checkWrite(session, issue.repository, issue.author === session.viewer ? 'READ' : needed, action, area);
}

export const isAssignable = (user, repository) =>
  user.__typename === 'User' && (grantOf(user, repository) ?? 'NONE') !== 'NONE';

function checkMetadata(repository, { labels = [], assignees = [], milestone }, issue?) {
  const foreign = [...labels, milestone].find((record) => record && record.repository !== repository);
  if (foreign) notFound(`a node with the global id of '${foreign.id}'`);
  if (new Set(labels).size > MAX_LABELS) unprocessable('Issues can have a maximum of 100 labels');
  const { maxAssignees } = repository;
  if (new Set(assignees).size > maxAssignees) unprocessable(`Issues can have a maximum of ${maxAssignees} assignees`);
  const isInvolved = (user) => issue?.assignees.includes(user) || issue?.comments.some(({ author }) => author === user);
  const stranger = assignees.find((user) => !isAssignable(user, repository) && !isInvolved(user));
  if (stranger) unprocessable(`Could not assign: ${stranger.login} cannot be assigned to this issue`);
}

function replaceSet(session, issue, property, members, [added, removed], subject) {
  if (!members) return;
  const before = issue[property];
  issue[property] = [...new Set(members)];
  const record = (type, member) => addEvent(session, issue, type, { [subject]: member });
  for (const member of issue[property]) if (!before.includes(member)) record(added, member);
  for (const member of before) if (!members.includes(member)) record(removed, member);
}

/** A given set replaces the whole of the old one. Without triage access, all three are dropped in silence. */
function setMetadata(session, issue, { labels, assignees, milestone }) {
  if (!holds(session.viewer, issue.repository, 'TRIAGE')) return;
  replaceSet(session, issue, 'labels', labels, ['LabeledEvent', 'UnlabeledEvent'], 'label');
  replaceSet(session, issue, 'assignees', assignees, ['AssignedEvent', 'UnassignedEvent'], 'assignee');
  if (milestone === undefined || milestone === issue.milestone) return;
  const milestoneTitle = (milestone ?? issue.milestone).title;
  addEvent(session, issue, milestone ? 'MilestonedEvent' : 'DemilestonedEvent', { milestoneTitle });
  issue.milestone = milestone;
}

/** What issues and pull requests have in common, their run of numbers included. */
export function addNumbered({ world, viewer }, type, repository, { title, body, ...fields }) {
  const record = world.add(type, type === 'Issue' ? 'I' : 'PR', {
    repository,
    number: ++repository.lastNumber,
    title: title.trim(),
    body: body?.trim() ?? '',
    state: 'OPEN',
    closedAt: null,
    author: viewer,
    editor: null,
    lastEditedAt: null,
    locked: false,
    milestone: null,
    labels: [],
    assignees: [],
    comments: [],
    edits: [],
    timeline: [],
    listedFrom: world.listedFrom(),
    ...fields,
  });
  repository.numbered.set(record.number, record);
  return record;
}

function addIssue(session, repository, fields) {
  const blank = { stateReason: null, duplicateOf: null, blockedBy: [], blocking: [], cards: [] };
  const issue = addNumbered(session, 'Issue', repository, { ...blank, ...fields });
  repository.issues.push(issue);
  touch(session.world, issue);
  return issue;
}

export function createIssue(session, repository, { title, body, ...metadata }) {
  checkWrite(session, repository, 'READ', 'CreateIssue');
  if (!repository.hasIssuesEnabled) refuse('FORBIDDEN', 'Issues has been disabled in this repository.');
  checkText({ title, body });
  checkMetadata(repository, metadata);
  const issue = addIssue(session, repository, { title, body });
  setMetadata(session, issue, metadata);
  onIssueCreated(session, issue);
  return issue;
}

export function setText(session, issue, { title, body }) {
  if (title !== undefined && title.trim() !== issue.title) {
    addEvent(session, issue, 'RenamedTitleEvent', { previousTitle: issue.title, currentTitle: title.trim() });
    issue.title = title.trim();
  }
  if (body === undefined || body.trim() === issue.body) return;
  const { world, viewer } = session;
  const record = (editor, editedAt, diff) =>
    issue.edits.unshift(world.add('UserContentEdit', 'UCE', { editor, editedAt, diff }));
  if (issue.edits.length === 0) record(issue.author, issue.createdAt, issue.body);
  Object.assign(issue, { body: body.trim(), editor: viewer, lastEditedAt: world.now() });
  record(viewer, issue.lastEditedAt, issue.body);
  touch(world, issue);
}

export function updateIssue(session, issue, { title, body, ...metadata }) {
  const changesText = title !== undefined || body !== undefined;
  checkAuthorOr(session, issue, changesText ? 'WRITE' : 'TRIAGE', 'UpdateIssue');
  checkText({ title, body });
  checkMetadata(issue.repository, metadata, issue);
  setText(session, issue, { title, body });
  setMetadata(session, issue, metadata);
}

/** Adds to, or takes from, `labels` or `assignees`. */
export function changeSet(session, issue, property, { add = [], take = [] }) {
  checkWrite(
    session,
    issue.repository,
    'TRIAGE',
    property === 'labels' ? 'AddLabelsToLabelable' : 'AddAssigneesToAssignable',
  );
  updateIssue(session, issue, { [property]: [...issue[property], ...add].filter((member) => !take.includes(member)) });
}

export function closeIssue(session, issue, { stateReason, duplicateOf = null } = {}) {
  checkAuthorOr(session, issue, 'TRIAGE', 'CloseIssue');
  const reason = stateReason ?? (duplicateOf ? 'DUPLICATE' : 'COMPLETED');
  if (duplicateOf === issue) unprocessable('An issue cannot be a duplicate of itself');
  if (duplicateOf && reason !== 'DUPLICATE') unprocessable('A duplicate issue needs the state reason DUPLICATE');
  if (issue.state === 'CLOSED' && issue.stateReason === reason) return;
  const wasOpen = issue.state === 'OPEN';
  Object.assign(issue, {
    state: 'CLOSED',
    stateReason: reason,
    duplicateOf,
    closedAt: issue.closedAt ?? session.world.now(),
  });
  if (duplicateOf) addEvent(session, issue, 'MarkedAsDuplicateEvent', { canonical: duplicateOf, duplicate: issue });
  addEvent(session, issue, 'ClosedEvent', { stateReason: reason, duplicateOf, closer: null, closable: issue });
  if (wasOpen) onIssueClosed(session, issue);
}

export function reopenIssue(session, issue) {
  checkAuthorOr(session, issue, 'TRIAGE', 'ReopenIssue');
  if (issue.state === 'OPEN') return;
  Object.assign(issue, { state: 'OPEN', stateReason: 'REOPENED', duplicateOf: null, closedAt: null });
  addEvent(session, issue, 'ReopenedEvent', { stateReason: 'REOPENED', closable: issue });
  onIssueReopened(session, issue);
}

export function addComment(session, issue, body) {
  checkWrite(session, issue.repository, issue.locked ? 'WRITE' : 'READ', 'AddComment');
  checkName('Body', body, 65_536);
  const comment = addEvent(session, issue, 'IssueComment', { body, author: session.viewer, issue });
  issue.comments.push(comment);
  return comment;
}

export function addBlockedBy(session, issue, blocker) {
  checkWrite(session, issue.repository, 'TRIAGE', 'AddBlockedBy');
  if (issue === blocker) unprocessable('Target issue cannot be the same as the source issue');
  if (issue.blockedBy.includes(blocker)) unprocessable('Target issue has already been taken');
  if (blocker.blockedBy.includes(issue)) unprocessable('This dependency would create a cycle');
  if (Math.max(issue.blockedBy.length, blocker.blocking.length) >= MAX_DEPENDENCIES) {
    unprocessable('An issue can have a maximum of 50 dependencies in each direction');
  }
  issue.blockedBy.push(blocker);
  blocker.blocking.push(issue);
  addEvent(session, issue, 'BlockedByAddedEvent', { blockingIssue: blocker });
}

export function removeBlockedBy(session, issue, blocker) {
  checkWrite(session, issue.repository, 'TRIAGE', 'RemoveBlockedBy');
  if (!remove(issue.blockedBy, blocker)) unprocessable('The issue is not blocked by the target issue');
  remove(blocker.blocking, issue);
  addEvent(session, issue, 'BlockedByRemovedEvent', { blockingIssue: blocker });
}

function withdraw(world, issue) {
  world.nodes.delete(issue.id);
  remove(issue.repository.issues, issue);
  issue.lastUpdate = null;
  for (const other of issue.blockedBy) remove(other.blocking, issue);
  for (const other of issue.blocking) remove(other.blockedBy, issue);
}

export function deleteIssue(session, issue) {
  checkWrite(session, issue.repository, 'ADMIN', 'DeleteIssue');
  withdraw(session.world, issue);
  issue.deleted = true;
  for (const card of issue.cards) {
    session.world.nodes.delete(card.id);
    remove(card.project.cards, card);
  }
}

/** The issue gets a new id and number, and keeps only those labels that the target also has. */
export function transferIssue(session, issue, target) {
  for (const repository of [issue.repository, target]) checkWrite(session, repository, 'WRITE', 'TransferIssue');
  if (target === issue.repository) unprocessable('The issue is already in this repository');
  withdraw(session.world, issue);
  const { id: _id, seq: _seq, databaseId: _databaseId, number: _number, repository: fromRepository, ...kept } = issue;
  const labels = issue.labels.flatMap(({ name }) => target.labels.get(name.toLowerCase()) ?? []);
  issue.movedTo = addIssue(session, target, { ...kept, labels, milestone: null, blockedBy: [], blocking: [] });
  for (const card of issue.cards) card.content = issue.movedTo;
  addEvent(session, issue.movedTo, 'TransferredEvent', { fromRepository });
  return issue.movedTo;
}

export function convertToDiscussion(session, issue) {
  checkWrite(session, issue.repository, 'TRIAGE', 'ConvertIssueToDiscussion');
  Object.assign(issue, { locked: true, state: 'CLOSED', stateReason: 'COMPLETED', closedAt: session.world.now() });
  addEvent(session, issue, 'ConvertedToDiscussionEvent', { discussion: null });
}
