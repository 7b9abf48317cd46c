import { messageOf } from '../../src/model/errors.js';
import { isComplete } from '../../src/model/run.js';
import type { ServiceContext } from '../../src/model/service.js';
import { countOf, figure, listOf } from '../../src/model/words.js';
import type { Commission, RunOutcome } from '../run/conductor.js';
import type { History, RunRecord } from './history.js';

const NOTE_EVERY_MS = 5000;
const LOG_EVERY_MS = 30_000;

export function stateOf({ isStopped, result, failures }: RunOutcome): RunRecord['state'] {
  if (isStopped) return 'stopped';
  return result.projects.every(isComplete) && failures.length === 0 ? 'complete' : 'incomplete';
}

/** Tells the log and the history how one run is going. A run never fails because its history could not be kept. */
export class Journal {
  readonly #history: History;
  readonly #context: ServiceContext;
  readonly #record: RunRecord;
  #notedAt: number;
  #loggedAt: number;
  #isNoted = false;
  #interim: Promise<void> | null = null;

  constructor(history: History, context: ServiceContext, { run, entries }: Commission, trigger: RunRecord['trigger']) {
    this.#history = history;
    this.#context = context;
    const { id, startedAt } = run;
    const now = context.clock.now();
    const progress = { state: 'running', done: 0, total: 0, note: null } as const;
    this.#record = { version: 1, id, trigger, entries: [...entries], startedAt, seenAt: now, ...progress };
    this.#notedAt = now;
    this.#loggedAt = now;
    context.logger.info({ runId: id, entries }, `Running ${listOf(entries)}.`);
    // A `sync` is noted only once it is under way, so that one which meets bad input writes nothing.
    if (trigger === 'worker') this.#note();
  }

  progress(done: number, total: number, note: string | null): void {
    const now = this.#context.clock.now();
    const hasMoved = done !== this.#record.done;
    const isNewWait = note !== null && note !== this.#record.note;
    Object.assign(this.#record, { done, total, note, seenAt: now });
    if (isNewWait || now - this.#notedAt >= NOTE_EVERY_MS) this.#note();
    if (total === 0 || !(isNewWait || (hasMoved && now - this.#loggedAt >= LOG_EVERY_MS))) return;
    this.#loggedAt = now;
    const message = `Worked through ${figure(done)} of ${countOf(total, 'change')}.`;
    this.#context.logger.info({ runId: this.#record.id, done, total }, message);
  }

  /** So that one long import does not hide for hours how the other projects fared. */
  interim(sofar: RunOutcome): void {
    this.#interim = this.#history.noteOutcome({ ...this.#record }, sofar).catch((error) => this.#complain(error));
  }

  async end(outcome: RunOutcome): Promise<void> {
    const { clock, logger } = this.#context;
    const record = { ...this.#record, state: stateOf(outcome), note: null, seenAt: clock.now() };
    const { id: runId, state, done, total } = record;
    const fields = { runId, state, projects: outcome.result.projects.length, done, total };
    logger[state === 'incomplete' ? 'error' : 'info'](fields, `The run is ${state}.`);
    if (outcome.inputError && !this.#isNoted) return;
    await this.#interim;
    await this.#history.noteOutcome(record, outcome).catch((error) => this.#complain(error));
  }

  #note(): void {
    this.#notedAt = this.#record.seenAt;
    this.#isNoted = true;
    this.#history.noteRun(this.#record).catch((error) => this.#complain(error));
  }

  #complain(error: unknown): void {
    this.#context.logger.warn({ runId: this.#record.id }, `The run could not be recorded: ${messageOf(error)}`);
  }
}
