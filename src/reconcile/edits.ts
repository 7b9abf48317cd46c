import { dayIn, isDay } from '../model/day.js';
import type { ItemEdit, TrackerValues } from '../model/document.js';
import { type Issue, markerOf, membersOf } from '../model/issue.js';
import { type Item, isFinished, PRIORITIES, STATUSES } from '../model/item.js';
import { handleOf, type People } from '../model/people.js';
import type { PlanInput } from './input.js';
import { valuesOf } from './intent.js';
import { sketchOf } from './matching/words.js';
import type { Dispute } from './merge.js';
import { statedForm } from './verdict.js';

/** Owners that the tracker cannot show, such as a team, stay. A stranger's name never enters a document. */
function ownersAfter({ owners }: Item, { wanted, held }: Dispute, people: People): ItemEdit['set'] {
  const assigned = membersOf(held);
  if (assigned.length === 0 || !assigned.every((name) => Object.hasOwn(people, name))) return {};
  const left = membersOf(wanted).filter((handle) => !assigned.includes(handle));
  const kept = owners.filter((owner) => !left.includes(handleOf(people, owner) ?? ''));
  const added = assigned.filter((handle) => !kept.some((owner) => handleOf(people, owner) === handle));
  return { owners: [...kept, ...added] };
}

/** The tracker's value, if it is one that a document can state. Only drift is offered: a conflict needs a person. */
export function settlementOf(item: Item, dispute: Dispute, people: People): ItemEdit['set'] {
  const { kind, trackerField, held } = dispute;
  if (kind !== 'drift') return {};
  const status = STATUSES.find((each) => each === held);
  const priority = PRIORITIES.find((each) => each === held);
  if (trackerField.field === 'status' && status) return { status };
  if (trackerField.field === 'priority' && priority) return { priority };
  if (trackerField.field === 'target' && typeof held === 'string' && isDay(held)) return { target: held };
  return trackerField.field === 'owners' ? ownersAfter(item, dispute, people) : {};
}

/** What people have set on the issue, of all that a document can state. What we or a workflow wrote is left out. */
export function trackerValuesOf(issue: Issue, { trackerFields, people }: PlanInput): TrackerValues {
  const values: TrackerValues = {};
  for (const { id, field } of trackerFields) {
    const [held, ours] = [issue.values[id], markerOf(issue)?.baselines[id]?.tracker];
    if (!held || held === ours || issue.automated.includes(id)) continue;
    const priority = PRIORITIES.find((each) => each === held);
    const owners = membersOf(held).filter((name) => Object.hasOwn(people, name) && !membersOf(ours).includes(name));
    if (field === 'priority' && priority) values.priority ??= priority;
    if (field === 'target' && typeof held === 'string' && isDay(held)) values.target ??= held;
    if (field === 'owners' && owners.length > 0) values.owners ??= owners;
  }
  return values;
}

/** Whether the issue has all that the item says, so that deleting the item loses nothing. */
function isWhollyInIssue(item: Item, issue: Issue, input: PlanInput): boolean {
  const marker = markerOf(issue);
  // An adopted issue keeps its own text.
  if (!marker || marker.adopted) return sketchOf(item) === undefined;
  const stated = valuesOf(item, null, input);
  return input.trackerFields.every((trackerField) => {
    const { id, field } = trackerField;
    if (field !== 'title' && field !== 'body') return true;
    return statedForm(field, trackerField.shape(stated[field] ?? null)) === (marker.baselines[id]?.document ?? null);
  });
}

export function editsOf(item: Item, issue: Issue, set: ItemEdit['set'], input: PlanInput): ItemEdit[] {
  if (Object.keys(set).length === 0) return [];
  const closedOn = issue.closure ? dayIn(input.timezone, Date.parse(issue.closure.at)) : input.today;
  // An adopted issue is not closed by its item's leaving, so that item goes only once its issue is closed.
  const isShipped = isFinished(set.status) && issue.closure !== null && input.onRemoved(item.path) === 'close';
  const remove = isShipped && isWhollyInIssue(item, issue, input);
  return [{ item: item.key, set, closedOn, remove }];
}
