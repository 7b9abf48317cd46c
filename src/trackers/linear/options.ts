import { z } from 'zod';
import { linearConnection } from '../../services/linear/options.js';
import { requestLabels } from '../label-options.js';

/** The position of each is the number by which Linear knows it. */
export const LEVELS = ['none', 'urgent', 'high', 'medium', 'low'] as const;

const level = (priority: string, fallback: (typeof LEVELS)[number]) =>
  z.enum(LEVELS).default(fallback).describe(`Linear's priority for a ${priority} item.`);

const stateName = (description: string) => z.string().trim().min(1).optional().describe(description);

const labelName = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .refine((name) => !/\p{Emoji_Presentation}|\uFE0F/u.test(name), 'Linear allows no emoji in the name of a label.');

export const linearTrackerOptions = z
  .strictObject({
    type: z.literal('linear').describe('Keep the issues in Linear.'),
    team: z.string().trim().min(1).describe("The team's key: ENG, if its issues are ENG-1, ENG-2 and so on."),
    project: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("The name of a Linear project of that team. New issues join it, and items' milestones become its own."),
    label: labelName.default('tech-debt').describe('The label put on every issue that is created or adopted.'),
    labels: z.array(labelName).default([]).describe('More labels for each new issue.'),
    overdueLabel: z
      .union([labelName, z.literal(false)])
      .default('overdue')
      .describe('The label that an issue carries while it is overdue, or false for none.'),
    ...requestLabels(labelName),
    states: z
      .strictObject({
        open: stateName("The state for an open item. By default the team's own default, unless that is Triage."),
        in_progress: stateName('The state for an item in progress. By default the first started state.'),
        blocked: stateName('The state for a blocked item. By default one named Blocked, or else that of an open item.'),
        done: stateName('The state for a finished item. By default the first completed state.'),
        dropped: stateName('The state for a dropped item. By default the first canceled state.'),
      })
      .prefault({})
      .describe('Workflow states by name, where the choice by type is not the right one.'),
    priorities: z
      .strictObject({
        P0: level('P0', 'urgent'),
        P1: level('P1', 'high'),
        P2: level('P2', 'medium'),
        P3: level('P3', 'low'),
        P4: level('P4', 'low'),
      })
      .prefault({})
      .describe("How the documents' priorities map to Linear's."),
    ...linearConnection.shape,
  })
  .refine(
    ({ label, labels, overdueLabel }) =>
      ![label, ...labels].some((name) => overdueLabel && name.toLowerCase() === overdueLabel.toLowerCase()),
    {
      path: ['overdueLabel'],
      message: 'It comes and goes, so it cannot also be the label or one of the labels. Choose another name.',
    },
  );

export type LinearTrackerOptions = z.infer<typeof linearTrackerOptions>;
