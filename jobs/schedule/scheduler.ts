import { type ScheduledTask, schedule } from 'node-cron';
import pLimit from 'p-limit';
import type { Day } from '../../src/model/day.js';
import { messageOf } from '../../src/model/errors.js';
import { groupBy } from '../../src/model/group.js';
import { isFromFastClock, type Logger } from '../../src/model/service.js';
import type { OpenRun } from '../../src/state/schedule-store.js';
import { type JobHandlers, newRun } from '../../src/sync/handlers.js';
import type { RunOutcome } from '../run/coordinator.js';
import type { Lease } from '../run/leases.js';
import type { Runtime } from '../runtime.js';
import { Schedule, type ScheduledEntry } from './schedule.js';

export interface SchedulerOptions {
  entries: readonly ScheduledEntry[];
  today: Day | null;
  /** Takes every entry as due at the start. */
  runNow: boolean;
  onRunEnd?: (outcome: RunOutcome, runId: string) => Promise<void>;
  /** The run threw before its digest. It stays open, and is resumed after a rest. */
  onRunError?: (error: unknown) => Promise<void>;
}

/** A run that this process coordinates. It holds the lease of each of its entries. */
interface ActiveRun {
  open: OpenRun;
  leases: Map<string, Lease>;
  stop: AbortController;
  ended?: Promise<void>;
}

/**
 * Starts each entry's run once per slot, among any number of workers.
 *
 * Every check asks the schedule what is due or unfinished, so a missed slot, a dead worker's run and a slot that is on
 * time are all one case. node-cron asks for a check at each slot, and a timer asks every few seconds.
 */
export class Scheduler {
  /** Why the last check of the schedule failed, if it did. */
  checkProblem: string | null = null;
  readonly #runtime: Runtime;
  readonly #handlers: JobHandlers;
  readonly #options: SchedulerOptions;
  readonly #schedule: Schedule;
  readonly #logger: Logger;
  readonly #runs = new Set<ActiveRun>();
  readonly #inOrder = pLimit(1);
  #tasks: ScheduledTask[] = [];
  #timer: NodeJS.Timeout | undefined;
  #isForced: boolean;
  #isStopping = false;
  /** Set for one lease term after a run broke off. Without that rest it would be resumed at every check. */
  #rest: { until: number; problem: string } | null = null;

  constructor(runtime: Runtime, handlers: JobHandlers, options: SchedulerOptions) {
    this.#runtime = runtime;
    this.#handlers = handlers;
    this.#options = options;
    this.#schedule = new Schedule(runtime.ledger, options.entries);
    this.#logger = runtime.context.logger;
    this.#isForced = options.runNow;
  }

  /** Why it cannot start runs now, if it cannot. */
  get problem(): string | null {
    return this.#isStopping ? 'The worker is stopping.' : (this.checkProblem ?? this.#rest?.problem ?? null);
  }

