import { fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { TRACKERS } from '../support/team.js';
import { play, simulate } from './simulate.js';

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: '10000' },
    seed: { type: 'string', default: '1' },
    tracker: { type: 'string' },
    'no-shrink': { type: 'boolean', default: false },
    replay: { type: 'string' },
  },
});

function show([name, ...choices], world, result) {
  console.log(`\n${name} ${choices.join(' ')}`);
  for (const { ref, state, title, priority, target, labels } of world.team.issues()) {
    console.log(`  ${[ref, state, title, priority, target, ...labels].filter(Boolean).join(' | ')}`);
  }
  for (const { message } of result?.findings ?? []) console.log(`  ! ${message}`);
}

async function runOne(kind) {
  const seed = Number(values.seed) + TRACKERS.indexOf(kind);
  const { failure, ...totals } = await simulate(kind, Number(values.histories), seed, { shrink: !values['no-shrink'] });
  if (failure) {
    console.log(`${kind}: FAILED in history ${failure.at}. ${failure.message}`);
    console.log(`  npm run simulate -- --replay '${JSON.stringify(failure.history)}'`);
    process.exitCode = 1;
    return;
  }
  const { histories, issues, mutations, faults } = totals;
  console.log(
    `${kind}: ${histories} histories passed (${issues} issues, ${mutations} writes, ${faults} failed requests)`,
  );
}

/** A team takes the place of `fetch`, so each tracker gets a process. */
function runAll() {
  const histories = String(Math.ceil(Number(values.histories) / TRACKERS.length));
  for (const kind of TRACKERS) {
    const flags = [...process.argv.slice(2), '--tracker', kind, '--histories', histories];
    fork(fileURLToPath(import.meta.url), flags).once('exit', (code) => {
      if (code !== 0) process.exitCode = 1;
    });
  }
}

if (values.replay) await play(JSON.parse(values.replay), show);
else if (values.tracker) await runOne(values.tracker);
else runAll();
