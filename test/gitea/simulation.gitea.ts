import { expect, it } from 'vitest';
import { play, simulate } from '../simulation/simulate.js';
import { TRACKERS } from '../simulation/trackers.js';
import { server } from './rig.js';
import { as } from './site.js';
import { aGiteaTeam } from './team.js';

const { HISTORIES = '2', SEED = '1', REPLAY } = process.env;

TRACKERS.gitea = {
  hasMarkerInText: true,
  hasDerivedIds: false,
  hasDueDates: true,
  searchesByTitle: false,

  /** Histories know their repository as acme/shop, so each replaces the last one's. */
  open() {
    const maria = as(server, 'maria');
    if (maria('GET', '/repos/search?q=shop&sort=alpha').data.some(({ full_name: name }) => name === 'acme/shop')) {
      maria('DELETE', '/repos/acme/shop');
    }
    const team = aGiteaTeam(server, { repository: { name: 'shop', private: false } });
    // Gitea cannot move an issue, so one that a history would move is deleted.
    team.person.transfer = team.person.delete;
    return team;
  },

  copyAsOutsider({ person }, { title, body }) {
    const copy = person.open(`${title}?`, body, 'mallory');
    person.label(copy, 'debtsync');
    return copy;
  },
};

it(`keeps every invariant through ${HISTORIES} simulated histories`, { timeout: 0 }, async () => {
  if (REPLAY) await play(JSON.parse(REPLAY), console.log);
  const { failure, ...totals } = await simulate('gitea', REPLAY ? 0 : Number(HISTORIES), Number(SEED), {
    shrink: false,
  });
  console.log(totals);
  expect(failure && `${failure.message}\nREPLAY='${JSON.stringify(failure.history)}'`).toBeNull();
});
