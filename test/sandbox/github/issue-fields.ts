import { checkWrite } from './access.js';
import { addField } from './boards.js';
import { notFound, unprocessable } from './refusal.js';
import { touch } from './timeline.js';

/** The name of each type in the schema, and the input that sets a value of it. */
const KINDS = {
  TEXT: ['Text', 'textValue'],
  DATE: ['Date', 'dateValue'],
  NUMBER: ['Number', 'numberValue'],
  SINGLE_SELECT: ['SingleSelect', 'singleSelectOptionId'],
};

export const ISSUE_FIELD_TYPES = Object.values(KINDS).map(([kind]) => `IssueField${kind}`);

/** Gives the board's owner an issue field, and shows it on the board, where it lists no options. */
export function addIssueField(world, board, name, dataType, optionNames) {
  const options = optionNames?.map((option) => world.add('IssueFieldSingleSelectOption', 'IFSSO', { name: option }));
  const issueField = world.add(`IssueField${KINDS[dataType][0]}`, 'IF', {
    owner: board.owner,
    name,
    dataType,
    options,
  });
  return Object.assign(addField(world, board, name, dataType, options && []), { isIssueField: true, issueField });
}

/** `input` is an IssueFieldCreateOrUpdateInput. */
export function setIssueFieldValue(session, issue, field, input) {
  checkWrite(session, issue.repository, 'TRIAGE', 'SetIssueFieldValue');
  if (field.owner !== issue.repository.owner) notFound(`a node with the global id of '${field.id}'`);
  const [kind, key] = KINDS[field.dataType];
  const value = field.options ? field.options.find(({ id }) => id === input[key])?.name : input[key];
  if (!input.delete && (value ?? null) === null) unprocessable(`Did not receive a valid ${key}`);
  issue.fieldValues ??= new Map();
  if (input.delete) issue.fieldValues.delete(field);
  else issue.fieldValues.set(field, session.world.add(`IssueField${kind}Value`, 'IFV', { field, value, name: value }));
  touch(session.world, issue);
}

/** The input for what a person would type or pick. */
export function typedIssueFieldValue({ dataType, options }, shown) {
  if (shown === null) return { delete: true };
  return { [KINDS[dataType][1]]: options ? options.find(({ name }) => name === shown)?.id : shown };
}
