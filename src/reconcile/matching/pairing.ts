import { groupBy } from '../../model/group.js';
import type { IssueSide, ItemSide, Side } from './sides.js';
import { Similarity } from './similarity.js';

/** Past this many comparisons, look-alikes are paired by key and then in order. */
const MOST_COMPARISONS = 2500;

/** The pairs made so far, and what is left on each side. */
export class Pairing {
  readonly pairs = new Map<ItemSide, IssueSide>();
  readonly items: Set<ItemSide>;
  readonly issues: Set<IssueSide>;
  readonly similarity: Similarity;
  readonly #usedIds: Set<string>;

  constructor(items: readonly ItemSide[], issues: readonly IssueSide[]) {
    this.items = new Set(items);
    this.issues = new Set(issues);
    this.similarity = new Similarity(issues);
    this.#usedIds = new Set(issues.map(({ identity }) => `${identity.path}\n${identity.id}`));
  }

  pair(item: ItemSide, issue: IssueSide): void {
    if (!this.items.has(item) || !this.issues.has(issue)) return;
    this.items.delete(item);
    this.issues.delete(issue);
    this.pairs.set(item, issue);
  }

  /** Whether the item bears an ID that some issue of its document already has. A renumbered row does; a new one does not. */
  hasUsedId({ identity }: ItemSide): boolean {
    return identity.id !== null && this.#usedIds.has(`${identity.path}\n${identity.id}`);
  }

  /** Pairs items with issues of the same signature, the best fits first. A null signature takes no part. */
  pairBy(
    signature: (side: Side) => string | null,
    allows: (item: ItemSide, issue: IssueSide) => boolean = () => true,
  ): void {
    if (this.items.size === 0 || this.issues.size === 0) return;
    const issuesBySignature = groupBy(this.issues, signature);
    for (const [shared, items] of groupBy(this.items, signature)) {
      const issues = shared === null ? [] : (issuesBySignature.get(shared) ?? []);
      for (const [item, issue] of this.#ranked(items, issues)) if (allows(item, issue)) this.pair(item, issue);
    }
  }

  *#ranked(items: ItemSide[], issues: IssueSide[]): Generator<[ItemSide, IssueSide]> {
    if (items.length * issues.length <= MOST_COMPARISONS) {
      const all = items.flatMap((item) => issues.map((issue): [ItemSide, IssueSide] => [item, issue]));
      const fits = new Map(all.length > 1 ? all.map((pair) => [pair, this.#fit(...pair)]) : []);
      yield* all.sort((a, b) => (fits.get(b) ?? 0) - (fits.get(a) ?? 0));
      return;
    }
    const byKey = new Map(issues.map((issue) => [issue.identity.key, issue]));
    for (const item of items) {
      const issue = byKey.get(item.identity.key);
      if (issue) yield [item, issue];
    }
    const rest = issues.filter((issue) => this.issues.has(issue));
    for (const [at, item] of items.filter((each) => this.items.has(each)).entries())
      if (rest[at]) yield [item, rest[at]];
  }

  /** Each sign outweighs all that follow it. The key comes late, since deleting a namesake shifts it. */
  #fit(item: ItemSide, issue: IssueSide): number {
    const signs = [
      item.plainTitle === issue.plainTitle,
      item.identity.sketch === issue.identity.sketch,
      this.similarity.bodiesAgree(item, issue),
      item.identity.path === issue.identity.path,
      item.identity.section === issue.identity.section,
      issue.issue !== null,
      item.finished === issue.finished,
      item.identity.key === issue.identity.key,
      issue.issue?.closure === null,
    ];
    return signs.reduce((fit, sign) => fit * 2 + Number(sign), 0);
  }
}
