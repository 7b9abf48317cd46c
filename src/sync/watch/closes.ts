import type { Change } from '../../model/change.js';
import { DAY_MS } from '../../model/day.js';
import { groupBy } from '../../model/group.js';
import type { Ledger } from '../../model/ledger.js';
import type { ProjectResult, RunResult } from '../../model/run.js';
import { type UntoldClose, watchStoreIn } from '../../state/watch-store.js';
import { type JobHandlers, sendsDigest } from '../handlers.js';

/** For a project that no run has reported since. */
const KEPT_MS = 120 * DAY_MS;

/**
 * Keeps a watch run's closes for the next digest. That finds all other news by comparing the items with what it last
 * told. But of an item that has gone, or came and went, only its close shows that the work was done.
 */
export function keepCloses(ledger: Ledger, { projects }: RunResult, at: number): Promise<void> {
  const rows = projects.flatMap(({ name: project, changes, departed }) =>
    changes
      .filter(({ type, outcome, restores }) => type === 'close' && outcome === 'applied' && !restores)
      .map(({ item, title, status }) => {
        const close: UntoldClose = { project, item, title, status, issue: departed?.[item], at };
        return [JSON.stringify([project, item]), close] as const;
      }),
  );
  return watchStoreIn(ledger).closes.write(rows);
}

function withCloses(project: ProjectResult, closes: readonly UntoldClose[] = []): ProjectResult {
  if (closes.length === 0) return project;
  const earlier = closes.map(
    ({ item, title, status }): Change => ({
      type: 'close',
      item,
      title,
      status,
      fields: [],
      outcome: 'applied',
      reason: null,
    }),
  );
  const departed = Object.fromEntries(closes.flatMap(({ item, issue }) => (issue ? [[item, issue]] : [])));
  return { ...project, changes: [...earlier, ...project.changes], departed: { ...departed, ...project.departed } };
}

/** The result as if this run had also made the closes that were kept, and the keys of those that it takes. */
export async function withKeptCloses(ledger: Ledger, result: RunResult, now: number) {
  const read = new Set(result.projects.flatMap(({ name, error }) => (error === null ? name : [])));
  const rows = [...(await watchStoreIn(ledger).closes.all())];
  const taken = rows.filter(([, { project, at }]) => read.has(project) || Math.abs(now - at) > KEPT_MS);
  const byProject = groupBy(
    taken.map(([, close]) => close),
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
      await watchStoreIn(ledger).closes.forget(keys);
      return failures;
    },
  };
}
