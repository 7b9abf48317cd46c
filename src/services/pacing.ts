import { ServiceError } from '../model/errors.js';
import type { Charge, ServiceContext } from '../model/service.js';

/** A longer wait goes back to the queue, so that a job holds no stale read and a worker can stop promptly. */
const LONGEST_WAIT_MS = 10_000;

/** Waits until the credential can afford the charges, and takes them. */
export async function pace(
  { rateLimiter, clock }: ServiceContext,
  service: string,
  credential: string,
  charges: readonly Charge[],
  extraWaitMs = 0,
): Promise<void> {
  for (;;) {
    const wait = await rateLimiter.take(credential, charges);
    if (wait === 0) return;
    if (wait > LONGEST_WAIT_MS + extraWaitMs) {
      const retryAt = clock.now() + wait;
      const message = `${service}'s rate limit allows no more until ${new Date(retryAt).toISOString()}.`;
      throw new ServiceError('throttled', message, { retryAt });
    }
    await clock.sleep(wait);
  }
}
