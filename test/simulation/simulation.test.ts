import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { TRACKERS } from '../support/team.js';
import { SAFEGUARDS } from './safeguards.js';
import { simulate } from './simulate.js';

test.each(TRACKERS)('random histories on %s break no invariant', async (kind) => {
  const { failure, issues, faults } = await simulate(kind, 40, 1);
  expect(failure).toBeNull();
  expect(issues).toBeGreaterThan(40);
  expect(faults).toBeGreaterThan(0);
});

test.each(SAFEGUARDS)('simulate:broken still finds the code by which $name', ({ file, sound }) => {
  expect(readFileSync(join(ROOT, file), 'utf8').split(sound)).toHaveLength(2);
});
