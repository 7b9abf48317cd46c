import { defineConfig } from 'vitest/config';

/** The test that builds the image, which takes minutes. */
export default defineConfig({
  test: { include: ['test/docker/*.image.ts'], testTimeout: 1_800_000, hookTimeout: 240_000 },
});
