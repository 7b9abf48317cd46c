import { play, simulate } from './simulate.js';
import { compareWatching } from './watching.js';

/** One process of `npm run simulate`. */
async function playBatch({ tracker, count, seed, shrink }) {
  const { failure, histories, issues, excused, mutations, faults } = await simulate(tracker, count, seed, { shrink });
  if (failure) {
    console.log(`${tracker}: FAILED in history ${failure.at}. ${failure.message}`);
    console.log(`  npm run simulate -- --replay '${JSON.stringify(failure.history)}'`);
    process.exitCode = 1;
    return;
  }
  const totals = `${issues} issues, ${excused} items excused, ${mutations} writes, ${faults} failed requests`;
  console.log(`${tracker}: ${histories} histories passed (${totals})`);
}

async function compareBatch({ tracker, count, seed, shrink }) {
  const { failure, histories, watchWrites } = await compareWatching(tracker, count, seed, { shrink });
  if (!failure)
    return console.log(`${tracker}: ${histories} histories ended the same (${watchWrites} writes by the watch)`);
  console.log(`${tracker}: FAILED in history ${failure.at}: ${JSON.stringify(failure.history)}\n${failure.message}`);
  process.exitCode = 1;
}

const batch = JSON.parse(process.argv[2]);
await (batch.replay ? play(batch.replay, console.log) : (batch.watching ? compareBatch : playBatch)(batch));
