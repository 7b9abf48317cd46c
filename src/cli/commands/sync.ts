import { loadConfig } from '../../config/load.js';
import { listOf } from '../../model/words.js';
import { createHandlers } from '../../sync/create-handlers.js';
import { requireChannels } from '../../sync/credentials.js';
import { channelsTold } from '../../sync/digest.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { note, print, startProgress } from '../output.js';
import { showingWaits } from '../progress.js';
import { printRun } from '../run-output.js';
import { runOf, withSession } from '../session.js';
import { stopSignal } from '../signals.js';

export const run: CommandHandler = async (flags) => {
  const config = await loadConfig(flags.config);
  return withSession(config, flags, async ({ entries, runtime, setup }) => {
    requireChannels(config, setup);
    const { today, overrides } = runOf(flags);
    const progress = startProgress('Syncing');
    const signal = stopSignal(() => note('Stopping after the job in hand. Interrupt again to quit at once.'));
    const context = { ...setup.context, rateLimiter: showingWaits(setup.context.rateLimiter, progress) };
    const { runId, result, failures } = await runtime
      .sync(createHandlers({ ...setup, context }), {
        entries: entries.map(({ name }) => name),
        today,
        overrides,
        signal,
        onProgress: (done, total, waiting) => progress.update(done, total, waiting),
      })
      .finally(() => progress.stop());
    const exitCode = printRun(result, flags);
    if (config.channels.length > 0 && (flags.format ?? 'text') === 'text') {
      const told = await runtime.unlessRedisFails(channelsTold(runId, config.channels, runtime.ledger));
      if (told.length > 0) print(`Sent the digest to ${listOf(told)}.`);
      else if (failures.length === 0) print('No digest was sent: there is no news.');
    }
    for (const { message } of failures) note(`debtsync: ${message}`);
    return failures.length > 0 ? EXIT.incomplete : exitCode;
  });
};
