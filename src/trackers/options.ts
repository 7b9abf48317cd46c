import { z } from 'zod';
import { githubRepository } from '../services/github/options.js';
import { type GitHubTrackerOptions, githubTrackerOptions } from './github/options.js';
import { type LinearTrackerOptions, linearTrackerOptions } from './linear/options.js';

const github = githubTrackerOptions.extend({
  repository: githubRepository
    .optional()
    .describe('The repository that holds the issues, as owner/name. By default the one that holds the documents.'),
});

/** A tracker as the configuration gives it. */
export const trackerEntry = z.discriminatedUnion('type', [github, linearTrackerOptions]);
export type TrackerEntry = z.infer<typeof trackerEntry>;

/** A tracker with nothing left to fill in. */
export const trackerOptions = z.discriminatedUnion('type', [githubTrackerOptions, linearTrackerOptions]);
export type TrackerOptions = GitHubTrackerOptions | LinearTrackerOptions;
