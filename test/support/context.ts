import { MemoryRateLimiter } from '../../jobs/local/rate-limiter.js';
import { silentLogger } from '../../src/model/service.js';
import { StoredCache } from '../../src/state/caches/stored-cache.js';

/** A clock that moves only when someone sleeps on it. */
export function fakeClock(start = '2026-12-25T02:00:00Z') {
  let now = Date.parse(start);
  return {
    now: () => now,
    sleep: async (ms) => {
      now += ms;
    },
  };
}

export function memoryCache(entries = new Map()) {
  const store = {
    read: async (name) => entries.get(name) ?? null,
    write: async (name, bytes) => void entries.set(name, bytes),
  };
  return new StoredCache(store, silentLogger);
}

export function serviceContext(clock = fakeClock(), cache = memoryCache()) {
  return { clock, cache, rateLimiter: new MemoryRateLimiter(clock), logger: silentLogger, countRequest() {} };
}
