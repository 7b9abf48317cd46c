import type { Clock } from '../../src/model/service.js';
import type { Lease, Leases } from './leases.js';
import type { Watcher } from './runner.js';

const SLICE_MS = 250;

type Waiter = Pick<Watcher, 'signal' | 'onWait'>;

/** Sleeps in slices, since a Clock's sleep cannot be cut short. */
export async function waitUntil(clock: Clock, time: number, waiter: Waiter): Promise<void> {
  while (!waiter.signal.aborted && clock.now() < time) {
    await clock.sleep(Math.min(SLICE_MS, time - clock.now()));
    waiter.onWait();
  }
}

/** Null if it is still held at the deadline, or the waiter gave up. */
export async function awaitLease(
  { leases, clock }: { leases: Leases; clock: Clock },
  name: string,
  deadline: number,
  waiter: Waiter,
): Promise<Lease | null> {
  while (!waiter.signal.aborted) {
    const lease = await leases.take(name);
    if (lease || clock.now() >= deadline) return lease;
    await waitUntil(clock, Math.min(deadline, clock.now() + SLICE_MS), waiter);
  }
  return null;
}
