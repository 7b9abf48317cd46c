import type { Outcome } from '../../model/change.js';
import type { ServiceError } from '../../model/errors.js';
import type { IssueHandle } from '../../model/issue.js';
import type { Clock } from '../../model/service.js';
import type { Tracker } from '../../model/tracker.js';
import type { Action } from '../../reconcile/step.js';
import type { ProjectState } from '../../state/project-state.js';
import type { Applied } from '../handlers.js';
import type { JobLog } from './job-log.js';

/** An action, and the index of its change in the plan. */
export type Task<Kind extends Action['kind']> = Extract<Action, { kind: Kind }> & { change: number };

export interface TaskResult extends Applied {
  error: ServiceError | null;
}

/** What the tasks of one apply job are done with. */
export interface ApplyDeps {
  run: string;
  tracker: Tracker;
  state: ProjectState;
  log: JobLog;
  clock: Clock;
  /** Throws if another run has planned the project since. Call it last before writing to the tracker. */
  checkToken(): Promise<unknown>;
}

export const resultOf = (
  { change }: { change: number },
  outcome: Outcome,
  issue: IssueHandle | null,
  reason: string | null = null,
): TaskResult => ({ change, outcome, reason, issue: issue && { ref: issue.ref, url: issue.url }, error: null });

export const failure = (task: { change: number }, issue: IssueHandle | null, error: ServiceError): TaskResult => ({
  ...resultOf(task, 'failed', issue, error.message),
  error,
});
