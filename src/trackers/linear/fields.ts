import { membersOf, type TrackerField, type Value } from '../../model/issue.js';
import { PRIORITIES, STATUSES } from '../../model/item.js';
import type { Write } from '../../model/marker.js';
import { LEVELS } from './options.js';
import type { IssueRecord } from './records.js';
import { statusOf } from './states.js';
import { descriptionWriter, titleOf, withoutAutolinks } from './text.js';
import type { LinearWorkspace } from './workspace.js';

/** Fields of Linear's input for creating or updating an issue. */
export interface LinearIssueInput {
  labelIds?: string[] | undefined;
  addedLabelIds?: string[] | undefined;
  removedLabelIds?: string[];
  [field: string]: unknown;
}

export interface LinearField extends TrackerField {
  /** Undefined where this issue has no such tracker field. */
  read(record: IssueRecord): Value | undefined;
  /** `record` is null for an issue that is yet to be made. */
  input(write: Write, record: IssueRecord | null): LinearIssueInput | Promise<LinearIssueInput>;
}

export const BLOCKERS = 'blockers';
export const ASSIGNEE = 'assignee';
export const OVERDUE = 'overdue';

const MILESTONE_LENGTH = 80;

const ofText = (shape: (text: string) => string) => (value: Value) =>
  (typeof value === 'string' && shape(value)) || null;

const title: LinearField = {
  id: 'title',
  field: 'title',
  name: 'the title',
  shape: ofText(titleOf),
  read: (record) => record.title,
  input: ({ value }) => ({ title: value }),
};

const description = ({ teamKeys }: LinearWorkspace): LinearField => ({
  id: 'body',
  field: 'body',
  name: 'the description',
  shape: ofText(descriptionWriter(teamKeys)),
  read: (record) => (record.description ? withoutAutolinks(record.description) : null),
  // Null would leave it as it is.
  input: ({ value }) => ({ description: value ?? '' }),
});

function state({ workflow }: LinearWorkspace): LinearField {
  const stateFor = (value: Value) => workflow[STATUSES.find((status) => status === value) ?? 'open'];
  return {
    id: 'state',
    field: 'status',
    name: 'the state',
    shape: (value) => value && statusOf(workflow, stateFor(value)),
    read: (record) => statusOf(workflow, record.state),
    input: ({ value }) => ({ stateId: stateFor(value).id }),
  };
}

function priority({ options: { priorities } }: LinearWorkspace): LinearField {
  const numberOf = (value: Value) => {
    const known = PRIORITIES.find((each) => each === value);
    return known ? LEVELS.indexOf(priorities[known]) : 0;
  };
  const nameOf = (number: number) =>
    number === 0 ? null : (PRIORITIES.find((each) => numberOf(each) === number) ?? LEVELS[number] ?? String(number));
  return {
    id: 'priority',
    field: 'priority',
    name: 'the priority',
    shape: (value) => nameOf(numberOf(value)),
    read: (record) => nameOf(record.priority),
    input: ({ value }) => ({ priority: numberOf(value) }),
  };
}

const dueDate: LinearField = {
  id: 'dueDate',
  field: 'target',
  name: 'the due date',
  shape: (value) => value,
  read: (record) => record.dueDate,
  input: ({ value }) => ({ dueDate: value }),
};

/** Linear has room for one: the first owner who can be assigned. */
function assignee({ accounts }: LinearWorkspace): LinearField {
  const active = new Map(accounts.flatMap(({ handle, user }) => (user?.active ? [[handle, user] as const] : [])));
  const handles = new Map(accounts.toReversed().map(({ handle, user }) => [user?.id, handle]));
  const firstOf = (value: Value) => membersOf(value).flatMap((handle) => active.get(handle) ?? [])[0];
  const namesOf = (user: IssueRecord['assignee'] | undefined) =>
    user ? [handles.get(user.id) ?? user.displayName] : [];
  return {
    id: ASSIGNEE,
    field: 'owners',
    name: 'the assignee',
    shape: (value) => namesOf(firstOf(value)),
    read: (record) => namesOf(record.assignee),
    input({ value, remove }, record) {
      const [held] = namesOf(record?.assignee);
      return held === undefined || remove.includes(held) ? { assigneeId: firstOf(value)?.id ?? null } : {};
    },
  };
}

