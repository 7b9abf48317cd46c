import { type Issue, type TrackerField, type Value } from '../../../model/issue.js';
import type { Write } from '../../../model/marker.js';
import type { GitHubMutation } from '../../../services/github/mutations.js';
import type { IssueBody } from '../../forge/body.js';
import type { IssueNode } from '../issue-node.js';

/** Part of the input of `createIssue` or `updateIssue`. */
export interface GitHubIssueInput {
  title?: string;
  /** What goes between our delimiters. */
  text?: string;
  labelIds?: string[];
  assigneeIds?: string[];
  milestoneId?: string | null;
  stateInput?: { value: 'CLOSED'; stateReason: string };
}

/** A mutation that changes one thing, and so cannot undo what someone else does to the issue meanwhile. */
export interface FieldMutation extends GitHubMutation {
  /** What the tracker field holds, by the mutation's own answer, where GitHub may not do as it was asked. */
  returned?: (payload: unknown) => Value | undefined;
  /** The members of a set that it takes away. It is sent only once the write's other mutations have succeeded. */
  removes?: readonly string[];
}

/** A field of the issue itself. An existing issue is written either by `replacement` or by `mutations`. */
export interface GitHubField extends TrackerField {
  /** Undefined when this issue has no such tracker field. */
  read(node: IssueNode, body: IssueBody): Value | undefined;
  /** Makes the label or milestone that the value needs. */
  createMissing?(value: Value): Promise<void>;
  /** Null when `createIssue` cannot carry the value. */
  initial(value: Value): GitHubIssueInput | null;
  /** Is sent with the marker, in one atomic mutation. `node` was read a moment before. */
  replacement?(value: Value, node: IssueNode): GitHubIssueInput;
  mutations?(write: Write, issue: Issue): FieldMutation[];
}
