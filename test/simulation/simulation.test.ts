import { expect, test } from 'vitest';
import { TRACKERS } from '../support/team.js';
import { simulate } from './simulate.js';
import { compareWatching } from './watching.js';

test.each(TRACKERS)('random histories on %s break no invariant', async (tracker) => {
  const { failure, issues, excused, faults } = await simulate(tracker, 35, 1 + TRACKERS.indexOf(tracker));
  expect(failure).toBeNull();
  expect(issues).toBeGreaterThan(70);
  expect(excused).toBeLessThan(issues / 5);
  expect(faults).toBeGreaterThan(0);
});

test.each(TRACKERS)('histories on %s end the same with caches and watching as without', async (tracker) => {
  const { failure, watchWrites } = await compareWatching(tracker, 6, 1 + TRACKERS.indexOf(tracker), { shrink: false });
  expect(failure).toBeNull();
  expect(watchWrites).toBeGreaterThan(0);
});
