import { createIssues, shelveIssue, updateIssue } from './issues.js';
import { addComment, attach, deleteAttachment, deleteRelation, relate } from './links.js';
import { found } from './refusals.js';
import { sameName } from './workspace.js';

/**
 * What someone does in Linear's own interface, under the same rules as the API and with no request.
 * An issue is named by its id or identifier. `state`, `assignee` and `labels` are given by name.
 */
export function createPerson(workspace, user) {
  const issueOf = (ref) => workspace.get('Issue', ref);
  const idByName = (records, name) =>
    found(
      records.find((record) => sameName(record.name, name)),
      name,
    ).id;

  const labelId = (team, name) => {
    const usable = workspace.labels.find((label) => (label.team ?? team) === team && sameName(label.name, name));
    return (usable ?? workspace.addLabel({ name, teamId: team.id })).id;
  };

  const inputFor = (team, { state, assignee, labels, ...input }) => ({
    ...input,
    stateId: state && idByName(team.states, state),
    assigneeId: assignee && idByName(workspace.users, assignee),
    labelIds: labels?.map((name) => labelId(team, name)),
  });

  const create = ({ team: key = 'ENG', ...fields }) => {
    const team = workspace.team(key);
    return createIssues(workspace, user, [{ teamId: team.id, ...inputFor(team, fields) }])[0];
  };

  return {
    create,
    edit: (ref, fields) => updateIssue(workspace, ref, inputFor(issueOf(ref).team, fields), user),
    move: (ref, teamKey = 'OPS') => updateIssue(workspace, ref, { teamId: workspace.team(teamKey).id }),
    archive: (ref) => shelveIssue(workspace, ref, 'archived'),
    trash: (ref) => shelveIssue(workspace, ref, 'trashed'),
    purge: (ref) => shelveIssue(workspace, ref, 'purged'),
    restore: (ref) => shelveIssue(workspace, ref, 'live'),
    /** `relate('ENG-1', 'blocks', 'ENG-2')`, or `relate('ENG-1', 'duplicate', 'ENG-2')` to close the first. */
    relate: (issueId, type, relatedIssueId) => relate(workspace, { issueId, relatedIssueId, type }),
    unrelate(ref, otherRef) {
      const relation = issueOf(ref).relations.find(({ relatedIssue }) => relatedIssue === issueOf(otherRef));
      deleteRelation(workspace, relation?.id);
    },
    comment: (issueId, body) => addComment(workspace, user, { issueId, body }),
    attach: (issueId, attachment) => attach(workspace, { ...attachment, issueId }),
    deleteAttachments(ref) {
      for (const id of issueOf(ref).attachments.map((attachment) => attachment.id)) deleteAttachment(workspace, id);
    },
    /** Closes the first as a duplicate of the second, to which its attachments move. */
    merge(ref, survivorRef) {
      relate(workspace, { issueId: ref, relatedIssueId: survivorRef, type: 'duplicate' });
      const survivor = issueOf(survivorRef);
      const moved = issueOf(ref).attachments.splice(0);
      survivor.attachments.push(...moved.map((attachment) => Object.assign(attachment, { issue: survivor })));
    },
    /** "Make a copy", which takes labels and attachments along. */
    copy(ref) {
      const { team, title, description, labels, attachments } = issueOf(ref);
      const copy = create({ team: team.key, title, description, labels: labels.map(({ name }) => name) });
      for (const attachment of attachments) attach(workspace, { ...attachment, issueId: copy.id });
      return copy;
    },
  };
}
