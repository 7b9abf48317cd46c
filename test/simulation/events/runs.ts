import { setImmediate } from 'node:timers/promises';
import { pick } from '../backlog.js';
import { checkWrites } from '../invariants/writes.js';
import { noteExcuses, run, sync } from '../run.js';
import { LAG_MS } from '../trackers.js';
import { loseLedger } from './configuration.js';
import { TRACKER_EDITS } from './tracker.js';

const isMutation = ({ mutation }) => mutation;
const disturbed = (world, attempt) => run(world, attempt, { isDisturbed: true });

const withFault = (pattern, fault) => async (world, which, how) => {
  const { sandbox } = world.team;
  sandbox.fail(pattern, { ...fault, skip: which % 4, times: pick([1, 1, 100], how) });
  await disturbed(world, (team) => team.run());
  sandbox.clearFaults();
};

/** The process dies after its `count`th write: no job of it hears another reply. */
export async function runUntilKilled(team, count, options = {}) {
  const { sandbox } = team;
  let left = count;
  let die;
  const death = new Promise((resolve) => {
    die = resolve;
  });
  async function fetch(...request) {
    if (left > 0) {
      const before = sandbox.requests.length;
      const reply = sandbox.fetch(...request);
      const response = await reply;
      if (isMutation(sandbox.requests[before])) left--;
      if (left > 0) return response;
    }
    die(null);
    return new Promise(() => {});
  }
  const result = await Promise.race([team.run({ ...options, fetch }), death]);
  // Jobs that were between two requests must reach the next one before another run takes over `fetch`.
  for (let turns = 0; turns < 20; turns++) await setImmediate();
  return result;
}

export const RUNS = {
  nextNight: async (world) => {
    await world.team.nextNight();
    await sync(world);
  },
  lostReply: withFault(isMutation, { when: 'after', drop: true }),
  refusedWrite: withFault(isMutation, { status: 502 }),
  failedRequest: withFault(() => true, { status: 502 }),
  crash: (world, which) => disturbed(world, (team) => runUntilKilled(team, 1 + (which % 5))),
  jobsRunTwice: (world) =>
    sync(world, {
      wrap: (work) => ({ ...work, apply: async (...job) => (await work.apply(...job)) && work.apply(...job) }),
    }),
  editAfterPlan: (world, which, how) =>
    disturbed(world, (team, folder) => {
      const [name, edit] = pick(Object.entries(TRACKER_EDITS), how);
      let edited;
      const editOnce = async () => {
        await checkWrites(world, folder);
        world.log?.(`    after the plan: ${name}`);
        await edit(world, which, how);
        // Another project may plan after the edit.
        if (world.installation.layout !== 'repository')
          for (const item of world.backlog.items) noteExcuses(world, item);
      };
      const apply =
        (work) =>
        async (...job) => {
          await (edited ??= editOnce());
          return work.apply(...job);
        };
      return team.run({ wrap: (work) => ({ ...work, apply: apply(work) }) });
    }),
  /** Two runs that share no ledger, within the listing's lag: the one way to a duplicate, which a third run must close. */
  async twoStrangers(world) {
    await loseLedger(world);
    const known = new Set(world.owners.keys());
    await sync(world);
    for (const [id, item] of world.owners) {
      if (!known.has(id) && !world.tracker.hasDerivedIds) world.recordOf(item).excuses.add('listingLag');
    }
    world.installation.loseLedgers();
    for (const record of world.records) record.isRemembered = false;
    await disturbed(world, (team) => team.run());
    await world.team.clock.sleep(LAG_MS);
    await sync(world);
  },
};
