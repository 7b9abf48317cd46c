import type { Ledger } from '../../src/model/ledger.js';
import { isFromFastClock } from '../../src/model/service.js';
import { type OpenRun, type ScheduleState, ScheduleStore } from '../../src/state/schedule-store.js';
import { type ProjectSelection } from '../../src/sync/selection.js';
import { Slots } from './slots.js';

/** An entry of the configuration, or one repository of an organisation, and when it runs. */
export interface ScheduledEntry {
  name: string;
  schedule: string;
  timezone: string;
  /** For a repository: the entries that may list it. */
  entries?: readonly string[];
}

export const scheduledEntries = ({ entries, names }: ProjectSelection): ScheduledEntry[] =>
  names.flatMap((name) => {
    const own = entries.filter((entry) => entry.name === name);
    const from = own.length > 0 ? own : entries;
    const listing = from.map((entry) => entry.name);
    return from.slice(0, 1).map(({ schedule, timezone }) => ({ name, schedule, timezone, entries: listing }));
  });

/** What is due or unfinished. It is in the ledger, and each worker's copy can put back what that loses. */
export class Schedule {
  readonly #store: ScheduleStore;
  readonly #slots = new Map<string, Slots>();
  readonly #states = new Map<string, ScheduleState>();
  /** Asked at every check, and a rare date is found by walking the calendar. */
  readonly #next = new Map<string, { after: number; slot: number | null }>();

  constructor(ledger: Ledger, entries: readonly ScheduledEntry[]) {
    this.#store = new ScheduleStore(ledger);
    const shared = new Map<string, Slots>();
    for (const { name, schedule, timezone } of entries) {
      const slots = shared.get(`${schedule} ${timezone}`) ?? new Slots(schedule, timezone);
      shared.set(`${schedule} ${timezone}`, slots);
      this.#slots.set(name, slots);
    }
  }

  get names(): string[] {
    return [...this.#slots.keys()];
  }

  /** An entry that no worker has seen before begins at `now`: it has missed nothing. */
  async refresh(now: number): Promise<void> {
    const stored = await this.#store.some(this.names);
    const restored: [string, ScheduleState][] = [];
    for (const name of this.names) {
      const [theirs, ours] = [stored.get(name), this.#states.get(name)];
      const isSound = theirs && (!ours || theirs.revision >= ours.revision);
      const state = isSound ? theirs : (ours ?? { revision: 0, coveredUntil: now, open: null });
      // A slot that a fast clock covered is still to come. That is not stored before the next run: a replica whose
      // clock is still wrong would find the entry due again at every check.
      const coveredUntil = [state.coveredUntil, ours?.coveredUntil ?? now].find((time) => !isFromFastClock(time, now));
      this.#states.set(name, { ...state, coveredUntil: coveredUntil ?? now });
      if (!isSound) restored.push([name, state]);
    }
    await this.#store.write(restored);
  }

  /** It lies in the past while the entry is due. */
  nextSlot(name: string): number | null {
    const state = this.#states.get(name);
    if (!state) return null;
    const known = this.#next.get(name);
    if (known?.after === state.coveredUntil) return known.slot;
    const slot = this.#slots.get(name)?.after(state.coveredUntil) ?? null;
    this.#next.set(name, { after: state.coveredUntil, slot });
    return slot;
  }

  isDue(name: string, now: number): boolean {
    return (this.nextSlot(name) ?? Number.POSITIVE_INFINITY) <= now;
  }

  openRun(name: string): OpenRun | null {
    return this.#states.get(name)?.open ?? null;
  }

  /** One write, however many slots were missed: they all get this one run. */
  begin(names: readonly string[], open: OpenRun): Promise<void> {
    return this.#change(names, { coveredUntil: open.run.startedAt, open });
  }

  /** Null ends the run. An entry that a later run has taken over is left alone. */
  update(runId: string, open: OpenRun | null): Promise<void> {
    return this.#change(
      this.names.filter((name) => this.openRun(name)?.run.id === runId),
      { open },
    );
  }

  #change(names: readonly string[], change: Partial<ScheduleState>): Promise<void> {
    const rows = [...this.#states]
      .filter(([name]) => names.includes(name))
      .map(([name, state]): [string, ScheduleState] => [name, { ...state, ...change, revision: state.revision + 1 }]);
    for (const [name, state] of rows) this.#states.set(name, state);
    return this.#store.write(rows);
  }
}
