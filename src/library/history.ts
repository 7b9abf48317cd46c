import { planOnce, syncOnce } from '../../jobs/run-once.js';
import { openRuntime } from '../../jobs/runtime.js';
import { type Config } from '../config/config.js';
import { loadConfig } from '../config/load.js';
import { InputError } from '../model/errors.js';
import { ChangeLog, type LoggedRun } from '../state/change-log.js';
import { findRun, readHistory, runsOf } from '../sync/history.js';
import { selectProjects } from '../sync/selection.js';
import type { HistoryOptions, Resolved, UndoOptions } from './options.js';
import type { HistoryResult, UndoResult } from './results.js';
import { type FinishedRun, type RunInput, requestFor, runJson } from './runs.js';

/** It needs the ledger, and no tracker's secret. */
async function withChangeLog<T>(
  config: Config,
  { env, project }: Resolved<HistoryOptions>,
  task: (log: ChangeLog, runs: LoggedRun[]) => Promise<T>,
): Promise<T> {
  const projects = project === undefined ? undefined : selectProjects(config, [project]).names;
  const runtime = await openRuntime({ env, stateDir: config.stateDir, options: config.runtime, readOnly: true });
  const log = new ChangeLog(runtime.ledger);
  const reading = runsOf(log, runtime.context.clock.now(), projects).then((runs) => task(log, runs));
  return runtime.unlessRedisFails(reading).finally(() => runtime.close());
}

export async function historyOf(options: Resolved<HistoryOptions>): Promise<HistoryResult> {
  const config = await loadConfig(options.config, options.cwd);
  return { version: 1, ...(await withChangeLog(config, options, (log, runs) => readHistory(log, runs, options))) };
}

/** A run like any other, whose plan comes from the change log instead of the documents. */
export async function undoRun(options: RunInput<UndoOptions>): Promise<FinishedRun & { undoes: string }> {
  if (!options.run) throw new InputError('Say which run to undo: its id, or "last".');
  const request = await requestFor(options);
  const parts = await withChangeLog(request.config, options, async (log, runs) => {
    const found = findRun(runs, options.run);
    // A mistyped item would otherwise look like a run with nothing to undo.
    if (options.item !== undefined) await readHistory(log, found, { item: options.item });
    return found;
  });
  const [{ run: undoes, undoes: original }] = parts;
  if (original !== null) {
    throw new InputError(
      `Run ${undoes} is the undo of ${original}. To redo that one, run "debtsync sync --prefer doc".`,
    );
  }
  const entries = new Set(request.config.entries.map(({ name }) => name));
  const unknown = parts.find(({ project }) => !entries.has(project.entry));
  if (unknown) {
    const remedy = 'Put it back, or name another with --project.';
    throw new InputError(`${request.config.file} no longer has the project "${unknown.project.entry}". ${remedy}`);
  }
  const undoing = {
    ...request,
    undoes,
    projects: request.projects ?? [...new Set(parts.map(({ project }) => project.entry))],
  };
  return { failures: [], ...(await (options.dryRun ? planOnce(undoing) : syncOnce(undoing))), undoes };
}

export const undoJson = (undone: FinishedRun & { undoes: string }): UndoResult => ({
  ...runJson(undone),
  undoes: undone.undoes,
});
