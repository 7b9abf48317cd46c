import type { JobHandlers } from '../../src/sync/handlers.js';
import type { Answer, Job } from './job.js';

export interface Watcher {
  /** Once aborted, a job that has not begun is withdrawn. One that has begun is finished. */
  signal: AbortSignal;
  /** An attempt fell short, and the job will be tried again. */
  onSetback(answer: Answer): void;
  /** Called every second or so while the job waits. */
  onWait(): void;
}

/** Where jobs run: in this process, or wherever BullMQ hands them. */
export interface Runner {
  /** Starts taking the jobs that `work` has the files and credentials for. */
  serve(work: JobHandlers): void;
  /** The job's last answer, after every wait and retry; null if it was withdrawn. */
  run(work: JobHandlers, job: Job, watcher: Watcher): Promise<Answer | null>;
  /** How many jobs each queue holds. */
  depths(): Promise<Map<string, number>>;
  /** Finishes the jobs in hand. */
  close(): Promise<void>;
}

export const applyQueue = (credential: string): string => `apply-${credential}`;

/** Reports have their own queue, so that a digest never waits behind plans. */
export function queueOf(job: Job): string {
  if (job.kind === 'apply') return applyQueue(job.batch.credential);
  return job.kind === 'report' ? 'report' : 'plan';
}
