import { getNamedType } from 'graphql';
import { pageOf } from './connections.js';
import { createIssues, shelveIssue, updateIssue } from './issues.js';
import { addComment, attach, deleteAttachment, deleteRelation, relate } from './links.js';
import { refusal } from './refusals.js';
import { schema } from './schema.js';

const allAttachments = (workspace) => workspace.issues.flatMap(({ attachments }) => attachments);

/** A look-up by id must not cost a pass over every issue, or a large sync would take quadratic time. */
function candidates(workspace, filter) {
  if (!filter?.id?.in) return workspace.issues;
  return [...new Set(filter.id.in)].map((id) => workspace.records.get(id)).filter((record) => record?.kind === 'Issue');
}

const deletion =
  (remove) =>
  (workspace, { id }) => {
    remove(workspace, id);
    return { entityId: id };
  };

/** Each takes the workspace, the arguments, the viewer and the parent. Any other field is read off the record. */
const RESOLVERS = {
  Query: {
    viewer: (_workspace, _args, viewer) => viewer,
    team: (workspace, { id }) => workspace.team(id),
    issue: (workspace, { id }) => workspace.get('Issue', id),
    project: (workspace, { id }) => workspace.get('Project', id),
    teams: (workspace) => workspace.teams.toReversed(),
    users: (workspace, { includeDisabled }) => workspace.users.filter(({ active }) => active || includeDisabled),
    issues: (workspace, { filter }) => candidates(workspace, filter),
    issueLabels: (workspace) => workspace.labels,
    workflowStates: (workspace) => workspace.teams.flatMap(({ states }) => states).reverse(),
    attachments: allAttachments,
    attachmentsForURL: (workspace, { url }) => allAttachments(workspace).filter((attachment) => attachment.url === url),
    issueRelations: (workspace) => workspace.issues.flatMap(({ relations }) => relations),
  },
  User: { isMe: (_workspace, _args, viewer, user) => user === viewer },
  Team: {
    labels: (workspace, _args, _viewer, team) => workspace.labels.filter((label) => (label.team ?? team) === team),
    issues: (workspace, _args, _viewer, team) => workspace.issues.filter((issue) => issue.team === team),
  },
  Issue: {
    labelIds: (_workspace, _args, _viewer, { labels }) => labels.map(({ id }) => id),
    priorityLabel: (_workspace, _args, _viewer, { priority }) =>
      ['No priority', 'Urgent', 'High', 'Medium', 'Low'][priority],
    children: (workspace, _args, _viewer, issue) => workspace.issues.filter(({ parent }) => parent === issue),
  },
  Mutation: {
    issueCreate: (workspace, { input }, viewer) => ({ issue: createIssues(workspace, viewer, [input])[0] }),
    // Nothing promises the order of the answer, so a client must not lean on it.
    issueBatchCreate: (workspace, { input }, viewer) => ({
      issues: createIssues(workspace, viewer, input.issues).reverse(),
    }),
    issueUpdate: (workspace, { id, input }, viewer) => ({ issue: updateIssue(workspace, id, input, viewer) }),
    issueAddLabel: (workspace, { id, labelId }) => ({
      issue: updateIssue(workspace, id, { addedLabelIds: [labelId] }),
    }),
    issueRemoveLabel: (workspace, { id, labelId }) => ({
      issue: updateIssue(workspace, id, { removedLabelIds: [labelId] }),
    }),
    issueArchive: (workspace, { id, trash }) => ({
      entity: shelveIssue(workspace, id, trash ? 'trashed' : 'archived'),
    }),
    issueUnarchive: (workspace, { id }) => ({ entity: shelveIssue(workspace, id, 'live') }),
    issueDelete: (workspace, { id, permanentlyDelete }) => ({
      entity: shelveIssue(workspace, id, permanentlyDelete ? 'purged' : 'trashed'),
    }),
    issueLabelCreate(workspace, { input }, viewer) {
      const isRestricted = input.teamId && workspace.team(input.teamId).securitySettings.labelManagement === 'owner';
      if (viewer.app || (isRestricted && !viewer.admin)) {
        throw refusal('Not allowed to create labels', { code: 'FORBIDDEN', type: 'forbidden', statusCode: 403 });
      }
      return { issueLabel: workspace.addLabel(input) };
    },
    issueRelationCreate: (workspace, { input }) => ({ issueRelation: relate(workspace, input) }),
    issueRelationDelete: deletion(deleteRelation),
    attachmentCreate: (workspace, { input }) => ({ attachment: attach(workspace, input) }),
    attachmentDelete: deletion(deleteAttachment),
    commentCreate: (workspace, { input }, viewer) => ({ comment: addComment(workspace, viewer, input) }),
    projectCreate: (workspace, { input }) => ({ project: workspace.addProject(input) }),
    projectMilestoneCreate: (workspace, { input }) => ({ projectMilestone: workspace.addMilestone(input) }),
  },
};

const CONNECTIONS = new Set(Object.values(schema.getTypeMap()).filter(({ name }) => name.endsWith('Connection')));

export function resolveField(
  parent,
  args,
  { workspace, viewer, beforeMutation },
  { parentType, fieldName, returnType },
) {
  const resolver = RESOLVERS[parentType.name]?.[fieldName];
  if (parentType.name === 'Mutation') {
    beforeMutation(fieldName, args);
    return { success: true, lastSyncId: workspace.records.size, ...resolver(workspace, args, viewer) };
  }
  const value = resolver ? resolver(workspace, args, viewer, parent) : parent[fieldName];
  return Array.isArray(value) && CONNECTIONS.has(getNamedType(returnType)) ? pageOf(value, args, viewer) : value;
}
