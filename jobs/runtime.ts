import type { Day } from '../src/model/day.js';
import { ServiceError } from '../src/model/errors.js';
import type { Ledger } from '../src/model/ledger.js';
import type { RunResult } from '../src/model/run.js';
import type { Clock, Environment, Logger, ServiceContext } from '../src/model/service.js';
import { FileLeases } from './local/file-leases.js';
import { FileLedger } from './local/file-ledger.js';
import { MemoryLeases } from './local/memory-leases.js';
import { InProcessRunner } from './local/runner.js';
import { ScratchLedger } from './local/scratch-ledger.js';
import { MemoryPacer } from './memory-pacer.js';
import type { RuntimeOptions } from './options.js';
import { type Commission, Conductor, newRun, type RunOutcome } from './run/conductor.js';
import { type Leases, projectLease } from './run/leases.js';
import type { Runner } from './run/runner.js';
import { awaitLease } from './run/waiting.js';
import { systemClock } from './system-clock.js';
import type { Run, Work } from './work.js';

export interface Parts {
  ledger: Ledger;
  context: ServiceContext;
  options: RuntimeOptions;
  /** By default they hold within this runtime only. */
  leases?: Leases;
  /** By default jobs run in this process. */
  runner?: Runner;
  /** `sync` plans, and neither applies nor reports. */
  readOnly?: boolean;
  onClose?: () => Promise<void>;
}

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
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.ledger = parts.ledger;
    this.context = parts.context;
    this.options = parts.options;
    this.leases = parts.leases ?? new MemoryLeases();
    this.runner = parts.runner ?? new InProcessRunner(this.leases, parts.context, parts.options);
  }

  /** One whole run. If bad input is all that it meets, it reports that and then throws the `InputError`. */
  async sync(work: Work, request: SyncRequest): Promise<{ result: RunResult; failures: ServiceError[] }> {
    const run = newRun(this.context.clock.now(), request.today ?? null, request.overrides ?? {});
    const { result, failures, inputError } = await this.conduct(work, { ...request, run });
    if (inputError) throw inputError;
    return { result, failures };
  }

  async conduct(work: Work, commission: Commission): Promise<RunOutcome> {
    const { runner, leases, context, options } = this;
    const venue = { ...context, runner, leases, options: options.jobs, planOnly: this.#parts.readOnly ?? false };
    runner.serve(work);
    return new Conductor(work, venue, commission).conduct();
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

export async function openRuntime(request: RuntimeRequest): Promise<Runtime> {
  const { stateDir, options, readOnly, clock = systemClock, logger = silentLogger, countRequest = () => {} } = request;
  const context = { clock, logger, countRequest, pacer: new MemoryPacer(clock) };
  const ledger = new FileLedger(stateDir);
  if (readOnly) return new Runtime({ ledger: new ScratchLedger(ledger), context, options, readOnly });
  const leases = new FileLeases(stateDir, options.jobs.leaseSeconds * 1000);
  return new Runtime({ ledger, context, options, leases, onClose: () => leases.tidy() });
}
