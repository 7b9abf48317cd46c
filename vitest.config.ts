import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The time-outs only stop a hung test. Speed is measured in `npm run bench`.
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 240_000, maxWorkers: 2 },
});
