import { z } from 'zod';
import { CHANGE_TYPES } from '../model/change.js';
import { DAY_MS } from '../model/day.js';
import type { Field, IssueHandle } from '../model/issue.js';
import type { Ledger } from '../model/ledger.js';
import type { LoggedChange } from '../model/logged-change.js';
import { hashOf } from '../model/marker.js';
import { isFromFastClock } from '../model/service.js';
import { valueSchema } from '../trackers/marker-format.js';
import { handleSchema } from './project-state.js';
import { Records } from './records.js';

export const loggedWriteSchema = z.object({
  trackerField: z.string(),
  field: z.custom<Field>((name) => typeof name === 'string'),
  from: valueSchema,
  to: valueSchema,
  stated: valueSchema,
});

export const causeSchema = z.object({ reason: z.string(), commit: z.string().nullable(), line: z.number().nullable() });

/** Written before the request is sent. A job that is tried again may write a second note on the same `subject`. */
const noteSchema = causeSchema.extend({
  subject: z.string(),
  at: z.number(),
  type: z.enum(CHANGE_TYPES),
  item: z.object({ key: z.string(), path: z.string(), id: z.string().nullable(), title: z.string() }),
  issue: handleSchema.nullable(),
  writes: z.array(loggedWriteSchema),
});
export type ChangeNote = z.infer<typeof noteSchema>;

/** Written once the tracker has answered. */
const confirmationSchema = z.object({ outcome: z.enum(['applied', 'failed']), issue: handleSchema.nullable() });

/** One project's part in one run. */
const loggedRunSchema = z.object({
  run: z.string(),
  startedAt: z.number(),
  /** The run that this one undid. */
  undoes: z.string().nullable(),
  project: z.object({ id: z.string(), name: z.string(), entry: z.string() }),
  /** False while it has changed only markers, which there is no need to undo. */
  wroteFields: z.boolean(),
  /** Null until the run is over and its table has been measured. */
  bytes: z.number().nullable(),
});
export type LoggedRun = z.infer<typeof loggedRunSchema>;
export type RunInfo = Omit<LoggedRun, 'wroteFields' | 'bytes'>;
type RunKey = Pick<LoggedRun, 'run'> & { project: { id: string } };

/** What a table and its row in the index cost, however little they hold. */
const OVERHEAD_BYTES = 1024;

const keyOf = ({ run, project }: RunKey): string => `${run}/${project.id}`;
const tableOf = (run: RunKey): string => `changes/${keyOf(run)}`;

/** Every write to a tracker: an index of runs, and a table for each run and project. */
export class ChangeLog {
  readonly #ledger: Ledger;
  readonly #index: Records<LoggedRun>;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    this.#index = new Records(ledger, 'changes', loggedRunSchema);
  }

  /** Newest first. What a fast clock dated counts as the oldest. */
  async runs(now: number): Promise<LoggedRun[]> {
    const timeOf = ({ startedAt }: LoggedRun) => (isFromFastClock(startedAt, now) ? 0 : startedAt);
    return [...(await this.#index.all()).values()].reverse().sort((a, b) => timeOf(b) - timeOf(a));
  }

  /** In the order in which they were noted. */
  async changesOf(run: RunKey): Promise<LoggedChange[]> {
    const rows = await this.#rows(run).all();
    const changes = [...rows.values()].flatMap((row): LoggedChange | [] => {
      if (!('subject' in row)) return [];
      const { subject, ...note } = row;
      const confirmed = rows.get(subject);
      if (!confirmed || 'subject' in confirmed) return { ...note, outcome: 'unconfirmed' };
      return { ...note, outcome: confirmed.outcome, issue: note.issue ?? confirmed.issue };
    });
    return changes.sort((a, b) => a.at - b.at);
  }

  async note(run: RunInfo, notes: readonly ChangeNote[]): Promise<void> {
    if (notes.length === 0) return;
    // The index comes first, so that no table is ever left that pruning does not know of.
    const known = await this.#index.get(keyOf(run));
    const wroteFields = known?.wroteFields || notes.some(({ writes }) => writes.length > 0);
    if (known?.wroteFields !== wroteFields)
      await this.#index.write([[keyOf(run), { ...run, wroteFields, bytes: null }]]);
    await this.#rows(run).write(notes.map((note) => [`${note.subject} ${hashOf(JSON.stringify(note.writes))}`, note]));
  }

  async confirm(run: RunKey, outcomes: readonly { subject: string; isApplied: boolean; issue: IssueHandle | null }[]) {
    if (outcomes.length === 0 || !(await this.#index.get(keyOf(run)))) return;
    await this.#rows(run).write(
      outcomes.map(({ subject, isApplied, issue }) => [subject, { outcome: isApplied ? 'applied' : 'failed', issue }]),
    );
  }

  /** Drops the oldest runs, whole, until the rest are within both bounds. The newest stays whatever its size. */
  async prune(finishedRun: string, now: number, { days, megabytes }: { days: number; megabytes: number }) {
    const runs = await this.runs(now);
    const updates: [string, LoggedRun | null][] = [];
    const bytesUpTo = new Map<string, number>();
    let total = 0;
    for (const run of runs) {
      const bytes = run.bytes ?? (await this.#measure(run));
      const isOver = run.run === finishedRun || run.startedAt < now - DAY_MS;
      if (run.bytes === null && isOver) updates.push([keyOf(run), { ...run, bytes }]);
      total += bytes;
      bytesUpTo.set(run.run, total);
    }
    for (const run of runs) {
      const isTooMuch = run.run !== runs[0]?.run && (bytesUpTo.get(run.run) ?? 0) > megabytes * 1e6;
      if (!isTooMuch && run.startedAt >= now - days * DAY_MS) continue;
      await this.#ledger.drop(tableOf(run));
      updates.push([keyOf(run), null]);
    }
    await this.#index.write(updates);
  }

  async #measure(run: RunKey): Promise<number> {
    const rows = [...(await this.#ledger.readTable(tableOf(run)))];
    return rows.reduce((sum, [key, text]) => sum + Buffer.byteLength(key) + Buffer.byteLength(text), OVERHEAD_BYTES);
  }

  #rows(run: RunKey) {
    return new Records(this.#ledger, tableOf(run), z.union([noteSchema, confirmationSchema]));
  }
}
