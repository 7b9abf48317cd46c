import { z } from 'zod';
import { DAY_MS } from '../model/day.js';
import { groupBy } from '../model/group.js';
import type { Ledger } from '../model/ledger.js';
import { type Clock, isFromFastClock } from '../model/service.js';
import { parseStored } from './stored.js';

export const FAILED_JOBS_KEPT = { count: 100, ms: 14 * DAY_MS };
const RUNS_KEPT = 20;
/** Of a project that no run has met for this long. */
const PROJECT_KEPT_MS = 120 * DAY_MS;

const version = z.literal(1);

const runRecord = z.object({
  version,
  id: z.string(),
  trigger: z.enum(['worker', 'sync', 'watch']),
  entries: z.array(z.string()),
  startedAt: z.number(),
  /** When its process last reported progress. */
  seenAt: z.number(),
  state: z.enum(['running', 'complete', 'incomplete', 'stopped']),
  /** Counts of changes. */
  done: z.number(),
  total: z.number(),
  note: z.string().nullable(),
});
export type RunRecord = z.infer<typeof runRecord>;

/** How a project stood after its last run. The counts are those of the last run that could read it. */
const projectRecord = z.object({
  version,
  name: z.string(),
  entry: z.string().nullable(),
  runId: z.string(),
  at: z.number(),
  succeededAt: z.number().nullable(),
  problem: z.string().nullable(),
  counts: z.object({ open: z.number(), overdue: z.number(), drifted: z.number() }).nullable(),
});
export type ProjectRecord = z.infer<typeof projectRecord>;

const failedJob = z.object({
  version,
  runId: z.string(),
  at: z.number(),
  kind: z.string(),
  project: z.string().nullable(),
  entry: z.string().nullable(),
  message: z.string(),
});
export type FailedJobRecord = z.infer<typeof failedJob>;

/** What runs came to, for `status` and `/metrics`. It is in the ledger, so it is the same on every replica. */
export class RunHistory {
  readonly #ledger: Ledger;
  readonly #clock: Pick<Clock, 'now'>;

  constructor(ledger: Ledger, clock: Pick<Clock, 'now'>) {
    this.#ledger = ledger;
    this.#clock = clock;
  }

  /** Newest first. */
  async runs(): Promise<RunRecord[]> {
    return this.#newestFirst(await this.#read('runs', runRecord), ({ startedAt }) => startedAt);
  }

  /** A success that is dated in the future would hide every missed night until then, so it counts as none. */
  async projects(): Promise<ProjectRecord[]> {
    return (await this.#read('standings', projectRecord))
      .map((row) => (this.#trusted(row.succeededAt ?? 0) > 0 ? row : { ...row, succeededAt: null }))
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Newest first. */
  async failedJobs(): Promise<FailedJobRecord[]> {
    return this.#newestFirst(await this.#read('failed-jobs', failedJob), ({ at }) => at);
  }

  saveProgress(run: RunRecord): Promise<void> {
    return this.#ledger.write('runs', { [run.id]: JSON.stringify(run) });
  }

  /** Also deletes the oldest runs and failed jobs. */
  async saveRun(run: RunRecord, failed: readonly FailedJobRecord[]): Promise<void> {
    await this.#update('runs', runRecord, [[run.id, run]], (rows) => {
      // A busy day of watching must not push out the last scheduled run.
      const kinds = groupBy(
        this.#newestFirst(rows, ({ seenAt }) => seenAt),
        ({ trigger }) => trigger === 'watch',
      );
      return [...kinds.values()].flatMap((runs) => runs.slice(0, RUNS_KEPT));
    });
    const added = failed.map((job, index): [string, FailedJobRecord] => [`${run.id}/${job.at}/${index}`, job]);
    await this.#update('failed-jobs', failedJob, added, (rows) =>
      this.#newestFirst(rows, ({ at }) => at)
        .slice(0, FAILED_JOBS_KEPT.count)
        .filter(({ at }) => this.#trusted(at) > run.seenAt - FAILED_JOBS_KEPT.ms),
    );
  }

  /** `wholeEntries` have no projects but these. A renamed repository would otherwise look ever more overdue for a run. */
  saveProjects(projects: readonly ProjectRecord[], wholeEntries: ReadonlySet<string | null>): Promise<void> {
    const added = new Map(projects.map((row) => [row.name, row]));
    const oldest = this.#clock.now() - PROJECT_KEPT_MS;
    return this.#update('standings', projectRecord, [...added], (rows) =>
      rows.filter(({ name, entry, at }) => added.has(name) || (!wholeEntries.has(entry) && at > oldest)),
    );
  }

  /** What a fast clock dated counts as the oldest of all. */
  #trusted(time: number): number {
    return isFromFastClock(time, this.#clock.now()) ? 0 : time;
  }

  #newestFirst<Row>(rows: Row[], timeOf: (row: Row) => number): Row[] {
    return rows.sort((a, b) => this.#trusted(timeOf(b)) - this.#trusted(timeOf(a)));
  }

  async #read<Row>(table: string, schema: z.ZodType<Row>): Promise<Row[]> {
    return [...(await this.#ledger.readTable(table)).values()].flatMap((text) => parseStored(schema, text) ?? []);
  }

  /** Adds rows, and deletes all that `keep` leaves out. */
  async #update<Row>(table: string, schema: z.ZodType<Row>, added: [string, Row][], keep: (rows: Row[]) => Row[]) {
    const stored = [...(await this.#ledger.readTable(table))];
    const rows = new Map([...stored.map(([key, text]) => [key, parseStored(schema, text)] as const), ...added]);
    const kept = new Set<Row | undefined>(keep([...rows.values()].filter((row) => row !== undefined)));
    const writes = [
      ...added.map(([key, row]) => [key, JSON.stringify(row)] as const),
      ...[...rows].filter(([, row]) => !kept.has(row)).map(([key]) => [key, null] as const),
    ];
    if (writes.length > 0) await this.#ledger.write(table, Object.fromEntries(writes));
  }
}
