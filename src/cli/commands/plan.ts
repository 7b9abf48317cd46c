import { planRun } from '../../library/runs.js';
import type { CommandHandler } from '../flags.js';
import { note, print } from '../output.js';
import { withProgress } from '../progress.js';
import { printRun } from '../run-output.js';

export const run: CommandHandler = async (input) => {
  const planned = await withProgress('Planning', (progress) => planRun({ ...input, ...progress }));
  const exitCode = printRun(planned, input);
  // Standard output stays one JSON document.
  if (planned.digest !== undefined) (input.format === 'json' ? note : print)(`\n${planned.digest}`);
  return exitCode;
};
