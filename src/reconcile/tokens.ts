import type { Field, Issue } from '../model/issue.js';
import type { Item } from '../model/item.js';
import { fingerprint } from '../model/marker.js';
import { type Approvals, tokenOf } from './approvals.js';
import type { PlanInput } from './input.js';
import { valuesOf } from './intent.js';
import type { Step } from './step.js';

const doubtAbout = ({ key, title, status }: Item) => ['doubt', key, title, status];

/** What each kind of box stands for. Ticks that are waiting depend on these, so a change makes them void. */
export const TOKENS = {
  change({ change: { type, item, title, fields, status }, action }: Step): string {
    const values = action.kind === 'amend' ? action.fields.map((field) => action.intent.values[field]) : null;
    return tokenOf([type, item, title, status, action.kind === 'amend' && [action.issue, fields, values]]);
  },
  sameItem: (item: Item, issueId: string) => tokenOf(doubtAbout(item), ['same', issueId]),
  otherItem: (item: Item, issueIds: readonly string[]) => tokenOf(doubtAbout(item), ['other', issueIds.toSorted()]),
  recreate: (item: Item, issueId: string) => tokenOf(doubtAbout(item), ['recreate', issueId]),
  retract: (issueId: string) => tokenOf(['retract', issueId]),
  undo: (run: string) => tokenOf(['undo', run]),
  documentValue(item: Item, issue: Issue, field: Field, input: PlanInput): string {
    const stated = field === 'dependsOn' ? item.dependsOn : valuesOf(item, null, input)[field];
    const places = input.trackerFields.filter((each) => each.field === field);
    const held = places.map(({ id }) => fingerprint(field, issue.values[id] ?? null));
    return tokenOf(['document value', issue.id, field, stated, held], []);
  },
};

/** Marks the steps that were listed under a ticked box, and those that carry out a decision about their item. */
export function markApproved(steps: readonly Step[], approvals: Approvals): Step[] {
  const decided = approvals.decidedItems();
  const isApproved = (step: Step) =>
    approvals.grants(() => TOKENS.change(step), step.change.item) || decided.has(step.change.item);
  return steps.map((step) => (isApproved(step) ? { ...step, isApproved: true } : step));
}

/** What a person has said about an item that resembles some issues: which one is its own, or that none is. */
export function verdictOn<MatchCandidate>(
  item: Item,
  candidates: readonly MatchCandidate[],
  idOf: (candidate: MatchCandidate) => string,
  approvals: Approvals | undefined,
): MatchCandidate | 'other' | undefined {
  const same = candidates.find((each) => approvals?.grants(() => TOKENS.sameItem(item, idOf(each)), item.key));
  return (
    same ?? (approvals?.grants(() => TOKENS.otherItem(item, candidates.map(idOf)), item.key) ? 'other' : undefined)
  );
}
