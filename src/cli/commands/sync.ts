import { runJson, syncRun } from '../../library/runs.js';
import { listOf } from '../../model/words.js';
import type { CommandHandler } from '../flags.js';
import { note, print } from '../output.js';
import { withProgress } from '../progress.js';
import { printRun } from '../run-output.js';
import { stopSignal } from '../signals.js';

export const run: CommandHandler = async (input) => {
  const signal = stopSignal(() => note('Stopping after the job in hand. Interrupt again to quit at once.'));
  const synced = await withProgress('Syncing', (progress) => syncRun({ ...input, ...progress, signal }));
  const exitCode = printRun(synced, input);
  const { channelsTold, failures } = synced;
  const { runId } = runJson(synced);
  if (runId && (input.format ?? 'text') === 'text') print(`To take it back: debtsync undo ${runId}`);
  if (channelsTold && (input.format ?? 'text') === 'text') {
    if (channelsTold.length > 0) print(`Sent the digest to ${listOf(channelsTold)}.`);
    else if (failures.length === 0) print('No digest was sent: there is no news.');
  }
  for (const { message } of failures) note(`debtsync: ${message}`);
  return exitCode;
};
