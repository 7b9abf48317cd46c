import type { Item } from '../model/item.js';
import type { Intent } from './intent.js';
import type { Matching } from './matching/match.js';
import { type IssueOrItem, type Step, stepOf } from './step.js';

/** The issues that should block an item's, or null when that cannot be told tonight. */
export type BlockersOf = (item: Item) => IssueOrItem[] | null;

export function blockersIn({ pairs, closeCalls }: Matching, toCreate: readonly Item[]): BlockersOf {
  const known = new Map<string, { item: Item; referent: IssueOrItem }>();
  for (const [{ item }, { issue }] of pairs) if (issue) known.set(item.key, { item, referent: { id: issue.id } });
  for (const item of toCreate) known.set(item.key, { item, referent: { key: item.key } });
  const inDoubt = new Set([...closeCalls.keys()].map(({ item }) => item.key));

  return ({ key, dependsOn }) => {
    if (dependsOn.some((each) => inDoubt.has(each))) return null;
    // Trackers refuse to let two issues block each other. The circular-dependency rule reports it.
    const blockers = dependsOn.flatMap((each) => known.get(each) ?? []);
    return blockers.filter(({ item }) => !item.dependsOn.includes(key)).map(({ referent }) => referent);
  };
}

/** The blockers' ids, if they all exist already. */
export function idsOf(blockers: readonly IssueOrItem[]): string[] | null {
  const ids = blockers.flatMap((blocker) => ('id' in blocker ? blocker.id : []));
  return ids.length === blockers.length ? ids : null;
}

export const linking = (issue: IssueOrItem, intent: Intent, blockers: IssueOrItem[]): Step =>
  stepOf('link', intent.identity, ['dependsOn'], { kind: 'link', issue, intent: { ...intent, values: {} }, blockers });
