import type { JobHandlers } from '../../src/sync/handlers.js';
import type { Job, JobResult } from './job.js';

export interface JobObserver {
  /** Once aborted, a job that has not begun is withdrawn. One that has begun is finished. */
  signal: AbortSignal;
  /** An attempt fell short, and the job will be tried again. */
  onRetry(result: JobResult): void;
  /** Called every second or so while the job waits. */
  onWait(): void;
}

/** Where jobs run: in this process, or wherever BullMQ hands them. */
export interface Runner {
  /** Starts taking the jobs that `handlers` have the files and credentials for. */
  serve(handlers: JobHandlers): void;
  /** The job's last result, after every wait and retry; null if it was withdrawn. */
  run(handlers: JobHandlers, job: Job, observer: JobObserver): Promise<JobResult | null>;
  /** How many jobs each queue holds. */
  depths(): Promise<Map<string, number>>;
  /** Finishes the active jobs. */
  close(): Promise<void>;
}

export const applyQueue = (credential: string): string => `apply-${credential}`;

/** Reports have their own queue, so that a digest never waits behind plans. */
export function queueOf(job: Job): string {
  if (job.kind === 'apply') return applyQueue(job.batch.credential);
  return job.kind === 'report' ? 'report' : 'plan';
}
