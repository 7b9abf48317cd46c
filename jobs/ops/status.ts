import type { Ledger } from '../../src/model/ledger.js';
import { ScratchLedger } from '../../src/state/ledgers/scratch.js';
import type { JobHandlers } from '../../src/sync/handlers.js';
import { Rota } from '../schedule/rota.js';
import { History, type RunRecord } from './history.js';

/** A run gives word every few seconds while it waits, and after each job. */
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
    state: isOpen && now - seenAt > SILENT_MS ? ('interrupted' as const) : state,
    startedAt: iso(startedAt),
    endedAt: isOpen ? null : iso(seenAt),
    changes: { done, total },
    waitingFor: note,
  };
}

/** The last and next runs of these entries. This is also the JSON of `debtsync status`. */
export async function readStatus(ledger: Ledger, entries: JobHandlers['entries'], now: number) {
  const [history, rota] = [new History(ledger), new Rota(new ScratchLedger(ledger), entries)];
  await rota.refresh(now);
  const names = new Set(rota.names);
  const isSelected = ({ entry }: { entry: string | null }) => entry === null || names.has(entry);
  return {
    version: 1,
    schedule: entries.map(({ name, schedule, timezone }) => ({
      name,
      schedule,
      timezone,
      nextRun: isoOrNull(rota.nextSlot(name)),
      isLate: rota.isDue(name, now - LATE_MS),
    })),
    projects: (await history.standings())
      .filter(isSelected)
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
      .filter((run) => run.entries.some((name) => names.has(name)))
      .map((run) => describeRun(run, now)),
    failedJobs: (await history.failedJobs())
      .filter(isSelected)
      .map(({ runId, at, kind, project, message }) => ({ runId, at: iso(at), kind, project, message })),
  };
}
export type Status = Awaited<ReturnType<typeof readStatus>>;
