import { groupBy } from '../model/group.js';
import { hashOf } from '../model/marker.js';

const SUBJECT_LENGTH = 8;
const CHOICE_LENGTH = 4;

const hash = (parts: readonly unknown[], length: number): string => hashOf(JSON.stringify(parts)).slice(0, length);

/**
 * A token is a hash of all that a box showed. A plan makes the token again from what it finds tonight, so a tick
 * approves nothing that has changed since. The boxes of one decision share the `subject`, and differ in the `choice`.
 */
export const tokenOf = (subject: readonly unknown[], choice?: readonly unknown[]): string =>
  hash(subject, SUBJECT_LENGTH) + (choice ? hash(choice, CHOICE_LENGTH) : '');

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

  /** The keys of the items for which a choice was used, and not just an entry of a list. */
  decidedItems(): Set<string | null> {
    return new Set([...this.used].flatMap(([token, item]) => (token.length > SUBJECT_LENGTH ? item : [])));
  }
}
