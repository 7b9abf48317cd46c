import { expect, it } from 'vitest';
import { ServiceError } from '../../src/model/errors.js';
import { retryOnThrottle } from '../../src/sync/retry-on-throttle.js';
import { fakeClock } from '../support/context.js';

it('gives up on a service that never stops throttling', async () => {
  let tries = 0;
  const task = async () => {
    tries += 1;
    throw new ServiceError('throttled', 'Slow down.');
  };
  await expect(retryOnThrottle(fakeClock(), task)).rejects.toThrow('Still throttled after 6 waits. Slow down.');
  expect(tries).toBe(7);
});
