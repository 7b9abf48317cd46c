import { type Finding, runFinding } from '../model/finding.js';
import { type Issue, isEmpty, isSet, markerOf, membersOf, type TrackerField, type Value } from '../model/issue.js';
import { isFinished } from '../model/item.js';
import type { LoggedWrite } from '../model/logged-change.js';
import { afterWrites, fingerprint, type Marker, type Write } from '../model/marker.js';
import type { Activity, Amendment } from '../model/tracker.js';
import { listOf } from '../model/words.js';
import { isOurComment } from './comments.js';
import { keepTicks } from './issue-body.js';
import { type Action, type Decision, fieldsOf, quoted, stepOf, typeOf } from './step.js';
import { sameValue } from './verdict.js';

export type UndoAction = Extract<Action, { kind: 'undo' }>;

export interface Reversal {
  /** Null when there is nothing, or nothing more, to put back. */
  amendment: Amendment | null;
  /** Why all or part of it stays as it is. */
  kept: string | null;
}

/** Whether an undo closed the issue while its item was open. */
export const isRetracted = (issue: Issue): boolean =>
  issue.closure !== null && markerOf(issue)?.baselines.state?.undone === true;

const undoing = (logged: LoggedWrite, value: Value, remove: readonly string[] = []): Write => {
  const { trackerField, field, stated } = logged;
  return { trackerField, field, value, remove, stated, undone: true };
};

/** What to do about one write: put the old value back, only note that it is back, or keep what someone made of it. */
function reverse(logged: LoggedWrite, issue: Issue, marker: Marker): { write?: Write; record?: Write; isKept?: true } {
  const { trackerField: id, field, from, to, stated } = logged;
  const [held, baseline] = [issue.values[id], marker.baselines[id]];
  if (held === undefined) return { isKept: true };
  const isNoted = baseline?.undone === true && sameValue(baseline.document, stated);
  if (isSet(to) || isSet(from)) {
    const [before, after, now] = [membersOf(from), membersOf(to), membersOf(held)];
    const remove = after.filter((member) => !before.includes(member) && now.includes(member));
    const restored = before.filter((member) => !after.includes(member));
    const stillOurs = membersOf(baseline?.tracker).filter((member) => before.includes(member) && now.includes(member));
    const write = undoing(logged, [...new Set([...stillOurs, ...restored])], remove);
    if (isNoted) return {};
    return remove.length > 0 || restored.some((member) => !now.includes(member)) ? { write } : { record: write };
  }
  const holds = (value: Value) => fingerprint(field, held) === fingerprint(field, value);
  if (holds(from)) return isNoted ? {} : { record: undoing(logged, held) };
  // A tracker reshapes text, and the baseline has what it made of ours.
  const isReshaped = field === 'body' && baseline?.document === stated && baseline.tracker === fingerprint(field, held);
  const isByWorkflow = id !== 'state' && issue.automated.includes(id);
  if (!holds(to) && !isReshaped && !isByWorkflow) return { isKept: true };
  return {
    write: undoing(logged, field === 'body' && typeof from === 'string' ? keepTicks(from, String(held)) : from),
  };
}

/** What shows that a person has worked on the issue, if anything does. */
function signOfWork(issue: Issue, marker: Marker, fields: readonly TrackerField[], activity?: Activity): string | null {
  if (activity?.comments.some(({ text, isAutomated }) => !isAutomated && !isOurComment(text))) return 'commented on it';
  if (activity?.hasOtherWork) return 'labelled it, added to it or linked work to it';
  if (/\*\*Exit criteria\*\*[\s\S]*\[[xX]\\?\]/.test(String(issue.values.body))) return 'ticked one of its criteria';
  const edited = fields.filter(({ id, field }) => {
    const [held, ours] = [issue.values[id], marker.baselines[id]?.tracker ?? null];
    if (held === undefined || isEmpty(held) || field === 'overdue' || issue.automated.includes(id)) return false;
    return !(field === 'status' && held === 'open') && !sameValue(fingerprint(field, held), ours);
  });
  return edited.length > 0 ? `changed ${listOf(edited.map(({ name }) => name))}` : null;
}

/** Closes an issue that should never have been made. */
function retraction(
  stated: string,
  issue: Issue,
  marker: Marker,
  fields: readonly TrackerField[],
  activity?: Activity,
): Reversal {
  const close: Write = { trackerField: 'state', field: 'status', value: 'dropped', remove: [], stated };
  // An item that was left out gets its issue back when it is let in again. That of an undone create does not.
  if (!isFinished(stated)) close.undone = true;
  if (issue.closure) {
    const isOurDoing = marker.baselines.state?.tracker === 'dropped';
    return { amendment: null, kept: isOurDoing ? null : 'it was closed since' };
  }
  const sign = signOfWork(issue, marker, fields, activity);
  if (sign) return { amendment: null, kept: `someone has ${sign}` };
  return { amendment: { issue, marker, writes: [close], isRetraction: true }, kept: null };
}

/** The plan works this out, and the apply job does so again on a fresh read. `activity` is needed for a retraction. */
export function reversalOf(
  { project, retractAs, writes: logged }: UndoAction,
  issue: Issue | undefined,
  fields: readonly TrackerField[],
  activity?: Activity,
): Reversal {
  const marker = issue && markerOf(issue);
  if (issue?.lifecycle !== 'live') return { amendment: null, kept: 'it was deleted, moved or archived' };
  if (marker?.project !== project) return { amendment: null, kept: "it no longer has this project's marker" };
  if (retractAs !== null) return retraction(retractAs, issue, marker, fields, activity);

  const outcomes = logged.map((write) => ({ ...reverse(write, issue, marker), id: write.trackerField }));
  const writes = outcomes.flatMap(({ write }) => write ?? []);
  const records = outcomes.flatMap(({ record }) => record ?? []);
  const kept = fields
    .filter(({ id }) => outcomes.some((each) => each.isKept && each.id === id))
    .map(({ name }) => name);
  const amendment = { issue, marker: afterWrites(marker, records, issue.values), writes };
  return {
    amendment: writes.length + records.length > 0 ? amendment : null,
    kept: kept.length > 0 ? `${listOf(kept)} ${kept.length === 1 ? 'has' : 'have'} changed since` : null,
  };
}

export function decideUndo(action: UndoAction, ref: string, { amendment, kept }: Reversal): Decision {
  const { item } = action;
  const part = amendment ? 'is only partly put back' : 'is left as it is';
  const about = { key: item.key, path: item.path, line: 1 };
  const findings: Finding[] = kept
    ? [runFinding('undo-kept', about, `${ref} ${quoted(item)} ${part}: ${kept}.`, ref)]
    : [];
  if (!amendment) return { findings };
  const step = stepOf(typeOf(amendment.issue, amendment.writes), item, fieldsOf(amendment.writes), action);
  if (amendment.isRetraction) step.change.status = 'dropped';
  else step.change.restores = Object.fromEntries(amendment.writes.map(({ field, value }) => [field, value]));
  return { steps: [step], findings };
}
