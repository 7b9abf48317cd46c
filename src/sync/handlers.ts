import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Outcome } from '../model/change.js';
import type { ServiceError } from '../model/errors.js';
import type { Finding } from '../model/finding.js';
import type { IssueLink } from '../model/item.js';
import type { ProjectResult, RunResult } from '../model/run.js';
import type { Run } from '../state/stored-run.js';

export { overridesSchema, type Run, runSchema } from '../state/stored-run.js';

/** Its id sorts by time. */
export function newRun(now: number, today: Run['today'], overrides: Run['overrides']): Run {
  const stamp = new Date(now).toISOString().replace(/[-:]|\.\d+/g, '');
  return { id: `${stamp}-${randomBytes(3).toString('hex')}`, startedAt: now, today, overrides };
}

export const sendsDigest = ({ undoes, isWatch }: Run): boolean => undoes === undefined && !isWatch;

/** Enough for any process with the same configuration to rebuild a project. */
export const projectRefSchema = z.object({
  /** Permanent: it names the project's lease, its ledger tables and its markers. */
  id: z.string(),
  /** What people see, and the `name` of its result. */
  name: z.string(),
  /** The entry of `projects` that it comes from. */
  entry: z.string(),
  /** `owner/name`, when the entry stands for a whole organisation. */
  repository: z.string().nullable(),
});
export type ProjectRef = z.infer<typeof projectRefSchema>;

/** Lets a channel ask for an organisation's repositories by the name of their entry. */
export const withOrigin = (result: ProjectResult, { entry, repository }: ProjectRef): ProjectResult =>
  repository === null ? result : { ...result, organizationEntry: entry };

/** One apply job. A project's batches are worked in the order given. */
export const batchSchema = z.object({
  /** Names the apply queue. */
  credential: z.string(),
  /** Indexes into the plan's `changes`. */
  changes: z.array(z.number()),
  /** Plain JSON with no secret in it, which `JobHandlers.apply` checks. */
  payload: z.unknown(),
  /** Only on the batch that writes the dashboard, which comes last and has no changes. */
  dashboard: z
    .object({
      /** To report if it fails, with the reason added. */
      onFailure: z.array(z.custom<Finding>()),
      /** Added when the job is queued: the project's result, with what became of the other batches. */
      result: z.custom<ProjectResult>().optional(),
    })
    .optional(),
});
export type Batch = z.infer<typeof batchSchema>;

export interface Applied {
  /** An index into the plan's `changes`. */
  change: number;
  outcome: Outcome;
  reason: string | null;
  /** The item's issue, for its entry in the result. */
  issue: IssueLink | null;
}

/** What the jobs do. The runners decide when and where, and every method can safely be called twice. */
export interface JobHandlers {
  /** Two processes with one scope have the same configuration and files, so either can take a plan or report job. */
  readonly scope: string;
  /** The apply queues that this process has the secrets for. */
  readonly credentials: readonly string[];
  readonly entries: readonly { name: string; schedule: string; timezone: string }[];
  /** The projects of these entries. `lost` are results that are already final: a failed listing, a vanished repository. */
  discover(entries: readonly string[], run?: Run): Promise<{ projects: ProjectRef[]; lost: ProjectResult[] }>;
  /**
   * Null for an organisation's repository that has no document: it is left out of the run's result.
   * Throws when the project cannot be planned; a `ServiceError` says whether to try again.
   * `plansAgain` asks for a second plan once the batches are applied. There is never a third.
   * `following` are projects whose leases the run holds and whose plans come soon, so they may be fetched now. Only a
   * project's first plan has that list, and only with it may a plan use what was fetched earlier.
   */
  plan(
    run: Run,
    project: ProjectRef,
    following?: readonly ProjectRef[],
  ): Promise<{ result: ProjectResult; batches: Batch[]; plansAgain?: boolean } | null>;
  /** `retry` asks for the job to be run again; `applied` then holds what is known so far, and a later result wins. */
  apply(run: Run, batch: Batch): Promise<{ applied: Applied[]; retry: ServiceError | null }>;
  /** Sends each channel its digest, once for the run. Returns the failures of those that could not be told. */
  report(run: Run, result: RunResult): Promise<ServiceError[]>;
}
