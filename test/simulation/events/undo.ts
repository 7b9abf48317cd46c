import { pick } from '../backlog.js';
import { FIELDS } from '../fields.js';
import { demand } from '../invariants/demand.js';
import { run } from '../run.js';
import { DOCUMENT_EDITS } from './documents.js';
import { runUntilKilled } from './runs.js';

const HELD = {
  ...Object.fromEntries(Object.entries(FIELDS).map(([field, { held }]) => [field, held])),
  title: ({ title }) => title,
  blockedBy: ({ blockedBy }) => blockedBy.toSorted().join(),
};

/** Runs each configuration, after the listings have caught up. */
async function inEachFolder(world, attempt) {
  await world.team.clock.sleep(60_000);
  for (const folder of world.installation.configurations()) await attempt(world.team, folder);
  await world.look();
}

/** What each field that the night wrote must be once it is undone, by issue id. */
function expectedAfterUndo(before, after, isTouched) {
  return [...after.values()].flatMap((issue) => {
    const old = before.get(issue.id);
    if (issue.title.startsWith('Debt dashboard')) return [];
    if (!old) return { issue, field: 'status', value: isTouched(issue) ? 'open' : 'dropped' };
    const written = Object.keys(HELD).filter((field) => HELD[field](old) !== HELD[field](issue));
    return written.flatMap((field) =>
      field === 'title' && isTouched(issue) ? [] : { issue, field, value: HELD[field](old) },
    );
  });
}

/**
 * A bad night and its undo, which ends a history. A person may retitle an issue in between, the undo may die after any
 * write and be run again, and the ledger may be lost before the next night.
 */
export async function undoNight(world, edits, which, how) {
  for (const [name, ...choices] of edits) DOCUMENT_EDITS[name](world, ...choices);
  const before = world.issues;
  const runIds = new Map();
  await run(world, async (team, folder) => {
    const result = await team.run();
    runIds.set(folder, result.runId);
    return result;
  });
  const after = world.issues;
  const changed = expectedAfterUndo(before, after, () => false).map(({ issue }) => issue);
  if (changed.length === 0) return;

  const touched = how % 3 === 0 ? pick(changed, which) : null;
  if (touched) await world.person.retitle(touched, 'Mine now');
  const expected = expectedAfterUndo(before, after, (issue) => issue === touched);
  if (touched) expected.push({ issue: touched, field: 'title', value: 'Mine now' });
  const check = (invariant) => {
    for (const { issue, field, value } of expected) {
      const held = HELD[field](world.issues.get(issue.id));
      demand(held === value, invariant, () => `the ${field} of ${issue.ref} is "${held}", not "${value}"`);
    }
  };

  world.log?.('> undo');
  if (how % 2 === 0)
    await inEachFolder(world, (team, folder) => runUntilKilled(team, 1 + (which % 4), { undoes: runIds.get(folder) }));
  await inEachFolder(world, (team, folder) => team.run({ undoes: runIds.get(folder) }));
  check('An undo restores what no person touched');

  world.log?.('> the next night');
  if (which % 2 === 0) world.installation.loseLedgers();
  await inEachFolder(world, (team) => team.run());
  check('The next night does not redo it');
}
