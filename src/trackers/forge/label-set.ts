import { z } from 'zod';
import { type Issue, markerOf } from '../../model/issue.js';
import { PRIORITIES, type Priority } from '../../model/item.js';
import { requestLabels } from '../label-options.js';

export const PRIORITY_LABEL = 'priority-label';
export const OVERDUE_LABEL = 'overdue-label';
export const SNOOZE_LABEL = 'snooze-label';

/** `name` is what the server allows as a label's name. */
export const labelOptions = (name: z.ZodString) => ({
  label: name.default('debtsync').describe('The label on every synced issue, by which a run lists them.'),
  overdueLabel: z
    .union([name, z.literal(false)])
    .default('overdue')
    .describe('The label that an issue has while its item is overdue, or false for none.'),
  priorityLabels: z
    .union([z.partialRecord(z.enum(PRIORITIES), name), z.literal(false)])
    .default({})
    .describe('The label for each priority, by default "priority: P0" and so on, or false for none.'),
  ...requestLabels(name),
});

export interface LabelSpec {
  name: string;
  color: string;
  description: string;
}

export interface LabelSet {
  ours: LabelSpec;
  overdue: LabelSpec | null;
  snooze: LabelSpec | null;
  addToDebt: LabelSpec | null;
  /** Most urgent first. */
  priorities: (LabelSpec & { priority: Priority })[];
}

interface Labelled {
  labels: readonly { name: string }[];
}

const COLORS: Record<Priority, string> = { P0: 'b60205', P1: 'd93f0b', P2: 'fbca04', P3: '0e8a16', P4: 'c5def5' };

export function labelSetOf(options: z.infer<z.ZodObject<ReturnType<typeof labelOptions>>>): LabelSet {
  const { label, overdueLabel, priorityLabels, snoozeLabel, addToDebtLabel } = options;
  const forPriority = (priority: Priority, name = `priority: ${priority}`) => ({
    priority,
    name,
    color: COLORS[priority],
    description: `Priority ${priority}`,
  });
  return {
    ours: { name: label, color: '5319e7', description: 'Kept in step with a debt document' },
    overdue: overdueLabel ? { name: overdueLabel, color: 'e11d21', description: 'Past its target date' } : null,
    snooze: snoozeLabel ? { name: snoozeLabel, color: 'cfd3d7', description: 'Left out of digests for now' } : null,
    addToDebt: addToDebtLabel ? { name: addToDebtLabel, color: '1d76db', description: 'For the debt document' } : null,
    priorities: priorityLabels ? PRIORITIES.map((priority) => forPriority(priority, priorityLabels[priority])) : [],
  };
}

export const isNamed = (a: { name: string }, b: { name: string }): boolean =>
  a.name.toLowerCase() === b.name.toLowerCase();

export const carries = ({ labels }: Labelled, label: LabelSpec): boolean => labels.some((held) => isNamed(held, label));

/** Whether the issue has a label that no document could have put there. */
export function hasOthersLabel({ labels }: Labelled, { ours, overdue, priorities }: LabelSet): boolean {
  const synced = [ours, ...(overdue ? [overdue] : []), ...priorities];
  return labels.some((held) => !synced.some((label) => isNamed(label, held)));
}

/** Those that the issue's marker says we put there. */
export function labelsSetByUs(issue: Issue, { ours, overdue, priorities }: LabelSet): LabelSpec[] {
  const baselines = markerOf(issue)?.baselines ?? {};
  return [
    ours,
    ...(overdue && baselines[OVERDUE_LABEL] ? [overdue] : []),
    ...priorities.filter(({ priority }) => priority === baselines[PRIORITY_LABEL]?.tracker),
  ];
}
