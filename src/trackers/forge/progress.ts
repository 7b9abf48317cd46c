import { ServiceError, type ServiceErrorKind } from '../../model/errors.js';
import { type Issue, markerOf, membersOf, type TrackerField, type Value } from '../../model/issue.js';
import { afterWrites, type Marker, type Write } from '../../model/marker.js';
import type { Draft, WriteResult } from '../../model/tracker.js';
import { encodeMarker } from '../marker-format.js';

/** Of several errors, the first kind here is reported, so that a job that can be retried is. */
const URGENCY: readonly ServiceErrorKind[] = ['throttled', 'transient', 'auth', 'not-found', 'permanent'];

/** The state of one issue's writes. The marker's baselines change only for writes that succeeded. */
export class WriteProgress {
  issue: Issue | null;
  #marker: Marker;
  #error: ServiceError | null = null;
  readonly #pending: Set<Write>;
  readonly #failed = new Set<string>();

  constructor({ marker, writes }: Draft, issue: Issue | null) {
    this.issue = issue;
    this.#marker = marker;
    this.#pending = new Set(writes);
  }

  get marker(): Marker {
    return this.#marker;
  }

  get pending(): Write[] {
    return [...this.#pending];
  }

  get result(): WriteResult {
    return { issue: this.issue, error: this.#error };
  }

  isPending(write: Write): boolean {
    return this.#pending.has(write);
  }

  hasFailed(trackerField: string): boolean {
    return this.#failed.has(trackerField);
  }

  land(writes: readonly Write[], returned: Readonly<Record<string, Value>> = {}): void {
    this.#marker = afterWrites(this.#marker, writes, returned);
    for (const write of writes) this.#pending.delete(write);
  }

  /** Members that we have taken away must not look like a person's doing, even if the rest of the write fails. */
  noteRemoved({ trackerField }: Write, members: readonly string[]): void {
    const { baselines } = this.#marker;
    const baseline = baselines[trackerField];
    if (!baseline) return;
    const tracker = membersOf(baseline.tracker).filter((member) => !members.includes(member));
    this.#marker = { ...this.#marker, baselines: { ...baselines, [trackerField]: { ...baseline, tracker } } };
  }

  /** For fields that the issue no longer has. */
  dropBaselines(trackerFields: readonly string[]): void {
    const kept = Object.entries(this.#marker.baselines).filter(([id]) => !trackerFields.includes(id));
    this.#marker = { ...this.#marker, baselines: Object.fromEntries(kept) };
  }

  /** Leaves the writes for a later run to judge again. */
  skip(writes: readonly Write[]): void {
    for (const write of writes) this.#pending.delete(write);
  }

  fail(writes: readonly Write[], error: ServiceError): void {
    this.skip(writes);
    for (const { trackerField } of writes) this.#failed.add(trackerField);
    if (!this.#error || URGENCY.indexOf(error.kind) < URGENCY.indexOf(this.#error.kind)) this.#error = error;
  }

  /** The create failed. Its error replaces any other, since it tells whether the issue may exist anyway. */
  refuse(error: ServiceError): void {
    this.#pending.clear();
    this.#error = error;
  }
}

/** The progress of an issue that exists. */
export type IssueProgress = WriteProgress & { issue: Issue };

export const hasIssue = (progress: WriteProgress): progress is IssueProgress => progress.issue !== null;

/** Transient, so that the job is retried and merges again. */
export const changedMeanwhile = ({ name }: TrackerField, { ref }: Issue): ServiceError =>
  new ServiceError('transient', `Someone changed ${name} of ${ref} just now, so it was left as it is.`);

export function storesMarker(issue: Issue, marker: Marker): boolean {
  const stored = markerOf(issue);
  return stored !== null && encodeMarker(stored) === encodeMarker(marker);
}
