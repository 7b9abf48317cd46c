import { type Day, isDay } from '../model/day.js';
import type { ItemEdit } from '../model/document.js';
import { runFinding } from '../model/finding.js';
import { type Closure, type Issue, markerOf, type Place } from '../model/issue.js';
import { type Item, isFinished } from '../model/item.js';
import { fingerprint } from '../model/marker.js';
import { type BlockersOf, idsOf, linking } from './dependencies.js';
import { disputeFinding } from './disputes.js';
import { editsOf, settlementOf } from './edits.js';
import { isSelected, type PlanInput } from './input.js';
import { type Intent, intentOf, type Stamp, valuesOf } from './intent.js';
import type { ItemSide } from './matching/sides.js';
import { type Dispute, merge } from './merge.js';
import { amendment, type Decision, quoted } from './step.js';

export interface PlanContext extends PlanInput {
  stamp: Stamp;
  /** Null when the tracker has no blocking links. */
  blockersOf: BlockersOf | null;
  refOf: (id: string) => string;
}

/** A due date that a person set in the tracker. One that we wrote does not outlive the document's. */
export function dueDateOf(issue: Issue, places: readonly Place[]): Day | null {
  const place = places.find(({ field }) => field === 'target');
  const held = place && issue.values[place.id];
  if (!place || typeof held !== 'string' || !isDay(held)) return null;
  return held === markerOf(issue)?.baselines[place.id]?.tracker ? null : held;
}

/** All that the issue holds now, for `--prefer doc`. What is edited after this plan is not overruled. */
function allEditsIn(issue: Issue, places: readonly Place[]): Intent['overrule'] {
  return Object.fromEntries(places.map(({ id, field }) => [id, fingerprint(field, issue.values[id] ?? null)]));
}

/** The work goes on in the survivor, which is not ours to write to. */
function decideDuplicate(item: Item, issue: Issue, closure: Closure & { by: 'duplicate' }, at: PlanContext): Decision {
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
  if (disputes.length > 0 && issue.closure?.by === 'automation') {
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

/** An item and the issue that it was matched to. */
export function decidePair(side: ItemSide, issue: Issue, adopted: boolean, at: PlanContext): Decision {
  const { item } = side;
  const { places, overrides } = at;
  const isOpen = !side.finished;
  if (isOpen && issue.closure?.by === 'duplicate') return decideDuplicate(item, issue, issue.closure, at);

  const intent = intentOf(at.stamp, side, valuesOf(item, dueDateOf(issue, places), at), adopted);
  if (adopted) {
    delete intent.values.title;
    delete intent.values.body;
  }
  const blockers = isOpen ? (at.blockersOf?.(item) ?? null) : null;
  const blockerIds = blockers && idsOf(blockers);
  if (blockerIds) intent.values.dependsOn = blockerIds;
  if (overrides.prefer === 'doc' && isSelected(item, overrides.item)) intent.overrule = allEditsIn(issue, places);

  const { writes, disputes, needed } = merge(intent, issue, places);
  const steps = needed ? [amendment(issue, intent, writes)] : [];
  const staysOpen = issue.standing === 'live' && (issue.closure === null || steps[0]?.change.type === 'reopen');
  if (blockers && !blockerIds && staysOpen) steps.push(linking({ id: issue.id }, intent, blockers));
  return { steps, ...decideDisputes(item, issue, disputes, at) };
}
