import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Day } from '../../model/day.js';
import { messageOf, ServiceError } from '../../model/errors.js';
import type { DebtHistory } from '../../model/history.js';
import type { ProjectResult, RunResult } from '../../model/run.js';
import { SnapshotStore } from '../../state/snapshot-store.js';
import type { HandlerDeps } from '../create-handlers.js';
import { type JobHandlers, type Run, sendsDigest } from '../handlers.js';
import { advance, emptyHistory } from './advance.js';
import { currentItems, isUnreadIn } from './versions.js';

/** The history after this run. A deleted item was paid off if the run closed its issue as done. */
function historyAfter(past: DebtHistory | undefined, project: ProjectResult, day: Day): DebtHistory {
  const closes = [...project.changes.filter(({ type }) => type === 'close'), ...(project.closedEarlier ?? [])];
  const paid = new Set(closes.flatMap(({ status, item }) => (status === 'dropped' ? [] : item)));
  return advance(past ?? emptyHistory('snapshots', 'no earlier snapshot is kept'), {
    day,
    items: currentItems(project),
    isUnread: isUnreadIn(project),
    isPaidByDeletion: ({ key }) => paid.has(key),
  });
}

/**
 * After a run on a fast clock, the history goes back to the true day. It must not do so for `--today`, or for a clock
 * so slow that nothing would be left.
 */
function isBackdated({ counts: [first], lastDay }: DebtHistory, day: Day, run: Run): boolean {
  if (lastDay === null || day >= lastDay) return false;
  return run.today !== null || (first !== undefined && first.day !== lastDay && day < first.day);
}

async function takeSnapshot(store: SnapshotStore, project: ProjectResult, run: Run, day: Day, keepsResult: boolean) {
  const { name, error, findings } = project;
  const entry = project.organizationEntry ?? name;
  // A feature branch or an old commit says nothing about the debt as it stands.
  const isStale = findings.some(({ rule, subject }) => rule === 'brake' && subject === 'stale');
  // A repository that is no longer listed has a result, but was not read.
  const isUnlisted = project.unread === undefined && error === null;
  if (isStale || isUnlisted) return;
  if (error !== null) {
    if (!keepsResult) return;
    const last = (await store.results.read([name])).get(name) ?? { entry, day, value: project };
    return store.results.write(name, { ...last, value: { ...last.value, error } });
  }
  const past = (await store.histories.read([name])).get(name)?.value;
  if (past && isBackdated(past, day, run)) return;
  const history = historyAfter(past, project, day);
  if (!isDeepStrictEqual(history, past)) await store.writeHistory(name, { entry, day, value: history });
  if (!keepsResult) return;
  // A brake is about the next sync, not about the debt.
  const value = {
    ...project,
    changes: [],
    closedEarlier: undefined,
    findings: findings.filter(({ rule }) => rule !== 'brake'),
  };
  await store.results.write(name, { entry, day, value });
}

/**
 * The same handlers, which also keep a daily snapshot of each project, and write the report if `report.out` is set.
 * That comes before the digest, which links to it, and a failure of it does not stop the digest.
 */
export function withSnapshots(handlers: JobHandlers, { config, ledger, context, dryRun }: HandlerDeps): JobHandlers {
  if (dryRun) return handlers;
  const store = new SnapshotStore(ledger);
  const { out, passwordEnv } = config.runtime.report;
  const isPublished = out !== undefined || passwordEnv !== undefined;

  async function keep(run: Run, { today, projects }: RunResult): Promise<void> {
    for (const project of projects) {
      await takeSnapshot(store, project, run, today, isPublished);
      // Leases are renewed by a timer, which needs a turn.
      await setImmediate();
    }
    if (run.today === null) await store.prune(today);
    if (out !== undefined) await (await import('./publish.js')).writeStoredReport(config, store, out);
  }

  return {
    ...handlers,
    async discover(names) {
      const found = await handlers.discover(names);
      const failed = new Set(found.lost.flatMap(({ name, error }) => (error === null ? [] : name)));
      for (const { name, organization } of config.entries) {
        if (!organization || !names.includes(name) || failed.has(name)) continue;
        await store.followListing(
          name,
          found.projects.filter(({ entry }) => entry === name),
        );
      }
      return found;
    },
    async plan(run, project, following) {
      const planned = await handlers.plan(run, project, following);
      // A repository that no longer has documents leaves the report.
      if (!planned && isPublished && run.undoes === undefined)
        await store.results.rows.forget((await store.results.rows.some([project.name])).keys());
      return planned;
    },
    async report(run, result) {
      const failures: ServiceError[] = [];
      try {
        if (sendsDigest(run)) await keep(run, result);
      } catch (error) {
        const message = `The report could not be kept up to date: ${messageOf(error)}`;
        if (isPublished) failures.push(new ServiceError('permanent', message));
        else context.logger.warn({ runId: run.id }, message);
      }
      return [...(await handlers.report(run, result)), ...failures];
    },
  };
}
