import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { makeFolder, ROOT } from '../support/cli.js';
import { TRACKERS } from '../support/team.js';

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: '10000' },
    seed: { type: 'string', default: '1' },
    tracker: { type: 'string' },
    'no-shrink': { type: 'boolean', default: false },
    watching: { type: 'boolean', default: false },
    replay: { type: 'string' },
  },
});

/** A team takes the place of `fetch`, so each tracker gets a process. */
function batches() {
  if (values.replay) return [{ replay: JSON.parse(values.replay) }];
  const trackers = values.tracker ? [values.tracker] : TRACKERS;
  return trackers.map((tracker) => ({
    tracker,
    count: Math.ceil(Number(values.histories) / trackers.length),
    seed: Number(values.seed) + Math.max(0, TRACKERS.indexOf(tracker)),
    shrink: !values['no-shrink'],
    watching: values.watching,
  }));
}

// Compiled code runs a quarter faster than under tsx, and a long run is not disturbed by edits to the source.
const build = makeFolder({ 'package.json': '{ "type": "module" }' });
try {
  symlinkSync(join(ROOT, 'node_modules'), join(build.path, 'node_modules'));
  const flags = ['--project', join(ROOT, 'test/simulation'), '--outDir', build.path];
  execFileSync(join(ROOT, 'node_modules/.bin/tsc'), flags, { stdio: 'inherit' });
  const script = join(build.path, 'test/simulation/batch.js');
  const play = (batch) => fork(script, [JSON.stringify(batch)], { execArgv: ['--max-semi-space-size=64'] });
  const exits = await Promise.all(batches().map((batch) => once(play(batch), 'exit')));
  if (exits.some(([code]) => code !== 0)) process.exitCode = 1;
} finally {
  build.remove();
}
