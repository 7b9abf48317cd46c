import type { RuntimeOptions } from '../src/config/runtime-options.js';
import { noCache } from '../src/model/cache.js';
import type { Checkup } from '../src/model/checkup.js';
import type { Day } from '../src/model/day.js';
import { ServiceError } from '../src/model/errors.js';
import type { Ledger } from '../src/model/ledger.js';
import { type Clock, type Environment, type Logger, type ServiceContext, silentLogger } from '../src/model/service.js';
import { FileCacheStore } from '../src/state/caches/file.js';
import { CACHE_BYTES, StoredCache } from '../src/state/caches/stored-cache.js';
import { FileLedger } from '../src/state/ledgers/file.js';
import { ScratchLedger } from '../src/state/ledgers/scratch.js';
import { RunHistory, type RunRecord } from '../src/state/run-history.js';
import { type JobHandlers, newRun, type Run } from '../src/sync/handlers.js';
import { keepCloses } from '../src/sync/watch/closes.js';
import { FileLeases } from './local/file-leases.js';
import { MemoryLeases } from './local/memory-leases.js';
import { MemoryRateLimiter } from './local/rate-limiter.js';
import { InProcessRunner } from './local/runner.js';
import { RunRecorder } from './ops/recorder.js';
import type { RedisConnection } from './redis/connection.js';
import { RunCoordinator, type RunOutcome, type RunRequest } from './run/coordinator.js';
import { type Leases, projectLease } from './run/leases.js';
import type { Runner } from './run/runner.js';
import { awaitLease } from './run/waiting.js';
import { systemClock } from './system-clock.js';
import { ReaderPool } from './threads/pool.js';

export interface RuntimeDeps {
  ledger: Ledger;
  context: ServiceContext;
  options: RuntimeOptions;
  /** By default they hold within this runtime only. */
  leases?: Leases;
  /** By default jobs run in this process. */
  runner?: Runner;
  /** `sync` plans, and neither applies nor reports. */
  readOnly?: boolean | undefined;
  connection?: RedisConnection;
  onClose?: () => Promise<void>;
}

export interface ManualRunRequest extends Pick<RunRequest, 'entries' | 'projects' | 'signal' | 'onProgress'> {
  today?: Day | null | undefined;
  overrides?: Run['overrides'] | undefined;
  undoes?: Run['undoes'];
  isWatch?: Run['isWatch'];
  /** Hears how the run ended, even if `sync` then throws. */
  onEnd?: (outcome: RunOutcome) => void;
}

/** Where and when jobs run. `openRuntime` builds the real one; a simulation builds its own. */
export class Runtime {
  readonly ledger: Ledger;
  readonly context: ServiceContext;
  readonly options: RuntimeOptions;
  readonly leases: Leases;
  readonly runner: Runner;
  readonly history: RunHistory;
  readonly readers = new ReaderPool();
  readonly #deps: RuntimeDeps;

  constructor(deps: RuntimeDeps) {
    this.#deps = deps;
    this.ledger = deps.ledger;
    this.history = new RunHistory(deps.ledger, deps.context.clock);
    this.context = deps.context;
    this.options = deps.options;
    this.leases = deps.leases ?? new MemoryLeases();
    this.runner = deps.runner ?? new InProcessRunner(this.leases, deps.context, deps.options);
  }

