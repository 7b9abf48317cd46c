import { type Finding, runFinding } from '../model/finding.js';
import { type Field, type Issue, isEmpty, isSet, type Value } from '../model/issue.js';
import type { Item } from '../model/item.js';
import { listOf } from '../model/words.js';
import type { Dispute } from './merge.js';
import { quoted } from './step.js';

const EXCERPT_LENGTH = 80;

const NOUNS: Partial<Record<Field, string>> = { body: 'text', owners: 'owner', dependsOn: 'dependencies' };
const nounOf = (field: Field): string => NOUNS[field] ?? field.replace(/^field:/, '');

const excerpt = (text: string): string =>
  `"${text.length > EXCERPT_LENGTH ? `${Array.from(text).slice(0, EXCERPT_LENGTH).join('')}…` : text}"`;

/** The first line of one text that the other lacks. */
function lineOnlyIn(text: Value, other: Value): string {
  const letters = (line: string) => line.replace(/\[[xX]\]|[^\p{L}\p{N}]/gu, '');
  const theirs = letters(String(other ?? ''));
  const lines = String(text ?? '').split('\n');
  const own = lines.find((line) => !theirs.includes(letters(line)));
  return own === undefined ? 'no such line' : excerpt(own.trim());
}

function said(field: Field, value: Value, other: Value, refOf: (id: string) => string): string {
  if (field === 'body') return lineOnlyIn(value, other);
  if (value === null || isEmpty(value)) return 'none';
  if (isSet(value)) return listOf(field === 'dependsOn' ? value.map(refOf) : value);
  if (field === 'status') return value.replace('_', ' ');
  return field === 'priority' || field === 'target' ? value : excerpt(value);
}

function bothSides(
  item: Item,
  issue: Issue,
  { trackerField, wanted, held }: Dispute,
  refOf: (id: string) => string,
): string {
  const { field } = trackerField;
  if (trackerField.id === 'state' && issue.closure) {
    const how = held === 'dropped' ? 'closed as not planned' : 'closed';
    return `is ${said(field, item.status, held, refOf)} in the document, but ${issue.ref} is ${how}`;
  }
  // The document's title opens the message. The issue's is given whole, to be copied.
  if (field === 'title') return `is titled "${String(held)}" in ${issue.ref}`;
  const theirs = said(field, held, wanted, refOf);
  const ours = said(
    field,
    field === 'status' ? item.status : field === 'priority' ? item.priority : wanted,
    held,
    refOf,
  );
  if (trackerField.id === 'state') return `is ${ours} in the document, but ${issue.ref} is ${theirs}`;
  const where = trackerField.id === 'body' ? issue.ref : `${issue.ref} (${trackerField.name})`;
  return `has ${nounOf(field)} ${ours} in the document, but ${theirs} in ${where}`;
}

export interface Settlement {
  /** How to take the tracker's value. */
  accept: string;
  refOf: (id: string) => string;
}

/** Both values, and both ways to settle it. */
export function disputeFinding(item: Item, issue: Issue, dispute: Dispute, { accept, refOf }: Settlement): Finding {
  const why = dispute.hasBaseline ? 'Both have changed' : 'Nothing records which of them changed';
  const cause = dispute.kind === 'conflict' ? ` ${why}, so neither was touched.` : '';
  const overrule = `debtsync sync --prefer doc --item ${item.path}:${item.line}`;
  if (dispute.kind === 'undone') {
    const otherwise = issue.closure
      ? 'If it is no item, ignore it in the document'
      : 'To keep it so, change the document';
    const message = `${quoted(item)} ${bothSides(item, issue, dispute, refOf)}, since a run was undone.`;
    return runFinding(
      'undone',
      item,
      `${message} ${otherwise}; to follow the document again, run "${overrule}".`,
      dispute.trackerField.field,
    );
  }
  const remedy = `To accept that, ${accept}; to undo it, run "${overrule}".`;
  const message = `${quoted(item)} ${bothSides(item, issue, dispute, refOf)}.${cause} ${remedy}`;
  return runFinding(dispute.kind, item, message, dispute.trackerField.field);
}
