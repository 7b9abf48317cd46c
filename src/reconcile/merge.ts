import { isDeepStrictEqual } from 'node:util';
import { type Field, type Issue, isEmpty, markerOf, type TrackerField, type Value } from '../model/issue.js';
import { isFinished } from '../model/item.js';
import { afterWrites, fingerprint, type Marker, type Write } from '../model/marker.js';
import type { Draft } from '../model/tracker.js';
import { isFromElsewhere } from './home.js';
import type { Intent } from './intent.js';
import { keepTicks } from './issue-body.js';
import { type Comparison, judge, sameValue, statedForm, surplusOf, type Verdict } from './verdict.js';

/** A field on which a person's edit in the tracker, or an undo, stands against the document. */
export interface Dispute {
  kind: 'drift' | 'conflict' | 'undone';
  trackerField: TrackerField;
  wanted: Value;
  held: Value;
  hasBaseline: boolean;
}

export interface Merged extends Draft {
  disputes: Dispute[];
  /** Whether anything has to be sent: a write, a marker that has moved, or a label to put back. */
  needed: boolean;
}

interface Judged extends Comparison {
  trackerField: TrackerField;
  verdict: Verdict;
}

const isDisputed = (verdict: Verdict): verdict is Dispute['kind'] =>
  verdict === 'drift' || verdict === 'conflict' || verdict === 'undone';

/** All that still matters once either side calls the work finished. */
const CLOSING_FIELDS: readonly Field[] = ['status', 'overdue'];

function nextMarker(intent: Intent, before: Marker | null): Marker {
  const target = intent.target ?? before?.target ?? null;
  const slipped = Boolean(before?.target && target && target > before.target);
  return {
    project: intent.project,
    home: intent.home ?? before?.home,
    born: before?.born ?? intent.born ?? intent.identity.key,
    finishedAlike: intent.finishedAlike ?? before?.finishedAlike ?? [],
    adopted: intent.adopted,
    committedAt: intent.committedAt ?? before?.committedAt ?? null,
    branch: intent.branch ?? before?.branch ?? null,
    source: intent.source ?? before?.source,
    target,
    slips: (before?.slips ?? 0) + Number(slipped),
    baselines: before?.baselines ?? {},
    // Last, because V8 is ten times as slow to add properties to a copy.
    ...intent.identity,
  };
}

/** These are brought up to date whenever a marker is written, and are no reason to write one. */
const INCIDENTAL: readonly (keyof Marker)[] = ['committedAt', 'branch', 'home', 'source'];

function differs(next: Marker, stored: Marker | null): boolean {
  if (!stored) return true;
  const before = { ...stored, finishedAlike: stored.finishedAlike ?? [] };
  const names = Object.keys({ ...next, ...before }) as (keyof Marker)[];
  return names.some((name) => !INCIDENTAL.includes(name) && !isDeepStrictEqual(next[name], before[name]));
}

function writeOf(comparison: Comparison, trackerField: TrackerField): Write {
  const { field, wanted, held } = comparison;
  const value = field === 'body' && typeof wanted === 'string' ? keepTicks(wanted, String(held ?? '')) : wanted;
  return {
    trackerField: trackerField.id,
    field,
    value,
    remove: surplusOf(comparison),
    stated: statedForm(field, wanted),
  };
}

export function draftOf(intent: Intent, trackerFields: readonly TrackerField[]): Draft {
  const writes = trackerFields.flatMap((trackerField) => {
    const { field } = trackerField;
    const wanted = trackerField.shape(intent.values[field] ?? null);
    return isEmpty(wanted)
      ? []
      : writeOf({ field, wanted, held: null, baseline: undefined, automated: false }, trackerField);
  });
  return { marker: nextMarker(intent, null), writes };
}

