import { forbid, mayEditBoard } from './access.js';
import { cardOf, fieldNamed, placeCard, storeValue } from './cards.js';
import { checkLength, checkName, notFound, refuse, unprocessable } from './refusal.js';
import { addQuietEvent } from './timeline.js';
import { onCardAdded, onStatusSet } from './workflows.js';
import { remove, WEB } from './world.js';

const MAX_FIELDS = 50;
const MAX_OPTIONS = 50;
const MAX_CARDS = 50_000;

const BUILT_IN = {
  Title: 'TITLE',
  Assignees: 'ASSIGNEES',
  Labels: 'LABELS',
  Milestone: 'MILESTONE',
  Repository: 'REPOSITORY',
};
const VALUE_KEYS = { TEXT: 'text', DATE: 'date', NUMBER: 'number', SINGLE_SELECT: 'singleSelectOptionId' };

export function checkBoardWrite(session, board, action) {
  if (!mayEditBoard(session, board)) forbid(session, action);
}

/** An option that comes without its id is a new one, even under an old name. */
function toOptions(world, given, old = []) {
  if (!given?.length) unprocessable('A single select field needs at least one option');
  if (given.length > MAX_OPTIONS) unprocessable('A field can have a maximum of 50 options');
  if (new Set(given.map(({ name }) => name)).size < given.length) unprocessable('Option names must be unique');
  for (const { id, name } of given) {
    checkName('Option name', name, 255);
    if (id && !old.some((option) => option.id === id)) unprocessable(`The option ${id} does not belong to the field`);
  }
  return given.map(({ id, name, color = 'GRAY', description = '' }) => {
    const option = old.find((kept) => kept.id === id) ?? { id: world.nextSeq().toString(16).padStart(8, 'f') };
    return Object.assign(option, { name, nameHTML: name, color, description });
  });
}

export function addField(world, board, name, dataType, options?) {
  const [type, prefix] = options ? ['ProjectV2SingleSelectField', 'PVTSSF'] : ['ProjectV2Field', 'PVTF'];
  const field = world.add(type, prefix, {
    project: board,
    name,
    dataType,
    options,
    isIssueField: false,
    issueField: null,
  });
  board.fields.push(field);
  return field;
}

/** A board as GitHub makes it. `statuses` runs from the first column to the one that means done. */
export function addBoard(world, owner, { statuses = ['Todo', 'In Progress', 'Done'], automation, ...fields } = {}) {
  const number = owner.boards.length + 1;
  const board = world.add('ProjectV2', 'PVT', {
    owner,
    number,
    title: 'Debt',
    url: `${WEB}/${owner.__typename === 'User' ? 'users' : 'orgs'}/${owner.login}/projects/${number}`,
    public: false,
    closed: false,
    shortDescription: null,
    fields: [],
    cards: [],
    statusUpdates: [],
    readers: new Set(),
    automation: { itemClosed: true, ...automation },
    ...fields,
  });
  for (const [name, dataType] of Object.entries(BUILT_IN)) addField(world, board, name, dataType);
  const options = toOptions(
    world,
    statuses.map((name) => ({ name })),
  );
  board.statusField = addField(world, board, 'Status', 'SINGLE_SELECT', options);
  board.workflowOptions = { itemAdded: options[0].id, itemReopened: options[0].id, itemClosed: options.at(-1).id };
  owner.boards.push(board);
  return board;
}

function checkFieldName(board, name, self?) {
  checkName('Name', name, 255);
  if ((fieldNamed(board, name) ?? self) !== self) unprocessable('Name has already been taken');
}

export function createField(session, board, { name, dataType, singleSelectOptions }) {
  checkBoardWrite(session, board, 'CreateProjectV2Field');
  checkFieldName(board, name);
  if (!VALUE_KEYS[dataType]) refuse('NOT_IMPLEMENTED', `The sandbox has no ${dataType} fields.`);
  if (board.fields.length >= MAX_FIELDS) unprocessable('A project can have a maximum of 50 fields');
  const options = dataType === 'SINGLE_SELECT' ? toOptions(session.world, singleSelectOptions) : undefined;
  return addField(session.world, board, name, dataType, options);
}

