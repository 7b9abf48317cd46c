import { cardOf, placeCard, storeValue } from './cards.js';
import { addEvent } from './timeline.js';

export const WORKFLOW_NAMES = {
  itemAdded: 'Item added to project',
  itemClosed: 'Item closed',
  itemReopened: 'Item reopened',
  autoClose: 'Auto-close issue',
  autoAdd: 'Auto-add to project',
  autoArchive: 'Auto-archive items',
};

/** Runs a workflow that is switched on: at once, or from the backlog, where it can overtake later writes. */
function trigger({ world }, board, workflow, act) {
  if (!board.automation[workflow]) return;
  const run = () => act({ world, viewer: world.actor('github-project-automation[bot]'), isWorkflow: true });
  if (world.settings.slowWorkflows) world.backlog.push(run);
  else run();
}

/** Workflows point at options by id, so they stop working when the options are replaced without their ids. */
function moveOn(session, card, workflow) {
  const { statusField, workflowOptions } = card.project;
  trigger(session, card.project, workflow, (automation) => {
    const option = statusField.options.find(({ id }) => id === workflowOptions[workflow]);
    if (option && !card.isArchived) storeValue(automation, card, statusField, { option });
  });
}

export const onCardAdded = (session, card) => moveOn(session, card, 'itemAdded');

export function onIssueCreated(session, issue) {
  for (const board of issue.repository.owner.boards) {
    trigger(session, board, 'autoAdd', (automation) => {
      if (!issue.deleted && !cardOf(issue, board)) onCardAdded(automation, placeCard(automation, board, issue));
    });
  }
}

export function onIssueClosed(session, issue) {
  for (const card of issue.cards) {
    moveOn(session, card, 'itemClosed');
    trigger(session, card.project, 'autoArchive', () => (card.isArchived = true));
  }
}

export function onIssueReopened(session, issue) {
  for (const card of issue.cards) moveOn(session, card, 'itemReopened');
}

export function onStatusSet(session, card, option) {
  const { project: board, content: issue } = card;
  if (option.id !== board.workflowOptions.itemClosed) return;
  trigger(session, board, 'autoClose', (automation) => {
    if (issue.state !== 'OPEN') return;
    Object.assign(issue, { state: 'CLOSED', stateReason: 'COMPLETED', closedAt: automation.world.now() });
    // The event names whoever moved the card; only its closer shows that a workflow did the closing.
    addEvent(session, issue, 'ClosedEvent', {
      stateReason: 'COMPLETED',
      duplicateOf: null,
      closer: board,
      closable: issue,
    });
    onIssueClosed(automation, issue);
  });
}
