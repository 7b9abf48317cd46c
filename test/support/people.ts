import { fieldNamed } from '../sandbox/github/cards.js';

/**
 * What a person can see and do in each tracker, under one set of names, so that one test serves for all of them.
 * An issue is `{ id, ref, title, body, state: open | done | dropped, priority, target, owners, labels, blockedBy }`.
 */

const LEVELS = [null, 'P0', 'P1', 'P2', 'P3'];
const MARKER = /\s*<!-- debtsync[^>]*-->/g;

export function githubPerson({ github }, hasBoard) {
  const maria = github.as('maria');
  const view = (issue) => ({
    id: issue.id,
    ref: `#${issue.number}`,
    title: issue.title,
    body: issue.body,
    state: issue.state === 'OPEN' ? 'open' : issue.stateReason === 'COMPLETED' ? 'done' : 'dropped',
    priority: issue.labels.find((label) => label.startsWith('priority: '))?.slice(-2) ?? null,
    target: issue.board?.Target ?? null,
    column: issue.board?.Status ?? null,
    owners: issue.assignees,
    labels: issue.labels,
    blockedBy: issue.blockedBy.map((number) => github.issue(number).id),
  });
  function schedule(issue, day) {
    if (!fieldNamed(github.board(), 'Target')) maria.createField('Target', 'DATE');
    maria.setField(issue, 'Target', day);
  }
  return {
    issues: () => github.state().issues.map(view),
    open: (title, body = '') => view(maria.createIssue({ title, body })),
    close: (issue) => maria.close(issue),
    drop: (issue) => maria.close(issue, 'NOT_PLANNED'),
    reopen: (issue) => maria.reopen(issue),
    retitle: (issue, title) => maria.edit(issue, { title }),
    rewrite: (issue, body) => maria.edit(issue, { body }),
    assign: (issue, login) => maria.assign(issue, login),
    reassign: (issue, login) => maria.edit(issue, { assignees: [login] }),
    label: (issue, name) => maria.label(issue, name),
    prioritise(issue, priority) {
      const before = github.issue(issue).labels.filter((label) => label.startsWith('priority: '));
      maria.unlabel(issue, ...before);
      maria.label(issue, `priority: ${priority}`);
    },
    schedule: hasBoard ? schedule : null,
    start: hasBoard ? (issue) => maria.moveCard(issue, 'In Progress') : null,
    comment: (issue, text) => maria.comment(issue, text),
    commentsOn: (issue) => github.issue(issue).comments,
    delete: (issue) => maria.delete(issue),
    transfer(issue) {
      github.addRepository(`acme/elsewhere-${issue.ref.slice(1)}`);
      maria.transfer(issue, `acme/elsewhere-${issue.ref.slice(1)}`);
    },
    stripLabel: (issue) => maria.unlabel(issue, 'debtsync'),
    deleteMarker: (issue) => maria.edit(issue, { body: (body) => body.replace(MARKER, '') }),
    closeAsDuplicate: (issue, survivor) => maria.closeAsDuplicate(issue, survivor),
    letGoStale(issue) {
      const bot = github.as('github-actions[bot]');
      bot.label(issue, 'stale');
      bot.close(issue, 'NOT_PLANNED');
    },
  };
}

export function linearPerson({ linear }) {
  const maria = linear.as('maria');
  const view = (issue) => ({
    id: issue.id,
    ref: issue.identifier,
    title: issue.title,
    body: issue.description ?? '',
    state: { completed: 'done', canceled: 'dropped', duplicate: 'dropped' }[issue.stateType] ?? 'open',
    priority: LEVELS[issue.priority],
    target: issue.dueDate ?? null,
    column: issue.state,
    owners: issue.assignee ? [issue.assignee.split('@')[0]] : [],
    labels: issue.labels,
    blockedBy: issue.blockedBy,
  });
  const edit = ({ id }, fields) => maria.edit(id, fields);
  const assign = (issue, login) =>
    edit(issue, { assignee: linear.workspace.users.find(({ displayName }) => displayName === login).name });
  const labelsOf = ({ id }) => linear.issue(id).labels;
  return {
    issues: () =>
      linear
        .state()
        .issues.filter(({ trashed, identifier }) => !trashed && identifier.startsWith('ENG-'))
        .map(view),
    open: (title, description = '') => view(linear.issue(maria.create({ title, description }).id)),
    close: (issue) => edit(issue, { state: 'Done' }),
    drop: (issue) => edit(issue, { state: 'Canceled' }),
    reopen: (issue) => edit(issue, { state: 'Todo' }),
    retitle: (issue, title) => edit(issue, { title }),
    rewrite: (issue, change) => edit(issue, { description: change(linear.issue(issue.id).description ?? '') }),
    assign,
    reassign: assign,
    label: (issue, name) => edit(issue, { labels: [...new Set([...labelsOf(issue), name])] }),
    prioritise: (issue, priority) => edit(issue, { priority: LEVELS.indexOf(priority) }),
    schedule: (issue, dueDate) => edit(issue, { dueDate }),
    start: (issue) => edit(issue, { state: 'In Progress' }),
    comment: ({ id }, text) => maria.comment(id, text),
    commentsOn: ({ id }) => linear.workspace.get('Issue', id).comments.map(({ body }) => body),
    delete: ({ id }) => maria.trash(id),
    transfer: ({ id }) => maria.move(id),
    stripLabel: (issue) => edit(issue, { labels: labelsOf(issue).filter((name) => name !== 'tech-debt') }),
    deleteMarker: ({ id }) => maria.deleteAttachments(id),
    closeAsDuplicate: (issue, survivor) => maria.relate(issue.id, 'duplicate', survivor.id),
    letGoStale: ({ id }) => linear.autoClose(id),
  };
}
