import { ServiceError } from '../model/errors.js';
import type { Clock } from '../model/service.js';

const DEFAULT_WAIT_MS = 60_000;

/** Waits out rate limits, for a command that has no queue to do that for it. `task` must be safe to repeat. */
export async function retryOnThrottle<Result>(clock: Clock, task: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await task();
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind !== 'throttled') throw error;
      await clock.sleep(error.retryAt === null ? DEFAULT_WAIT_MS : Math.max(1000, error.retryAt - clock.now()));
    }
  }
}
