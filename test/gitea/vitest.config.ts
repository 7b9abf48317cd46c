import { defineConfig } from 'vitest/config';
import all from '../../vitest.config.js';

/** The tests that need a real Gitea. */
export default defineConfig({
  test: {
    ...all.test,
    testTimeout: 480_000,
    include: ['test/gitea/*.gitea.ts'],
    globalSetup: ['test/gitea/global-setup.ts'],
  },
});
