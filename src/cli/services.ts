import { MemoryPacer } from '../../jobs/memory-pacer.js';
import type { Services } from '../../jobs/project.js';
import { systemClock } from '../../jobs/system-clock.js';

const ignore = () => {};

/** For a command that only reads, and shares nothing with a worker. */
export function standaloneServices(): Services {
  const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  const context = { clock: systemClock, pacer: new MemoryPacer(systemClock), logger, countRequest: ignore };
  return { env: process.env, context };
}
