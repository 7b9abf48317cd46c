import type { Day } from '../../model/day.js';
import type { IssueLink, Priority, Status } from '../../model/item.js';
import type { Range, Span } from '../markdown/span.js';

export interface Values {
  id: string;
  /** A name that only other items' dependencies use, such as the `🆔` of Obsidian Tasks. */
  alias: string;
  status: Status;
  priority: Priority;
  owners: string[];
  target: Day;
  milestone: string;
  closedOn: Day;
  revisitOn: Day;
  revisitWhen: string;
  snoozedUntil: Day;
  exitCriteria: string[];
  /** As written. */
  dependsOn: string;
  issue: IssueLink;
  /** A value that could not be read. It becomes a diagnostic if its line turns out to be part of an item. */
  problem: string;
}

export type Form =
  | 'box'
  | 'field'
  | 'column'
  /** In the title's line: `[P1]`, `(done)`, `✅`, `due: 2026-03-01`. */
  | 'tag'
  | 'strike'
  /** A closing date or a resolution says that the item is done. */
  | 'implied'
  | 'note'
  /** The name or folder of a file that is one item. */
  | 'path'
  | 'section';

/** One thing that a document says of an item, and where. `--explain` shows these, and an edit rewrites them. */
export interface FactOf<Name extends keyof Values> {
  name: Name;
  value: Values[Name];
  form: Form;
  /** The text that gives the value. */
  at: Span;
  /** What to take out, along with it, to say it no more. */
  whole: Range;
}

export type Fact = { [Name in keyof Values]: FactOf<Name> }[keyof Values];

export const fact = <Name extends keyof Values>(
  name: Name,
  value: Values[Name],
  form: Form,
  at: Span,
  whole: Range = at,
) => ({ name, value, form, at, whole }) as Fact;

export const factsNamed = <Name extends keyof Values>(facts: readonly Fact[], name: Name) =>
  facts.filter((each) => each.name === name) as unknown as FactOf<Name>[];

export const has = (facts: readonly Fact[], ...names: (keyof Values)[]): boolean =>
  facts.some(({ name }) => names.includes(name));