  /** One run by hand. If bad input is all that it meets, it reports that and then throws the `InputError`. */
  async sync(handlers: JobHandlers, { today, overrides, undoes, isWatch, onEnd, ...request }: ManualRunRequest) {
    const run = { ...newRun(this.context.clock.now(), today ?? null, overrides ?? {}), undoes, isWatch };
    const abandon = new AbortController();
    const signal = AbortSignal.any([abandon.signal, request.signal ?? abandon.signal]);
    const running = this.run(handlers, { ...request, run, signal, busyWaitMs: this.#busyWaitMs }, 'sync');
    const outcome = await this.unlessRedisFails(running).finally(() => abandon.abort());
    onEnd?.(outcome);
    const { result, failures, inputError, isStopped } = outcome;
    if (inputError) throw inputError;
    const stopped = isStopped ? [new ServiceError('transient', 'The run was stopped. The next one takes it up.')] : [];
    return { runId: run.id, result, failures: [...failures, ...stopped] };
  }

  /** One run, recorded in the log and the history unless it only plans. */
  async run(handlers: JobHandlers, request: RunRequest, trigger: RunRecord['trigger']): Promise<RunOutcome> {
    const { runner, leases, context, options } = this;
    const deps = { ...context, handlers, runner, leases, options: options.jobs };
    runner.serve(handlers);
    if (this.#deps.readOnly) return new RunCoordinator(deps, { ...request, planOnly: true }).run();
    const recorder = new RunRecorder(this.history, context, request, trigger);
    const outcome = await new RunCoordinator(deps, recorder.request).run();
    await recorder.end(outcome);
    if (request.run.isWatch) await keepCloses(this.ledger, outcome.result, context.clock.now());
    return outcome;
  }

  /** Why Redis cannot be used now, if it cannot. */
  get redisProblem(): string | null {
    return this.#deps.connection?.problem ?? null;
  }

  /** The task's result, or a `ServiceError` once Redis has been down, silent or full for `waitMs`. */
  unlessRedisFails<T>(task: Promise<T>, waitMs = this.#busyWaitMs): Promise<T> {
    return this.#deps.connection?.unlessFailing(task, waitMs) ?? task;
  }

  /** Runs the task while no run can touch the project. */
  async exclusively<T>(projectId: string, task: () => Promise<T>): Promise<T> {
    const deps = { leases: this.leases, clock: this.context.clock };
    const waiter = { signal: new AbortController().signal, onWait() {} };
    const lease = await awaitLease(deps, projectLease(projectId), this.#busyWaitMs, waiter);
    if (!lease) throw new ServiceError('transient', `A run is working on ${projectId}. Try again when it is over.`);
    return task().finally(() => lease.release());
  }

  async close(): Promise<void> {
    await this.runner.close();
    await this.readers.close();
    this.#deps.connection?.close();
    await this.#deps.onClose?.();
  }

  get #busyWaitMs(): number {
    return this.options.jobs.busyWaitSeconds * 1000;
  }
}

export interface RuntimeRequest {
  env: Environment;
  stateDir: string;
  options: RuntimeOptions;
  logger?: Logger | undefined;
  clock?: Clock;
  /** Writes nothing and takes no lease. */
  readOnly?: boolean;
  countRequest?: ServiceContext['countRequest'];
}

const redisUrlOf = (env: Environment): string | null => env.REDIS_URL?.trim() || null;

function localBackend(stateDir: string, base: Omit<RuntimeDeps, 'ledger'>): RuntimeDeps {
  const ledger = new FileLedger(stateDir);
  const store = new FileCacheStore(stateDir, CACHE_BYTES, base.readOnly);
  const context = { ...base.context, cache: new StoredCache(store, base.context.logger, base.readOnly) };
  if (base.readOnly) return { ...base, context, ledger };
  const leases = new FileLeases(stateDir, base.options.jobs.leaseSeconds * 1000);
  return { ...base, context, ledger, leases, onClose: () => leases.tidy() };
}

/** Enough for a command that only reads, and shares nothing with a worker. */
export function localContext(request: Pick<RuntimeRequest, 'clock' | 'logger' | 'countRequest'> = {}): ServiceContext {
  const { clock = systemClock, logger = silentLogger, countRequest = () => {} } = request;
  return { clock, logger, countRequest, cache: noCache, rateLimiter: new MemoryRateLimiter(clock) };
}

/** BullMQ and Redis with `REDIS_URL`; otherwise this process and `stateDir`. */
export async function openRuntime(request: RuntimeRequest): Promise<Runtime> {
  const { options, readOnly } = request;
  const base = { options, readOnly, context: localContext(request) };
  const url = redisUrlOf(request.env);
  const deps = url
    ? await (await import('./redis/backend.js')).redisBackend(url, base)
    : localBackend(request.stateDir, base);
  return new Runtime(readOnly ? { ...deps, ledger: new ScratchLedger(deps.ledger) } : deps);
}

/** For `doctor`. It writes nothing, does not throw, and has nothing to say without `REDIS_URL`. */
export async function checkRedis(env: Environment): Promise<Checkup[]> {
  const url = redisUrlOf(env);
  return url ? [await (await import('./redis/checkup.js')).checkServer(url)] : [];
}
