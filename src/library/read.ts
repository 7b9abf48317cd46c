import { MemoryRateLimiter } from '../../jobs/local/rate-limiter.js';
import { systemClock } from '../../jobs/system-clock.js';
import { noCache } from '../model/cache.js';
import { type Environment, silentLogger } from '../model/service.js';
import type { Services } from '../sync/project.js';
import { readWorkspace, type Workspace } from '../sync/workspace.js';
import type { ReadOptions, Resolved } from './options.js';

/** For work that only reads, and shares nothing with a worker. */
export function standaloneServices(env: Environment): Services {
  const rateLimiter = new MemoryRateLimiter(systemClock);
  return { env, context: { clock: systemClock, rateLimiter, logger: silentLogger, cache: noCache, countRequest() {} } };
}

export const readProjects = (options: Resolved<ReadOptions>): Promise<Workspace> =>
  readWorkspace(options, standaloneServices(options.env));
