import {
  type Charge,
  type Clock,
  isFromFastClock,
  LONGEST_THROTTLE_MS,
  type RateLimiter,
} from '../../src/model/service.js';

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
    const held = this.#heldUntil(credential, now) - now;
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
    const now = this.#clock.now();
    this.#holds.set(credential, Math.max(Math.min(until, now + LONGEST_THROTTLE_MS), this.#heldUntil(credential, now)));
  }

  #heldUntil(credential: string, now: number): number {
    const until = this.#holds.get(credential) ?? 0;
    return isFromFastClock(until - LONGEST_THROTTLE_MS, now) ? 0 : until;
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
    const waitOf = ({ at }: Spend) => (isFromFastClock(at, now) ? 0 : at + charge.windowMs - now);
    while (window.spends[0] && waitOf(window.spends[0]) <= 0) {
      window.total -= window.spends.shift()?.cost ?? 0;
    }
    let excess = window.total + charge.cost - charge.limit;
    let wait = 0;
    for (const spend of window.spends) {
      if (excess <= 0) break;
      excess -= spend.cost;
      wait = Math.max(wait, waitOf(spend));
    }
    return wait;
  }
}
