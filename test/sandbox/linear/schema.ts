import { buildSchema } from 'graphql';

const PAGING = 'first: Int, after: String, includeArchived: Boolean, orderBy: PaginationOrderBy';
const ENTITY = 'id: ID!, createdAt: DateTime!, updatedAt: DateTime!, archivedAt: DateTime';
const PAYLOAD = 'success: Boolean!, lastSyncId: Float!';
const ISSUE_INPUT = `description: String, priority: Int, estimate: Int, dueDate: TimelessDate, stateId: String,
  assigneeId: String, labelIds: [String!], projectId: String, projectMilestoneId: String, parentId: String, title: String`;
const TEXT_TESTS = `eq: String, neq: String, in: [String!], nin: [String!], eqIgnoreCase: String, startsWith: String,
  notStartsWith: String, endsWith: String, contains: String, containsIgnoreCase: String`;
const ID_TESTS = 'eq: ID, neq: ID, in: [ID!], nin: [ID!]';
const USER_TESTS = `id: IDComparator, name: StringComparator, displayName: StringComparator, email: StringComparator,
  isMe: BooleanComparator, active: BooleanComparator`;
const TEAM_TESTS = 'id: IDComparator, key: StringComparator, name: StringComparator';

const ordered = (type) => ['eq', 'neq', 'gt', 'gte', 'lt', 'lte'].map((test) => `${test}: ${type}`).join(', ');
const filter = (name, tests) => `input ${name} { ${tests}, and: [${name}!], or: [${name}!] }`;
const list = (type, more = '') => `(${PAGING}, filter: ${type}Filter ${more}): ${type}Connection!`;
const entity = (type, fields) => `
  type ${type} { ${ENTITY}, ${fields} }
  type ${type}Edge { node: ${type}!, cursor: String! }
  type ${type}Connection { nodes: [${type}!]!, edges: [${type}Edge!]!, pageInfo: PageInfo! }`;

