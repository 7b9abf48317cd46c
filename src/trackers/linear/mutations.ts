import { z } from 'zod';
import { INBOUND_RELATION, ISSUE_FRAGMENT, inboundRelation, issueRecord } from './records.js';

const entity = z.object({ id: z.string() });

export const CREATE_ISSUES = {
  field: 'issueBatchCreate',
  parameters: { input: 'IssueBatchCreateInput!' },
  selection: 'issues { ...Synced }',
  fragment: ISSUE_FRAGMENT,
  payload: z.object({ issues: z.array(issueRecord) }),
  repeatable: false,
};

export const UPDATE_ISSUE = {
  field: 'issueUpdate',
  parameters: { id: 'String!', input: 'IssueUpdateInput!' },
  selection: 'issue { ...Synced }',
  fragment: ISSUE_FRAGMENT,
  payload: z.object({ issue: issueRecord }),
  repeatable: false,
};

export const ATTACH = {
  field: 'attachmentCreate',
  parameters: { input: 'AttachmentCreateInput!' },
  selection: 'attachment { id }',
  payload: z.object({ attachment: entity }),
  repeatable: true,
};

export const RELATE = {
  field: 'issueRelationCreate',
  parameters: { input: 'IssueRelationCreateInput!' },
  selection: `issueRelation { ${INBOUND_RELATION} }`,
  payload: z.object({ issueRelation: inboundRelation }),
  repeatable: true,
};

const deletion = (field: string) => ({
  field,
  parameters: { id: 'String!' },
  selection: '',
  payload: z.object({}),
  repeatable: false,
});

export const DELETE_ATTACHMENT = deletion('attachmentDelete');
export const DELETE_RELATION = deletion('issueRelationDelete');

export const CREATE_LABEL = {
  field: 'issueLabelCreate',
  parameters: { input: 'IssueLabelCreateInput!' },
  selection: 'issueLabel { id }',
  payload: z.object({ issueLabel: entity }),
  repeatable: true,
};

export const CREATE_MILESTONE = {
  field: 'projectMilestoneCreate',
  parameters: { input: 'ProjectMilestoneCreateInput!' },
  selection: 'projectMilestone { id }',
  payload: z.object({ projectMilestone: entity }),
  repeatable: true,
};

export const CREATE_COMMENT = {
  field: 'commentCreate',
  parameters: { input: 'CommentCreateInput!' },
  selection: 'comment { id }',
  payload: z.object({ comment: entity }),
  repeatable: false,
};
