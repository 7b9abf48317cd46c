import { z } from 'zod';
import { PRIORITIES, STATUSES } from '../../model/item.js';
import { githubConnection, githubRepository } from '../../services/github/options.js';
import { labelOptions } from '../forge/label-set.js';

const name = z.string().trim().min(1);
const labelName = name.max(50);
const off = z.literal(false);

const boardField = z.strictObject({
  name: name.describe("The board's field."),
  type: z
    .enum(['text', 'number', 'date', 'select'])
    .default('text')
    .describe('What to create if the board has no such field. An existing field keeps its own type.'),
});

const board = z.strictObject({
  owner: name.describe('The organisation or user that owns the board.'),
  number: z.int().positive().describe("The number in the board's address."),
  statusField: z.union([name, off]).default('Status').describe('The field for the status, or false for none.'),
  priorityField: z.union([name, off]).default('Priority').describe('The field for the priority, or false for none.'),
  targetField: z.union([name, off]).default('Target').describe('The field for the target date, or false for none.'),
  statuses: z
    .partialRecord(z.enum(STATUSES), name)
    .default({})
    .describe("The option for each status. Those left out are found among the board's options by their usual names."),
  priorities: z
    .partialRecord(z.enum(PRIORITIES), name)
    .default({})
    .describe(
      "The option for each priority. Those left out are found among the board's options, or added as P0 to P4.",
    ),
  fields: z
    .record(name, z.union([name.transform((field) => boardField.parse({ name: field })), boardField]))
    .default({})
    .describe('Further fields to mirror: the name in the documents, or "section", and then the field on the board.'),
});

export const githubTrackerOptions = z.strictObject({
  type: z.literal('github').describe('GitHub Issues, with or without a Projects board.'),
  repository: githubRepository.describe('The repository that holds the issues, as owner/name.'),
  ...labelOptions(labelName),
  board: board.optional().describe('A Projects board on which each issue gets a card.'),
  ...githubConnection.shape,
});

export type GitHubTrackerOptions = z.infer<typeof githubTrackerOptions>;
export type BoardOptions = z.infer<typeof board>;