/** A milestone belongs to a project, so an issue outside ours has no tracker field for one. */
const milestone = ({ id, milestones }: NonNullable<LinearWorkspace['project']>): LinearField => ({
  id: 'milestone',
  field: 'milestone',
  name: 'the milestone',
  shape: ofText((text) => {
    const name = titleOf(text, MILESTONE_LENGTH);
    return milestones.find(name)?.name ?? name;
  }),
  read: (record) => (record.project?.id === id ? (record.projectMilestone?.name ?? null) : undefined),
  input: async ({ value }) => ({ projectMilestoneId: typeof value === 'string' ? await milestones.idOf(value) : null }),
});

/** The label's id, if the issue carries it. Linear refuses to remove one that is not there. */
export const carried = ({ labels }: LinearWorkspace, name: string, record: IssueRecord | null): string[] =>
  record?.labelIds.filter((id) => id === labels.find(name)?.id) ?? [];

/** A label that is either there or not. While it is, the field holds `present`. */
const flag = (workspace: LinearWorkspace, name: string, field: 'overdue' | 'snooze', present: string): LinearField => ({
  id: field,
  field,
  name: `the label ${name}`,
  shape: (value) => value,
  read(record) {
    if (workspace.labels.isUnavailable(name)) return undefined;
    return carried(workspace, name, record).length > 0 ? present : null;
  },
  input: async ({ value }, record) =>
    value
      ? { addedLabelIds: await workspace.labels.idsOf([name]) }
      : { removedLabelIds: carried(workspace, name, record) },
});

const blockers: LinearField = {
  id: BLOCKERS,
  field: 'dependsOn',
  name: 'the blocking links',
  shape: membersOf,
  read: (record) => record.inverseRelations.nodes.flatMap(({ type, issue }) => (type === 'blocks' ? issue.id : [])),
  // A relation is no field of an issue. See links.ts.
  input: () => ({}),
};

export function fieldsFor(workspace: LinearWorkspace): LinearField[] {
  const { project, options } = workspace;
  return [
    title,
    description(workspace),
    state(workspace),
    priority(workspace),
    dueDate,
    assignee(workspace),
    blockers,
    ...(project ? [milestone(project)] : []),
    ...(options.overdueLabel === false ? [] : [flag(workspace, options.overdueLabel, OVERDUE, 'overdue')]),
    ...(options.snoozeLabel === false ? [] : [flag(workspace, options.snoozeLabel, 'snooze', 'snoozed')]),
  ];
}

export function valuesOf(trackerFields: readonly LinearField[], record: IssueRecord): Record<string, Value> {
  const values: Record<string, Value> = {};
  for (const trackerField of trackerFields) {
    const value = trackerField.read(record);
    if (value !== undefined) values[trackerField.id] = value;
  }
  return values;
}

/** It makes the labels and milestones that the writes need. */
export async function inputOf(
  trackerFields: readonly LinearField[],
  writes: readonly Write[],
  record: IssueRecord | null,
): Promise<LinearIssueInput> {
  const input: LinearIssueInput = {};
  for (const write of writes) {
    const part = await trackerFields.find(({ id }) => id === write.trackerField)?.input(write, record);
    const { addedLabelIds, removedLabelIds, ...others } = part ?? {};
    Object.assign(input, others);
    if (addedLabelIds) input.addedLabelIds = [...(input.addedLabelIds ?? []), ...addedLabelIds];
    if (removedLabelIds) input.removedLabelIds = [...(input.removedLabelIds ?? []), ...removedLabelIds];
  }
  return input;
}
