import fc from 'fast-check';
import { capture } from './events/capture.js';
import { CONFIGURATION_CHANGES } from './events/configuration.js';
import { DASHBOARD_EVENTS } from './events/dashboard.js';
import { DOCUMENT_EDITS } from './events/documents.js';
import { RUNS } from './events/runs.js';
import { answerQuestions, SETTLEMENTS } from './events/settling.js';
import { TRACKER_EDITS } from './events/tracker.js';
import { undoNight } from './events/undo.js';
import { checkAtRest } from './invariants/results.js';
import { sync } from './run.js';
import { SHAPES } from './shapes.js';
import { TRACKERS } from './trackers.js';
import { World } from './world.js';

/** An event takes the world and two numbers, from which it picks its subject and its details. */
const GROUPS = [
  { weight: 22, events: DOCUMENT_EDITS },
  { weight: 8, events: TRACKER_EDITS },
  { weight: 3, events: { close: TRACKER_EDITS.close, tick: DOCUMENT_EDITS.tick } },
  { weight: 3, events: CONFIGURATION_CHANGES },
  { weight: 3, events: { sync: (world) => sync(world) } },
  { weight: 4, events: RUNS },
  { weight: 2, events: SETTLEMENTS },
  { weight: 3, events: DASHBOARD_EVENTS },
  { weight: 2, events: { pull: SETTLEMENTS.pull } },
];
const EVENTS = Object.assign({ capture }, ...GROUPS.map(({ events }) => events));

const choice = fc.nat(179);
const weighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));
const nameIn = (events) => fc.constantFrom(...Object.keys(events));
const name = fc.oneof(...GROUPS.map(({ weight, events }) => ({ arbitrary: nameIn(events), weight })));
const shape = nameIn(SHAPES);

export const histories = (tracker) =>
  fc.record({
    tracker: fc.constant(tracker),
    // Two projects cost twice the runs, and reading from disk starts git.
    layout: weighted({ repository: 28, organization: 4, twoProjects: 4, overlapping: 3, twoFolders: 1 }),
    version: fc.constantFrom(1, 2),
    onRemoved: fc.constantFrom('flag', 'close'),
    hasLag: fc.boolean(),
    hasWorkflows: fc.boolean(),
    shapes: fc.tuple(shape, shape),
    hasDoneSection: fc.boolean(),
    ids: fc.constantFrom('none', 'unique', 'none', 'perFile'),
    items: fc.array(fc.tuple(choice, choice), { minLength: 1, maxLength: 4 }),
    hasSameTitles: fc.boolean(),
    first: fc.tuple(fc.oneof(fc.constant('sync'), nameIn(RUNS)), choice, choice),
    events: fc.array(fc.tuple(name, choice, choice), { maxLength: 24, size: 'max' }),
    undo: fc.option(
      fc.tuple(
        fc.array(fc.tuple(nameIn(DOCUMENT_EDITS), choice, choice), { minLength: 2, maxLength: 6 }),
        choice,
        choice,
      ),
      { freq: 2 },
    ),
  });

/** One run catches up, and one more does what had to wait for it: a link to an issue that was made meanwhile. */
async function runUntilQuiet(world) {
  let result;
  for (let runs = 0; runs < 3 && result?.writes !== 0; runs++) {
    await world.team.clock.sleep(60_000);
    world.log?.('> quiet run');
    result = await sync(world);
  }
  checkAtRest(world, result);
}

/** Throws when an invariant is broken. `log` is told the documents, the steps and the tracker's state as they change. */
export async function play({ items, hasSameTitles, first, events, undo, ...settings }, log = null) {
  const tracker = TRACKERS[settings.tracker];
  const world = new World(tracker, await tracker.open(settings), settings, log);
  for (const [which, how] of items) DOCUMENT_EDITS.add(world, which, how);
  if (hasSameTitles) DOCUMENT_EDITS.addSameTitle(world, ...items[0]);
  for (const [name, which, how] of [first, ...events]) {
    log?.(`> ${name}`);
    await EVENTS[name](world, which, how);
  }
  await runUntilQuiet(world);
  if (world.records.some(({ isHeld }) => isHeld)) {
    log?.('> answerQuestions');
    await answerQuestions(world);
    await runUntilQuiet(world);
  }
  if (undo) await undoNight(world, ...undo);
  else {
    log?.('> capture');
    await capture(world, ...items[0]);
    await runUntilQuiet(world);
  }
  return world;
}

/** Plays `count` histories from `seed`, and shrinks the first that fails. */
export async function simulate(tracker, count, seed, { shrink = true } = {}) {
  const totals = { histories: 0, issues: 0, excused: 0, mutations: 0, faults: 0 };
  const property = fc.asyncProperty(histories(tracker), async (history) => {
    const { owners, records, team } = await play(history);
    totals.histories++;
    totals.issues += owners.size;
    totals.excused += records.filter(({ isForgotten }) => isForgotten).length;
    totals.mutations += team.sandbox.mutations().length;
    totals.faults += team.sandbox.requests.filter(({ faulted }) => faulted).length;
  });
  const { failed, numRuns, counterexample, errorInstance } = await fc.check(property, {
    numRuns: count,
    seed,
    unbiased: true,
    endOnFailure: !shrink,
  });
  return {
    ...totals,
    failure: failed ? { at: numRuns, history: counterexample[0], message: errorInstance.message } : null,
  };
}
