import { messageOf } from '../../src/model/errors.js';
import { isFinished } from '../../src/model/item.js';
import { isComplete, type ProjectResult } from '../../src/model/run.js';
import type { ServiceContext } from '../../src/model/service.js';
import { countOf, figure, listOf } from '../../src/model/words.js';
import type { ProjectRecord, RunHistory, RunRecord } from '../../src/state/run-history.js';
import type { RunOutcome, RunRequest } from '../run/coordinator.js';

const SAVE_EVERY_MS = 5000;
const LOG_EVERY_MS = 30_000;

export function stateOf({ isStopped, result, failures }: RunOutcome): RunRecord['state'] {
  if (isStopped) return 'stopped';
  return result.projects.every(isComplete) && failures.length === 0 ? 'complete' : 'incomplete';
}

function countsOf({ items, findings }: ProjectResult): ProjectRecord['counts'] {
  const itemsWith = (...rules: string[]) =>
    new Set(findings.flatMap(({ rule, item }) => (item !== null && rules.includes(rule) ? item : []))).size;
  const open = items.filter(({ status }) => !isFinished(status)).length;
  return { open, overdue: itemsWith('overdue'), drifted: itemsWith('drift', 'conflict') };
}

function problemOf(project: ProjectResult): string | null {
  const isUnderWay = project.changes.some(({ outcome }) => outcome === 'planned');
  if (isComplete(project)) return isUnderWay ? 'Its changes are still being applied.' : null;
  const brake = project.findings.find(({ rule }) => rule === 'brake');
  const change = project.changes.find(({ outcome }) => outcome === 'failed' || outcome === 'held');
  return project.error ?? brake?.message ?? change?.reason ?? 'Some changes were not made.';
}

/** Tells the log and the history how one run is going. A run never fails because its history could not be kept. */
export class RunRecorder {
  /** The request that it was given, with listeners of its own added. */
  readonly request: RunRequest;
  readonly #history: RunHistory;
  readonly #context: ServiceContext;
  readonly #record: RunRecord;
  #savedAt: number;
  #loggedAt: number;
  #isSaved = false;
  #partial: Promise<void> | null = null;

  constructor(history: RunHistory, context: ServiceContext, request: RunRequest, trigger: RunRecord['trigger']) {
    const { run, entries, projects = entries } = request;
    const now = context.clock.now();
    const progress = { seenAt: now, state: 'running', done: 0, total: 0, note: null } as const;
    this.#record = { version: 1, id: run.id, trigger, entries: [...entries], startedAt: run.startedAt, ...progress };
    this.#history = history;
    this.#context = context;
    this.#savedAt = now;
    this.#loggedAt = now;
    this.request = {
      ...request,
      onProgress: (...step) => {
        this.#progress(...step);
        request.onProgress?.(...step);
      },
      onReported: (partial) => {
        // So that one long import does not hide for hours how the other projects fared.
        if (partial) this.#partial = this.#saveOutcome({ ...this.#record }, partial).catch(this.#warn);
        request.onReported?.(partial);
      },
    };
    context.logger.info({ runId: run.id, entries }, `Running ${listOf(projects)}.`);
    // A `sync` is saved only once it is under way, so that one which meets bad input writes nothing.
    if (trigger !== 'sync') this.#saveProgress();
  }

  async end(outcome: RunOutcome): Promise<void> {
    const { clock, logger } = this.#context;
    const record = { ...this.#record, state: stateOf(outcome), note: null, seenAt: clock.now() };
    const { id: runId, state, done, total } = record;
    const fields = { runId, state, projects: outcome.result.projects.length, done, total };
    logger[state === 'incomplete' ? 'error' : 'info'](fields, `The run is ${state}.`);
    if (outcome.inputError && !this.#isSaved) return;
    await this.#partial;
    await this.#saveOutcome(record, outcome).catch(this.#warn);
  }

  #progress(done: number, total: number, note: string | null): void {
    const now = this.#context.clock.now();
    const hasMoved = done !== this.#record.done;
    const isNewWait = note !== null && note !== this.#record.note;
    Object.assign(this.#record, { done, total, note, seenAt: now });
    if (isNewWait || Math.abs(now - this.#savedAt) >= SAVE_EVERY_MS) this.#saveProgress();
    if (total === 0 || !(isNewWait || (hasMoved && Math.abs(now - this.#loggedAt) >= LOG_EVERY_MS))) return;
    this.#loggedAt = now;
    const message = `Worked through ${figure(done)} of ${countOf(total, 'change')}.`;
    this.#context.logger.info({ runId: this.#record.id, done, total }, message);
  }

  #saveProgress(): void {
    this.#savedAt = this.#record.seenAt;
    this.#isSaved = true;
    this.#history.saveProgress(this.#record).catch(this.#warn);
  }

  async #saveOutcome(run: RunRecord, { result, failedJobs, entryOf, isStopped }: RunOutcome): Promise<void> {
    const { id: runId, seenAt: at } = run;
    await this.#history.saveRun(
      run,
      failedJobs.map((job) => ({ version: 1, runId, entry: entryOf.get(job.project ?? '') ?? null, ...job })),
    );
    // An undo reads no document, so it knows nothing of how the projects stand.
    if (isStopped || this.request.run.undoes) return;
    const before = new Map((await this.#history.projects()).map((each) => [each.name, each]));
    const rows = result.projects.map((project): ProjectRecord => {
      const { name, error } = project;
      const [problem, last] = [problemOf(project), before.get(name)];
      const succeededAt = problem === null ? at : (last?.succeededAt ?? null);
      const counts = error === null ? countsOf(project) : (last?.counts ?? null);
      const entry = entryOf.get(name) ?? last?.entry ?? null;
      return { version: 1, name, entry, runId, at, succeededAt, problem, counts };
    });
    const { entries, projects = entries } = this.request;
    const listed = rows.flatMap(({ name, entry, counts }) => (entry !== null && name !== entry && counts ? entry : []));
    await this.#history.saveProjects(rows, new Set(listed.filter((entry) => projects.includes(entry))));
  }

  readonly #warn = (error: unknown): void => {
    this.#context.logger.warn({ runId: this.#record.id }, `The run could not be recorded: ${messageOf(error)}`);
  };
}
