import { fakeClock } from '../support/context.js';
import { teamIn } from '../support/team.js';
import { aRepository } from './site.js';
import { watchTraffic } from './traffic.js';

export const PEOPLE = { '@maria': { gitea: 'maria' }, '@sam': { gitea: 'sam' } };

/** A team whose documents and issues are in a new repository of the server, as `aTeam` gives one in the sandbox. */
export function aGiteaTeam(server, { project = {}, config = {}, repository: settings = {} } = {}) {
  const [repository, traffic, clock] = [aRepository(server, settings), watchTraffic(server), fakeClock()];
  const tracker = { type: 'gitea', apiUrl: `${server.url}/api/v1`, repository: repository.name };
  const env = { GITEA_TOKEN: server.botToken };
  const team = teamIn(traffic, {
    person: repository.person,
    clock,
    config,
    root: '.',
    people: PEOPLE,
    env,
    project: { name: 'shop', documents: ['**/*.md'], repository: repository.name, tracker, ...project },
    commit: (files) => repository.commit(files, { time: clock.now() }),
  });
  return Object.assign(team, { repository, env });
}
