import { type Field, isEmpty, isSet, membersOf, type Value } from '../model/issue.js';
import { isFinished } from '../model/item.js';
import { type Baseline, fingerprint, hashOf } from '../model/marker.js';

/** One tracker field of one issue, seen from its three sides. */
export interface Comparison {
  field: Field;
  /** The document's value, as the tracker field would hold it. */
  wanted: Value;
  held: Value;
  baseline: Baseline | undefined;
  /** A workflow set `held`. That is no person's edit: it is never drift, and never worth a tug of war. */
  automated: boolean;
}

/** `record` moves the baseline and writes nothing else. `undone` is a difference that an undo made. */
export type Verdict = 'keep' | 'record' | 'write' | 'drift' | 'conflict' | 'undone';

export const sameValue = (a: Value, b: Value): boolean =>
  isSet(a) && isSet(b) ? a.length === b.length && a.every((member) => b.includes(member)) : a === b;

/** The document's side of a baseline. */
export const statedForm = (field: Field, wanted: Value): Value =>
  field === 'body' && typeof wanted === 'string' && wanted !== '' ? hashOf(wanted) : wanted;

/** Members that we added, that are still there, and that the document no longer lists. */
export const surplusOf = ({ wanted, held, baseline }: Comparison): string[] =>
  membersOf(baseline?.tracker).filter((each) => membersOf(held).includes(each) && !membersOf(wanted).includes(each));

const documentChanged = ({ field, wanted, baseline }: Comparison): boolean =>
  !baseline || !sameValue(statedForm(field, wanted), baseline.document);

function trackerChanged({ field, held, baseline }: Comparison): boolean {
  if (isSet(held)) return membersOf(baseline?.tracker).some((member) => !held.includes(member));
  return fingerprint(field, held) !== (baseline?.tracker ?? null);
}

function agree(comparison: Comparison): boolean {
  const { field, wanted, held } = comparison;
  if (!isSet(wanted)) return fingerprint(field, wanted) === fingerprint(field, held);
  return wanted.every((member) => membersOf(held).includes(member)) && surplusOf(comparison).length === 0;
}

/** Trackers add links and rewrap, so a text that we wrote and never recorded is known only by its letters. */
function readAlike({ field, wanted, held }: Comparison): boolean {
  const letters = (text: Value) =>
    String(text)
      .replace(/\]\([^()\s]*\)|\[[xX]\\?\]/g, '')
      .replace(/[^\p{L}\p{N}]/gu, '');
  return field === 'body' && letters(wanted) === letters(held);
}

/** A field that the document does not state is the tracker's. We only take back what we put there. */
function judgeUnstated(comparison: Comparison): Verdict {
  const { held, baseline } = comparison;
  if (!baseline) return 'keep';
  const stillOurs = isSet(held) ? surplusOf(comparison).length > 0 : !isEmpty(held) && !trackerChanged(comparison);
  return stillOurs ? 'write' : 'record';
}

function judgeThreeWay(comparison: Comparison): Verdict {
  const edited = trackerChanged(comparison) && !comparison.automated;
  if (!documentChanged(comparison)) return edited && !agree(comparison) ? 'drift' : 'keep';
  if (edited) return agree(comparison) || readAlike(comparison) ? 'record' : 'conflict';
  const { wanted, held } = comparison;
  return (isSet(wanted) ? agree(comparison) : wanted === held) ? 'record' : 'write';
}

/** Moving a card among the unfinished columns is ordinary work: it is no drift, and it does not stop a close. */
function judgeStatus(comparison: Comparison): Verdict {
  const { wanted, held, baseline, automated } = comparison;
  if (isFinished(wanted) !== isFinished(held) && baseline) {
    if (isFinished(baseline.tracker) === isFinished(held)) {
      return isFinished(baseline.document) === isFinished(wanted) ? 'keep' : 'write';
    }
    return automated ? 'keep' : 'drift';
  }
  if (wanted !== 'open' || isFinished(held)) return judgeThreeWay(comparison);
  if (!documentChanged(comparison)) return 'keep';
  return held !== wanted && !trackerChanged(comparison) ? 'write' : 'record';
}

function judgeValues(comparison: Comparison): Verdict {
  if (isEmpty(comparison.wanted)) return judgeUnstated(comparison);
  // Only a person puts the snooze label on. We note the day, and later take it off.
  if (comparison.field === 'snooze') return comparison.held && documentChanged(comparison) ? 'record' : 'keep';
  return comparison.field === 'status' ? judgeStatus(comparison) : judgeThreeWay(comparison);
}

export function judge(comparison: Comparison): Verdict {
  const verdict = judgeValues(comparison);
  if (!comparison.baseline?.undone) return verdict;
  if (agree(comparison)) return 'record';
  const isAsUndone = !trackerChanged(comparison) && (verdict === 'keep' || !documentChanged(comparison));
  return isAsUndone ? 'undone' : verdict;
}
