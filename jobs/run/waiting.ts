import type { Clock } from '../../src/model/service.js';
import type { Lease, Leases } from './leases.js';
import type { JobObserver } from './runner.js';

const SLICE_MS = 250;

type Waiter = Pick<JobObserver, 'signal' | 'onWait'>;

/** Sleeps in slices, since a Clock's sleep cannot be cut short. A clock that is set back does not lengthen the wait. */
export async function wait(clock: Clock, ms: number, waiter: Waiter): Promise<void> {
  const end = clock.now() + ms;
  for (let left = ms; left > 0 && !waiter.signal.aborted; left = Math.min(left - SLICE_MS, end - clock.now())) {
    await clock.sleep(Math.min(SLICE_MS, left));
    waiter.onWait();
  }
}

/** Null if it is still held after `ms`, or the waiter gave up. */
export async function awaitLease(
  { leases, clock }: { leases: Leases; clock: Clock },
  name: string,
  ms: number,
  waiter: Waiter,
): Promise<Lease | null> {
  const end = clock.now() + ms;
  for (let left = ms; !waiter.signal.aborted; left = Math.min(left - SLICE_MS, end - clock.now())) {
    const lease = await leases.take(name);
    if (lease || left <= 0) return lease;
    await wait(clock, Math.min(SLICE_MS, left), waiter);
  }
  return null;
}
