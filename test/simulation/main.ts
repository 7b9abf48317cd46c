import { parseArgs } from 'node:util';
import { TRACKERS } from '../support/team.js';
import { play, simulate } from './simulate.js';

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: '10000' },
    seed: { type: 'string', default: '1' },
    tracker: { type: 'string', multiple: true, default: TRACKERS },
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

if (values.replay) {
  await play(JSON.parse(values.replay), show);
} else {
  const count = Math.ceil(Number(values.histories) / values.tracker.length);
  for (const kind of values.tracker) {
    const { failure, ...totals } = await simulate(kind, count, Number(values.seed), { shrink: !values['no-shrink'] });
    if (failure) {
      console.log(
        `${kind}: FAILED in history ${failure.at}. ${failure.message}\n  npm run simulate -- --replay '${JSON.stringify(failure.history)}'`,
      );
      process.exitCode = 1;
    } else {
      const { histories, issues, mutations, faults } = totals;
      console.log(
        `${kind}: ${histories} histories passed (${issues} issues, ${mutations} writes, ${faults} failed requests)`,
      );
    }
  }
}
