import { loadConfig } from '../../config/load.js';
import { type CommandHandler, EXIT } from '../flags.js';
import { stopSignal } from '../signals.js';

export const run: CommandHandler = async ({ config: file, project, today = null, runNow = false }) => {
  // Before the slow imports: as a container's first process, Node ignores a SIGTERM that it has no handler for.
  const signal = stopSignal();
  const config = await loadConfig(file);
  const projects = project === undefined ? undefined : [project];
  const { runWorker } = await import('../../../jobs/worker.js');
  await runWorker({ config, projects, env: process.env, today, runNow, signal });
  return EXIT.done;
};
