import { z } from 'zod';

/** `.invalid` is reserved, so the address can never be anyone's. */
export const MARKER_SITE = 'https://debtsync.invalid/';

const entity = z.object({ id: z.string() });

export const attachment = entity.extend({ url: z.string(), metadata: z.record(z.string(), z.unknown()) });
export type Attachment = z.infer<typeof attachment>;
export const ATTACHMENT = 'id url metadata';

/** Seen from the issue that is blocked, or that the other duplicates. */
export const inboundRelation = entity.extend({ type: z.string(), issue: entity });
export const INBOUND_RELATION = 'id type issue { id }';

export const outboundRelation = z.object({
  type: z.string(),
  relatedIssue: entity.extend({ identifier: z.string(), url: z.string(), state: z.object({ type: z.string() }) }),
});
export const OUTBOUND_RELATION = 'type relatedIssue { id identifier url state { type } }';

const firstFew = <Node extends z.ZodType>(node: Node) =>
  z.object({ nodes: z.array(node), pageInfo: z.object({ hasNextPage: z.boolean() }) });

export const issueRecord = entity.extend({
  identifier: z.string(),
  url: z.string(),
  title: z.string(),
  description: z.string().nullable(),
  priority: z.number(),
  dueDate: z.string().nullable(),
  createdAt: z.string(),
  updatedAt: z.string(),
  archivedAt: z.string().nullable(),
  trashed: z.boolean().nullable(),
  completedAt: z.string().nullable(),
  canceledAt: z.string().nullable(),
  autoClosedAt: z.string().nullable(),
  labelIds: z.array(z.string()),
  team: entity,
  state: entity.extend({ type: z.string() }),
  assignee: entity.extend({ displayName: z.string() }).nullable(),
  project: entity.nullable(),
  projectMilestone: z.object({ name: z.string() }).nullable(),
  attachments: firstFew(attachment),
  inverseRelations: firstFew(inboundRelation),
  relations: firstFew(outboundRelation),
});

/** An issue as Linear gives it. */
export type IssueRecord = z.infer<typeof issueRecord>;

export const ONLY_MARKERS = `filter: { url: { startsWith: "${MARKER_SITE}" } }`;

/** Nested pages are small, because each multiplies the cost of a listing. Archiving an issue archives what they hold. */
export const ISSUE_FRAGMENT = `fragment Synced on Issue {
  id identifier url title description priority dueDate labelIds
  createdAt updatedAt archivedAt trashed completedAt canceledAt autoClosedAt
  team { id } state { id type } assignee { id displayName } project { id } projectMilestone { name }
  attachments(first: 2, includeArchived: true, ${ONLY_MARKERS}) { nodes { ${ATTACHMENT} } pageInfo { hasNextPage } }
  inverseRelations(first: 10, includeArchived: true) { nodes { ${INBOUND_RELATION} } pageInfo { hasNextPage } }
  relations(first: 3, includeArchived: true) { nodes { ${OUTBOUND_RELATION} } pageInfo { hasNextPage } }
}`;
