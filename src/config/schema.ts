import { validate as isCron } from 'node-cron';
import { z } from 'zod';
import { CHANNELS, channelOptions } from '../channels/registry.js';
import { readingOptions } from '../documents/options.js';
import { findingOptions } from '../findings/options.js';
import { PRIORITIES } from '../model/item.js';
import { githubRepository } from '../services/github/options.js';
import { hostShape } from '../sources/registry.js';
import { TRACKERS, trackerEntry } from '../trackers/registry.js';
import { runtimeOptions } from './runtime-options.js';

const text = z.string().trim().min(1);

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const timezone = z.string().refine(isTimeZone, 'is not a time zone. Write an IANA name, such as Europe/Berlin or UTC.');
const schedule = z.string().refine(isCron, 'is not a cron expression. "0 2 * * *" is 02:00 every day.');
const onRemoved = z.enum(['flag', 'close']);

const documentEntry = z.strictObject({
  path: text.describe('A file, a folder or a glob.'),
  onRemoved: onRemoved.optional().describe("Overrides the project's onRemoved for these files."),
  ...readingOptions.shape,
});

const organization = z.strictObject({
  name: text.describe('The organisation or user.'),
  include: z.array(text).default(['*']).describe('Globs over repository names, without the owner.'),
  exclude: z.array(text).default([]).describe('Globs for the repositories to leave out.'),
  topics: z.array(text).default([]).describe('Take only repositories that have one of these topics.'),
  onboarding: z
    .boolean()
    .default(false)
    .describe('Sync a repository only once it has a debtsync.yaml, which a pull request offers. Version 2: true.'),
});

const limits = z.strictObject({
  creates: z.int().min(0).default(50).describe('The most issues that one run may create.'),
  closes: z.int().min(0).default(20).describe('The most issues that one run may close.'),
  updates: z
    .int()
    .min(0)
    .nullish()
    .describe('The most issues that one run may edit. Version 2: 50. Null for no limit.'),
  reopens: z
    .int()
    .min(0)
    .nullish()
    .describe('The most issues that one run may reopen. Version 2: 10. Null for no limit.'),
});

const addTo = z.strictObject({
  path: text.optional().describe('One of the documents, or a folder of them. By default the one with most open items.'),
  section: text
    .regex(/^.*$/, 'must be one line.')
    .optional()
    .describe('Part of the name of a heading, which is added if it is missing. By default beside the open items.'),
});

/** What `defaults` can hold. */
export const sharedOptions = z.strictObject({
  documents: z
    .array(z.union([text, documentEntry]))
    .min(1)
    .describe("Files, folders and globs, relative to this file or to the repository's root. A leading ! excludes."),
  reading: readingOptions.default({}).describe('Corrections to how all of the documents are read.'),
  branch: text.optional().describe("The branch to sync. By default the repository's default branch."),
  ...hostShape,
  repositoryConfig: z
    .boolean()
    .optional()
    .describe("Merge the repository's own debtsync.yaml over these options. True in version 2, and with onboarding."),
  writeBack: z.boolean().default(false).describe('Keep one pull request that brings tracker changes home.'),
  tracker: trackerEntry.nullish().describe('Where the issues live. With none, the project is only in the digest.'),
  onRemoved: onRemoved.default('flag').describe('What to do with the open issue of an item that left its document.'),
  minPriority: z.enum(PRIORITIES).optional().describe('Create issues only for items this urgent or more.'),
  idInTitle: z.boolean().default(false).describe("Start each issue's title with its item's ID. Version 2: true."),
  comments: z
    .boolean()
    .default(false)
    .describe('Say why in a comment when an issue is closed or reopened. Version 2: true.'),
  dashboard: z
    .boolean()
    .default(false)
    .describe('Keep one issue that shows what needs a person, with boxes to tick. Version 2: true.'),
  addTo: addTo.default({}).describe('Where an issue with the add-to-debt label is written.'),
  fillBlanks: z
    .boolean()
    .default(false)
    .describe("Bring home the tracker's value for a field that says TBD, or is required and missing. Version 2: true."),
  snoozeDays: z.int().min(1).max(3650).default(14).describe('How long the snooze label quiets an item.'),
  limits: limits.prefault({}).describe('Past a limit, all changes of that kind are held.'),
  allowPublic: z.boolean().default(false).describe("Let a private repository's documents go to a public tracker."),
  schedule: schedule.optional().describe("This project's own schedule."),
  timezone: timezone.optional().describe("This project's own time zone."),
  ...findingOptions.shape,
});

export const projectEntry = z.strictObject({
  name: text.max(100).describe("Stored in each issue's marker. To change it, see --renamed-from."),
  repository: githubRepository.optional().describe('Read the documents from this repository, not from disk.'),
  organization: organization.optional().describe('Make a project of each repository of this organisation.'),
  ...sharedOptions.shape,
});
export type ProjectEntry = z.infer<typeof projectEntry>;

const accounts = [...TRACKERS, ...CHANNELS].flatMap((each) =>
  'account' in each ? [[each.type, text.optional().describe(each.account)] as const] : [],
);
const person = z.strictObject(Object.fromEntries(accounts));

export const people = z.record(text, person);

/** The file once `defaults` have been merged into each project. */
export const configFile = z.strictObject({
  version: z
    .literal([1, 2], 'is not known to this debtsync. Write 1 or 2, or upgrade.')
    .default(1)
    .describe('Chooses a set of defaults. Each of them is also an option of its own.'),
  timezone: timezone.default('UTC').describe('Targets expire at midnight in this zone, when their day ends.'),
  schedule: schedule.default('0 2 * * *').describe('When the worker runs, as a cron expression.'),
  defaults: z.record(z.string(), z.unknown()).optional().describe('Options that every project starts from.'),
  projects: z.array(projectEntry).min(1).describe('Each is a set of documents, and the tracker that mirrors them.'),
  limits: z
    .strictObject({
      creates: z.int().min(0).optional().describe('The most issues that all projects may create.'),
      onboardings: z
        .int()
        .min(0)
        .optional()
        .describe('The most onboarding pull requests that one run may open. By default 10.'),
    })
    .default({})
    .describe('Limits on a whole run.'),
  people: people.default({}).describe('Owners as the documents name them, and their accounts.'),
  channels: z.array(channelOptions).default([]).describe('Where digests go.'),
  ...runtimeOptions.shape,
});
export type ConfigFile = z.infer<typeof configFile>;
