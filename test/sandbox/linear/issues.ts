import { rewriteMarkdown } from './markdown.js';
import { demand, refusal } from './refusals.js';
import { SITE, sameName } from './workspace.js';

const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i;

const GROUPED_WITHIN_MS = 180_000;

const REFERENCES = {
  stateId: ['state', 'WorkflowState'],
  assigneeId: ['assignee', 'User'],
  projectId: ['project', 'Project'],
  projectMilestoneId: ['projectMilestone', 'ProjectMilestone'],
  parentId: ['parent', 'Issue'],
};

const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);

function plainFields(workspace, { title, description, priority, dueDate, estimate }) {
  const fields = {};
  if (title !== undefined) {
    demand(title?.trim() && title.length <= 255, 'title must be 1 to 255 characters long');
    fields.title = title.trim();
  }
  // A null description changes nothing: only an empty one clears it.
  if (typeof description === 'string') {
    demand(description.length <= 250_000, 'description must be at most 250000 characters long');
    Object.assign(fields, rewriteMarkdown(workspace, description));
  }
  if (priority !== undefined) {
    demand(priority >= 0 && priority <= 4, 'priority must be from 0 to 4');
    fields.priority = priority ?? 0;
  }
  if (dueDate !== undefined) {
    demand(dueDate === null || isDay(dueDate), 'dueDate must be a day, as YYYY-MM-DD');
    fields.dueDate = dueDate;
  }
  return estimate === undefined ? fields : { ...fields, estimate };
}

function labelsAfter(workspace, issue, { labelIds, addedLabelIds, removedLabelIds }) {
  demand(!labelIds || !(addedLabelIds || removedLabelIds), 'labelIds cannot accompany added or removed labels');
  const present = issue.labels.map(({ id }) => id);
  demand(
    (removedLabelIds ?? []).every((id) => present.includes(id)),
    'a label to remove is not on the issue',
  );
  const ids = labelIds ?? [...present, ...(addedLabelIds ?? [])].filter((id) => !removedLabelIds?.includes(id));
  const labels = [...new Set(ids)].map((id) => workspace.get('IssueLabel', id));
  const groups = labels.flatMap(({ parent }) => parent ?? []);
  demand(!labels.some(({ isGroup }) => isGroup), 'a label group cannot be applied');
  demand(
    labels.every(({ team }) => !team || team === issue.team),
    'a label belongs to another team',
  );
  demand(new Set(groups).size === groups.length, 'only one label of a group can be applied');
  return labels;
}

/** The fields that `input` would give the issue. It changes nothing, so that a refusal leaves no trace. */
function fieldsAfter(workspace, issue, input) {
  const fields = { ...plainFields(workspace, input), labels: labelsAfter(workspace, issue, input) };
  if (input.projectId !== undefined && input.projectId !== issue.project?.id) fields.projectMilestone = null;
  for (const [name, [field, kind]] of Object.entries(REFERENCES)) {
    if (input[name] !== undefined) fields[field] = input[name] === null ? null : workspace.get(kind, input[name]);
  }
  const { team, state, project, projectMilestone, parent, relations } = { ...issue, ...fields };
  const isDuplicate = relations.some(({ type }) => type === 'duplicate');
  demand(state?.team === team, 'the state belongs to another team');
  demand(fields.state?.type !== 'duplicate' || isDuplicate, 'the duplicate state needs a duplicate relation');
  demand(fields.assignee?.active !== false, 'the assignee is disabled');
  demand(!project || project.teams.includes(team), "the project does not include the issue's team");
  demand(!projectMilestone || projectMilestone.project === project, "the milestone is not of the issue's project");
  for (let above = parent; above; above = above.parent) demand(above.id !== issue.id, 'parents cannot form a cycle');
  return fields;
}

export function enterState(workspace, issue, state) {
  const now = workspace.now();
  const completedAt = state.type === 'completed' ? now : null;
  const canceledAt = ['canceled', 'duplicate'].includes(state.type) ? now : null;
  Object.assign(issue, { state, completedAt, canceledAt, autoClosedAt: null, updatedAt: now });
}

function giveNumber(workspace, issue) {
  issue.number = ++issue.team.lastNumber;
  issue.identifier = `${issue.team.key}-${issue.number}`;
  issue.url = `${SITE}/issue/${issue.identifier}`;
  workspace.records.set(issue.identifier, issue);
}

