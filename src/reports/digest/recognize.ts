import type { Item } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import { Pairing } from '../../model/pairing.js';
import type { KnownItem } from './memory.js';

type Names = Pick<KnownItem, 'key' | 'title' | 'issue'>;

export interface RecognizedItem {
  item: Item;
  names: Names;
  known: KnownItem | undefined;
}

const lacksIssue = (now: Names, before: Names): boolean => now.issue === undefined || before.issue === undefined;

/**
 * Finds each item among those of the last digest, of which only hashes are kept. An item that has an issue was matched
 * by the plan, so its issue decides. `missing` are the known items that are left.
 */
export function recognize(items: readonly Item[], known: readonly KnownItem[]) {
  const named = items.map((item) => {
    const issue = item.issue ? hashOf(item.issue.ref) : undefined;
    return { item, names: { key: hashOf(item.key), title: hashOf(item.title), issue } };
  });
  const pairing = new Pairing<Names, KnownItem>(
    named.map(({ names }) => names),
    known,
  );
  pairing.pairBy(({ issue, key }) => (issue ? issue + key : null));
  pairing.pairBy(({ issue }) => issue ?? null);
  pairing.pairBy(({ key, title }) => key + title);
  pairing.pairBy(({ title }) => title, lacksIssue);
  // Last, since renumbered rows take each other's keys.
  pairing.pairBy(({ key }) => key, lacksIssue);
  const recognized = named.map((each): RecognizedItem => ({ ...each, known: pairing.pairs.get(each.names) }));
  return { recognized, missing: [...pairing.before] };
}
