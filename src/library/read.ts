import { MemoryRateLimiter } from '../../jobs/local/rate-limiter.js';
import { systemClock } from '../../jobs/system-clock.js';
import type { Environment } from '../model/service.js';
import type { Services } from '../sync/project.js';
import { readWorkspace, type Workspace } from '../sync/workspace.js';
import type { ReadOptions, Resolved } from './options.js';

const ignore = () => {};

/** For work that only reads, and shares nothing with a worker. */
export function standaloneServices(env: Environment): Services {
  const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
  const context = { clock: systemClock, rateLimiter: new MemoryRateLimiter(systemClock), logger, countRequest: ignore };
  return { env, context };
}

export const readProjects = (options: Resolved<ReadOptions>): Promise<Workspace> =>
  readWorkspace(options, standaloneServices(options.env));