function judgeField(intent: Intent, issue: Issue, trackerField: TrackerField): Judged | [] {
  const { field, id } = trackerField;
  const [stated, held] = [intent.values[field], issue.values[id]];
  if (stated === undefined || held === undefined) return [];
  const baseline = markerOf(issue)?.baselines[id];
  // A close or reopen is reported even when a workflow made it.
  const automated = (id !== 'state' || (!baseline && !issue.closure)) && issue.automated.includes(id);
  const comparison = { field, wanted: trackerField.shape(stated), held, baseline, automated };
  let verdict = judge(comparison);
  if (isDisputed(verdict)) {
    const overruled = intent.overrule[id];
    if (overruled !== undefined && sameValue(overruled, fingerprint(field, held))) verdict = 'write';
    // The label is derived, so there is nothing to settle. If a person took it off, it stays off.
    if (field === 'overdue') verdict = 'keep';
  }
  return { trackerField, verdict, ...comparison };
}

/** The tracker fields that matter, given whether either side calls the work finished. */
function relevant(intent: Intent, issue: Issue, judged: Judged[]): Judged[] {
  const state = judged.find(({ trackerField }) => trackerField.id === 'state');
  const staysClosed = issue.closure !== null && !(state?.verdict === 'write' && !isFinished(state.wanted));
  if (isFinished(intent.values.status)) {
    // A finished item agrees with a closing by a bot, by an undo or as a duplicate. Once recorded, a reopening is drift.
    if (issue.closure && (issue.closure.by !== 'person' || (state?.baseline?.undone && state.verdict === 'write')))
      return state ? [{ ...state, verdict: 'record' }] : [];
    return judged.filter(({ field }) => CLOSING_FIELDS.includes(field));
  }
  if (staysClosed) return state ? [state] : [];
  if (state?.verdict !== 'write') return judged;
  // A card that a workflow sent to Done follows its issue back.
  return judged.map((each) =>
    each.field === 'status' && each.verdict === 'keep' && isFinished(each.held) ? { ...each, verdict: 'write' } : each,
  );
}

/**
 * The three-way merge of one item with its issue. The plan runs it, and the apply job runs it again on a fresh read,
 * allowed to write `only` the fields that were planned.
 */
export function merge(
  intent: Intent,
  issue: Issue,
  trackerFields: readonly TrackerField[],
  only?: readonly Field[],
): Merged {
  const all = trackerFields.flatMap((trackerField) => judgeField(intent, issue, trackerField));
  const before = markerOf(issue);
  const inUse = relevant(intent, issue, all);
  // A first marker records all that agrees. Otherwise those fields would be conflicts once the issue is reopened.
  const isFirstRecord = ({ trackerField, verdict }: Judged) =>
    !before && verdict === 'record' && inUse.every((each) => each.trackerField !== trackerField);
  const judged = [...inUse, ...all.filter(isFirstRecord)];
  const disputes = new Map<Field, Dispute>();
  for (const { verdict, field, trackerField, wanted, held, baseline } of judged) {
    if (isDisputed(verdict) && !disputes.has(field)) {
      disputes.set(field, { kind: verdict, trackerField, wanted, held, hasBaseline: Boolean(baseline) });
    }
  }
  // If the label and the board disagree about a field, write neither. A first baseline is no write.
  const settled = judged.filter(
    ({ field, verdict, baseline }) => !disputes.has(field) || (verdict === 'record' && !baseline),
  );
  const withVerdict = (wanted: Verdict) =>
    settled.filter(({ verdict }) => verdict === wanted).map((each) => writeOf(each, each.trackerField));

  const marker = afterWrites(nextMarker(intent, before), withVerdict('record'), issue.values);
  const writes = withVerdict('write').filter(({ field }) => only?.includes(field) ?? true);
  const hasMoved = () => differs(marker, before) || isFromElsewhere(issue, intent.home);
  const needed = issue.lifecycle === 'live' && (writes.length > 0 || !issue.listed || hasMoved());
  return { marker, writes, disputes: [...disputes.values()], needed };
}
