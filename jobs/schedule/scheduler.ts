import { type ScheduledTask, schedule } from 'node-cron';
import pLimit from 'p-limit';
import type { Day } from '../../src/model/day.js';
import { messageOf } from '../../src/model/errors.js';
import { groupBy } from '../../src/model/group.js';
import type { Logger } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { newRun, type RunOutcome } from '../run/conductor.js';
import type { Lease } from '../run/leases.js';
import type { Runtime } from '../runtime.js';
import { type OpenRun, Rota } from './rota.js';

export interface Duty {
  entries: JobHandlers['entries'];
  today: Day | null;
  /** Takes every entry as due at the start. */
  runNow: boolean;
  onRunEnd?: (outcome: RunOutcome, runId: string) => Promise<void>;
}

/** A run that this process conducts. It holds the lease of each of its entries. */
interface Shift {
  open: OpenRun;
  leases: Map<string, Lease>;
  stop: AbortController;
  ended?: Promise<void>;
}

/**
 * Starts each entry's run once per slot, among any number of workers.
 *
 * Every look asks the rota what is due or unfinished, so a missed slot, a dead worker's run and a slot that is on time
 * are all one case. node-cron prompts a look at each slot, and a timer does for all that it cannot know of.
 */
export class Scheduler {
  readonly #runtime: Runtime;
  readonly #work: JobHandlers;
  readonly #duty: Duty;
  readonly #rota: Rota;
  readonly #logger: Logger;
  readonly #shifts = new Set<Shift>();
  readonly #inTurn = pLimit(1);
  #tasks: ScheduledTask[] = [];
  #timer: NodeJS.Timeout | undefined;
  #isForced: boolean;
  #isStopping = false;
  #trouble: string | null = null;
  #restUntil = 0;

  constructor(runtime: Runtime, work: JobHandlers, duty: Duty) {
    this.#runtime = runtime;
    this.#work = work;
    this.#duty = duty;
    this.#rota = new Rota(runtime.ledger, duty.entries);
    this.#logger = runtime.context.logger;
    this.#isForced = duty.runNow;
  }

  /** Why it cannot start runs now, if it cannot. */
  get trouble(): string | null {
    return this.#isStopping ? 'The worker is stopping.' : this.#trouble;
  }

  /** Throws if the schedule cannot be kept at all. Later failures are logged, and tried again. */
  async start(): Promise<void> {
    await this.look();
    this.#runtime.runner.serve(this.#work);
    const timetable = groupBy(this.#duty.entries, (entry) => `${entry.schedule} ${entry.timezone}`);
    for (const [{ name, schedule: expression, timezone }] of timetable.values()) {
      if (this.#rota.nextSlot(name) === null) continue;
      this.#tasks.push(schedule(expression, () => this.#prompt(), { timezone, suppressMissedWarning: true }));
    }
    this.#timer = setInterval(
      () => this.#prompt(),
      Math.min(5000, (this.#runtime.options.jobs.leaseSeconds * 1000) / 6),
    );
  }

  /** Starts what is due, and resumes what was left. It does not wait for the runs. */
  look(): Promise<void> {
    return this.#inTurn(() => this.#look());
  }

  /** Resolves when the runs now under way have ended. */
  async idle(): Promise<void> {
    await Promise.all([...this.#shifts].flatMap(({ ended }) => ended ?? []));
  }

  /** Finishes the jobs in hand. A run with work left stays open, for the next worker. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    clearInterval(this.#timer);
    for (const task of this.#tasks.splice(0)) void task.destroy();
    for (const { stop } of this.#shifts) stop.abort();
    await this.#inTurn(() => {});
    await this.idle();
  }

  nextSlots(): Map<string, number | null> {
    return new Map(this.#rota.names.map((name) => [name, this.#rota.nextSlot(name)]));
  }

  #prompt(): void {
    if (this.#inTurn.pendingCount > 0) return;
    this.look().then(
      () => this.#note(null),
      (error: unknown) => this.#note(`The schedule cannot be kept: ${messageOf(error)}`),
    );
  }

  #note(trouble: string | null): void {
    if (trouble !== null && trouble !== this.#trouble && !this.#isStopping) this.#logger.error({}, trouble);
    this.#trouble = trouble;
  }

  get #now(): number {
    return this.#runtime.context.clock.now();
  }

  async #look(): Promise<void> {
    if (this.#isStopping || this.#now < this.#restUntil) return;
    await this.#rota.refresh(this.#now);
    // A long import gives way to the next slot, or that night would have no digest. The new run plans what is left.
    for (const { open, leases, stop } of this.#shifts) {
      if (open.isReported && [...leases.keys()].some((name) => this.#rota.isDue(name, this.#now))) stop.abort();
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
    const busy = new Set([...this.#shifts].flatMap(({ leases }) => [...leases.keys()]));
    const isWanted = (name: string) => this.#isForced || this.#rota.isDue(name, now) || this.#rota.openRun(name);
    return this.#rota.names.filter((name) => !busy.has(name) && isWanted(name));
  }

  /** Leaves in `leases` those that no run took. */
  async #choose(leases: Map<string, Lease>): Promise<void> {
    const now = this.#now;
    for (const name of this.#wanted(now)) {
      const lease = await this.#runtime.leases.take(`schedule/${name}`);
      if (lease) leases.set(name, lease);
    }
    // Only now is it certain that nobody else is changing these entries.
    await this.#rota.refresh(now);
    const isFresh = (name: string) => this.#rota.isDue(name, now) || (this.#isForced && !this.#rota.openRun(name));
    const fresh = [...leases.keys()].filter(isFresh);
    if (fresh.length > 0) {
      await this.#rota.begin(fresh, { run: newRun(now, this.#duty.today, {}), isReported: false });
    }
    this.#isForced = false;
    for (const names of groupBy(leases.keys(), (name) => this.#rota.openRun(name)?.run.id).values()) {
      const open = this.#rota.openRun(names[0]);
      if (!open || this.#isStopping) continue;
      if (!fresh.includes(names[0])) this.#logger.info({ runId: open.run.id }, 'Resuming a run that was cut short.');
      const own = new Map([...leases].filter(([name]) => names.includes(name)));
      const shift: Shift = { open, leases: own, stop: new AbortController() };
      for (const name of names) leases.delete(name);
      this.#shifts.add(shift);
      shift.ended = this.#serve(shift);
    }
  }

  async #serve(shift: Shift): Promise<void> {
    const runId = shift.open.run.id;
    const complain = (error: unknown) =>
      this.#logger.error({ runId, err: error }, `The run broke off: ${messageOf(error)}`);
    const onReported = () => {
      shift.open = { ...shift.open, isReported: true };
      this.#rota.update(runId, shift.open).catch(complain);
    };
    try {
      const terms = { entries: [...shift.leases.keys()], signal: shift.stop.signal, isPatient: true, onReported };
      const outcome = await this.#runtime.conduct(this.#work, { ...shift.open, ...terms }, 'worker');
      if (!outcome.isStopped) await this.#rota.update(runId, null);
      await this.#duty.onRunEnd?.(outcome, runId);
    } catch (error) {
      complain(error);
      // The run stays open. Without a rest it would be resumed, and break off, at every look.
      this.#restUntil = this.#now + this.#runtime.options.jobs.leaseSeconds * 1000;
    }
    await Promise.allSettled([...shift.leases.values()].map((lease) => lease.release()));
    this.#shifts.delete(shift);
  }
}
