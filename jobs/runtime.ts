import type { RuntimeOptions } from '../src/config/runtime-options.js';
import type { Checkup } from '../src/model/checkup.js';
import type { Day } from '../src/model/day.js';
import { ServiceError } from '../src/model/errors.js';
import type { Ledger } from '../src/model/ledger.js';
import type { RunResult } from '../src/model/run.js';
import type { Clock, Environment, Logger, ServiceContext } from '../src/model/service.js';
import { FileLedger } from '../src/state/ledgers/file.js';
import { ScratchLedger } from '../src/state/ledgers/scratch.js';
import type { JobHandlers, Run } from '../src/sync/handlers.js';
import { FileLeases } from './local/file-leases.js';
import { MemoryLeases } from './local/memory-leases.js';
import { MemoryRateLimiter } from './local/rate-limiter.js';
import { InProcessRunner } from './local/runner.js';
import { History, type RunRecord } from './ops/history.js';
import { Journal } from './ops/journal.js';
import type { Parts } from './parts.js';
import { type Commission, Conductor, newRun, type RunOutcome } from './run/conductor.js';
import { type Leases, projectLease } from './run/leases.js';
import type { Runner } from './run/runner.js';
import { awaitLease } from './run/waiting.js';
import { systemClock } from './system-clock.js';

export interface SyncRequest extends Pick<Commission, 'entries' | 'signal' | 'onProgress'> {
  today?: Day | null | undefined;
  overrides?: Run['overrides'];
}

/** Where and when jobs run. `openRuntime` builds the real one; a simulation builds its own from parts. */
export class Runtime {
  readonly ledger: Ledger;
  readonly context: ServiceContext;
  readonly options: RuntimeOptions;
  readonly leases: Leases;
  readonly runner: Runner;
  readonly history: History;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.ledger = parts.ledger;
    this.history = new History(parts.ledger);
    this.context = parts.context;
    this.options = parts.options;
    this.leases = parts.leases ?? new MemoryLeases();
    this.runner = parts.runner ?? new InProcessRunner(this.leases, parts.context, parts.options);
  }

  /** One whole run. If bad input is all that it meets, it reports that and then throws the `InputError`. */
  async sync(
    work: JobHandlers,
    request: SyncRequest,
  ): Promise<{ runId: string; result: RunResult; failures: ServiceError[] }> {
    const run = newRun(this.context.clock.now(), request.today ?? null, request.overrides ?? {});
    const { result, failures, inputError, isStopped } = await this.unlessCutOff(
      this.conduct(work, { ...request, run }, 'sync'),
    );
    if (inputError) throw inputError;
    const stopped = isStopped ? [new ServiceError('transient', 'The run was stopped. The next one takes it up.')] : [];
    return { runId: run.id, result, failures: [...failures, ...stopped] };
  }

  async conduct(work: JobHandlers, commission: Commission, trigger: RunRecord['trigger']): Promise<RunOutcome> {
    const { runner, leases, context, options } = this;
    const venue = { ...context, runner, leases, options: options.jobs, planOnly: this.#parts.readOnly ?? false };
    runner.serve(work);
    const journal = new Journal(this.history, context, commission, trigger);
    const onProgress: Commission['onProgress'] = (...progress) => {
      journal.progress(...progress);
      commission.onProgress?.(...progress);
    };
    const onReported: Commission['onReported'] = (sofar) => {
      if (sofar) journal.interim(sofar);
      commission.onReported?.(sofar);
    };
    const outcome = await new Conductor(work, venue, { ...commission, onProgress, onReported }).conduct();
    await journal.end(outcome);
    return outcome;
  }

  /** False while Redis is away. */
  get isConnected(): boolean {
    return this.#parts.link?.isUp ?? true;
  }

  /** The task's result, or a `ServiceError` once Redis has been away for `patienceMs`. */
  unlessCutOff<T>(task: Promise<T>, patienceMs = this.options.jobs.busyWaitSeconds * 1000): Promise<T> {
    return this.#parts.link?.unlessCutOff(task, patienceMs) ?? task;
  }

  /** Runs the task while no run can touch the project. */
  async exclusively<T>(projectId: string, task: () => Promise<T>): Promise<T> {
    const { clock } = this.context;
    const deadline = clock.now() + this.options.jobs.busyWaitSeconds * 1000;
    const waiter = { signal: new AbortController().signal, onWait() {} };
    const lease = await awaitLease({ leases: this.leases, clock }, projectLease(projectId), deadline, waiter);
    if (!lease) throw new ServiceError('transient', `A run is working on ${projectId}. Try again when it is over.`);
    try {
      return await task();
    } finally {
      await lease.release();
    }
  }

  async close(): Promise<void> {
    await this.runner.close();
    await this.#parts.onClose?.();
  }
}

export interface RuntimeRequest {
  env: Environment;
  stateDir: string;
  options: RuntimeOptions;
  logger?: Logger;
  clock?: Clock;
  /** Writes nothing and takes no lease. */
  readOnly?: boolean;
  countRequest?: ServiceContext['countRequest'];
}

const silentLogger: Logger = { debug() {}, info() {}, warn() {}, error() {} };

const redisUrlOf = (env: Environment): string | null => env.REDIS_URL?.trim() || null;

function localParts(stateDir: string, base: Omit<Parts, 'ledger'>): Parts {
  const ledger = new FileLedger(stateDir);
  if (base.readOnly) return { ...base, ledger };
  const leases = new FileLeases(stateDir, base.options.jobs.leaseSeconds * 1000);
  return { ...base, ledger, leases, onClose: () => leases.tidy() };
}

/** BullMQ and Redis with `REDIS_URL`; otherwise this process and `stateDir`. */
export async function openRuntime(request: RuntimeRequest): Promise<Runtime> {
  const { options, readOnly, clock = systemClock, logger = silentLogger, countRequest = () => {} } = request;
  const base = {
    options,
    readOnly,
    context: { clock, logger, countRequest, rateLimiter: new MemoryRateLimiter(clock) },
  };
  const url = redisUrlOf(request.env);
  const parts = url
    ? await (await import('./redis/parts.js')).redisParts(url, base)
    : localParts(request.stateDir, base);
  return new Runtime(readOnly ? { ...parts, ledger: new ScratchLedger(parts.ledger) } : parts);
}

/** For `doctor`. It writes nothing, does not throw, and has nothing to say without `REDIS_URL`. */
export async function checkRedis(env: Environment): Promise<Checkup[]> {
  const url = redisUrlOf(env);
  return url ? [await (await import('./redis/checkup.js')).checkServer(url)] : [];
}