  /** Throws if the schedule cannot be kept at all. Later failures are logged, and tried again. */
  async start(): Promise<void> {
    await this.check();
    this.#runtime.runner.serve(this.#handlers);
    const timetable = groupBy(this.#options.entries, (entry) => `${entry.schedule} ${entry.timezone}`);
    for (const [{ name, schedule: expression, timezone }] of timetable.values()) {
      if (this.#schedule.nextSlot(name) === null) continue;
      this.#tasks.push(schedule(expression, () => this.#requestCheck(), { timezone, suppressMissedWarning: true }));
    }
    this.#timer = setInterval(
      () => this.#requestCheck(),
      Math.min(5000, (this.#runtime.options.jobs.leaseSeconds * 1000) / 6),
    );
  }

  /** Starts what is due, and resumes what was left. It does not wait for the runs. */
  check(): Promise<void> {
    return this.#inOrder(() => this.#check());
  }

  /** Resolves when the runs now under way have ended. */
  async idle(): Promise<void> {
    await Promise.all([...this.#runs].flatMap(({ ended }) => ended ?? []));
  }

  /** Finishes the active jobs. A run with work left stays open, for the next worker. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    clearInterval(this.#timer);
    for (const task of this.#tasks.splice(0)) void task.destroy();
    for (const { stop } of this.#runs) stop.abort();
    await this.#inOrder(() => {});
    await this.idle();
  }

  nextSlots(): Map<string, number | null> {
    return new Map(this.#schedule.names.map((name) => [name, this.#schedule.nextSlot(name)]));
  }

  #requestCheck(): void {
    if (this.#inOrder.pendingCount > 0) return;
    this.check().then(
      () => this.#setProblem(null),
      (error: unknown) => this.#setProblem(`The schedule cannot be kept: ${messageOf(error)}`),
    );
  }

  #setProblem(problem: string | null): void {
    if (problem !== null && problem !== this.checkProblem && !this.#isStopping) this.#logger.error({}, problem);
    this.checkProblem = problem;
  }

  get #now(): number {
    return this.#runtime.context.clock.now();
  }

  async #check(): Promise<void> {
    if (this.#isStopping) return;
    await this.#schedule.refresh(this.#now);
    if (performance.now() < (this.#rest?.until ?? 0)) return;
    this.#rest = null;
    // A long import gives way to the next slot, or that night would have no digest. The new run plans what is left.
    for (const { open, leases, stop } of this.#runs) {
      if (open.isReported && [...leases.keys()].some((name) => this.#schedule.isDue(name, this.#now))) stop.abort();
      if (isFromFastClock(open.run.startedAt, this.#now)) stop.abort();
    }
    if (this.#wanted(this.#now).length === 0) return;
    // One worker chooses at a time, so that entries due together stay in one run, with one digest.
    const choosing = await this.#runtime.leases.take('schedule');
    if (!choosing) return;
    const leases = new Map<string, Lease>();
    try {
      await this.#choose(leases);
    } finally {
      await Promise.all([...leases.values(), choosing].map((lease) => lease.release()));
    }
  }

  #wanted(now: number): string[] {
    const busy = new Set([...this.#runs].flatMap(({ leases }) => [...leases.keys()]));
    const isWanted = (name: string) =>
      this.#isForced || this.#schedule.isDue(name, now) || this.#schedule.openRun(name);
    return this.#schedule.names.filter((name) => !busy.has(name) && isWanted(name));
  }

  /** Leaves in `leases` those that no run took. */
  async #choose(leases: Map<string, Lease>): Promise<void> {
    const now = this.#now;
    for (const name of this.#wanted(now)) {
      const lease = await this.#runtime.leases.take(`schedule/${name}`);
      if (lease) leases.set(name, lease);
    }
    // Only now is it certain that nobody else is changing these entries.
    await this.#schedule.refresh(now);
    const isFresh = (name: string) => {
      const open = this.#schedule.openRun(name);
      // A run that began on a fast clock is replaced. Resumed, it would judge every target by the wrong day.
      return this.#schedule.isDue(name, now) || (open ? isFromFastClock(open.run.startedAt, now) : this.#isForced);
    };
    const fresh = [...leases.keys()].filter(isFresh);
    if (fresh.length > 0) {
      await this.#schedule.begin(fresh, { run: newRun(now, this.#options.today, {}), isReported: false });
    }
    this.#isForced = false;
    for (const names of groupBy(leases.keys(), (name) => this.#schedule.openRun(name)?.run.id).values()) {
      const open = this.#schedule.openRun(names[0]);
      if (!open || this.#isStopping) continue;
      if (!fresh.includes(names[0])) this.#logger.info({ runId: open.run.id }, 'Resuming a run that was cut short.');
      const own = new Map([...leases].filter(([name]) => names.includes(name)));
      const active: ActiveRun = { open, leases: own, stop: new AbortController() };
      for (const name of names) leases.delete(name);
      this.#runs.add(active);
      active.ended = this.#run(active);
    }
  }

  async #run(active: ActiveRun): Promise<void> {
    const runId = active.open.run.id;
    const logFailure = (error: unknown) =>
      this.#logger.error({ runId, err: error }, `The run broke off: ${messageOf(error)}`);
    const onReported = () => {
      active.open = { ...active.open, isReported: true };
      this.#schedule.update(runId, active.open).catch(logFailure);
    };
    try {
      const scheduled = this.#options.entries.filter(({ name }) => active.leases.has(name));
      const request = {
        ...active.open,
        entries: [...new Set(scheduled.flatMap(({ name, entries = [name] }) => entries))],
        projects: [...active.leases.keys()],
        signal: active.stop.signal,
        busyWaitMs: Number.POSITIVE_INFINITY,
        onReported,
      };
      const outcome = await this.#runtime.run(this.#handlers, request, 'worker');
      if (!outcome.isStopped) await this.#schedule.update(runId, null);
      await this.#options.onRunEnd?.(outcome, runId);
    } catch (error) {
      logFailure(error);
      const until = performance.now() + this.#runtime.options.jobs.leaseSeconds * 1000;
      this.#rest = { until, problem: `The run broke off: ${messageOf(error)}` };
      await this.#options.onRunError?.(error);
    }
    await Promise.allSettled([...active.leases.values()].map((lease) => lease.release()));
    this.#runs.delete(active);
  }
}
