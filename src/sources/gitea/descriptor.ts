import { credentialOf } from '../../services/gitea/credential.js';
import { type GiteaConnection, giteaConnection } from '../../services/gitea/options.js';
import type { HostDescriptor } from '../descriptor.js';

export const gitea = {
  type: 'gitea' as const,
  description: 'Read the documents from this Gitea or Forgejo server. By default as a Gitea tracker does.',
  options: giteaConnection,
  credential: credentialOf,
  open: async (options, env, context) => (await import('./host.js')).openGitea(options, env, context),
} satisfies HostDescriptor<GiteaConnection>;
