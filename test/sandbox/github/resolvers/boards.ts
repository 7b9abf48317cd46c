import { canSee, mayEditBoard } from '../access.js';
import { fieldNamed } from '../cards.js';
import { containing, isDescending, ordered } from '../paging.js';
import { notFound } from '../refusal.js';
import { WORKFLOW_NAMES } from '../workflows.js';

function boardOf(owner, { number }, session) {
  const board = owner.boards[number - 1];
  return board && canSee(session, board) ? board : notFound(`a ProjectV2 with the number ${number}`);
}

const boardsAmong = (boards, { query, orderBy }, session) =>
  ordered(
    boards.filter((board) => canSee(session, board) && containing(query, board.title)),
    orderBy,
  );

const owner = { projectV2: boardOf, projectsV2: ({ boards }, args, session) => boardsAmong(boards, args, session) };

/** Built-in fields show the issue's own values, so a list of values holds more types than a client has set. */
function valueOf(card, field) {
  const { content: issue } = card;
  const mirrored = (type, fields) => ({ __typename: `ProjectV2ItemField${type}Value`, field, ...fields });
  if (field?.issueField) {
    const issueFieldValue = issue.fieldValues?.get(field.issueField);
    return issueFieldValue ? { __typename: 'ProjectV2ItemIssueFieldValue', field, issueFieldValue } : null;
  }
  switch (field?.dataType) {
    case 'TITLE':
      return { ...card, ...mirrored('Text', { id: `${card.id}_title`, item: card, text: issue.title }) };
    case 'REPOSITORY':
      return mirrored('Repository', { repository: issue.repository });
    case 'LABELS':
      return issue.labels.length > 0 ? mirrored('Label', { issue }) : null;
    case 'ASSIGNEES':
      return issue.assignees.length > 0 ? mirrored('User', { issue }) : null;
    case 'MILESTONE':
      return issue.milestone && mirrored('Milestone', { milestone: issue.milestone });
    default:
      return card.values.get(field) ?? null;
  }
}

const eventProject = { project: ({ project }, _args, session) => (canSee(session, project) ? project : null) };

export const boardResolvers = {
  Organization: owner,
  User: owner,
  Repository: {
    projectV2: (repository, args, session) => boardOf(repository.owner, args, session),
    projectsV2: (repository, args, session) => boardsAmong(repository.owner.boards, args, session),
  },
  Issue: {
    projectItems: ({ cards, repository }, { includeArchived }, session) =>
      cards.filter(
        (card) =>
          card.project.owner === repository.owner &&
          canSee(session, card) &&
          session.world.isListed(card) &&
          (includeArchived || !card.isArchived),
      ),
    projectsV2: ({ cards }, args, session) =>
      boardsAmong(
        cards.map(({ project }) => project),
        args,
        session,
      ),
  },
  ProjectV2: {
    viewerCanUpdate: (board, _args, session) => session.viewer.__typename !== 'Bot' && mayEditBoard(session, board),
    field: (board, { name }) =>
      fieldNamed(board, name) ?? notFound(`a Unions::ProjectV2FieldConfiguration with the name ${name}`),
    fields: ({ fields }, { orderBy }) => ordered(fields, orderBy),
    items: ({ cards }, { archivedStates, orderBy, query }, { world }) => ({
      rows: cards,
      keep: (card) =>
        world.isListed(card) &&
        // The filter is the board's, not that of issue search: a time in it matches nothing.
        !/\d:\d\d/.test(query ?? '') &&
        (archivedStates ?? ['NOT_ARCHIVED']).includes(card.isArchived ? 'ARCHIVED' : 'NOT_ARCHIVED'),
      descending: isDescending(orderBy),
    }),
    workflows: (project) =>
      Object.entries(WORKFLOW_NAMES).map(([key, name], index) => {
        return {
          id: `${project.id}_${key}`,
          number: index + 1,
          name,
          enabled: project.automation[key] === true,
          project,
        };
      }),
    statusUpdates: ({ statusUpdates }, { orderBy }) => ordered(statusUpdates, orderBy),
  },
  ProjectV2SingleSelectField: {
    options: ({ options }, { names }) => options.filter(({ name }) => !names || names.includes(name)),
  },
  ProjectV2Item: {
    type: ({ content }, _args, session) => (canSee(session, content) ? 'ISSUE' : 'REDACTED'),
    content: ({ content }, _args, session) => (canSee(session, content) ? content : null),
    fullDatabaseId: ({ databaseId }) => String(databaseId),
    fieldValueByName: (card, { name }) => valueOf(card, fieldNamed(card.project, name)),
    fieldValues: (card) => card.project.fields.flatMap((field) => valueOf(card, field) ?? []),
  },
  ProjectV2ItemFieldSingleSelectValue: {
    optionId: ({ option }) => option.id,
    name: ({ option }) => option.name,
    color: ({ option }) => option.color,
    description: ({ option }) => option.description,
  },
  ProjectV2ItemFieldLabelValue: { labels: ({ issue }) => issue.labels },
  ProjectV2ItemFieldUserValue: { users: ({ issue }) => issue.assignees },
  ProjectV2ItemStatusChangedEvent: eventProject,
  AddedToProjectV2Event: eventProject,
  RemovedFromProjectV2Event: eventProject,
};
