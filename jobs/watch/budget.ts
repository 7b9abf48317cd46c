import { AsyncLocalStorage } from 'node:async_hooks';
import type { Clock, Usage } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';

const HOUR_MS = 3_600_000;
/** Shares of an hourly allowance. With the step that passes a bound, an hour stays under a quarter. */
const PER_HOUR = 0.18;
const AT_ONCE = { poll: 0.04, run: 0.05 };

/** What watching has used of each credential's allowance, as a leaky bucket. Scheduled runs do not count. */
export class WatchBudget {
  readonly #clock: Pick<Clock, 'now'>;
  readonly #isCounted = new AsyncLocalStorage<boolean>();
  readonly #used = new Map<string, { share: number; at: number }>();

  constructor(clock: Pick<Clock, 'now'>) {
    this.#clock = clock;
  }

  /** An allowance that has too little left for now, if there is one. Polls give way before a run does. */
  spentFor(work: keyof typeof AT_ONCE): string | undefined {
    return [...this.#used.keys()].find((allowance) => this.#shareOf(allowance) > AT_ONCE[work]);
  }

  /** To be told of every request of the process. */
  count(usage: Usage | undefined): void {
    if (!usage || !this.#isCounted.getStore()) return;
    this.#used.set(usage.allowance, { share: this.#shareOf(usage.allowance) + usage.share, at: this.#clock.now() });
  }

  counting<T>(task: () => T): T {
    return this.#isCounted.run(true, task);
  }

  /** A job that comes from a queue knows its run, but not who started it. */
  countingJobs(handlers: JobHandlers): JobHandlers {
    const counted = this.#isCounted;
    return {
      ...handlers,
      discover: (entries, run) => counted.run(run?.isWatch === true, () => handlers.discover(entries, run)),
      plan: (run, ...rest) => counted.run(run.isWatch === true, () => handlers.plan(run, ...rest)),
      apply: (run, batch) => counted.run(run.isWatch === true, () => handlers.apply(run, batch)),
    };
  }

  #shareOf(allowance: string): number {
    const { share = 0, at = 0 } = this.#used.get(allowance) ?? {};
    return Math.max(0, share - (Math.abs(this.#clock.now() - at) / HOUR_MS) * PER_HOUR);
  }
}
