import { z } from 'zod';
import { isFinished } from '../../src/model/item.js';
import type { Ledger } from '../../src/model/ledger.js';
import { isComplete, type ProjectResult } from '../../src/model/run.js';
import { parseStored } from '../../src/state/stored.js';
import type { RunOutcome } from '../run/conductor.js';
import { FAILED_JOBS_KEPT, RUNS_KEPT, STANDING_KEPT_MS } from './retention.js';

const version = z.literal(1);

const runRecord = z.object({
  version,
  id: z.string(),
  trigger: z.enum(['worker', 'sync']),
  entries: z.array(z.string()),
  startedAt: z.number(),
  /** When its process last gave word. */
  seenAt: z.number(),
  state: z.enum(['running', 'complete', 'incomplete', 'stopped']),
  /** Counts of changes. */
  done: z.number(),
  total: z.number(),
  note: z.string().nullable(),
});
export type RunRecord = z.infer<typeof runRecord>;

/** How a project stood after its last run. The counts are those of the last run that could read it. */
const standing = z.object({
  version,
  name: z.string(),
  entry: z.string().nullable(),
  runId: z.string(),
  at: z.number(),
  succeededAt: z.number().nullable(),
  problem: z.string().nullable(),
  counts: z.object({ open: z.number(), overdue: z.number(), drifted: z.number() }).nullable(),
});
export type Standing = z.infer<typeof standing>;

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

function countsOf({ items, findings }: ProjectResult): Standing['counts'] {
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

/** What runs came to, for `status` and `/metrics`. It is in the ledger, so every replica tells the same story. */
export class History {
  readonly #ledger: Ledger;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Newest first. */
  async runs(): Promise<RunRecord[]> {
    return (await this.#read('runs', runRecord)).sort((a, b) => b.startedAt - a.startedAt);
  }

  async standings(): Promise<Standing[]> {
    return (await this.#read('standings', standing)).sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Newest first. */
  async failedJobs(): Promise<FailedJobRecord[]> {
    return (await this.#read('failed-jobs', failedJob)).sort((a, b) => b.at - a.at);
  }

  noteRun(run: RunRecord): Promise<void> {
    return this.#ledger.write('runs', { [run.id]: JSON.stringify(run) });
  }

  async noteOutcome(run: RunRecord, outcome: RunOutcome): Promise<void> {
    const now = run.seenAt;
    await this.#update('runs', runRecord, [[run.id, run]], (rows) => newest(rows, RUNS_KEPT, (row) => row.seenAt));
    if (!outcome.isStopped) await this.#noteStandings(run, outcome);
    const failed = outcome.failedJobs.map((job, index): [string, FailedJobRecord] => [
      `${run.id}/${job.at}/${index}`,
      { version: 1, runId: run.id, entry: outcome.entryOf.get(job.project ?? '') ?? null, ...job },
    ]);
    await this.#update('failed-jobs', failedJob, failed, (rows) =>
      newest(rows, FAILED_JOBS_KEPT.count, ({ at }) => at).filter(({ at }) => at > now - FAILED_JOBS_KEPT.ms),
    );
  }

  async #noteStandings({ id, seenAt: at }: RunRecord, { result, entryOf }: RunOutcome): Promise<void> {
    const before = new Map((await this.standings()).map((each) => [each.name, each]));
    const rows = result.projects.map((project): [string, Standing] => {
      const { name, error } = project;
      const [problem, last] = [problemOf(project), before.get(name)];
      const succeededAt = problem === null ? at : (last?.succeededAt ?? null);
      const counts = error === null ? countsOf(project) : (last?.counts ?? null);
      const entry = entryOf.get(name) ?? last?.entry ?? null;
      return [name, { version: 1, name, entry, runId: id, at, succeededAt, problem, counts }];
    });
    // A repository that was renamed or dropped would otherwise look ever more overdue for a run.
    const listed = new Set(rows.flatMap(([name, { entry, counts }]) => (name !== entry && counts ? entry : [])));
    const isGone = (row: Standing) => row.runId !== id && row.entry !== null && listed.has(row.entry);
    await this.#update('standings', standing, rows, (all) =>
      all.filter((row) => !isGone(row) && row.at > at - STANDING_KEPT_MS),
    );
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

function newest<Row>(rows: Row[], count: number, timeOf: (row: Row) => number): Row[] {
  return rows.sort((a, b) => timeOf(b) - timeOf(a)).slice(0, count);
}
