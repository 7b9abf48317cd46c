import { execFileSync } from 'node:child_process';
import { BIN } from '../support/cli.js';
import { atMost, figure, median, TIMES, table } from './figures.js';

const ROUNDS = 41;

function millisecondsFor(args) {
  const startedAt = performance.now();
  execFileSync(process.execPath, args, { env: {} });
  return performance.now() - startedAt;
}

export function benchStartup() {
  // In turns, so that a busy moment slows both alike.
  const rounds = Array.from({ length: ROUNDS }, () => [millisecondsFor(['-e', '0']), millisecondsFor([BIN, '--help'])]);
  const [bare, help] = [0, 1].map((at) => median(rounds.map((round) => round[at])));
  const rows = [
    ['`node -e 0`', figure(bare)],
    ['`debtsync --help`', figure(help)],
  ];
  return {
    text: `### Start-up\n\n${table(['Command', 'Time (ms)'], rows)}`,
    targets: [atMost('`debtsync --help` against a bare `node`', help / bare, 2, TIMES)],
  };
}