function draftIssue(workspace, creator, input) {
  const team = workspace.get('Team', input.teamId);
  demand(!input.id || UUID_V4.test(input.id), 'id must be a UUID of version 4');
  const lists = {
    labels: [],
    attachments: [],
    relations: [],
    inverseRelations: [],
    comments: [],
    history: [],
    mentions: [],
  };
  const unset = { description: null, dueDate: null, priority: 0, trashed: null, previousIdentifiers: [] };
  const blank = { id: input.id, team, creator, state: team.defaultIssueState, ...lists, ...unset };
  return { ...blank, ...fieldsAfter(workspace, blank, { title: '', ...input }) };
}

function checkPlan({ limits, issues }, wanted) {
  if (limits.issues === undefined) return;
  if (issues.filter(({ archivedAt }) => !archivedAt).length + wanted <= limits.issues) return;
  throw refusal('usage limit exceeded', { code: 'USAGE_LIMIT_EXCEEDED', type: 'usage limit exceeded' });
}

/** All or nothing. */
export function createIssues(workspace, creator, inputs) {
  demand(inputs.length >= 1 && inputs.length <= 50, 'issues must hold 1 to 50 elements');
  const drafts = inputs.map((input) => draftIssue(workspace, creator, input));
  const ids = drafts.flatMap(({ id }) => id ?? []);
  if (new Set(ids).size < ids.length || ids.some((id) => workspace.records.has(id))) {
    throw refusal('conflict on insert of Issue', { detail: 'Entity Issue already exists.' });
  }
  checkPlan(workspace, drafts.length);
  return drafts.map((draft) => {
    const issue = workspace.add('Issue', draft);
    giveNumber(workspace, issue);
    enterState(workspace, issue, issue.state);
    issue.updatedAt = issue.createdAt;
    workspace.issues.push(issue);
    return issue;
  });
}

export function writableIssue(workspace, id) {
  const issue = workspace.get('Issue', id);
  if (issue.archivedAt) throw refusal('Entity is archived: Issue');
  return issue;
}

function remappedTo(workspace, issue, team) {
  const counterpart = ({ name }) => workspace.labels.find((label) => label.team === team && sameName(label.name, name));
  return {
    team,
    state: team.states.find(({ type }) => type === issue.state.type),
    labels: issue.labels.flatMap((label) => (label.team ? (counterpart(label) ?? []) : label)),
    previousIdentifiers: [...issue.previousIdentifiers, issue.identifier],
    ...(issue.project?.teams.includes(team) ? {} : { project: null, projectMilestone: null }),
  };
}

/** One person's edits of a description share an entry when they follow each other closely. */
function recordEdit(workspace, issue, actor) {
  const last = issue.history.at(-1);
  const now = workspace.now();
  if (last && Date.parse(now) - Date.parse(last.updatedAt) < GROUPED_WITHIN_MS && last.actor === actor) {
    last.updatedAt = now;
    return;
  }
  const entry = { actor, updatedDescription: true, descriptionUpdatedBy: actor ? [actor] : null };
  issue.history.push(workspace.add('IssueHistory', entry));
}

/** `actor` is null for an integration. */
export function updateIssue(workspace, id, input, actor = null) {
  const issue = writableIssue(workspace, id);
  const team = input.teamId ? workspace.get('Team', input.teamId) : issue.team;
  const move = team === issue.team ? null : remappedTo(workspace, issue, team);
  const fields = fieldsAfter(workspace, { ...issue, ...move }, input);
  if ('description' in fields && fields.description !== issue.description) recordEdit(workspace, issue, actor);
  if (fields.state && fields.state !== issue.state) enterState(workspace, issue, fields.state);
  Object.assign(issue, move, fields, { updatedAt: workspace.now() });
  if (move) giveNumber(workspace, issue);
  return issue;
}

const SHELVES = {
  live: { trashed: null },
  archived: { trashed: null },
  trashed: { trashed: true },
  purged: { trashed: true, purged: true },
};

/** Sub-issues, attachments and relations go along. `updatedAt` stays, as it may after a background change. */
export function shelveIssue(workspace, id, shelf) {
  const issue = workspace.get('Issue', id);
  const archivedAt = shelf === 'live' ? null : workspace.now();
  Object.assign(issue, SHELVES[shelf], { archivedAt });
  for (const link of [...issue.attachments, ...issue.relations, ...issue.inverseRelations]) {
    Object.assign(link, { archivedAt, purged: link.purged || issue.purged });
  }
  for (const child of workspace.issues) {
    if (child.parent === issue && !child.purged) shelveIssue(workspace, child.id, shelf);
  }
  return issue;
}
