import { addQuietEvent } from './timeline.js';

export const fieldNamed = (board, name) =>
  board.fields.find((field) => field.name.toLowerCase() === name.toLowerCase());

export const cardOf = (issue, board) => issue.cards.find((card) => card.project === board);

/** As a person reads it on the board: an option's name, or the text, date or number. */
export const shownValue = (value) => value.option?.name ?? value.text ?? value.date ?? value.number;

export function placeCard(session, board, issue) {
  const { world, viewer } = session;
  const fields = { project: board, content: issue, creator: viewer, isArchived: false, values: new Map() };
  const card = world.add('ProjectV2Item', 'PVTI', { ...fields, listedFrom: world.listedFrom() });
  board.cards.push(card);
  issue.cards.push(card);
  addQuietEvent(session, issue, 'AddedToProjectV2Event', { project: board, wasAutomated: session.isWorkflow === true });
  return card;
}

const VALUE_TYPES = { TEXT: 'Text', DATE: 'Date', NUMBER: 'Number', SINGLE_SELECT: 'SingleSelect' };

/** `content` is `{ option }`, `{ text }`, `{ date }`, `{ number }` or null. Returns whether anything changed. */
export function storeValue(session, card, field, content) {
  const { world, viewer } = session;
  const previous = card.values.get(field);
  const [before, after] = [previous, content].map((value) => (value ? shownValue(value) : ''));
  if (before === after) return false;
  card.updatedAt = world.now();
  if (content) {
    const type = `ProjectV2ItemField${VALUE_TYPES[field.dataType]}Value`;
    card.values.set(
      field,
      world.add(type, 'PVTFV', { ...content, field, item: card, project: card.project, creator: viewer }),
    );
  } else {
    card.values.delete(field);
  }
  if (previous) world.nodes.delete(previous.id);
  if (field === card.project.statusField) {
    const change = { project: card.project, previousStatus: before, status: after };
    addQuietEvent(session, card.content, 'ProjectV2ItemStatusChangedEvent', {
      ...change,
      wasAutomated: session.isWorkflow === true,
    });
  }
  return true;
}
