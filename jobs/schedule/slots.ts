import { IANAZone } from 'luxon';
import { createTask, parse } from 'node-cron';
import { DAY_MS } from '../../src/model/day.js';

const SECOND_MS = 1000;
const MINUTE_MS = 60_000;
/** The calendar repeats within this many days, so a pattern that has not matched by then never will. */
const HORIZON_DAYS = 28 * 366;

const ascending = (values: readonly number[]): number[] => [...new Set(values)].sort((a, b) => a - b);

/**
 * The instants at which a cron expression is due in a zone.
 *
 * node-cron skips a time that falls in the hour lost in spring, and cannot say what came due while nobody was
 * listening. cron-parser loses a day at some clock changes, and fires twice at others.
 *
 * So the expression is matched against wall-clock time, written as if it were UTC, and each match is due
 * when the zone's clock first reaches it: once in the autumn's repeated hour, and at the jump in spring.
 */
export class Slots {
  readonly #zone: IANAZone;
  readonly #matches: (wall: number) => boolean;
  /** Milliseconds since midnight. */
  readonly #times: number[];

  constructor(schedule: string, timezone: string) {
    this.#zone = IANAZone.create(timezone);
    const { hour, minute, second } = parse(schedule);
    this.#times = ascending(
      hour.flatMap((h) => minute.flatMap((m) => second.map((s) => ((h * 60 + m) * 60 + s) * 1000))),
    );
    const task = createTask(schedule, () => {}, { timezone: 'UTC' });
    // It is never started, and matches just as well outside node-cron's registry.
    void task.destroy();
    this.#matches = (wall) => task.match(new Date(wall));
  }

  /** The first one later than `instant`; null for a date that never comes. */
  after(instant: number): number | null {
    const from = this.#wallAt(instant);
    const today = Math.floor(from / DAY_MS) * DAY_MS;
    for (let day = today; day < today + HORIZON_DAYS * DAY_MS; day += DAY_MS) {
      if (!this.#matches(day + (this.#times[0] ?? 0))) continue;
      for (const time of this.#times) {
        const slot = day + time > from ? this.#firstReaching(day + time) : instant;
        if (slot > instant) return slot;
      }
    }
    return null;
  }

  #wallAt(instant: number): number {
    return instant + this.#zone.offset(instant) * MINUTE_MS;
  }

  #firstReaching(wall: number): number {
    const guesses = [wall - DAY_MS, wall + DAY_MS].map((near) => wall - this.#zone.offset(near) * MINUTE_MS);
    let [early, late] = [Math.min(...guesses), Math.max(...guesses)];
    const exact = [early, late].find((guess) => this.#wallAt(guess) === wall);
    if (exact !== undefined) return exact;
    // The clock jumps over it, somewhere between the two guesses.
    while (late - early > SECOND_MS) {
      const middle = early + Math.floor((late - early) / 2 / SECOND_MS) * SECOND_MS;
      if (this.#wallAt(middle) < wall) early = middle;
      else late = middle;
    }
    return late;
  }
}
