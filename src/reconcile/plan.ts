import { dayIn } from '../model/day.js';
import type { ItemEdit } from '../model/document.js';
import { type Finding, runFinding } from '../model/finding.js';
import { type Issue, markerOf } from '../model/issue.js';
import { type IssueLink, type Item, isFinished } from '../model/item.js';
import type { Tracked } from '../model/run.js';
import { type Captures, capturesIn } from './capture.js';
import { blockersIn, linking } from './dependencies.js';
import { isSelected, type PlanInput } from './input.js';
import { intentOf, sourceOf, valuesOf } from './intent.js';
import type { Loss } from './losses.js';
import { decidePair, dueDateOf, type PlanContext, postponedTo } from './matched-items.js';
import type { Duplicate } from './matching/duplicates.js';
import { finishedAlikeIn } from './matching/finished.js';
import type { Matching } from './matching/match.js';
import { type IssueSide, type ItemSide, isGone } from './matching/sides.js';
import { draftOf } from './merge.js';
import { isLost, type NewItems } from './new-items.js';
import type { Claims } from './other-projects.js';
import { type Absence, decideRemovedItems } from './removed-items.js';
import { snoozedUntil } from './snooze.js';
import { stalenessOf } from './staleness.js';
import { type Decision, fieldsOf, quoted, type Step, stepOf } from './step.js';

/** Which item goes with which issue, and what is known of those that are left over on either side. */
export interface Matched {
  matching: Matching;
  claims: Claims;
  newItems: NewItems;
  absences: ReadonlyMap<IssueSide, Absence>;
}

/** What a run would do if no brake held it. */
export interface Plan {
  /** In the order in which to apply them. */
  steps: Step[];
  findings: Finding[];
  /** What would bring the documents in line with the tracker. */
  edits: ItemEdit[];
  captures: Captures;
  /** Every item, with the issue that it was matched to. */
  items: Item[];
  tracked: Record<string, Tracked>;
  departed: Record<string, IssueLink>;
  losses: Loss[];
  staleness: string | null;
}

/** A long import must not hold back a close, and a link needs the issues at both its ends. */
const ORDER: Step['action']['kind'][] = ['undo', 'close-twin', 'amend', 'create', 'link'];

/** The next round of a recurring item takes the key of the last. Its issue must not pass for a duplicate of that one's. */
function birthKeysIn({ ours }: PlanInput): (side: ItemSide) => string {
  const markers = ours.flatMap((issue) => (isGone(issue) ? [] : (markerOf(issue) ?? [])));
  const taken = new Set(markers.map(({ born, title }) => `${born}\n${title}`));
  return ({ identity: { key, title }, target }) => {
    let born = key;
    for (let round = 2; target !== null && taken.has(`${born}\n${title}`); round++) born = `${key}@${round}`;
    return born;
  };
}

function decideCreate(side: ItemSide, born: string, at: PlanContext): Decision {
  const intent = intentOf(at.stamp, side, valuesOf(side.item, null, at));
  intent.source = sourceOf(side.item, at);
  intent.finishedAlike = at.finishedAlike(side);
  if (born !== side.identity.key) intent.born = born;
  const fields = fieldsOf(draftOf(intent, at.trackerFields).writes);
  const create = stepOf('create', side.identity, fields, { kind: 'create', intent });
  const blockers = at.blockersOf?.(side.item) ?? [];
  return { steps: blockers.length > 0 ? [create, linking({ key: side.item.key }, intent, blockers)] : [create] };
}

/** A duplicate that a person made, by copying an issue with its marker, or that they reopened, is theirs to close. */
function decideDuplicate({ duplicate, survivor }: Duplicate): Decision {
  const marker = markerOf(survivor);
  if (!marker || duplicate.closure !== null || duplicate.lifecycle !== 'live') return {};
  const state = markerOf(duplicate)?.baselines.state;
  if (duplicate.createdByUs && !isFinished(state?.tracker) && !state?.undone) {
    const action = { kind: 'close-twin', twin: duplicate.id, survivor: survivor.id } as const;
    return { steps: [stepOf('close-twin', marker, ['status'], action)] };
  }
  const message = `${duplicate.ref} carries the marker of ${survivor.ref}, ${quoted(marker)}, and is not kept in step.`;
  const remedy = 'Close it, or delete the marker.';
  return { findings: [runFinding('duplicate-issue', marker, `${message} ${remedy}`, duplicate.ref)] };
}

