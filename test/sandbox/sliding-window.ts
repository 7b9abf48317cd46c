/** At most `limit` units in any `windowMs`. */
export class SlidingWindow {
  #spent = [];
  #total = 0;

  constructor(limit, windowMs) {
    this.limit = limit;
    this.windowMs = windowMs;
  }

  /** Milliseconds until `cost` more would fit; 0 when it fits now. */
  wait(now, cost = 1) {
    while (this.#spent[0]?.at <= now - this.windowMs) this.#total -= this.#spent.shift().cost;
    let excess = this.#total + cost - this.limit;
    if (excess <= 0) return 0;
    const freeing = this.#spent.find((spent) => (excess -= spent.cost) <= 0);
    return (freeing?.at ?? now) + this.windowMs - now;
  }

  spend(now, cost = 1) {
    this.#spent.push({ at: now, cost });
    this.#total += cost;
  }
}
