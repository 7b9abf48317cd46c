import { z } from 'zod';
import type { GitHubGraphError } from '../../services/github/failures.js';
import type { ServerFeatures } from './features.js';

/** A connection's members. One that the token may not see comes as null, and is left out. */
export const nodesOf = <T>(node: z.ZodType<T>) =>
  z.object({ nodes: z.array(node.nullable()) }).transform(({ nodes }) => nodes.filter((each) => each !== null));

export const actor = z.object({ __typename: z.string(), login: z.string() }).nullable();
export type Actor = NonNullable<z.infer<typeof actor>>;

const state = { state: z.enum(['OPEN', 'CLOSED']), stateReason: z.string().nullable() };
const handle = { id: z.string(), number: z.number(), url: z.string() };

const fieldValue = z.object({
  name: z.string().nullish(),
  text: z.string().nullish(),
  date: z.string().nullish(),
  number: z.union([z.number(), z.bigint()]).nullish(),
});

const cardValue = fieldValue
  .extend({ issueFieldValue: fieldValue.nullish() })
  .nullable()
  .transform((value) => value?.issueFieldValue ?? value)
  .transform((value) => value?.name ?? value?.text ?? value?.date?.slice(0, 10) ?? value?.number?.toString() ?? null);

const card = z.object({
  id: z.string(),
  createdAt: z.string(),
  isArchived: z.boolean(),
  project: z.object({ id: z.string() }),
});

/** Its values come under the aliases that the board gave them, each as a person would read it. */
export const cardNode = card
  .catchall(cardValue)
  .transform(({ id, createdAt, isArchived, project, ...values }) => ({ id, createdAt, isArchived, project, values }));
export type CardNode = z.infer<typeof cardNode>;

export const issueNode = z.object({
  ...handle,
  ...state,
  title: z.string(),
  body: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  closedAt: z.string().nullable(),
  lastEditedAt: z.string().nullable(),
  viewerDidAuthor: z.boolean(),
  authorAssociation: z.string(),
  author: actor,
  editor: actor,
  repository: z.object({ id: z.string() }),
  milestone: z.object({ title: z.string() }).nullable(),
  labels: nodesOf(z.object({ id: z.string(), name: z.string() })),
  assignees: nodesOf(z.object({ id: z.string(), login: z.string() })),
  endings: nodesOf(
    z.object({
      __typename: z.string(),
      actor: actor.optional(),
      closer: z.object({ __typename: z.string() }).nullish(),
    }),
  ),
  blockedBy: nodesOf(z.object({ id: z.string() })).optional(),
  duplicateOf: z.object({ ...handle, ...state, repository: z.object({ nameWithOwner: z.string() }) }).nullish(),
  projectItems: nodesOf(cardNode).nullish(),
  moves: nodesOf(
    z.object({ status: z.string(), wasAutomated: z.boolean(), project: z.object({ id: z.string() }).nullable() }),
  ).optional(),
});
export type IssueNode = z.infer<typeof issueNode>;

/** The part of an issue that can change while its `updatedAt` stands, or is not known not to. */
export const undatedNode = issueNode.pick({
  id: true,
  updatedAt: true,
  authorAssociation: true,
  author: true,
  milestone: true,
  blockedBy: true,
  duplicateOf: true,
  projectItems: true,
  moves: true,
});

export const undatedFields = (features: ServerFeatures): string => `
    id updatedAt authorAssociation
    author { __typename login }
    milestone { title }
    ${features.has('blockedBy') ? 'blockedBy(first: 50) { nodes { id } }' : ''}
    ${features.has('duplicateOf') ? 'duplicateOf { id number url state stateReason repository { nameWithOwner } }' : ''}`;

/** Each list is as long as GitHub lets it be, so none needs a second page. */
export const issueFields = (features: ServerFeatures): string => `${undatedFields(features)}
    number url title body state stateReason createdAt closedAt lastEditedAt viewerDidAuthor
    editor { __typename login }
    repository { id }
    labels(first: 100) { nodes { id name } }
    assignees(first: 10) { nodes { id login } }
    endings: timelineItems(last: 2, itemTypes: [CLOSED_EVENT, CONVERTED_TO_DISCUSSION_EVENT]) {
      nodes { __typename ... on ClosedEvent { actor { __typename login } closer { __typename } } }
    }`;

const REFERENCES = new Set<unknown>(['closer', 'blockedBy', 'duplicateOf', 'projectItems', 'moves']);

export const isHidden = ({ type }: GitHubGraphError): boolean => type === 'NOT_FOUND' || type === 'FORBIDDEN';

/** An issue may point to a repository or board that the token cannot see. The issue itself is still whole. */
export const refersToHidden = (error: GitHubGraphError): boolean =>
  isHidden(error) && (error.path ?? []).some((mutationFor) => REFERENCES.has(mutationFor));
