import { z } from 'zod';
import { ServiceError } from '../../../model/errors.js';
import { checked, type GitHubClient } from '../../../services/github/client.js';
import { nodesOf } from '../issue-node.js';
import type { FieldType } from './value-mapping.js';

const option = z.object({ id: z.string(), name: z.string(), color: z.string(), description: z.string() });

/** A field that the organisation defines for all its issues. A board only shows it, and lists none of its options. */
const issueField = z.object({
  id: z.string().optional(),
  options: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
});

export const boardField = z.object({
  id: z.string(),
  name: z.string(),
  dataType: z.string(),
  createdAt: z.string(),
  options: z.array(option).optional(),
  isIssueField: z.boolean().optional(),
  issueField: issueField.nullish(),
});
export type BoardField = z.infer<typeof boardField>;

export const optionsOf = (field: BoardField | undefined) => field?.issueField?.options ?? field?.options;

const FIELD = `
  ... on ProjectV2FieldCommon { id name dataType createdAt }
  ... on ProjectV2SingleSelectField { options { id name color description } }`;

const ISSUE_FIELD = `
  ... on ProjectV2Field { isIssueField issueField { ... on Node { id } } }
  ... on ProjectV2SingleSelectField {
    isIssueField issueField { ... on Node { id } ... on IssueFieldSingleSelect { options { id name } } }
  }`;

/** A board has at most 50. */
export const selectFields = (withIssueFields: boolean): string =>
  `fields(first: 100) { nodes { ${FIELD} ${withIssueFields ? ISSUE_FIELD : ''} } }`;

const VALUE = `
  ... on ProjectV2ItemFieldSingleSelectValue { name }
  ... on ProjectV2ItemFieldTextValue { text }
  ... on ProjectV2ItemFieldDateValue { date }
  ... on ProjectV2ItemFieldNumberValue { number }`;

const ISSUE_FIELD_VALUE = `... on ProjectV2ItemIssueFieldValue { issueFieldValue {
  ... on IssueFieldSingleSelectValue { name }
  ... on IssueFieldTextValue { text: value }
  ... on IssueFieldDateValue { date: value }
  ... on IssueFieldNumberValue { number: value }
} }`;

/** What to select of a card, to get each field's value under its alias. */
export function selectCard(values: readonly { alias: string; name: string; field: BoardField | undefined }[]): string {
  const selections = values.map(
    ({ alias, name, field }) =>
      `${alias}: fieldValueByName(name: ${JSON.stringify(name)}) { ${field?.isIssueField ? ISSUE_FIELD_VALUE : VALUE} }`,
  );
  return `id createdAt isArchived project { id } ${selections.join(' ')}`;
}

const select = `projectV2Field { ${FIELD} }`;
const payload = z.object({ projectV2Field: boardField });

export const named = <T extends { name: string }>(all: readonly T[] | undefined, name: string): T | undefined =>
  all?.find((each) => each.name === name) ?? all?.find((each) => each.name.toLowerCase() === name.toLowerCase());

const newOption = (name: string) => ({ name, color: 'GRAY', description: '' });

async function readField(client: GitHubClient, boardId: string, name: string): Promise<BoardField | undefined> {
  const document = `query BoardFields($id: ID!) { node(id: $id) { ... on ProjectV2 { ${selectFields(false)} } } }`;
  const shape = z.object({ node: z.object({ fields: nodesOf(boardField) }) });
  return named((await client.query(document, { id: boardId }, shape)).node.fields, name);
}

export async function createField(
  client: GitHubClient,
  projectId: string,
  { name, type, options }: { name: string; type: FieldType; options: readonly string[] },
): Promise<BoardField> {
  const singleSelectOptions = type === 'SINGLE_SELECT' ? options.map(newOption) : undefined;
  const input = { projectId, name, dataType: type, singleSelectOptions };
  try {
    return (await client.mutateOne({ name: 'createProjectV2Field', input, select }, payload)).projectV2Field;
  } catch (error) {
    if (!(error instanceof ServiceError) || error.kind === 'throttled') throw error;
    // Another project may have made it since we looked, or only the reply was lost.
    const found = await readField(client, projectId, name);
    if (!found) throw error;
    return found;
  }
}

/**
 * GitHub can only replace a field's options, and clears from every card an option that is not sent back with its id.
 * So they are read again just before. A server too old to take ids refuses the mutation, and nothing is lost.
 */
export async function addOptions(
  client: GitHubClient,
  boardId: string,
  field: BoardField,
  names: readonly string[],
): Promise<BoardField> {
  let fresh = field;
  const [result] = await client.mutateFresh(1, async () => {
    const found = await readField(client, boardId, field.name);
    if (!found?.options) throw new ServiceError('permanent', 'It was changed or deleted just now.');
    fresh = found;
    const missing = names.filter((name) => !named(found.options, name));
    if (missing.length === 0) return [];
    const input = { fieldId: found.id, singleSelectOptions: [...found.options, ...missing.map(newOption)] };
    return [{ name: 'updateProjectV2Field', input, select }];
  });
  if (result?.error) throw result.error;
  return result ? checked(payload, result.data).projectV2Field : fresh;
}
