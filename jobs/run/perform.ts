import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import type { Logger } from '../../src/model/service.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { type Answer, failureIn, faultOf, type Job, lostAnswer } from './job.js';
import { type Leases, projectLease } from './leases.js';

const LEAST_THROTTLE_MS = 100;
const UNSTATED_THROTTLE_MS = 60_000;

async function call(work: JobHandlers, job: Job): Promise<Answer> {
  switch (job.kind) {
    case 'discover':
      return { discovery: await work.discover(job.entries) };
    case 'plan':
      return { plan: await work.plan(job.run, job.project) };
    case 'apply': {
      const { applied, retry } = await work.apply(job.run, job.batch);
      return retry ? { applied, fault: faultOf(retry) } : { applied };
    }
    case 'report':
      // Each channel has made its own retries, and what it missed is still news for the next run.
      return { untold: (await work.report(job.run, job.result)).map(faultOf) };
  }
}

/** One attempt at a job. */
export async function perform(work: JobHandlers, job: Job, leases: Leases, logger: Logger): Promise<Answer> {
  try {
    if (!('holder' in job)) return await call(work, job);
    const lease = projectLease(job.project.id);
    const answer = await leases.under(lease, job.holder, () => call(work, job));
    // A failure that comes with the loss of the lease is most likely due to it, and a fresh plan mends it.
    if (answer && (failureIn(answer) === null || (await leases.under(lease, job.holder, async () => true))))
      return answer;
    return { ...answer, ...lostAnswer(`The run no longer holds ${job.project.name}.`) };
  } catch (error) {
    const fault = faultOf(error);
    if (fault.kind === 'bug') logger.error({ runId: job.run.id, job: job.kind, err: error }, 'A job crashed.');
    return { fault };
  }
}

export interface Retry {
  /** A throttled job spends no attempt. */
  isThrottled: boolean;
  waitMs: number;
}

/** Null when the answer is final. `spent` counts the attempts before this one. */
export function retryFor({ fault }: Answer, spent: number, options: RuntimeOptions['jobs'], now: number): Retry | null {
  if (fault?.kind === 'throttled') {
    const waitMs = fault.retryAt === null ? UNSTATED_THROTTLE_MS : fault.retryAt - now;
    return { isThrottled: true, waitMs: Math.ceil(Math.max(LEAST_THROTTLE_MS, waitMs)) };
  }
  if (fault?.kind !== 'transient' || spent + 1 >= options.attempts) return null;
  const backoffMs = options.backoffSeconds * 1000 * 2 ** spent;
  return { isThrottled: false, waitMs: Math.ceil(Math.max(backoffMs, (fault.retryAt ?? now) - now)) };
}
