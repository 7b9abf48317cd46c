import { type Day, isDay } from '../model/day.js';
import type { ItemEdit } from '../model/document.js';
import { runFinding } from '../model/finding.js';
import { type Closure, type Field, type Issue, markerOf, type TrackerField } from '../model/issue.js';
import { type Item, isFinished } from '../model/item.js';
import { fingerprint } from '../model/marker.js';
import { type BlockersOf, idsOf, linking } from './dependencies.js';
import { disputeFinding } from './disputes.js';
import { editsOf, settlementOf } from './edits.js';
import { isSelected, type PlanInput } from './input.js';
import { type Intent, intentOf, type Stamp, sourceOf, valuesOf } from './intent.js';
import { type IssueSide, type ItemSide, isUntitled } from './matching/sides.js';
import { hasProse } from './matching/words.js';
import { type Dispute, merge } from './merge.js';
import { untitledFinding } from './new-items.js';
import { snoozedSince } from './snooze.js';
import { amendment, type Decision, quoted } from './step.js';
import { TOKENS } from './tokens.js';
import { isRetracted } from './undo.js';

export interface PlanContext extends PlanInput {
  stamp: Stamp;
  /** Null when the tracker has no blocking links. */
  blockersOf: BlockersOf | null;
  finishedAlike: (item: ItemSide) => string[];
  refOf: (id: string) => string;
}

/** A due date that a person set in the tracker. One that we wrote does not outlive the document's. */
export function dueDateOf(issue: Issue, trackerFields: readonly TrackerField[]): Day | null {
  const trackerField = trackerFields.find(({ field }) => field === 'target');
  const held = trackerField && issue.values[trackerField.id];
  if (!trackerField || typeof held !== 'string' || !isDay(held)) return null;
  return held === markerOf(issue)?.baselines[trackerField.id]?.tracker ? null : held;
}

const isOverruled = (item: Item, { overrides }: PlanInput): boolean =>
  overrides.prefer === 'doc' && isSelected(item, overrides.item);

/** Whether a person has ticked the box that takes the document's value for this field, as the two sides stand now. */
const isTicked = (item: Item, issue: Issue, field: Field, input: PlanInput): boolean =>
  input.approvals?.grants(() => TOKENS.documentValue(item, issue, field, input), item.key) ?? false;

/** The later day to which a person has moved the item's target in the tracker. That is drift, and not yet overdue. */
export function postponedTo(item: Item, issue: Issue, input: PlanInput): Day | null {
  const day = dueDateOf(issue, input.trackerFields);
  if (day === null || item.target === null || day <= item.target) return null;
  return isOverruled(item, input) || isTicked(item, issue, 'target', input) ? null : day;
}

/** All that the issue holds now, for `--prefer doc`. What is edited after this plan is not overruled. */
function allEditsIn(issue: Issue, trackerFields: readonly TrackerField[]): Intent['overrule'] {
  return Object.fromEntries(trackerFields.map(({ id, field }) => [id, fingerprint(field, issue.values[id] ?? null)]));
}

/** The work goes on in the survivor, which is not ours to write to. */
function decideClosedAsDuplicate(
  item: Item,
  issue: Issue,
  closure: Closure & { by: 'duplicate' },
  at: PlanContext,
): Decision {
  const { survivor } = closure;
  const closed = `${issue.ref} was closed as a duplicate${survivor ? ` of ${survivor.ref}` : ''}`;
  if (!survivor || !isFinished(survivor.status)) {
    const next = survivor ? 'which now stands for it' : 'so nothing tracks it. Reopen the issue, or drop the item';
    return { findings: [runFinding('duplicate-issue', item, `${quoted(item)} is open. ${closed}, ${next}.`)] };
  }
  const status = survivor.status === 'dropped' ? 'dropped' : 'done';
  const remedy = `To accept that, ${at.howToPull}; to undo it, reopen either issue.`;
  const message = `${quoted(item)} is open in the document, but ${closed}, which is ${status}. ${remedy}`;
  return { findings: [runFinding('drift', item, message, 'status')], edits: editsOf(item, issue, { status }, at) };
}

