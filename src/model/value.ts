/** `null` or `[]` is no value. A list is a set: a member that we did not put there is never ours to remove. */
export type Value = string | null | readonly string[];

/**
 * What a tracker field can mirror. Values are in the document's terms, whichever side they come from:
 *
 * | Field | Value |
 * | --- | --- |
 * | `status` | a Status |
 * | `priority` | a Priority; or the tracker's own name for one that maps to none |
 * | `target` | a Day |
 * | `owners` | handles under `people`; or the tracker's own name for someone not listed |
 * | `dependsOn` | ids of the blocking issues |
 * | `overdue` | `'overdue'` or null |
 * | `snooze` | `'snoozed'` or null in the tracker; in a baseline's document side, the day the label was first seen |
 * | `field:Effort` | the text of that document field |
 */
export type Field =
  | 'title'
  | 'body'
  | 'status'
  | 'priority'
  | 'target'
  | 'owners'
  | 'milestone'
  | 'dependsOn'
  | 'overdue'
  | 'snooze'
  | `field:${string}`;

export const isSet = (value: Value | undefined): value is readonly string[] => Array.isArray(value);

export const membersOf = (value: Value | undefined): readonly string[] => (isSet(value) ? value : []);

export const isEmpty = (value: Value): boolean => value === null || value.length === 0;
