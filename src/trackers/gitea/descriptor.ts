import type { z } from 'zod';
import { credentialOf } from '../../services/gitea/credential.js';
import type { TrackerDescriptor } from '../descriptor.js';
import { type GiteaTrackerOptions, giteaTrackerOptions } from './options.js';

const entry = giteaTrackerOptions.extend({
  repository: giteaTrackerOptions.shape.repository
    .optional()
    .describe('The repository that holds the issues, as owner/name. By default the one that holds the documents.'),
});

export const gitea = {
  type: 'gitea',
  account: 'A user name on Gitea or Forgejo.',
  entry,
  options: giteaTrackerOptions,
  complete: (written, documents) => ({ ...written, repository: written.repository ?? documents }),
  location: ({ repository }) => repository,
  credential: (written, env) => credentialOf(written, env),
  secretOptions: ({ tokenEnv }) => ({ tokenEnv }),
  open: async (setup) => new (await import('./tracker.js')).GiteaTracker(setup),
  poll: async (setups, since) => (await import('./poll.js')).pollIssues(setups, since),
} satisfies TrackerDescriptor<z.infer<typeof entry>, GiteaTrackerOptions>;
