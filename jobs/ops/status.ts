import type { Ledger } from '../../src/model/ledger.js';
import { isFromFastClock } from '../../src/model/service.js';
import { ScratchLedger } from '../../src/state/ledgers/scratch.js';
import { RunHistory, type RunRecord } from '../../src/state/run-history.js';
import { isNamed } from '../../src/sync/selection.js';
import { Schedule, type ScheduledEntry } from '../schedule/schedule.js';

/** A run saves its progress every few seconds while it waits, and after each job. */
const SILENT_MS = 10 * 60_000;
/** A worker starts a run within seconds of its slot. */
const LATE_MS = 60_000;

const iso = (time: number): string => new Date(time).toISOString();
const isoOrNull = (time: number | null): string | null => (time === null ? null : iso(time));

function describeRun({ id, trigger, entries, startedAt, seenAt, state, done, total, note }: RunRecord, now: number) {
  const isOpen = state === 'running';
  return {
    id,
    trigger,
    entries,
    state: isOpen && (now - seenAt > SILENT_MS || isFromFastClock(seenAt, now)) ? ('interrupted' as const) : state,
    startedAt: iso(startedAt),
    endedAt: isOpen ? null : iso(seenAt),
    changes: { done, total },
    waitingFor: note,
  };
}

/** The last and next runs of these entries. This is also the JSON of `debtsync status`. */
export async function readStatus(ledger: Ledger, entries: readonly ScheduledEntry[], now: number) {
  const [history, slots] = [
    new RunHistory(ledger, { now: () => now }),
    new Schedule(new ScratchLedger(ledger), entries),
  ];
  await slots.refresh(now);
  const listed = entries.flatMap(({ name, entries = [name] }) => entries);
  const isSelected = (name: string | null, entry: string | null) =>
    entry === null || isNamed({ name: name ?? entry, entry }, slots.names);
  return {
    version: 1,
    schedule: entries.map(({ name, schedule, timezone }) => ({
      name,
      schedule,
      timezone,
      nextRun: isoOrNull(slots.nextSlot(name)),
      isLate: slots.isDue(name, now - LATE_MS),
    })),
    projects: (await history.projects())
      .filter(({ name, entry }) => isSelected(name, entry))
      .map(({ name, runId, at, succeededAt, problem, counts }) => ({
        name,
        runId,
        lastRun: iso(at),
        lastSuccess: isoOrNull(succeededAt),
        problem,
        open: counts?.open ?? null,
        overdue: counts?.overdue ?? null,
        drifted: counts?.drifted ?? null,
      })),
    runs: (await history.runs())
      .filter((run) => run.entries.some((name) => listed.includes(name)))
      .map((run) => describeRun(run, now)),
    failedJobs: (await history.failedJobs())
      .filter(({ project, entry }) => isSelected(project, entry))
      .map(({ runId, at, kind, project, message }) => ({ runId, at: iso(at), kind, project, message })),
  };
}
export type StatusReport = Awaited<ReturnType<typeof readStatus>>;
