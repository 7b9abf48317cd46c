import { groupBy } from './group.js';

/** Past this many comparisons, the members of a group are paired in order. */
const MOST_COMPARISONS = 2500;

type PairTest<Now, Before> = (now: Now, before: Before) => boolean;

/** Pairs what there is now with what there was before, one sign at a time. It holds the pairs, and what is left. */
export class Pairing<Now, Before> {
  readonly pairs = new Map<Now, Before>();
  readonly now: Set<Now>;
  readonly before: Set<Before>;

  constructor(now: Iterable<Now>, before: Iterable<Before>) {
    this.now = new Set(now);
    this.before = new Set(before);
  }

  areFree(now: Now, before: Before): boolean {
    return this.now.has(now) && this.before.has(before);
  }

  pair(now: Now, before: Before): void {
    if (!this.areFree(now, before)) return;
    this.now.delete(now);
    this.before.delete(before);
    this.pairs.set(now, before);
  }

  /** Pairs those with the same signature, the best fits first. A null signature takes no part. */
  pairBy(signature: (side: Now | Before) => string | null, allows: PairTest<Now, Before> = () => true): void {
    if (this.now.size === 0 || this.before.size === 0) return;
    const earlier = groupBy(this.before, signature);
    for (const [shared, group] of groupBy(this.now, signature)) {
      for (const [now, before] of this.#ranked(group, (shared !== null && earlier.get(shared)) || [])) {
        if (this.areFree(now, before) && allows(now, before) && this.accepts(now, before)) this.pair(now, before);
      }
    }
  }

  /** The last word on each pair that `pairBy` would make. */
  protected accepts(_now: Now, _before: Before): boolean {
    return true;
  }

  /** Of several possible pairs, the one with the highest fit is tried first. Equal ones go in order. */
  protected fit(_now: Now, _before: Before): number {
    return 0;
  }

  *#ranked(group: Now[], earlier: Before[]): Generator<[Now, Before]> {
    if (group.length * earlier.length > MOST_COMPARISONS) {
      for (const [at, now] of group.entries()) if (earlier[at] !== undefined) yield [now, earlier[at]];
      return;
    }
    const all = group.flatMap((now) => earlier.map((before): [Now, Before] => [now, before]));
    const fits = new Map(all.length > 1 ? all.map((pair) => [pair, this.fit(...pair)]) : []);
    yield* all.sort((a, b) => (fits.get(b) ?? 0) - (fits.get(a) ?? 0));
  }
}