function decideDisputes(item: Item, issue: Issue, disputes: readonly Dispute[], at: PlanContext): Decision {
  if (disputes.some(({ trackerField }) => trackerField.id === 'state') && issue.closure?.by === 'automation') {
    const remedy = 'Reopen it, or mark the item done or dropped.';
    const message = `${quoted(item)} is open, but ${issue.ref} was closed automatically, not by a person. ${remedy}`;
    return { findings: [runFinding('auto-closed', item, message)] };
  }
  const set: ItemEdit['set'] = {};
  const findings = disputes.map((dispute) => {
    const settlement = settlementOf(item, dispute, at.people);
    Object.assign(set, settlement);
    const accept = Object.keys(settlement).length > 0 ? at.howToPull : 'edit the document';
    return disputeFinding(item, issue, dispute, { accept, refOf: at.refOf });
  });
  return { findings, edits: editsOf(item, issue, set, at) };
}

/** A line that was cut down to its ID says nothing of the title, nor, if it has no text either, of any other field. */
function withoutBlanks(intent: Intent, item: Item, known: IssueSide): Intent {
  const { title, sketch } = known.identity;
  const { status, overdue } = intent.values;
  if (!hasProse(item)) {
    const values = isFinished(status) ? { status, overdue } : { status };
    return { ...intent, identity: { ...intent.identity, title, sketch }, values };
  }
  const { title: _title, ...values } = intent.values;
  return { ...intent, identity: { ...intent.identity, title }, values };
}

/** An item and the issue that it was matched to. */
export function decidePair(side: ItemSide, known: IssueSide, at: PlanContext): Decision {
  const [{ item }, { issue, adopted }, { trackerFields }] = [side, known, at];
  if (!issue) return {};
  const isOpen = !side.finished;
  if (isOpen && issue.closure?.by === 'duplicate') return decideClosedAsDuplicate(item, issue, issue.closure, at);

  const dueDate = item.target === null ? dueDateOf(issue, trackerFields) : postponedTo(item, issue, at);
  const stated = intentOf(at.stamp, side, valuesOf(item, dueDate, at), adopted);
  stated.source = sourceOf(item, at);
  if (isOpen) stated.finishedAlike = at.finishedAlike(side);
  if (adopted || item.isPartial) {
    delete stated.values.title;
    delete stated.values.body;
  }
  const lostTitle = isUntitled(item) && !isUntitled(known.identity) && !adopted;
  const intent = lostTitle ? withoutBlanks(stated, item, known) : stated;
  const blockers = isOpen && !lostTitle ? (at.blockersOf?.(item) ?? null) : null;
  const blockerIds = blockers && idsOf(blockers);
  if (blockerIds) intent.values.dependsOn = blockerIds;
  if (isOpen) intent.values.snooze = snoozedSince(issue, at);
  const isRecreated = at.overrides.recreate && isSelected(item, at.overrides.item) && isRetracted(issue);
  const isAllOverruled = isOverruled(item, at) || isRecreated;
  const overruled = trackerFields.filter(({ field }) => isAllOverruled || isTicked(item, issue, field, at));
  intent.overrule = allEditsIn(issue, overruled);

  const { writes, disputes, needed } = merge(intent, issue, trackerFields);
  const steps = needed ? [amendment(issue, intent, writes)] : [];
  const staysOpen = issue.lifecycle === 'live' && (issue.closure === null || steps[0]?.change.type === 'reopen');
  if (blockers && !blockerIds && staysOpen) steps.push(linking({ id: issue.id }, intent, blockers));
  const { findings = [], edits } = decideDisputes(item, issue, disputes, at);
  if (lostTitle && isOpen) findings.push(untitledFinding(item, `${issue.ref} keeps the title that it had`));
  return { steps, findings, edits };
}
