import { z } from 'zod';
import { RUN_RULES, SEVERITIES } from '../model/finding.js';
import { RULES } from './registry.js';
import { REQUIRABLE, REVIEW_INTERVALS, type RuleLevel } from './rule.js';

/** Every rule, including the reconciler's, with its severity unless the configuration sets one. */
export const DEFAULT_SEVERITIES: Readonly<Record<string, RuleLevel>> = {
  ...Object.fromEntries(RULES.map(({ name, severity }) => [name, severity])),
  ...RUN_RULES,
};

const setting = z.enum([...SEVERITIES, 'off']);
const brakeSetting = z.enum(SEVERITIES, {
  error: 'must be error, warning or info. A held change is always reported; to hold fewer, raise the limits.',
});

const ruleSettings: Record<string, z.ZodOptional<z.ZodType<RuleLevel>>> = Object.fromEntries(
  Object.entries(DEFAULT_SEVERITIES).map(([name, severity]) => [
    name,
    (name === 'brake' ? brakeSetting : setting).optional().describe(`Default: ${severity}.`),
  ]),
);

export const findingOptions = z.strictObject({
  require: z.array(z.enum(REQUIRABLE)).default([]).describe('Fields that every unfinished item must state.'),
  rules: z.strictObject(ruleSettings).default({}).describe('The severity of each rule, or off.'),
  dueSoonDays: z
    .int()
    .min(0)
    .default(7)
    .describe('An item is due soon when its target is at most this many days away.'),
  staleAfterDays: z
    .int()
    .min(1)
    .default(180)
    .describe('A document is stale when its own "last updated" date is more than this many days ago.'),
  reviewEvery: z
    .union(
      [z.enum(REVIEW_INTERVALS), z.int().min(1).max(3650)],
      `must be a number of days, or one of ${REVIEW_INTERVALS.join(', ')}.`,
    )
    .default('never')
    .describe('How often a document is to be reviewed, unless it says so itself. A number is days. Version 2: stated.'),
  maxSlips: z.int().min(0).default(2).describe('How often a target may move to a later day before that is reported.'),
  unsure: z
    .enum(['create', 'ask'])
    .default('create')
    .describe('What an item that the reader is not sure of gets: an issue, or a question for "debtsync review".'),
});
export type FindingOptions = z.infer<typeof findingOptions>;
