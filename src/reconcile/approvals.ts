import { groupBy } from '../model/group.js';
import type { Field, Issue } from '../model/issue.js';
import type { Item } from '../model/item.js';
import { fingerprint, hashOf } from '../model/marker.js';
import type { PlanInput } from './input.js';
import { valuesOf } from './intent.js';
import type { Step } from './step.js';

const SUBJECT_LENGTH = 8;
const CHOICE_LENGTH = 4;

const hash = (parts: readonly unknown[], length: number): string => hashOf(JSON.stringify(parts)).slice(0, length);

/**
 * A token is a hash of all that a box showed. A plan makes the token again from what it finds tonight, so a tick
 * approves nothing that has changed since. The boxes of one decision share the `subject`, and differ in the `choice`.
 */
export const tokenOf = (subject: readonly unknown[], choice?: readonly unknown[]): string =>
  hash(subject, SUBJECT_LENGTH) + (choice ? hash(choice, CHOICE_LENGTH) : '');

const doubtAbout = ({ key, title, status }: Item) => ['doubt', key, title, status];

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

/** What people have approved by ticking, and which of it the plan has used. */
export class Approvals {
  readonly tokens: ReadonlySet<string>;
  /** By token: the key of the item that it was used for, if it was for one. */
  readonly used = new Map<string, string | null>();

  /** Two ticks for one decision contradict each other, and neither counts. */
  constructor(tokens: Iterable<string> = []) {
    const bySubject = groupBy(new Set(tokens), (token) => token.slice(0, SUBJECT_LENGTH));
    this.tokens = new Set([...bySubject.values()].flatMap((rivals) => (rivals.length === 1 ? rivals : [])));
  }

  /** `token` is not called on the usual night, when nothing is ticked. */
  grants(token: () => string, item: string | null = null): boolean {
    const given = this.tokens.size > 0 ? token() : null;
    if (given === null || !this.tokens.has(given)) return false;
    this.used.set(given, item);
    return true;
  }

  /** Marks the steps that were listed under a ticked box, and those that carry out a decision about their item. */
  mark(steps: readonly Step[]): Step[] {
    const decided = new Set([...this.used].flatMap(([token, item]) => (token.length > SUBJECT_LENGTH ? item : [])));
    const isApproved = (step: Step) =>
      this.grants(() => TOKENS.change(step), step.change.item) || decided.has(step.change.item);
    return steps.map((step) => (isApproved(step) ? { ...step, isApproved: true } : step));
  }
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
