import { credentialOf } from '../../services/github/credential.js';
import { type GitHubConnection, githubConnection } from '../../services/github/options.js';
import type { HostDescriptor } from '../descriptor.js';

export const github = {
  type: 'github' as const,
  description: "How to reach the documents' repository. By default as a GitHub tracker does.",
  options: githubConnection,
  credential: credentialOf,
  sharesRequests: true,
  open: async (options, env, context) => (await import('./host.js')).openGitHub(options, env, context),
} satisfies HostDescriptor<GitHubConnection>;
