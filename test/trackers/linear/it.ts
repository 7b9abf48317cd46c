import { test } from 'vitest';
import { startWorkbench } from './workbench.js';

const parts = ['sandbox', 'clock', 'context', 'linear', 'workspace', 'maria', 'titles', 'project', 'shop', 'sentBy'];

/** A test that takes any part of a fresh workbench by name. */
export const it = test.extend({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  async bench({}, use) {
    const bench = await startWorkbench();
    await use(bench);
    await bench.sandbox.close();
  },
  ...Object.fromEntries(parts.map((part) => [part, ({ bench }, use) => use(bench[part])])),
});
