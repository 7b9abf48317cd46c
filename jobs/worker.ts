import { once } from 'node:events';
import type { Config } from '../src/config/config.js';
import type { Day } from '../src/model/day.js';
import { messageOf } from '../src/model/errors.js';
import type { Environment, Logger, ServiceContext } from '../src/model/service.js';
import { createHandlers } from '../src/sync/create-handlers.js';
import { requireChannels, requireSecrets } from '../src/sync/credentials.js';
import { isOutage, OutageAlert } from '../src/sync/outage-alert.js';
import { withSnapshots } from '../src/sync/report/snapshots.js';
import { selectProjects } from '../src/sync/selection.js';
import { withWatchedCloses } from '../src/sync/watch/closes.js';
import { beat, heartbeatAddress } from './ops/heartbeat.js';
import { createLogger, withRunIds } from './ops/logger.js';
import { Metrics } from './ops/metrics.js';
import { stateOf } from './ops/recorder.js';
import { openReportRoute } from './ops/report-route.js';
import { serveHealth } from './ops/server.js';
import { localContext, openRuntime } from './runtime.js';
import { scheduledEntries } from './schedule/schedule.js';
import { Scheduler, type SchedulerOptions } from './schedule/scheduler.js';
import { systemClock } from './system-clock.js';
import { WatchBudget } from './watch/budget.js';
import { Watcher } from './watch/watcher.js';

const OUTAGE_CHECK_MS = 250;
/** How often an alert that a channel refused is offered again. */
const ALERT_RETRY_MS = 60_000;
/** How long a worker that is stopping waits for a Redis that has gone away. */
const LAST_WAIT_MS = 3000;

export interface WorkerRequest {
  config: Config;
  /** Names of entries, or `owner/name` for one repository. All projects, without it. */
  projects?: readonly string[] | undefined;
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

/** Raises the alert once a problem has lasted `graceMs`, so that a restart of Redis alarms nobody. */
function watchForOutage(problemNow: () => string | null, alert: OutageAlert, graceMs: number): NodeJS.Timeout {
  let raiseAt: number | null = null;
  // An earlier process may have raised it.
  let isRaised = true;
  return setInterval(() => {
    const [problem, now] = [problemNow(), performance.now()];
    if (problem === null) {
      if (isRaised) void alert.clear();
      [raiseAt, isRaised] = [null, false];
      return;
    }
    raiseAt ??= now + graceMs;
    if (now < raiseAt) return;
    [raiseAt, isRaised] = [now + ALERT_RETRY_MS, true];
    void alert.raise(problem);
  }, OUTAGE_CHECK_MS);
}

/** Keeps the schedule and takes jobs until `signal` is aborted. What is wrong from the start is thrown at once. */
export async function runWorker({ config, projects, env, today, runNow, signal }: WorkerRequest): Promise<void> {
  const selection = selectProjects(config, projects);
  requireSecrets(selection.entries, env);
  const heartbeat = heartbeatAddress(config.runtime.heartbeatUrlEnv, env);
  const logger = createLogger(config, env);
  const metrics = new Metrics();
  const budget = new WatchBudget(systemClock);
  const countRequest: ServiceContext['countRequest'] = (service, outcome, usage) => {
    metrics.countRequest(service, outcome);
    budget.count(usage);
  };
  const { stateDir, runtime: options } = config;
  const alert = new OutageAlert(config, { env, context: localContext({ logger, countRequest }) }, projects);
  const failToStart = async (error: unknown): Promise<never> => {
    if (isOutage(error)) await alert.raise(messageOf(error));
    throw error;
  };
  const runtime = await openRuntime({ env, stateDir, options, logger, countRequest }).catch(failToStart);
  const { ledger, context } = runtime;
  let server: Awaited<ReturnType<typeof serveHealth>> | undefined;
  let watchdog: NodeJS.Timeout | undefined;
  try {
    requireChannels(config, { env, context });
    const onRunEnd: SchedulerOptions['onRunEnd'] = async (outcome, runId) => {
      const state = stateOf(outcome);
      metrics.countRun(state);
      if (outcome.reportFailure !== null) await alert.raise(outcome.reportFailure);
      else if (state !== 'stopped') await alert.clear();
      if (heartbeat && state === 'complete') await beat(heartbeat, runId, context);
    };
    const onRunError = (error: unknown) => alert.raise(messageOf(error));
    const deps = { config, env, ledger, context, read: runtime.readers.read };
    const handlers = withRunIds(
      budget.countingJobs(withWatchedCloses(withSnapshots(createHandlers(deps), deps), deps)),
    );
    const entries = scheduledEntries(selection);
    const scheduler = new Scheduler(runtime, handlers, { entries, today, runNow, onRunEnd, onRunError });
    const seconds = options.watchSeconds;
    const watcher =
      seconds === undefined ? null : new Watcher(runtime, handlers, deps, { selection, seconds, today, budget });
    const health = {
      problem: () => runtime.redisProblem ?? scheduler.problem,
      metrics: () => metrics.render(runtime, scheduler.nextSlots()),
      metricsType: metrics.contentType,
      report: await openReportRoute(config, env, ledger),
    };
    server = await serveHealth(options.server, health, logger);
    if (!signal.aborted) await runtime.unlessRedisFails(scheduler.start(), LAST_WAIT_MS).catch(failToStart);
    announce(scheduler, server.url, logger);
    if (!signal.aborted) watcher?.start();
    watchdog = watchForOutage(
      () => runtime.redisProblem ?? scheduler.checkProblem,
      alert,
      options.jobs.busyWaitSeconds * 1000,
    );

    if (!signal.aborted) await once(signal, 'abort');
    logger.info({}, 'Stopping after the jobs in hand.');
    await runtime.unlessRedisFails(Promise.all([scheduler.stop(), watcher?.stop()]), LAST_WAIT_MS);
  } finally {
    clearInterval(watchdog);
    await runtime.close();
    server?.close();
  }
  logger.info({}, 'Stopped.');
}
