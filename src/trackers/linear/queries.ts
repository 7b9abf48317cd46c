import { z } from 'zod';
import { PAGE_INFO, pageOf } from '../../services/linear/paging.js';
import {
  ATTACHMENT,
  attachment,
  INBOUND_RELATION,
  ISSUE_FRAGMENT,
  inboundRelation,
  issueRecord,
  ONLY_MARKERS,
  OUTBOUND_RELATION,
  outboundRelation,
} from './records.js';

const named = z.object({ id: z.string(), name: z.string() });
const nodesOf = <Node extends z.ZodType>(node: Node) => z.object({ nodes: z.array(node) });

const user = z.object({ id: z.string(), email: z.string(), displayName: z.string(), active: z.boolean() });
const usersAfter = (after: string) => `users(first: 100, after: ${after}, includeDisabled: true, filter: $users) {
  nodes { id email displayName active } ${PAGE_INFO}
}`;

const labels = nodesOf(named.extend({ isGroup: z.boolean() }));
const LABELS = 'issueLabels(first: 100, filter: $labels) { nodes { id name isGroup } }';

const milestonesAfter = (after: string) =>
  `projectMilestones(first: 100, after: ${after}) { nodes { id name } ${PAGE_INFO} }`;

/** All that a run must know of the workspace, in one request. */
export const WORKSPACE = {
  document: `query Directory(
    $team: String!, $project: String!, $hasProject: Boolean!, $labels: IssueLabelFilter!, $users: UserFilter!
  ) {
    viewer { id displayName admin app }
    organization { name urlKey }
    allTeams: teams(first: 250) { nodes { key } }
    teams(first: 1, filter: { key: { eqIgnoreCase: $team } }) {
      nodes {
        id key securitySettings defaultIssueState { id }
        states(first: 100) { nodes { id name type position } }
        projects(first: 2, filter: { name: { eqIgnoreCase: $project } }) @include(if: $hasProject) {
          nodes { id name ${milestonesAfter('null')} }
        }
      }
    }
    ${LABELS}
    ${usersAfter('null')}
  }`,
  answer: z.object({
    viewer: z.object({ id: z.string(), displayName: z.string(), admin: z.boolean(), app: z.boolean() }),
    organization: z.object({ name: z.string(), urlKey: z.string() }),
    allTeams: nodesOf(z.object({ key: z.string() })),
    teams: nodesOf(
      z.object({
        id: z.string(),
        key: z.string(),
        securitySettings: z.record(z.string(), z.unknown()),
        defaultIssueState: z.object({ id: z.string() }).nullable(),
        states: nodesOf(named.extend({ type: z.string(), position: z.number() })),
        projects: nodesOf(named.extend({ projectMilestones: pageOf(named) })).optional(),
      }),
    ),
    issueLabels: labels,
    users: pageOf(user),
  }),
};

export const TEAM_ID = {
  document:
    'query TeamId($team: String!) { teams(first: 1, filter: { key: { eqIgnoreCase: $team } }) { nodes { id } } }',
  answer: z.object({ teams: nodesOf(z.object({ id: z.string() })) }),
};

export const USERS = {
  document: `query Users($users: UserFilter!, $after: String) { ${usersAfter('$after')} }`,
  answer: z.object({ users: pageOf(user) }),
};

export const LABELS_BY_NAME = {
  document: `query Labels($labels: IssueLabelFilter!) { ${LABELS} }`,
  answer: z.object({ issueLabels: labels }),
};

export const MILESTONES = {
  document: `query Milestones($id: String!, $after: String) { project(id: $id) { ${milestonesAfter('$after')} } }`,
  answer: z.object({ project: z.object({ projectMilestones: pageOf(named) }) }),
};

export const ISSUES = {
  document: `query Issues($filter: IssueFilter!, $first: Int!, $after: String) {
    issues(filter: $filter, first: $first, after: $after, includeArchived: true, orderBy: createdAt) {
      nodes { ...Synced } ${PAGE_INFO}
    }
  } ${ISSUE_FRAGMENT}`,
  answer: z.object({ issues: pageOf(issueRecord) }),
};

export const ISSUE = {
  document: `query Issue($id: String!) { issue(id: $id) { ...Synced } } ${ISSUE_FRAGMENT}`,
  answer: z.object({ issue: issueRecord }),
};

const wholeList = <Node>(field: string, selection: string, node: z.ZodType<Node>, filter = '') => ({
  document: `query ${field}($id: String!, $after: String) {
    issue(id: $id) {
      page: ${field}(first: 250, after: $after, includeArchived: true ${filter}) { nodes { ${selection} } ${PAGE_INFO} }
    }
  }`,
  answer: z.object({ issue: z.object({ page: pageOf(node) }) }),
});

export const ATTACHMENTS = wholeList('attachments', ATTACHMENT, attachment, ONLY_MARKERS);
export const INBOUND_RELATIONS = wholeList('inverseRelations', INBOUND_RELATION, inboundRelation);
export const OUTBOUND_RELATIONS = wholeList('relations', OUTBOUND_RELATION, outboundRelation);

const EDITOR = 'displayName isMe guest app active';
const editor = z.object({
  displayName: z.string(),
  isMe: z.boolean(),
  guest: z.boolean(),
  app: z.boolean(),
  active: z.boolean(),
});

const historyEntry = z.object({
  updatedAt: z.string(),
  updatedDescription: z.boolean().nullable(),
  actor: editor.nullable(),
  descriptionUpdatedBy: z.array(editor).nullable(),
});

export const HISTORY = {
  document: `query History($id: String!, $after: String) {
    issue(id: $id) {
      attachments(first: 10, ${ONLY_MARKERS}) { nodes { url updatedAt } }
      history(first: 250, after: $after) {
        nodes { updatedAt updatedDescription actor { ${EDITOR} } descriptionUpdatedBy { ${EDITOR} } } ${PAGE_INFO}
      }
    }
  }`,
  answer: z.object({
    issue: z.object({
      attachments: z.object({ nodes: z.array(z.object({ url: z.string(), updatedAt: z.string() })) }),
      history: pageOf(historyEntry),
    }),
  }),
};

/** Comments come newest first. */
export const ACTIVITY = {
  document: `query Activity($filter: IssueFilter!, $first: Int!) {
    issues(first: $first, filter: $filter, includeArchived: true) {
      nodes {
        id
        comments(first: 30, orderBy: createdAt) { nodes { body createdAt user { app } } }
        labels(first: 20) { nodes { name } }
        attachments(first: 5) { nodes { url } }
        children(first: 1) { nodes { id } }
      }
    }
  }`,
  answer: z.object({
    issues: nodesOf(
      z.object({
        id: z.string(),
        comments: nodesOf(
          z.object({ body: z.string(), createdAt: z.string(), user: z.object({ app: z.boolean() }).nullable() }),
        ),
        labels: nodesOf(z.object({ name: z.string() })),
        attachments: nodesOf(z.object({ url: z.string() })),
        children: nodesOf(z.object({ id: z.string() })),
      }),
    ),
  }),
};
