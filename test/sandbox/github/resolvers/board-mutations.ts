import { lookUp } from '../access.js';
import * as boards from '../boards.js';
import { ISSUE_FIELD_TYPES, setIssueFieldValue } from '../issue-fields.js';
import { notFound } from '../refusal.js';

const boardOf = (session, { projectId }) => lookUp(session, projectId, 'ProjectV2');
const fieldOf = (session, { fieldId }) => lookUp(session, fieldId, 'ProjectV2Field', 'ProjectV2SingleSelectField');

function cardOn(session, input) {
  const card = lookUp(session, input.itemId, 'ProjectV2Item');
  return card.project === boardOf(session, input) ? card : notFound(`a node with the global id of '${card.id}'`);
}

function setValue(input, session) {
  const projectV2Item = cardOn(session, input);
  boards.setCardValue(session, projectV2Item, fieldOf(session, input), input.value ?? null);
  return { projectV2Item };
}

const fieldMutation = (change) => (input, session) => {
  const projectV2Field = fieldOf(session, input);
  change(session, projectV2Field, input);
  return { projectV2Field };
};

function createProjectV2StatusUpdate(input, session) {
  const project = boardOf(session, input);
  boards.checkBoardWrite(session, project, 'CreateProjectV2StatusUpdate');
  const { body = null, status = null, startDate = null, targetDate = null } = input;
  const fields = { project, body, status, startDate, targetDate, creator: session.viewer };
  const statusUpdate = session.world.add('ProjectV2StatusUpdate', 'PVTSU', fields);
  project.statusUpdates.push(statusUpdate);
  return { statusUpdate };
}

export const boardMutations = {
  Mutation: {
    addProjectV2ItemById: (input, session) => ({
      item: boards.addCard(session, boardOf(session, input), lookUp(session, input.contentId, 'Issue')),
    }),
    updateProjectV2ItemFieldValue: setValue,
    clearProjectV2ItemFieldValue: setValue,
    archiveProjectV2Item: (input, session) => ({ item: boards.setArchived(session, cardOn(session, input), true) }),
    unarchiveProjectV2Item: (input, session) => ({ item: boards.setArchived(session, cardOn(session, input), false) }),
    deleteProjectV2Item(input, session) {
      boards.deleteCard(session, cardOn(session, input));
      return { deletedItemId: input.itemId };
    },
    createProjectV2Field: (input, session) => ({
      projectV2Field: boards.createField(session, boardOf(session, input), input),
    }),
    updateProjectV2Field: fieldMutation(boards.updateField),
    deleteProjectV2Field: fieldMutation(boards.deleteField),
    createProjectV2StatusUpdate,
    setIssueFieldValue({ issueId, issueFields }, session) {
      const issue = lookUp(session, issueId, 'Issue');
      for (const input of issueFields) {
        setIssueFieldValue(session, issue, lookUp(session, input.fieldId, ...ISSUE_FIELD_TYPES), input);
      }
      return { issue };
    },
  },
};
