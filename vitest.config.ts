import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Loading the SDKs and GitHub's schema takes longer than most files' tests, so files share a process and tidy up.
    isolate: false,
    setupFiles: ['test/support/reset.ts'],
    restoreMocks: true,
    unstubEnvs: true,
    // The time-outs only stop a hung test. Speed is measured in `npm run bench`.
    testTimeout: 120_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
});
