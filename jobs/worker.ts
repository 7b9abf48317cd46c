import { once } from 'node:events';
import type { Config, Entry } from '../src/config/config.js';
import type { Day } from '../src/model/day.js';
import type { Environment, Logger } from '../src/model/service.js';
import { createHandlers } from '../src/sync/create-handlers.js';
import { requireChannels, requireSecrets } from '../src/sync/credentials.js';
import { beat, heartbeatAddress } from './ops/heartbeat.js';
import { stateOf } from './ops/journal.js';
import { createLogger, withRunIds } from './ops/logger.js';
import { Metrics } from './ops/metrics.js';
import { serveVitals } from './ops/server.js';
import { openRuntime } from './runtime.js';
import { type Duty, Scheduler } from './schedule/scheduler.js';

/** How long a worker that is stopping waits for a Redis that has gone away. */
const LAST_WAIT_MS = 3000;

export interface WorkerRequest {
  config: Config;
  entries: Entry[];
  env: Environment;
  today: Day | null;
  runNow: boolean;
  signal: AbortSignal;
}

function announce(scheduler: Scheduler, url: string, logger: Logger): void {
  const slots = [...scheduler.nextSlots()];
  for (const [entry] of slots.filter(([, slot]) => slot === null)) {
    logger.warn({ entry }, `The schedule of ${entry} names a date that never comes.`);
  }
  const times = slots.flatMap(([, slot]) => slot ?? []);
  const nextRun = times.length > 0 ? new Date(Math.min(...times)).toISOString() : null;
  logger.info({ url, nextRun }, 'The worker is ready.');
}

/** Keeps the schedule and takes jobs until `signal` is aborted. What is wrong from the start is thrown at once. */
export async function runWorker({ config, entries, env, today, runNow, signal }: WorkerRequest): Promise<void> {
  requireSecrets(entries, env);
  const heartbeat = heartbeatAddress(config.runtime.heartbeatUrlEnv, env);
  const logger = createLogger(config, env);
  const metrics = new Metrics();
  const { stateDir, runtime: options } = config;
  const runtime = await openRuntime({ env, stateDir, options, logger, countRequest: metrics.countRequest });
  const { ledger, context } = runtime;
  let server: Awaited<ReturnType<typeof serveVitals>> | undefined;
  try {
    requireChannels(config, { env, context });
    const onRunEnd: Duty['onRunEnd'] = async (outcome, runId) => {
      metrics.countRun(stateOf(outcome));
      if (heartbeat && stateOf(outcome) === 'complete') await beat(heartbeat, runId, context);
    };
    const work = withRunIds(createHandlers({ config, env, ledger, context }));
    const scheduler = new Scheduler(runtime, work, { entries, today, runNow, onRunEnd });
    const vitals = {
      trouble: () => (runtime.isConnected ? scheduler.trouble : 'Redis cannot be reached.'),
      metrics: () => metrics.render(runtime, scheduler.nextSlots()),
      metricsType: metrics.contentType,
    };
    server = await serveVitals(options.server, vitals, logger);
    if (!signal.aborted) await runtime.unlessCutOff(scheduler.start(), LAST_WAIT_MS);
    announce(scheduler, server.url, logger);

    if (!signal.aborted) await once(signal, 'abort');
    logger.info({}, 'Stopping after the jobs in hand.');
    await runtime.unlessCutOff(scheduler.stop(), LAST_WAIT_MS);
  } finally {
    await runtime.close();
    server?.close();
  }
  logger.info({}, 'Stopped.');
}
