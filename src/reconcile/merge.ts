import { isDeepStrictEqual } from 'node:util';
import { type Field, type Issue, isEmpty, markerOf, type Place, type Value } from '../model/issue.js';
import { isFinished } from '../model/item.js';
import { afterWrites, fingerprint, type Marker, type Write } from '../model/marker.js';
import type { Draft } from '../model/tracker.js';
import { isFromElsewhere } from './home.js';
import type { Intent } from './intent.js';
import { keepTicks } from './issue-body.js';
import { type Comparison, judge, sameValue, statedForm, surplusOf, type Verdict } from './verdict.js';

/** A field on which a person's edit in the tracker stands against the document. */
export interface Dispute {
  kind: 'drift' | 'conflict';
  place: Place;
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
  place: Place;
  verdict: Verdict;
}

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
    target,
    slips: (before?.slips ?? 0) + Number(slipped),
    baselines: before?.baselines ?? {},
    // Last, because V8 is ten times as slow to add properties to a copy.
    ...intent.identity,
  };
}

/** These are brought up to date whenever a marker is written, and are no reason to write one. */
const INCIDENTAL: readonly (keyof Marker)[] = ['committedAt', 'branch', 'home'];

function differs(next: Marker, stored: Marker | null): boolean {
  if (!stored) return true;
  const before = { ...stored, finishedAlike: stored.finishedAlike ?? [] };
  const names = Object.keys({ ...next, ...before }) as (keyof Marker)[];
  return names.some((name) => !INCIDENTAL.includes(name) && !isDeepStrictEqual(next[name], before[name]));
}

function writeOf(comparison: Comparison, place: Place): Write {
  const { field, wanted, held } = comparison;
  const value = field === 'body' && typeof wanted === 'string' ? keepTicks(wanted, String(held ?? '')) : wanted;
  return { place: place.id, field, value, remove: surplusOf(comparison), stated: statedForm(field, wanted) };
}

export function draftOf(intent: Intent, places: readonly Place[]): Draft {
  const writes = places.flatMap((place) => {
    const { field } = place;
    const wanted = place.shape(intent.values[field] ?? null);
    return isEmpty(wanted) ? [] : writeOf({ field, wanted, held: null, baseline: undefined, automated: false }, place);
  });
  return { marker: nextMarker(intent, null), writes };
}

function judgePlace(intent: Intent, issue: Issue, place: Place): Judged | [] {
  const { field, id } = place;
  const [stated, held] = [intent.values[field], issue.values[id]];
  if (stated === undefined || held === undefined) return [];
  const baseline = markerOf(issue)?.baselines[id];
  // A close or reopen is reported even when a workflow made it.
  const automated = (id !== 'state' || (!baseline && !issue.closure)) && issue.automated.includes(id);
  const comparison = { field, wanted: place.shape(stated), held, baseline, automated };
  let verdict = judge(comparison);
  if (verdict === 'drift' || verdict === 'conflict') {
    const overruled = intent.overrule[id];
    if (overruled !== undefined && sameValue(overruled, fingerprint(field, held))) verdict = 'write';
    // The label is derived, so there is nothing to settle. If a person took it off, it stays off.
    if (field === 'overdue') verdict = 'keep';
  }
  return { place, verdict, ...comparison };
}

/** The places that matter, given whether either side calls the work finished. */
function relevant(intent: Intent, issue: Issue, judged: Judged[]): Judged[] {
  const state = judged.find(({ place }) => place.id === 'state');
  const staysClosed = issue.closure !== null && !(state?.verdict === 'write' && !isFinished(state.wanted));
  if (isFinished(intent.values.status)) {
    // A finished item agrees with any closing by a bot or as a duplicate. Recording that makes a reopening drift.
    if (issue.closure && issue.closure.by !== 'person') return state ? [{ ...state, verdict: 'record' }] : [];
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
export function merge(intent: Intent, issue: Issue, places: readonly Place[], only?: readonly Field[]): Merged {
  const all = places.flatMap((place) => judgePlace(intent, issue, place));
  const judged = relevant(intent, issue, all);
  const disputes = new Map<Field, Dispute>();
  for (const { verdict, field, place, wanted, held, baseline } of judged) {
    if ((verdict === 'drift' || verdict === 'conflict') && !disputes.has(field)) {
      disputes.set(field, { kind: verdict, place, wanted, held, hasBaseline: Boolean(baseline) });
    }
  }
  // If the label and the board disagree about a field, write neither.
  const settled = judged.filter(({ field }) => !disputes.has(field));
  const withVerdict = (wanted: Verdict) =>
    settled.filter(({ verdict }) => verdict === wanted).map((each) => writeOf(each, each.place));

  const before = markerOf(issue);
  const marker = afterWrites(nextMarker(intent, before), withVerdict('record'), issue.values);
  const writes = withVerdict('write').filter(({ field }) => only?.includes(field) ?? true);
  const hasMoved = () => differs(marker, before) || isFromElsewhere(issue, intent.home);
  const needed = issue.standing === 'live' && (writes.length > 0 || !issue.listed || hasMoved());
  return { marker, writes, disputes: [...disputes.values()], needed };
}
