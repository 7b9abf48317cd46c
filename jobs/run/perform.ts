import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import { LONGEST_THROTTLE_MS, type Logger } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { failureIn, faultOf, type Job, type JobResult, lostResult } from './job.js';
import { type Leases, projectLease } from './leases.js';

const LEAST_THROTTLE_MS = 100;
const UNSTATED_THROTTLE_MS = 60_000;

async function call(handlers: JobHandlers, job: Job): Promise<JobResult> {
  switch (job.kind) {
    case 'discover':
      return { discovery: await handlers.discover(job.entries, job.run) };
    case 'plan':
      return { plan: await handlers.plan(job.run, job.project, job.following) };
    case 'apply': {
      const { applied, retry } = await handlers.apply(job.run, job.batch);
      return retry ? { applied, fault: faultOf(retry) } : { applied };
    }
    case 'report':
      // Each channel has made its own retries, and what it missed is still news for the next run.
      return { untold: (await handlers.report(job.run, job.result)).map(faultOf) };
  }
}

/** One attempt at a job. */
export async function attemptJob(handlers: JobHandlers, job: Job, leases: Leases, logger: Logger): Promise<JobResult> {
  try {
    if (!('holder' in job)) return await call(handlers, job);
    const lease = projectLease(job.project.id);
    const result = await leases.under(lease, job.holder, () => call(handlers, job));
    // A failure that comes with the loss of the lease is most likely due to it, and a fresh plan mends it.
    if (result && (failureIn(result) === null || (await leases.under(lease, job.holder, async () => true))))
      return result;
    return { ...result, ...lostResult(`The run no longer holds ${job.project.name}.`) };
  } catch (error) {
    const fault = faultOf(error);
    if (fault.kind === 'bug') logger.error({ runId: job.run.id, job: job.kind, err: error }, 'A job crashed.');
    return { fault };
  }
}

export interface RetryDelay {
  /** A throttled job spends no attempt. The `Dispatcher` limits how often it is tried. */
  isThrottled: boolean;
  waitMs: number;
}

/** Null when the result is final. `spent` counts the attempts before this one. */
export function retryFor(
  { fault }: JobResult,
  spent: number,
  options: RuntimeOptions['jobs'],
  now: number,
): RetryDelay | null {
  if (fault?.kind === 'throttled') {
    const waitMs = fault.retryAt === null ? UNSTATED_THROTTLE_MS : fault.retryAt - now;
    if (waitMs > LONGEST_THROTTLE_MS) return null;
    return { isThrottled: true, waitMs: Math.ceil(Math.max(LEAST_THROTTLE_MS, waitMs)) };
  }
  if (fault?.kind !== 'transient' || spent + 1 >= options.attempts) return null;
  const backoffMs = options.backoffSeconds * 1000 * 2 ** spent;
  return {
    isThrottled: false,
    waitMs: Math.ceil(Math.max(backoffMs, Math.min(LONGEST_THROTTLE_MS, (fault.retryAt ?? now) - now))),
  };
}
