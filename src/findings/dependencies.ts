import { type Item, isFinished } from '../model/item.js';
import { isIssueClosed } from '../model/run.js';
import type { Facts } from './rule.js';

export const dependenciesOf = (item: Item, { byKey }: Facts): Item[] =>
  item.dependsOn.flatMap((key) => byKey.get(key) ?? []);

export const blockersOf = (item: Item, facts: Facts): Item[] =>
  dependenciesOf(item, facts).filter((other) => !isFinished(other.status) && !isIssueClosed(other, facts.tracked));
