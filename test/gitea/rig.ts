import { setTimeout as sleep } from 'node:timers/promises';
import { inject } from 'vitest';
import { rigFor } from '../trackers/rig.js';
import { aRepository } from './site.js';
import { PEOPLE } from './team.js';
import { watchTraffic } from './traffic.js';

export const server = inject('gitea');

/** The tracker of a new repository. The server keeps real time, so only waiting is skipped. */
export function giteaRig({ token = server.botToken, repository: settings = {}, options = {}, people = PEOPLE } = {}) {
  const [repository, traffic] = [aRepository(server, settings), watchTraffic(server)];
  const env = { GITEA_TOKEN: token };
  globalThis.fetch = traffic.fetch;
  const entry = { type: 'gitea', apiUrl: `${server.url}/api/v1`, repository: repository.name, ...options };
  const clock = { now: Date.now, sleep: async () => {} };
  return {
    ...rigFor(entry, { sandbox: Object.assign(traffic, { env }), clock, people, env }),
    repository,
    person: repository.person,
    /** Gitea's times have whole seconds. */
    waitForLater: () => sleep(1100),
  };
}
