import { z } from 'zod';
import type { Ledger } from '../../src/model/ledger.js';
import { Records } from '../../src/state/records.js';
import { type JobHandlers, runSchema } from '../../src/sync/handlers.js';
import { Slots } from './slots.js';

const turnSchema = z.object({
  /** Grows with each write, so that a row which Redis has rewound can be told. */
  revision: z.number(),
  /** Every slot up to this instant has had its run. */
  coveredUntil: z.number(),
  /** A run that has begun and not ended, whether or not its process still lives. */
  open: z.object({ run: runSchema, isReported: z.boolean() }).nullable(),
});
export type Turn = z.infer<typeof turnSchema>;
export type OpenRun = NonNullable<Turn['open']>;

/** Where each entry stands in its schedule. It is in the ledger, and each worker's copy can put back what that loses. */
export class Rota {
  readonly #records: Records<Turn>;
  readonly #slots = new Map<string, Slots>();
  readonly #turns = new Map<string, Turn>();
  /** Asked at every look, and a rare date is found by walking the calendar. */
  readonly #next = new Map<string, { after: number; slot: number | null }>();

  constructor(ledger: Ledger, entries: JobHandlers['entries']) {
    this.#records = new Records(ledger, 'schedule', turnSchema);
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
    const stored = await this.#records.some(this.names);
    const restored: [string, Turn][] = [];
    for (const name of this.names) {
      const [theirs, ours] = [stored.get(name), this.#turns.get(name)];
      const isSound = theirs && (!ours || theirs.revision >= ours.revision);
      const turn = isSound ? theirs : (ours ?? { revision: 0, coveredUntil: now, open: null });
      this.#turns.set(name, turn);
      if (!isSound) restored.push([name, turn]);
    }
    await this.#records.write(restored);
  }

  /** It lies in the past while the entry is due. */
  nextSlot(name: string): number | null {
    const turn = this.#turns.get(name);
    if (!turn) return null;
    const known = this.#next.get(name);
    if (known?.after === turn.coveredUntil) return known.slot;
    const slot = this.#slots.get(name)?.after(turn.coveredUntil) ?? null;
    this.#next.set(name, { after: turn.coveredUntil, slot });
    return slot;
  }

  isDue(name: string, now: number): boolean {
    return (this.nextSlot(name) ?? Number.POSITIVE_INFINITY) <= now;
  }

  openRun(name: string): OpenRun | null {
    return this.#turns.get(name)?.open ?? null;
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

  #change(names: readonly string[], change: Partial<Turn>): Promise<void> {
    const rows = [...this.#turns]
      .filter(([name]) => names.includes(name))
      .map(([name, turn]): [string, Turn] => [name, { ...turn, ...change, revision: turn.revision + 1 }]);
    for (const [name, turn] of rows) this.#turns.set(name, turn);
    return this.#records.write(rows);
  }
}
