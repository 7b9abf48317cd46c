import { DAY_MS } from '../../model/day.js';
import { groupBy } from '../../model/group.js';
import type { Ledger } from '../../model/ledger.js';
import { isIssueClosed, type ProjectResult, type RunResult } from '../../model/run.js';
import { type UntoldIssue, watchStoreIn } from '../../state/watch-store.js';
import { type JobHandlers, sendsDigest } from '../handlers.js';

/** For a project that no run has reported since. */
const KEPT_MS = 120 * DAY_MS;

function untoldIn({ name: project, items, changes, departed }: ProjectResult, at: number): UntoldIssue[] {
  const byKey = new Map(items.map((item) => [item.key, item]));
  return changes.flatMap(({ type, outcome, item: key, title, status: asRemoved, restores }): UntoldIssue[] => {
    const item = byKey.get(key);
    const issue = asRemoved ? departed?.[key] : item?.issue;
    if (outcome !== 'applied' || restores || !issue) return [];
    const status = asRemoved ?? (item?.status === 'dropped' ? 'dropped' : 'done');
    if (type === 'close') return [{ project, issue, isNew: false, close: { item: key, title, status }, at }];
    return type === 'create' ? [{ project, issue, isNew: true, close: null, at }] : [];
  });
}

/**
 * Keeps a watch run's closes for the next digest. That finds all other news by comparing the items with what it last
 * told. But of an item that has gone, or came and went, only its close shows that the work was done.
 */
export async function keepCloses(ledger: Ledger, { projects }: RunResult, at: number): Promise<void> {
  const { untold } = watchStoreIn(ledger);
  const rows = projects
    .flatMap((project) => untoldIn(project, at))
    .map((row) => [`${row.project} ${row.issue.ref}`, row] as const);
  const before = await untold.some(rows.map(([key]) => key));
  await untold.write(rows.map(([key, row]) => [key, { ...row, isNew: row.isNew || before.get(key)?.isNew === true }]));
}

/** Leaves out an issue that is open again, whether a person, a run or an undo reopened it. */
function withCloses(project: ProjectResult, rows: readonly UntoldIssue[] | undefined): ProjectResult {
  if (!rows || project.error !== null) return project;
  const ofItems = project.items.map((item) => (isIssueClosed(item, project.tracked) ? null : item.issue));
  const open = new Set([...ofItems, ...Object.values(project.departed ?? {})].map((issue) => issue?.ref));
  const closedEarlier = rows.flatMap(({ issue, isNew, close }) =>
    close && !open.has(issue.ref) ? { ...close, issue, isNew } : [],
  );
  return { ...project, closedEarlier };
}

/** The result with the closes that were kept for it, and their keys. One made since it began is left for the next. */
export async function withKeptCloses(ledger: Ledger, result: RunResult, startedAt: number) {
  const read = new Set(result.projects.flatMap(({ name, error }) => (error === null ? name : [])));
  const taken = [...(await watchStoreIn(ledger).untold.all())].filter(
    ([, { project, at }]) => (read.has(project) && at <= startedAt) || Math.abs(startedAt - at) > KEPT_MS,
  );
  const byProject = groupBy(
    taken.map(([, row]) => row),
    ({ project }) => project,
  );
  const projects = result.projects.map((project) => withCloses(project, byProject.get(project.name)));
  return { result: { ...result, projects }, keys: taken.map(([key]) => key) };
}

/** The same handlers, whose digest and snapshot include what watch runs have closed since the last. */
export function withWatchedCloses(handlers: JobHandlers, { ledger }: { ledger: Ledger }): JobHandlers {
  return {
    ...handlers,
    async report(run, own) {
      if (!sendsDigest(run)) return handlers.report(run, own);
      const { result, keys } = await withKeptCloses(ledger, own, run.startedAt);
      const failures = await handlers.report(run, result);
      await watchStoreIn(ledger).untold.forget(keys);
      return failures;
    },
  };
}
