import { type Issue, type Place, type Value } from '../../../model/issue.js';
import type { Write } from '../../../model/marker.js';
import type { Mutation } from '../../../services/github/mutations.js';
import type { Body } from '../body.js';
import type { IssueNode } from '../issue-node.js';

/** Part of the input of `createIssue` or `updateIssue`. */
export interface IssueInput {
  title?: string;
  /** What goes between our delimiters. */
  text?: string;
  labelIds?: string[];
  assigneeIds?: string[];
  milestoneId?: string | null;
}

/** A mutation that changes one thing, and so cannot undo what someone else does to the issue meanwhile. */
export interface Step extends Mutation {
  /** What the place holds, by the mutation's own answer, where GitHub may not do as it was asked. */
  returned?: (payload: unknown) => Value | undefined;
  /** The members of a set that it takes away. It is sent only once the write's other steps have landed. */
  takes?: readonly string[];
}

/** A place on the issue itself. An existing issue is written either by `replacement` or by `steps`. */
export interface IssuePlace extends Place {
  /** Undefined when this issue has no such place. */
  read(node: IssueNode, body: Body): Value | undefined;
  /** Makes the label or milestone that the value needs. */
  provide?(value: Value): Promise<void>;
  /** Null when `createIssue` cannot carry the value. */
  initial(value: Value): IssueInput | null;
  /** Travels with the marker in one atomic mutation. `node` was read a moment before. */
  replacement?(value: Value, node: IssueNode): IssueInput;
  steps?(write: Write, issue: Issue): Step[];
}

export const asText = (value: Value | undefined): string | null => (typeof value === 'string' ? value : null);
