import { afterEach, vi } from 'vitest';

const { fetch } = globalThis;

afterEach(() => {
  globalThis.fetch = fetch;
  vi.useRealTimers();
});
