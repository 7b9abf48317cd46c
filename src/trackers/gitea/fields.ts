import { type Field, membersOf, type TrackerField, type Value } from '../../model/issue.js';
import { isFinished, type Status } from '../../model/item.js';
import type { Write } from '../../model/marker.js';
import { cut, oneLine } from '../../model/words.js';
import { type IssueBody, textOf } from '../forge/body.js';
import { carries, type LabelSpec, OVERDUE_LABEL, PRIORITY_LABEL, SNOOZE_LABEL } from '../forge/label-set.js';
import { asText, shapeBody } from '../forge/text.js';
import type { GiteaContext } from './context.js';
import type { GiteaIssue } from './records.js';

/** Gitea cuts a longer title by itself, and counts a wide character twice. */
const TITLE_WIDTH = 250;
const MILESTONE_LIMIT = 255;
const MOST_BLOCKERS = 50;

/** The names that Gitea's own sets of labels have for work that was not done. */
const NOT_DONE = /(?:^|\/)(?:won'?t ?fix|invalid|duplicate)$/i;
const DUPLICATE = /(?:^|\/)duplicate$/i;

/** What a write changes on the issue. */
export interface IssueEdit {
  title?: string;
  /** What goes between our delimiters. */
  text?: string;
  state?: 'open' | 'closed';
  dueDay?: string | null;
  /** All of them, by login. */
  assignees?: string[];
  /** 0 for none. */
  milestone?: number;
  addLabels?: number[];
  removeLabels?: number[];
}

export interface GiteaField extends TrackerField {
  /** Undefined when this issue has no such tracker field. */
  read(record: GiteaIssue, body: IssueBody): Value | undefined;
  /** Makes the label or milestone that the write needs. `record` is null for an issue that is yet to be made. */
  edit(write: Write, record: GiteaIssue | null): IssueEdit | Promise<IssueEdit>;
}

/** Links are no part of an issue's record, and have requests of their own. */
export const BLOCKED_BY: TrackerField = {
  id: 'blocked-by',
  field: 'dependsOn',
  name: 'the dependencies',
  shape: (value) => [...new Set(membersOf(value))].slice(0, MOST_BLOCKERS),
};

const heldIds = (record: GiteaIssue | null, label: LabelSpec | undefined): number[] =>
  record?.labels.flatMap((held) => (label && carries({ labels: [held] }, label) ? held.id : [])) ?? [];

export const isDuplicate = ({ labels }: GiteaIssue): boolean => labels.some(({ name }) => DUPLICATE.test(name));

/** Gitea keeps no reason for a close, so labels tell it. */
export function statusOf(record: GiteaIssue, { labelSet }: GiteaContext): Status {
  if (record.state === 'open') return 'open';
  const isDropped = carries(record, labelSet.dropped) || record.labels.some(({ name }) => NOT_DONE.test(name));
  return isDropped ? 'dropped' : 'done';
}

function fitTitle(title: string): string {
  let [width, length] = [0, 0];
  for (const character of title) {
    width += character > '\x7f' ? 2 : 1;
    if (width > TITLE_WIDTH) return cut(title, length);
    length += character.length;
  }
  return title;
}

const textFields = ({ dialect }: GiteaContext): GiteaField[] => [
  {
    id: 'title',
    field: 'title',
    name: 'the title',
    shape: (value) => fitTitle(oneLine(dialect.defuseText(asText(value) ?? ''), 2 * TITLE_WIDTH) ?? '') || null,
    read: ({ title }) => title,
    edit: ({ value }) => ({ title: asText(value) ?? '' }),
  },
  {
    id: 'body',
    field: 'body',
    name: 'the text',
    shape: (value) => shapeBody(value, dialect),
    read: (_record, body) => (body.region === null ? undefined : textOf(body)),
    edit: ({ value }) => ({ text: asText(value) ?? '' }),
  },
];

const stateField = (context: GiteaContext): GiteaField => ({
  id: 'state',
  field: 'status',
  name: 'the state',
  shape: (value) => (value === null || isFinished(value) ? value : 'open'),
  read: (record) => statusOf(record, context),
  async edit({ value }, record) {
    const { dropped } = context.labelSet;
    if (value === 'dropped') return { state: 'closed', addLabels: [await context.labels.idOf(dropped)] };
    return { state: value === 'done' ? 'closed' : 'open', removeLabels: heldIds(record, dropped) };
  },
});

const dueDateField: GiteaField = {
  id: 'due-date',
  field: 'target',
  name: 'the due date',
  shape: (value) => value,
  read: ({ due_date: due }) => due?.slice(0, 10) ?? null,
  edit: ({ value }) => ({ dueDay: asText(value) }),
};

const milestoneField = ({ milestones }: GiteaContext): GiteaField => ({
  id: 'milestone',
  field: 'milestone',
  name: 'the milestone',
  shape: (value) => oneLine(asText(value) ?? '', MILESTONE_LIMIT),
  read: ({ milestone }) => milestone?.title ?? null,
  edit: async ({ value }) => ({ milestone: typeof value === 'string' ? await milestones.idOf({ name: value }) : 0 }),
});

function assigneesField({ accounts }: GiteaContext): GiteaField {
  const byHandle = new Map(accounts.map((account) => [account.handle, account]));
  // Where two handles share an account, the first stands for both.
  const byLogin = new Map(accounts.toReversed().map((account) => [account.login, account]));
  const nameOf = (login: string) => byLogin.get(login.toLowerCase())?.handle ?? login;
  return {
    id: 'assignees',
    field: 'owners',
    name: 'the assignees',
    shape(value) {
      const listed = membersOf(value).flatMap((handle) => byHandle.get(handle) ?? []);
      return [...new Set(listed.flatMap(({ login, isAssignable }) => (isAssignable ? nameOf(login) : [])))];
    },
    read: ({ assignees }) => assignees.map(({ login }) => nameOf(login)),
    edit({ value, remove }, record) {
      const kept = record?.assignees.flatMap(({ login }) => (remove.includes(nameOf(login)) ? [] : login)) ?? [];
      const added = membersOf(value).map((handle) => byHandle.get(handle)?.login ?? handle);
      return { assignees: [...new Set([...kept, ...added].map((login) => login.toLowerCase()))] };
    },
  };
}

function priorityField({ labels, labelSet: { priorities } }: GiteaContext): GiteaField {
  const labelFor = (value: Value) => priorities.find(({ priority }) => priority === value);
  // Of several on one issue, the most urgent counts.
  const heldBy = (record: Pick<GiteaIssue, 'labels'> | { labels: LabelSpec[] }) =>
    priorities.find((label) => carries(record, label));
  return {
    id: PRIORITY_LABEL,
    field: 'priority',
    name: 'the priority label',
    // Two priorities may share a label.
    shape: (value) => heldBy({ labels: [labelFor(value) ?? []].flat() })?.priority ?? null,
    read: (record) => heldBy(record)?.priority ?? null,
    async edit({ value }, record) {
      const label = labelFor(value);
      const removeLabels = record ? heldIds(record, heldBy(record)) : [];
      return { addLabels: label ? [await labels.idOf(label)] : [], removeLabels };
    },
  };
}

/** A label that is either there or not. While it is, the field holds `present`. */
const flagField = (context: GiteaContext, label: LabelSpec, id: string, field: Field, present: string): GiteaField => ({
  id,
  field,
  name: `the label "${label.name}"`,
  shape: (value) => value,
  read: (record) => (carries(record, label) ? present : null),
  edit: async ({ value }, record) =>
    value === null ? { removeLabels: heldIds(record, label) } : { addLabels: [await context.labels.idOf(label)] },
});

export function fieldsOf(context: GiteaContext): GiteaField[] {
  const { priorities, overdue, snooze } = context.labelSet;
  return [
    ...textFields(context),
    stateField(context),
    dueDateField,
    assigneesField(context),
    milestoneField(context),
    ...(priorities.length > 0 ? [priorityField(context)] : []),
    ...(overdue ? [flagField(context, overdue, OVERDUE_LABEL, 'overdue', 'overdue')] : []),
    ...(snooze ? [flagField(context, snooze, SNOOZE_LABEL, 'snooze', 'snoozed')] : []),
  ];
}
