import { expect, it } from 'vitest';
import { createSandbox } from '../sandbox/index.js';
import { play, simulate } from '../simulation/simulate.js';
import { TRACKERS } from '../simulation/trackers.js';
import { fakeClock } from '../support/context.js';
import { projectIn, secretsFor, teamIn } from '../support/team.js';
import { server } from './rig.js';
import { aRepository } from './site.js';
import { PEOPLE } from './team.js';
import { watchTraffic } from './traffic.js';

const { HISTORIES = '2', SEED = '1' } = process.env;
/** The sandbox is called in-process, so its address is never dialled. */
const NOWHERE = 'http://127.0.0.1:1';

TRACKERS.gitea = {
  hasMarkerInText: true,
  hasDerivedIds: false,
  hasDueDates: true,
  searchesByTitle: false,

  /** The documents stay in the sandbox's repository: a commit in Gitea starts several processes, and takes a second. */
  open() {
    const [repository, traffic, clock] = [aRepository(server, { private: false }), watchTraffic(server), fakeClock()];
    const documents = createSandbox({ clock, github: { isPrivate: false } });
    const fetch = (address, init) =>
      String(address).startsWith(`${server.url}/`) ? traffic.fetch(address, init) : readDocuments(address, init);
    // A run that is killed judges each reply by the request that was logged for it.
    const readDocuments = (address, init) => {
      traffic.requests.push({ service: 'documents', mutation: false });
      return documents.fetch(address, init);
    };
    const tracker = { type: 'gitea', apiUrl: `${server.url}/api/v1`, repository: repository.name };
    return teamIn(
      { ...traffic, fetch },
      {
        // Gitea cannot move an issue, so one that a history would move is deleted.
        person: { ...repository.person, transfer: repository.person.delete },
        clock,
        config: {},
        root: '.',
        people: PEOPLE,
        env: { ...secretsFor(NOWHERE), GITEA_TOKEN: server.botToken },
        project: { ...projectIn(NOWHERE, 'github'), repository: 'acme/shop', tracker },
        commit: (files) => documents.github.as('maria').commit(files),
      },
    );
  },

  copyAsOutsider({ person }, { title, body }) {
    const copy = person.open(`${title}?`, body, 'mallory');
    person.label(copy, 'debtsync');
    return copy;
  },
};

const seeds = Array.from({ length: Number(HISTORIES) }, (_, at) => Number(SEED) + at);

it.each(seeds)('the history of seed %i keeps every invariant', async (seed) => {
  const { failure } = await simulate('gitea', 1, seed, { shrink: false });
  if (!failure) return;
  const steps = [JSON.stringify(failure.history)];
  await play(failure.history, (step) => steps.push(step)).catch(() => {});
  expect.fail(`${failure.message}\n${steps.join('\n')}`);
});
