import { ServiceError } from '../model/errors.js';
import type { Clock } from '../model/service.js';

const DEFAULT_WAIT_MS = 60_000;
/** With GitHub's doubling minute, these cover an hour. Asking on and on can get an account banned. */
const MOST_RETRIES = 6;

/** Waits out rate limits, for a command that has no queue to do that for it. `task` must be safe to repeat. */
export async function retryOnThrottle<Result>(clock: Clock, task: () => Promise<Result>): Promise<Result> {
  for (let retries = 0; ; retries++) {
    try {
      return await task();
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind !== 'throttled') throw error;
      if (retries === MOST_RETRIES) {
        const message = `Still throttled after ${MOST_RETRIES} waits. ${error.message} Run the command again later.`;
        throw new ServiceError('throttled', message, error.retryAt === null ? {} : { retryAt: error.retryAt });
      }
      await clock.sleep(error.retryAt === null ? DEFAULT_WAIT_MS : Math.max(1000, error.retryAt - clock.now()));
    }
  }
}
