// The process whose heap the soak measures: a watcher on a real runtime, which polls when its parent asks.
import { setImmediate } from 'node:timers/promises';
import { openRuntime } from '../../jobs/runtime.js';
import { WatchBudget } from '../../jobs/watch/budget.js';
import { Watcher } from '../../jobs/watch/watcher.js';
import { loadConfig } from '../../src/config/load.js';
import { createHandlers } from '../../src/sync/create-handlers.js';
import { selectProjects } from '../../src/sync/selection.js';

let skippedMs = 0;
const clock = { now: () => Date.now() + skippedMs, sleep: (ms) => setImmediate(void (skippedMs += ms)) };
const [config, budget, { env }] = [await loadConfig(undefined, process.argv[2]), new WatchBudget(clock), process];
const countRequest = (_service, _outcome, usage) => budget.count(usage);
const runtime = await openRuntime({ env, stateDir: config.stateDir, options: config.runtime, clock, countRequest });
const deps = { config, env, ledger: runtime.ledger, context: runtime.context, read: runtime.readers.read };
const seconds = config.runtime.watchSeconds;
const options = { selection: selectProjects(config), seconds, today: null, budget };
const watcher = new Watcher(runtime, budget.countingJobs(createHandlers(deps)), deps, options);

process.on('message', async ({ isMeasured }) => {
  await clock.sleep(seconds * 1000);
  await watcher.poll();
  await watcher.idle();
  if (isMeasured) globalThis.gc();
  process.send({ heapMb: process.memoryUsage().heapUsed / 1e6 });
});
process.send({});
