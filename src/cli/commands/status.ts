import { readStatus } from '../../../jobs/ops/status.js';
import { openRuntime } from '../../../jobs/runtime.js';
import { scheduledEntries } from '../../../jobs/schedule/schedule.js';
import { loadConfig } from '../../config/load.js';
import { selectProjects } from '../../sync/selection.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { print, printJson, terminalStyle } from '../output.js';
import { renderStatus } from '../status-output.js';

export const run: CommandHandler = async (flags) => {
  const config = await loadConfig(flags.config);
  const entries = scheduledEntries(selectProjects(config, flags.project === undefined ? undefined : [flags.project]));
  const { stateDir, runtime: options } = config;
  const runtime = await openRuntime({ env: process.env, stateDir, options, readOnly: true });
  try {
    const status = await runtime.unlessRedisFails(readStatus(runtime.ledger, entries, Date.now()), 0);
    if (flags.format === 'json') printJson(status);
    else print(renderStatus(status, config.timezone, terminalStyle()));
    return EXIT.done;
  } finally {
    await runtime.close();
  }
};
