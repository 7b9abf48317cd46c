import type { Charge, Clock, RateLimiter } from '../../src/model/service.js';

interface Spend {
  at: number;
  cost: number;
}

/** Sliding windows, kept in this process. */
export class MemoryRateLimiter implements RateLimiter {
  readonly #clock: Clock;
  readonly #windows = new Map<string, { spends: Spend[]; total: number }>();
  readonly #holds = new Map<string, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async take(credential: string, charges: readonly Charge[]): Promise<number> {
    const now = this.#clock.now();
    const held = (this.#holds.get(credential) ?? 0) - now;
    const wait = Math.max(0, held, ...charges.map((charge) => this.#waitFor(credential, charge, now)));
    if (wait > 0) return wait;
    for (const charge of charges) {
      const window = this.#window(credential, charge);
      window.spends.push({ at: now, cost: charge.cost });
      window.total += charge.cost;
    }
    return 0;
  }

  async hold(credential: string, until: number): Promise<void> {
    this.#holds.set(credential, Math.max(until, this.#holds.get(credential) ?? 0));
  }

  #window(credential: string, { budget }: Charge) {
    const key = `${credential}/${budget}`;
    const window = this.#windows.get(key) ?? { spends: [], total: 0 };
    this.#windows.set(key, window);
    return window;
  }

  /** A charge larger than the whole limit passes once the window is empty. */
  #waitFor(credential: string, charge: Charge, now: number): number {
    const window = this.#window(credential, charge);
    while (window.spends[0] && window.spends[0].at + charge.windowMs <= now) {
      window.total -= window.spends.shift()?.cost ?? 0;
    }
    let excess = window.total + charge.cost - charge.limit;
    let wait = 0;
    for (const spend of window.spends) {
      if (excess <= 0) break;
      excess -= spend.cost;
      wait = spend.at + charge.windowMs - now;
    }
    return wait;
  }
}
