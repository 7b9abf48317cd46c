import fc from 'fast-check';
import { DOCUMENT_EDITS, EVENTS, RUNS, sync, TRACKER_EDITS } from './events.js';
import { checkAlways, checkAtRest } from './invariants.js';
import { World } from './world.js';

const choice = fc.nat(47);
const oneOf = (events) => fc.constantFrom(...Object.keys(events));
const name = fc.oneof(
  { arbitrary: oneOf(DOCUMENT_EDITS), weight: 4 },
  { arbitrary: oneOf(TRACKER_EDITS), weight: 3 },
  { arbitrary: oneOf(RUNS), weight: 3 },
);

const histories = (kind) =>
  fc.record({
    kind: fc.constant(kind),
    onRemoved: fc.constantFrom('flag', 'close'),
    hasLag: fc.boolean(),
    hasWorkflows: fc.boolean(),
    items: fc.array(choice, { minLength: 1, maxLength: 4 }),
    first: fc.tuple(oneOf(RUNS), choice, choice),
    events: fc.array(fc.tuple(name, choice, choice), { maxLength: 24, size: 'max' }),
  });

/** Throws when an invariant is broken. `watch` sees the world after each event. */
export async function play({ items, first, events, ...settings }, watch = (_event, _world) => {}) {
  const world = new World(settings);
  for (const which of items) world.backlog.add(which);
  for (const event of [first, ...events]) {
    const [name, which, how] = event;
    await EVENTS[name](world, which, how);
    watch(event, world);
    checkAlways(world);
  }

  // One run to catch up, and one for what had to wait for it: a link to an issue that was made meanwhile.
  let last;
  for (let runs = 0; runs < 3 && last?.mutations.length !== 0; runs++) {
    await world.team.clock.sleep(60_000);
    last = await sync(world);
    watch(['quiet'], world, last);
    checkAlways(world);
  }
  checkAtRest(world, last);
  return world;
}

/** Plays `count` histories from `seed`, and shrinks the first that fails. */
export async function simulate(kind, count, seed, { shrink = true } = {}) {
  const totals = { histories: 0, issues: 0, mutations: 0, faults: 0 };
  const property = fc.asyncProperty(histories(kind), async (history) => {
    const { makers, team } = await play(history);
    totals.histories++;
    totals.issues += makers.size;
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