export function updateField(session, field, { name, singleSelectOptions }) {
  const board = field.project;
  checkBoardWrite(session, board, 'UpdateProjectV2Field');
  if (field.isIssueField) unprocessable('An issue field cannot be updated through a project');
  if (name) checkFieldName(board, name, field);
  if (singleSelectOptions) {
    if (!field.options) unprocessable('Only a single select field has options');
    const old = field.options;
    field.options = toOptions(session.world, singleSelectOptions, old);
    const lost = old.filter((option) => !field.options.includes(option));
    if (lost.length > 0)
      for (const { values } of board.cards) if (lost.includes(values.get(field)?.option)) values.delete(field);
  }
  field.name = name ?? field.name;
}

export function deleteField(session, field) {
  const board = field.project;
  checkBoardWrite(session, board, 'DeleteProjectV2Field');
  if (field === board.statusField || !VALUE_KEYS[field.dataType]) unprocessable('Only custom fields can be deleted');
  remove(board.fields, field);
  session.world.nodes.delete(field.id);
  for (const card of board.cards) card.values.delete(field);
}

/** Adding twice returns the first card, unless `refuseSecondAdd` asks for GitHub's other answer. */
export function addCard(session, board, issue) {
  checkBoardWrite(session, board, 'AddProjectV2ItemById');
  const existing = cardOf(issue, board);
  if (existing && session.world.settings.refuseSecondAdd) unprocessable('Content already exists in this project');
  if (existing) return existing;
  if (board.cards.length >= MAX_CARDS) unprocessable('Projects cannot have more than 50000 items');
  const card = placeCard(session, board, issue);
  onCardAdded(session, card);
  return card;
}

function contentFor(field, value) {
  const key = VALUE_KEYS[field.dataType];
  const given = Object.keys(value).filter((name) => (value[name] ?? null) !== null);
  if (given.length !== 1 || given[0] !== key) {
    unprocessable(`Did not receive a ${key} value to update a field of type ${field.dataType.toLowerCase()}`);
  }
  checkLength('Text', value.text, 1024);
  if (key === 'date') return { date: value.date.slice(0, 10) };
  if (!field.options) return value[key] === '' ? null : { [key]: value[key] };
  const option = field.options.find(({ id }) => id === value[key]);
  return option ? { option } : unprocessable('The single select option Id does not belong to the field');
}

/** `value` is a ProjectV2FieldValue, or null to clear the field. */
export function setCardValue(session, card, field, value) {
  checkBoardWrite(session, card.project, 'UpdateProjectV2ItemFieldValue');
  if (field.project !== card.project) notFound(`a node with the global id of '${field.id}'`);
  if (!VALUE_KEYS[field.dataType])
    unprocessable(`The field of type ${field.dataType.toLowerCase()} is currently not supported`);
  if (field.isIssueField) unprocessable('An issue field cannot be set on a project item. Use setIssueFieldValue.');
  if (card.isArchived) unprocessable('The item is archived and cannot be updated');
  const content = value && contentFor(field, value);
  const changed = storeValue(session, card, field, content);
  if (changed && content && field === card.project.statusField) onStatusSet(session, card, content.option);
}

/** The ProjectV2FieldValue for what a person would type or pick. */
export function typedValue(field, shown) {
  if (shown === null) return null;
  return {
    [VALUE_KEYS[field.dataType]]: field.options
      ? (field.options.find(({ name }) => name === shown)?.id ?? shown)
      : shown,
  };
}

export function setArchived(session, card, isArchived) {
  checkBoardWrite(session, card.project, 'ArchiveProjectV2Item');
  return Object.assign(card, { isArchived, updatedAt: session.world.now() });
}

export function deleteCard(session, card) {
  checkBoardWrite(session, card.project, 'DeleteProjectV2Item');
  session.world.nodes.delete(card.id);
  remove(card.project.cards, card);
  remove(card.content.cards, card);
  addQuietEvent(session, card.content, 'RemovedFromProjectV2Event', { project: card.project, wasAutomated: false });
}
