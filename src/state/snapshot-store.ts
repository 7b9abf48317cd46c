import { gunzipSync, gzipSync } from 'node:zlib';
import { z } from 'zod';
import { addDays, type Day } from '../model/day.js';
import type { DebtHistory } from '../model/history.js';
import type { Ledger } from '../model/ledger.js';
import type { ProjectResult } from '../model/run.js';
import { Records } from './records.js';
import { parseStored } from './stored.js';
import { itemSummarySchema } from './version-cache.js';

/** How far back counts are kept, and how long the rows of a project that no longer runs. */
const KEPT_DAYS = 730;

const day = z.iso.date();

const historySchema = z.object({
  source: z.literal('snapshots'),
  cutShort: z.string(),
  counts: z.array(z.object({ day, open: z.int(), overdue: z.int() })),
  lastDay: day,
  items: z.array(
    itemSummarySchema.extend({
      dueOn: day.nullable(),
      firstSeen: day,
      addedOn: day.nullable(),
      endedOn: day.nullable(),
      presence: z.enum(['present', 'unread', 'deleted']),
    }),
  ),
});

const resultOutline = z.object({ name: z.string(), items: z.array(z.unknown()), findings: z.array(z.unknown()) });
const resultSchema = z.custom<ProjectResult>((value) => resultOutline.safeParse(value).success);

/** By project name. `day` is when the project was last read, and `gzip` is JSON, compressed, in base64. */
const rowSchema = z.object({ entry: z.string(), day, gzip: z.string() });
type SnapshotRow = z.infer<typeof rowSchema>;

export interface ProjectSnapshot<Value> {
  /** The entry of `projects` that it comes from. */
  entry: string;
  day: Day;
  value: Value;
}

/** One value for each project. A damaged row counts as absent. */
class SnapshotTable<Value> {
  readonly rows: Records<SnapshotRow>;
  readonly #schema: z.ZodType<Value>;

  constructor(ledger: Ledger, table: string, schema: z.ZodType<Value>) {
    this.rows = new Records(ledger, table, rowSchema);
    this.#schema = schema;
  }

  async read(names?: readonly string[]): Promise<Map<string, ProjectSnapshot<Value>>> {
    const rows = await (names ? this.rows.some(names) : this.rows.all());
    return new Map(
      [...rows].flatMap(([name, { gzip, ...about }]) => {
        const value = parseStored(this.#schema, unzip(gzip));
        return value === undefined ? [] : [[name, { ...about, value }]];
      }),
    );
  }

  write(name: string, { value, ...about }: ProjectSnapshot<Value>): Promise<void> {
    return this.rows.write([[name, { ...about, gzip: gzipSync(JSON.stringify(value)).toString('base64') }]]);
  }
}

function unzip(base64: string): string | undefined {
  try {
    return gunzipSync(Buffer.from(base64, 'base64')).toString();
  } catch {
    return undefined;
  }
}

/** What the report needs when there is no checkout: each project's history, and its last result if that is published. */
export class SnapshotStore {
  readonly histories: SnapshotTable<DebtHistory>;
  readonly results: SnapshotTable<ProjectResult>;
  /** By entry: the name that each repository's id had at the last listing. */
  readonly #names: Records<Record<string, string>>;

  constructor(ledger: Ledger) {
    this.histories = new SnapshotTable<DebtHistory>(ledger, 'snapshots/histories', historySchema);
    this.results = new SnapshotTable(ledger, 'snapshots/results', resultSchema);
    this.#names = new Records(ledger, 'snapshots/names', z.record(z.string(), z.string()));
  }

  /** The count that still holds on the oldest kept day moves to that day. */
  writeHistory(name: string, { entry, day, value }: ProjectSnapshot<DebtHistory>): Promise<void> {
    const oldest = addDays(day, -KEPT_DAYS);
    const first = value.counts.findLastIndex((count) => count.day <= oldest);
    const counts = value.counts
      .slice(Math.max(0, first))
      .map((count) => (count.day < oldest ? { ...count, day: oldest } : count));
    return this.histories.write(name, { entry, day, value: { ...value, counts } });
  }

  /** A renamed repository keeps its history. One that is no longer listed leaves the report, and keeps it too. */
  async followListing(entry: string, listed: readonly { id: string; name: string }[]): Promise<void> {
    const before = (await this.#names.get(entry)) ?? {};
    const now = Object.fromEntries(listed.map(({ id, name }) => [id, name]));
    const changed = Object.entries(before).filter(([id, name]) => now[id] !== name);
    const histories = await this.histories.rows.some(changed.map(([, name]) => name));
    const renamed = changed.flatMap(([id, from]) => (now[id] === undefined ? [] : { from, to: now[id] }));
    await this.histories.rows.write([
      ...renamed.map(({ from }) => [from, null] as const),
      ...renamed.map(({ from, to }) => [to, histories.get(from) ?? null] as const),
    ]);
    // A listing that failed is stored under the entry's own name.
    const gone = await this.results.rows.some([entry, ...changed.map(([, name]) => name)]);
    await this.results.rows.forget(gone.keys());
    if (JSON.stringify(before) !== JSON.stringify(now)) await this.#names.write([[entry, now]]);
  }

  async prune(today: Day): Promise<void> {
    const oldest = addDays(today, -KEPT_DAYS);
    const expired = [...(await this.histories.rows.all())].flatMap(([name, row]) => (row.day < oldest ? name : []));
    await this.histories.rows.forget(expired);
    await this.results.rows.forget(expired);
  }
}
