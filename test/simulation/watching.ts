import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import { noCache } from '../../src/model/cache.js';
import { readable } from '../support/dashboard.js';
import { aWatch } from '../support/watch.js';
import { DOCUMENT_EDITS } from './events/documents.js';
import { TRACKER_EDITS } from './events/tracker.js';
import { demand } from './invariants/demand.js';
import { run } from './run.js';
import { histories } from './simulate.js';
import { TRACKERS } from './trackers.js';
import { World } from './world.js';

const EDITS = { ...DOCUMENT_EDITS, ...TRACKER_EDITS };

/** What no poll can see, and the scheduled run must: edits on a board, and what Linear does not date. */
const UNSEEN = { github: [], board: ['schedule', 'start'], linear: ['delete', 'deleteMarker'] };

const joined = (runs) => ({ ...runs.at(-1), mutations: runs.flatMap(({ mutations }) => mutations) });

async function withNeither(team) {
  team.cache = noCache;
  const runs = [];
  for (let count = 0; count < 2; count++) runs.push(await team.clock.sleep(60_000).then(() => team.run()));
  return joined(runs);
}

/** Each step has a new worker, which knows only what is in the ledger and the cache. */
async function withBoth(team, step, totals, isSeen) {
  team.config = { ...team.config, watchSeconds: 60 };
  const first = step === 'start' ? await team.run() : await aWatch(team).poll();
  await team.clock.sleep(step === 'start' ? 60_000 : 0);
  const scheduled = await team.run();
  if (step !== 'start') totals.watchWrites += first.mutations.length;
  const isMissed = first.projects.length === 0 && scheduled.mutations.length > 0;
  demand(!(isSeen && isMissed), 'The watch misses nothing', () => `only the scheduled run acted on ${step}`);
  return joined([first, scheduled]);
}

/** Without what depends on the time (markers, tokens, the last run), and without numbers, since two projects create in either order. */
function stateOf({ person }) {
  const titles = new Map(person.issues().map(({ id, title }) => [id, title]));
  const comparable = ({ id: _id, ref: _ref, body, blockedBy, ...issue }) => ({
    ...issue,
    body: readable(body.replace(/## Last run[^]*|`[\w-]{8,12}`/g, '')).replace(/(?:#|ENG-)\d+/g, ''),
    blockedBy: blockedBy.map((id) => titles.get(id)).sort(),
  });
  return person
    .issues()
    .map((issue) => JSON.stringify(comparable(issue)))
    .sort();
}

async function endOf({ items, hasSameTitles, edits, ...settings }, attempt) {
  const tracker = TRACKERS[settings.tracker];
  const world = new World(tracker, await tracker.open(settings), settings, null);
  for (const [which, how] of items) DOCUMENT_EDITS.add(world, which, how);
  if (hasSameTitles) DOCUMENT_EDITS.addSameTitle(world, ...items[0]);
  await run(world, (team) => attempt(team, 'start'));
  for (const [name, which, how] of edits) {
    await EDITS[name](world, which, how);
    await run(world, (team) => attempt(team, name));
  }
  return stateOf(world.team);
}

/** Plays each history with caches and watching on, and again with both off. Every invariant is checked in both. */
export async function compareWatching(tracker, count, seed, { shrink = true } = {}) {
  const totals = { histories: 0, watchWrites: 0 };
  const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(179), fc.nat(179));
  const cases = fc
    .tuple(histories(tracker), fc.array(edit, { minLength: 1, maxLength: 10, size: 'max' }))
    .map(([{ first: _first, events: _events, undo: _undo, ...history }, edits]) => ({ ...history, edits }));
  const property = fc.asyncProperty(cases, async (history) => {
    const on = await endOf(history, (team, step) => withBoth(team, step, totals, !UNSEEN[tracker].includes(step)));
    deepStrictEqual(on, await endOf(history, withNeither));
    totals.histories++;
  });
  const options = { numRuns: count, seed, unbiased: true, endOnFailure: !shrink };
  const { failed, numRuns, counterexample, errorInstance } = await fc.check(property, options);
  return {
    ...totals,
    failure: failed ? { at: numRuns, history: counterexample[0], message: errorInstance.message } : null,
  };
}
