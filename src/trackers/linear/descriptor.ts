import { credentialOf } from '../../services/linear/credential.js';
import type { TrackerDescriptor } from '../descriptor.js';
import { type LinearTrackerOptions, linearTrackerOptions } from './options.js';

export const linear = {
  type: 'linear',
  account: 'The email address of the Linear account.',
  entry: linearTrackerOptions,
  options: linearTrackerOptions,
  complete: (written) => written,
  location: ({ team }) => team,
  credential: (written, env) => credentialOf(written, env),
  secretOptions: ({ apiKeyEnv }) => ({ apiKeyEnv }),
  open: async (setup) => new (await import('./tracker.js')).LinearTracker(setup),
  poll: async (setups) => (await import('./poll.js')).pollIssues(setups),
} satisfies TrackerDescriptor<LinearTrackerOptions, LinearTrackerOptions>;
