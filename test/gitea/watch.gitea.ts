import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { checklist, DEBTS } from '../support/documents.js';
import { aWatch } from '../support/watch.js';
import { server } from './rig.js';
import { aGiteaTeam } from './team.js';

const { cache, retry, index } = DEBTS;

it('the watch finds a commit and a closed issue, and not its own writes', async () => {
  const team = aGiteaTeam(server, { config: { version: 2, watchSeconds: 1 } });
  team.write(checklist([cache, retry]));
  await team.sync();
  const watch = aWatch(team);
  /** The server's clock is real. It dates in whole seconds, and a push only once a queue has got to it. */
  const poll = () => setTimeout(1100).then(watch.poll);
  const untilSynced = async () => {
    for (let polls = 0; polls < 20; polls++) {
      const { synced, ...rest } = await poll();
      if (synced.length > 0) return rest;
    }
    throw new Error('The change was never found.');
  };
  expect([(await poll()).synced, (await poll()).synced]).toEqual([[], []]);

  await setTimeout(1100);
  team.write(checklist([{ ...cache, done: true }, retry, index]));
  expect((await untilSynced()).did.sort((a, b) => a.localeCompare(b))).toEqual(['close', 'create']);
  expect([(await poll()).synced, (await poll()).synced]).toEqual([[], []]);

  team.person.close(team.issue(retry.title));
  expect((await untilSynced()).projects[0].findings).toMatchObject([{ rule: 'drift' }]);
  const later = [await poll(), await poll(), await poll(), await poll()];
  expect(later.flatMap(({ synced }) => synced)).toEqual([]);
  // The search has as many pages as the other tests' issues fill, since they share this owner.
  const besideSearch = ({ requests }) => requests.filter(({ search }) => !search.includes('owner=')).length;
  expect(Math.min(...later.map(besideSearch))).toBe(1);
  expect(watch.warnings).toEqual([]);
});
