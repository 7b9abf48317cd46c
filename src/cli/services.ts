import { MemoryRateLimiter } from '../../jobs/local/rate-limiter.js';
import { systemClock } from '../../jobs/system-clock.js';
import type { Services } from '../sync/project.js';

const ignore = () => {};

/** For a command that only reads, and shares nothing with a worker. */
export function standaloneServices(): Services {
  const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  const context = { clock: systemClock, rateLimiter: new MemoryRateLimiter(systemClock), logger, countRequest: ignore };
  return { env: process.env, context };
}
