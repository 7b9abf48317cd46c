import { z } from 'zod';

/** The labels that people put on issues to ask for something. `name` is what the tracker allows as a label's name. */
export const requestLabels = (name: z.ZodString) => ({
  snoozeLabel: z
    .union([name, z.literal(false)])
    .default('snoozed')
    .describe('The label that quiets an item for snoozeDays, or false for none.'),
  addToDebtLabel: z
    .union([name, z.literal(false)])
    .default('add-to-debt')
    .describe('The label that offers an issue to the documents, or false for none.'),
});
