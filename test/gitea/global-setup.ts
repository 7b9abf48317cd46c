import { startGitea } from './server.js';
import { populate } from './site.js';

/** One server for all files but the one that restarts its own. */
export default async function setUp({ provide }) {
  const server = await startGitea();
  provide('gitea', populate(server));
  return server.stop;
}
