import { requireChannels } from '../../../jobs/credentials.js';
import { createWork } from '../../../jobs/project-work.js';
import { loadConfig } from '../../config/load.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { note, startProgress } from '../output.js';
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
    const { result, failures } = await runtime
      .sync(createWork(setup), {
        entries: entries.map(({ name }) => name),
        today,
        overrides,
        signal,
        onProgress: (done, total, waiting) => progress.update(done, total, waiting),
      })
      .finally(() => progress.stop());
    const exitCode = printRun(result, flags);
    for (const { message } of failures) note(`debtsync: ${message}`);
    return failures.length > 0 ? EXIT.incomplete : exitCode;
  });
};
