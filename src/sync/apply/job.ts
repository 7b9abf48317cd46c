import { ServiceError } from '../../model/errors.js';
import type { Ledger } from '../../model/ledger.js';
import type { ServiceContext } from '../../model/service.js';
import type { Tracker } from '../../model/tracker.js';
import type { Action } from '../../reconcile/step.js';
import { ChangeLog } from '../../state/change-log.js';
import { type FencingToken, ProjectState } from '../../state/project-state.js';
import type { Batch, JobHandlers, Run } from '../handlers.js';
import { amend, closeTwins, link } from './amendments.js';
import { create } from './creates.js';
import { JobLog } from './job-log.js';
import { readPayload } from './payload.js';
import { type ApplyDeps, failure, type Task, type TaskResult } from './task.js';
import { undo } from './undo.js';

export interface ApplyJobDeps {
  ledger: Ledger;
  context: Pick<ServiceContext, 'clock' | 'logger'>;
  trackerFor: (key: string, token: FencingToken, credential: string) => Promise<Tracker>;
}

export async function tokenOf(state: ProjectState, run: Run): Promise<FencingToken> {
  const token = await state.token();
  if (token?.run === run.id) return token;
  const cause = token ? 'A later run has planned this project afresh' : 'The ledger was lost or the project detached';
  throw new ServiceError('permanent', `${cause}, so this change was dropped.`);
}

async function work(run: Run, batch: Batch, { ledger, context, trackerFor }: ApplyJobDeps): Promise<TaskResult[]> {
  const payload = readPayload(batch);
  const state = new ProjectState(ledger, payload.memory);
  const token = await tokenOf(state, run);
  const tracker = await trackerFor(payload.memory, token, batch.credential);
  const project = payload.project ?? { id: token.project, name: token.project, entry: token.project };
  const logged = { run: run.id, startedAt: run.startedAt, undoes: payload.undoes ?? run.undoes ?? null, project };
  const log = new JobLog(new ChangeLog(ledger), logged, context);
  const checkToken = () => tokenOf(state, run);
  const deps: ApplyDeps = { run: run.id, tracker, state, log, clock: context.clock, checkToken };
  const tasks = payload.actions.map((action, at) => ({ ...action, change: batch.changes[at] ?? -1 }));
  const only = <Kind extends Action['kind']>(kind: Kind) =>
    tasks.filter((task): task is Task<Kind> => task.kind === kind);
  return [
    ...(await undo(only('undo'), deps)),
    ...(await closeTwins(only('close-twin'), deps)),
    ...(await amend(only('amend'), deps)),
    ...(await create(only('create'), deps)),
    ...(await link(only('link'), deps)),
  ];
}

/** Running it again is always safe: amendments are merged on a fresh read, and creates are looked up in the ledger. */
export async function applyBatch(run: Run, batch: Batch, deps: ApplyJobDeps): ReturnType<JobHandlers['apply']> {
  const results = await work(run, batch, deps).catch((error: unknown) => {
    if (!(error instanceof ServiceError)) throw error;
    return batch.changes.map((change) => failure({ change }, null, error));
  });
  const errorOf = (kind: ServiceError['kind']) => results.find(({ error }) => error?.kind === kind)?.error;
  return {
    applied: results.map(({ change, outcome, reason, issue }) => ({ change, outcome, reason, issue })),
    retry: errorOf('throttled') ?? errorOf('transient') ?? null,
  };
}
