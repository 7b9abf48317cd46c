import { MemoryRateLimiter } from '../../jobs/local/rate-limiter.js';
import { silentLogger } from '../../src/model/service.js';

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

export function serviceContext(clock = fakeClock()) {
  return { clock, rateLimiter: new MemoryRateLimiter(clock), logger: silentLogger, countRequest() {} };
}
