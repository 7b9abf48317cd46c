import { addDays } from '../../model/day.js';
import { isFinished } from '../../model/item.js';
import { listOf } from '../../model/words.js';
import { dependenciesOf } from '../dependencies.js';
import { aboutItem, quoted, type Rule } from '../rule.js';

const RECENT_DAYS = 14;

export const unblocked: Rule = {
  name: 'unblocked',
  severity: 'info',
  find(facts) {
    const recently = addDays(facts.today, -RECENT_DAYS);
    return facts.unfinished.flatMap((item) => {
      if (item.status === 'in_progress' || item.unknownDependencies.length > 0) return [];
      const dependencies = dependenciesOf(item, facts);
      if (dependencies.length === 0 || !dependencies.every(({ status }) => isFinished(status))) return [];
      const freeForLong = dependencies.every(({ key, closedOn }) => {
        const day = closedOn ?? facts.tracked[key]?.closedOn;
        return day && day < recently;
      });
      // An item that is still marked blocked is reported however long ago its dependencies were finished.
      if (freeForLong && item.status !== 'blocked') return [];
      const verb = dependencies.length === 1 ? 'is' : 'are';
      // It may be blocked by something that is no item.
      const state = item.status === 'blocked' ? 'is marked blocked, but may be' : 'is';
      return aboutItem(item, `${state} free to start: ${listOf(dependencies.map(quoted), 3)} ${verb} finished.`);
    });
  },
};
