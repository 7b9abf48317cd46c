import { suggest } from '../config/suggest.js';
import { InputError } from '../model/errors.js';
import type { LoggedChange } from '../model/logged-change.js';
import { isSelected } from '../reconcile/input.js';
import type { HistoryEntry, HistoryRun } from '../reports/history.js';
import type { ChangeLog, LoggedRun } from '../state/change-log.js';
import { isNamed } from './selection.js';

/** Whether `--item` means this change's item. Its issue's ref will do too. */
export const isAbout = ({ item, line, issue }: LoggedChange, selector: string | undefined): boolean =>
  isSelected({ ...item, ...(line !== null && { line }) }, selector) ||
  issue?.ref.toLowerCase() === selector?.toLowerCase();

/** The parts of the run that `name` means, one for each project. `last` is the latest that wrote a field, and is no undo. */
export function findRun(runs: readonly LoggedRun[], name: string): [LoggedRun, ...LoggedRun[]] {
  const id = name === 'last' ? runs.find(({ undoes, wroteFields }) => undoes === null && wroteFields)?.run : name;
  const [first, ...rest] = runs.filter(({ run }) => run === id);
  if (first) return [first, ...rest];
  if (runs.length === 0) {
    throw new InputError('The change log is empty. It is kept in the ledger: use the REDIS_URL or folder of the run.');
  }
  const hint =
    suggest(name, [...new Set(runs.map(({ run }) => run))]) ?? '"debtsync history" lists the runs that wrote.';
  throw new InputError(`The change log has no run "${name}". ${hint}`);
}

export const runsOf = async (log: ChangeLog, now: number, projects: readonly string[] | undefined) =>
  (await log.runs(now)).filter(({ project }) => projects === undefined || isNamed(project, projects));

function entriesOf({ run, project }: LoggedRun, change: LoggedChange): HistoryEntry[] {
  const { at, type, item, issue, reason, commit, outcome } = change;
  const writes =
    change.writes.length > 0 ? change.writes : [{ field: 'marker', trackerField: 'marker', from: null, to: null }];
  return writes.map(({ field, trackerField, from, to }) => ({
    run,
    at: new Date(at).toISOString(),
    project: project.name,
    type,
    item: item.key,
    title: item.title,
    issue: issue && { ref: issue.ref, url: issue.url },
    field,
    trackerField,
    from,
    to,
    reason,
    commit,
    outcome,
  }));
}

/** The runs that wrote and what they wrote, the newest run first. An item is followed through its issue's whole life. */
export async function readHistory(
  log: ChangeLog,
  all: readonly LoggedRun[],
  { run, item }: { run?: string | undefined; item?: string | undefined },
): Promise<{ runs: HistoryRun[]; changes: HistoryEntry[] }> {
  const logged: [LoggedRun, LoggedChange][] = [];
  for (const each of run === undefined ? all : findRun(all, run)) {
    for (const change of await log.changesOf(each)) logged.push([each, change]);
  }
  const issues = new Set(logged.flatMap(([, change]) => (isAbout(change, item) && change.issue?.id) || []));
  const selected = logged.filter(([, change]) => isAbout(change, item) || issues.has(change.issue?.id ?? ''));
  if (item !== undefined && selected.length === 0) {
    throw new InputError(`No logged change is about --item ${item}. Give an ID, a key, path:line or an issue's ref.`);
  }
  const runs = new Map<string, HistoryRun>();
  for (const [{ run: id, startedAt, undoes }] of selected) {
    const changes = (runs.get(id)?.changes ?? 0) + 1;
    runs.set(id, { id, startedAt: new Date(startedAt).toISOString(), undoes, changes });
  }
  return { runs: [...runs.values()], changes: selected.flatMap(([each, change]) => entriesOf(each, change)) };
}
