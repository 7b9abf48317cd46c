import { ServiceError } from '../../model/errors.js';
import type { Ledger } from '../../model/ledger.js';
import type { Clock } from '../../model/service.js';
import type { Tracker } from '../../model/tracker.js';
import type { Action } from '../../reconcile/step.js';
import { ProjectState, type Tenure } from '../../state/project-state.js';
import type { Batch, JobHandlers, Run } from '../handlers.js';
import { amend, closeTwins, link } from './amendments.js';
import { create } from './creates.js';
import { readPayload } from './payload.js';
import { type Answer, failure, type Task, type Workbench } from './task.js';

export interface Applier {
  ledger: Ledger;
  clock: Clock;
  trackerFor: (memory: string, tenure: Tenure, credential: string) => Promise<Tracker>;
}

async function tenureOf(memory: ProjectState, run: Run): Promise<Tenure> {
  const tenure = await memory.tenure();
  if (tenure?.run === run.id) return tenure;
  const cause = tenure ? 'A later run has planned this project afresh' : 'The ledger was lost or the project detached';
  throw new ServiceError('permanent', `${cause}, so this change was dropped.`);
}

async function work(run: Run, batch: Batch, { ledger, clock, trackerFor }: Applier): Promise<Answer[]> {
  const payload = readPayload(batch);
  const memory = new ProjectState(ledger, payload.memory);
  const tracker = await trackerFor(payload.memory, await tenureOf(memory, run), batch.credential);
  const confirmTenure = () => tenureOf(memory, run);
  const bench: Workbench = { run: run.id, tracker, memory, clock, confirmTenure };
  const tasks = payload.actions.map((action, at) => ({ ...action, change: batch.changes[at] ?? -1 }));
  const only = <Kind extends Action['kind']>(kind: Kind) =>
    tasks.filter((task): task is Task<Kind> => task.kind === kind);
  return [
    ...(await closeTwins(only('close-twin'), bench)),
    ...(await amend(only('amend'), bench)),
    ...(await create(only('create'), bench)),
    ...(await link(only('link'), bench)),
  ];
}

/** Running it again is always safe: amendments are merged on a fresh read, and creates are looked up in the ledger. */
export async function applyBatch(run: Run, batch: Batch, applier: Applier): ReturnType<JobHandlers['apply']> {
  const answers = await work(run, batch, applier).catch((error: unknown) => {
    if (!(error instanceof ServiceError)) throw error;
    return batch.changes.map((change) => failure({ change }, null, error));
  });
  const errorOf = (kind: ServiceError['kind']) => answers.find(({ error }) => error?.kind === kind)?.error;
  return {
    applied: answers.map(({ change, outcome, reason, issue }) => ({ change, outcome, reason, issue })),
    retry: errorOf('throttled') ?? errorOf('transient') ?? null,
  };
}