/** The part of Linear's API that debtsync and ordinary scripts use. `test/linear-schema-check.ts` keeps it honest. */
export const schema = buildSchema(`
  scalar DateTime
  scalar DateTimeOrDuration
  scalar TimelessDate
  scalar JSONObject
  enum PaginationOrderBy { createdAt, updatedAt }
  enum IssueRelationType { blocks, duplicate, related, similar }
  type PageInfo { hasNextPage: Boolean!, hasPreviousPage: Boolean!, startCursor: String, endCursor: String }
  type Organization { id: ID!, name: String!, urlKey: String! }

  ${entity('User', 'name: String!, displayName: String!, email: String!, active: Boolean!, admin: Boolean!, app: Boolean!, guest: Boolean!, isMe: Boolean!, url: String!')}
  ${entity('WorkflowState', 'name: String!, type: String!, position: Float!, team: Team!')}
  ${entity('IssueLabel', 'name: String!, color: String!, isGroup: Boolean!, parent: IssueLabel, team: Team')}
  ${entity('ProjectMilestone', 'name: String!, project: Project!')}
  ${entity('Project', `name: String!, slugId: String!, teams${list('Team')}, projectMilestones${list('ProjectMilestone')}`)}
  ${entity('Attachment', 'title: String!, subtitle: String, url: String!, metadata: JSONObject!, issue: Issue!')}
  ${entity('IssueRelation', 'type: String!, issue: Issue!, relatedIssue: Issue!')}
  ${entity('IssueHistory', 'actor: User, updatedDescription: Boolean, descriptionUpdatedBy: [User!]')}
  ${entity('Comment', 'body: String!, user: User')}
  ${entity(
    'Team',
    `key: String!, name: String!, securitySettings: JSONObject!, defaultIssueState: WorkflowState, states${list('WorkflowState')},
    labels${list('IssueLabel')}, projects${list('Project')}, issues${list('Issue')}`,
  )}
  ${entity(
    'Issue',
    `identifier: String!, number: Float!, previousIdentifiers: [String!]!, url: String!, title: String!,
    description: String, priority: Float!, priorityLabel: String!, estimate: Float, dueDate: TimelessDate,
    trashed: Boolean, completedAt: DateTime, canceledAt: DateTime, autoClosedAt: DateTime,
    team: Team!, state: WorkflowState!, creator: User, assignee: User, parent: Issue, project: Project,
    projectMilestone: ProjectMilestone, labelIds: [String!]!, labels${list('IssueLabel')}, children${list('Issue')},
    attachments${list('Attachment')}, comments(${PAGING}): CommentConnection!, history(${PAGING}): IssueHistoryConnection!,
    relations(${PAGING}): IssueRelationConnection!, inverseRelations(${PAGING}): IssueRelationConnection!`,
  )}

  input IDComparator { ${ID_TESTS} }
  input IssueIDComparator { ${ID_TESTS} }
  input BooleanComparator { eq: Boolean, neq: Boolean }
  input StringComparator { ${TEXT_TESTS} }
  input NullableStringComparator { ${TEXT_TESTS}, null: Boolean }
  input NumberComparator { ${ordered('Float')}, in: [Float!] }
  input NullableNumberComparator { ${ordered('Float')}, in: [Float!], null: Boolean }
  input DateComparator { ${ordered('DateTimeOrDuration')} }
  input NullableDateComparator { ${ordered('DateTimeOrDuration')}, null: Boolean }
  input AttachmentCollectionFilter { some: AttachmentFilter, every: AttachmentFilter, url: StringComparator, length: NumberComparator }
  input IssueLabelCollectionFilter { some: IssueLabelFilter, every: IssueLabelFilter, name: StringComparator }
  ${filter('UserFilter', USER_TESTS)}
  ${filter('NullableUserFilter', `${USER_TESTS}, null: Boolean`)}
  ${filter('TeamFilter', TEAM_TESTS)}
  ${filter('NullableTeamFilter', `${TEAM_TESTS}, null: Boolean`)}
  ${filter('WorkflowStateFilter', 'id: IDComparator, name: StringComparator, type: StringComparator, team: TeamFilter')}
  ${filter('IssueLabelFilter', 'id: IDComparator, name: StringComparator, team: NullableTeamFilter')}
  ${filter('ProjectFilter', 'id: IDComparator, name: StringComparator, slugId: StringComparator')}
  ${filter('ProjectMilestoneFilter', 'id: IDComparator')}
  ${filter('AttachmentFilter', 'id: IDComparator, url: StringComparator, title: StringComparator')}
  ${filter(
    'IssueFilter',
    `id: IssueIDComparator, number: NumberComparator, title: StringComparator, description: NullableStringComparator,
    priority: NullableNumberComparator, createdAt: DateComparator, updatedAt: DateComparator,
    archivedAt: NullableDateComparator, team: TeamFilter, state: WorkflowStateFilter, creator: NullableUserFilter,
    assignee: NullableUserFilter, labels: IssueLabelCollectionFilter, attachments: AttachmentCollectionFilter`,
  )}

  input IssueCreateInput { id: String, teamId: String!, ${ISSUE_INPUT} }
  input IssueBatchCreateInput { issues: [IssueCreateInput!]! }
  input IssueUpdateInput { teamId: String, addedLabelIds: [String!], removedLabelIds: [String!], ${ISSUE_INPUT} }
  input IssueLabelCreateInput { name: String!, color: String, description: String, teamId: String, parentId: String, isGroup: Boolean }
  input IssueRelationCreateInput { issueId: String!, relatedIssueId: String!, type: IssueRelationType! }
  input AttachmentCreateInput { issueId: String!, url: String!, title: String!, subtitle: String, metadata: JSONObject }
  input CommentCreateInput { issueId: String, body: String }
  input ProjectCreateInput { name: String!, teamIds: [String!]! }
  input ProjectMilestoneCreateInput { name: String!, projectId: String! }

  type IssuePayload { ${PAYLOAD}, issue: Issue }
  type IssueBatchPayload { ${PAYLOAD}, issues: [Issue!]! }
  type IssueArchivePayload { ${PAYLOAD}, entity: Issue }
  type IssueLabelPayload { ${PAYLOAD}, issueLabel: IssueLabel! }
  type IssueRelationPayload { ${PAYLOAD}, issueRelation: IssueRelation! }
  type AttachmentPayload { ${PAYLOAD}, attachment: Attachment! }
  type CommentPayload { ${PAYLOAD}, comment: Comment! }
  type ProjectPayload { ${PAYLOAD}, project: Project }
  type ProjectMilestonePayload { ${PAYLOAD}, projectMilestone: ProjectMilestone! }
  type DeletePayload { ${PAYLOAD}, entityId: String! }

  type Query {
    viewer: User!
    organization: Organization!
    team(id: String!): Team!
    issue(id: String!): Issue!
    project(id: String!): Project!
    teams${list('Team')}
    users${list('User', ', includeDisabled: Boolean')}
    issues${list('Issue')}
    issueLabels${list('IssueLabel')}
    workflowStates${list('WorkflowState')}
    projects${list('Project')}
    attachments${list('Attachment')}
    attachmentsForURL(${PAGING}, url: String!): AttachmentConnection!
    issueRelations(${PAGING}): IssueRelationConnection!
  }

  type Mutation {
    issueCreate(input: IssueCreateInput!): IssuePayload!
    issueBatchCreate(input: IssueBatchCreateInput!): IssueBatchPayload!
    issueUpdate(id: String!, input: IssueUpdateInput!): IssuePayload!
    issueAddLabel(id: String!, labelId: String!): IssuePayload!
    issueRemoveLabel(id: String!, labelId: String!): IssuePayload!
    issueArchive(id: String!, trash: Boolean): IssueArchivePayload!
    issueUnarchive(id: String!): IssueArchivePayload!
    issueDelete(id: String!, permanentlyDelete: Boolean): IssueArchivePayload!
    issueLabelCreate(input: IssueLabelCreateInput!): IssueLabelPayload!
    issueRelationCreate(input: IssueRelationCreateInput!): IssueRelationPayload!
    issueRelationDelete(id: String!): DeletePayload!
    attachmentCreate(input: AttachmentCreateInput!): AttachmentPayload!
    attachmentDelete(id: String!): DeletePayload!
    commentCreate(input: CommentCreateInput!): CommentPayload!
    projectCreate(input: ProjectCreateInput!): ProjectPayload!
    projectMilestoneCreate(input: ProjectMilestoneCreateInput!): ProjectMilestonePayload!
  }
`);