function trackedOf(item: Item, issue: Issue, isReopened: boolean, input: PlanInput): Tracked {
  const { closure } = issue;
  const marker = markerOf(issue);
  const slipsTonight = Boolean(item.target && marker?.target && item.target > marker.target);
  const goesOn =
    isReopened || (closure?.by === 'duplicate' && closure.survivor && !isFinished(closure.survivor.status));
  return {
    target: dueDateOf(issue, input.trackerFields),
    postponedTo: postponedTo(item, issue, input) ?? undefined,
    slips: (marker?.slips ?? 0) + Number(slipsTonight),
    createdOn: dayIn(input.timezone, Date.parse(issue.createdAt)),
    closedOn: closure && !goesOn ? dayIn(input.timezone, Date.parse(closure.at)) : null,
  };
}

/** The project's own items, each with what the tracker knows of it. One that has an issue is sure. */
function trackedItems({ matching, claims }: Matched, steps: readonly Step[], input: PlanInput) {
  const issues = new Map([...matching.pairs].map(([{ item }, { issue }]) => [item, issue]));
  const others = new Set([...matching.repeats, ...claims.shared.keys()].map(({ item }) => item));
  const reopened = new Set(steps.flatMap(({ change }) => (change.type === 'reopen' ? change.item : [])));
  const tracked: Plan['tracked'] = {};
  const items = input.documents.flatMap((document) =>
    document.items.flatMap((item) => {
      const issue = issues.get(item);
      if (!issue) return others.has(item) ? [] : item;
      tracked[item.key] = trackedOf(item, issue, reopened.has(item.key), input);
      const { ref, url } = (issue.closure?.by === 'duplicate' && issue.closure.survivor) || issue;
      return { ...item, sure: true, issue: { ref, url }, snoozedUntil: snoozedUntil(item, issue, input) };
    }),
  );
  return { items, tracked };
}

function contextOf({ matching, newItems }: Matched, input: PlanInput, isStale: boolean): PlanContext {
  const { project, home, revision, trackerFields, issues } = input;
  const refs = new Map(issues.map(({ id, ref }) => [id, ref]));
  // A run that is let through from a feature branch must not make that branch the one to sync from.
  const { committedAt = null, branch = null } = (isStale ? null : revision) ?? {};
  const toCreate = newItems.toCreate.map(({ item }) => item);
  return {
    ...input,
    stamp: { project, home: home ?? undefined, committedAt, branch },
    blockersOf: trackerFields.some(({ field }) => field === 'dependsOn') ? blockersIn(matching, toCreate) : null,
    finishedAlike: finishedAlikeIn(matching.newItems),
    refOf: (id) => refs.get(id) ?? 'another issue',
  };
}

/** Decides what to do about each item and issue. */
export function plan(matched: Matched, input: PlanInput): Plan {
  const { matching, newItems, absences } = matched;
  const staleness = stalenessOf(input);
  const at = contextOf(matched, input, staleness !== null);
  const removed = decideRemovedItems(matching, absences, at);
  const birthKeyOf = birthKeysIn(input);
  const decisions = [
    ...[...matching.pairs].map(([item, side]) => (isLost(item, side) ? {} : decidePair(item, side, at))),
    ...newItems.toCreate.map((side) => decideCreate(side, birthKeyOf(side), at)),
    ...removed.decisions,
    ...matching.duplicates.map(decideDuplicate),
  ];

  const all = decisions.flatMap((decision) => decision.steps ?? []);
  const { items, tracked } = trackedItems(matched, all, input);
  const selector = input.overrides.item;
  const selected = new Set(items.filter((item) => isSelected(item, selector)).map(({ key }) => key));
  const isMeant = (key: string) => selected.has(key) || isSelected({ key, id: null, path: '' }, selector);
  const position = new Map(items.map(({ key }, index) => [key, index]));
  const rank = ({ action, change }: Step) =>
    ORDER.indexOf(action.kind) * (items.length + 1) + (position.get(change.item) ?? items.length);
  return {
    steps: all.filter(({ change }) => isMeant(change.item)).sort((a, b) => rank(a) - rank(b)),
    findings: [...decisions.flatMap((decision) => decision.findings ?? []), ...newItems.findings],
    edits: decisions.flatMap((decision) => decision.edits ?? []).filter(({ item }) => isMeant(item)),
    captures: capturesIn(matching, input),
    items,
    tracked,
    departed: removed.links,
    losses: removed.losses,
    staleness,
  };
}
