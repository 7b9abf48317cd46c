import { enterState, writableIssue } from './issues.js';
import { demand } from './refusals.js';

function takeOut(list, record) {
  list.splice(list.indexOf(record), 1);
}

/** Replaces the attachment that the issue has for this URL, metadata and all. */
export function attach(workspace, { issueId, url, title, subtitle = null, metadata = {} }) {
  const issue = writableIssue(workspace, issueId);
  const isFlat = Object.values(metadata ?? {}).every((value) => ['string', 'number'].includes(typeof value));
  demand(URL.canParse(url), 'url must be a URL');
  demand(title.length >= 1 && title.length <= 2048, 'title must be 1 to 2048 characters long');
  demand((subtitle ?? '').length <= 2048, 'subtitle must be at most 2048 characters long');
  demand(isFlat, 'metadata values must be strings or numbers');
  let attachment = issue.attachments.find((other) => other.url === url);
  if (!attachment) {
    attachment = workspace.add('Attachment', { issue, url });
    issue.attachments.push(attachment);
  }
  return Object.assign(attachment, { title, subtitle, metadata: { ...metadata }, updatedAt: workspace.now() });
}

export function deleteAttachment(workspace, id) {
  const attachment = workspace.get('Attachment', id);
  takeOut(attachment.issue.attachments, attachment);
  workspace.records.delete(id);
}

/** Two issues have one relation at most: the same one is reused, and any other is replaced. */
export function relate(workspace, { issueId, relatedIssueId, type }) {
  const issue = workspace.get('Issue', issueId);
  const relatedIssue = workspace.get('Issue', relatedIssueId);
  demand(issue !== relatedIssue, 'an issue cannot be related to itself');
  const forward = issue.relations.find((relation) => relation.relatedIssue === relatedIssue);
  if (forward?.type === type) return forward;
  const conflicting = forward ?? relatedIssue.relations.find((relation) => relation.relatedIssue === issue);
  if (conflicting) deleteRelation(workspace, conflicting.id);
  const relation = workspace.add('IssueRelation', { issue, relatedIssue, type });
  issue.relations.push(relation);
  relatedIssue.inverseRelations.push(relation);
  const duplicate = issue.team.states.find((state) => state.type === 'duplicate');
  if (type === 'duplicate') enterState(workspace, issue, duplicate);
  return relation;
}

export function deleteRelation(workspace, id) {
  const relation = workspace.get('IssueRelation', id);
  takeOut(relation.issue.relations, relation);
  takeOut(relation.relatedIssue.inverseRelations, relation);
  workspace.records.delete(id);
}

export function addComment(workspace, user, { issueId, body }) {
  const issue = writableIssue(workspace, issueId);
  demand(body, 'body must not be empty');
  const comment = workspace.add('Comment', { body, user });
  issue.comments.push(comment);
  return comment;
}
