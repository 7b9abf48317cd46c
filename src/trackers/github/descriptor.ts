import type { z } from 'zod';
import { credentialOf } from '../../services/github/credential.js';
import { githubRepository } from '../../services/github/options.js';
import type { TrackerDescriptor } from '../descriptor.js';
import { type GitHubTrackerOptions, githubTrackerOptions } from './options.js';

const entry = githubTrackerOptions.extend({
  repository: githubRepository
    .optional()
    .describe('The repository that holds the issues, as owner/name. By default the one that holds the documents.'),
});

export const github = {
  type: 'github',
  account: 'A login, or org/team for a group.',
  entry,
  options: githubTrackerOptions,
  complete: (written, documents) => ({ ...written, repository: written.repository ?? documents }),
  location: ({ repository }) => repository,
  credential: (written, env) => credentialOf(written, env),
  secretOptions: ({ tokenEnv, app }) => ({ tokenEnv, app }),
  sharesRequests: true,
  open: async (setup) => new (await import('./tracker.js')).GitHubTracker(setup),
  poll: async (setups) => (await import('./poll.js')).pollIssues(setups),
} satisfies TrackerDescriptor<z.infer<typeof entry>, GitHubTrackerOptions>;
