import type { Context } from '../context.js';
import type { Range } from '../markdown/span.js';
import type { Shape } from '../options.js';
import type { Content } from './content.js';
import type { Fact } from './fact.js';
import { type Field, withTargetRole } from './field.js';
import { readField } from './field-facts.js';
import type { Headline } from './headline.js';

/** Where a candidate stands, and what the headings above it hand down. */
export interface SectionContext {
  section: string[];
  anchor: string | null;
  /**
   * A section is `hinted` when only part of its name speaks of work, which is too little to hand down; `plain` when its
   * name says nothing. The `preamble` is what stands above the first section.
   */
  standing: 'work' | 'hinted' | 'plain' | 'preamble' | 'commentary';
  /** Under a phase, sprint or release. */
  isStaged: boolean;
  /** Under a heading that says in what order the work will be done. */
  isPlanned: boolean;
  /** The nearest heading's first. */
  facts: Fact[];
}

/** One place where the document may be stating an item. Several may turn out to be the same item, or none. */
export interface Candidate {
  shape: Shape;
  /** From its first character to its last. */
  extent: Range;
  headline: Headline;
  /** Its own, the most telling first. */
  facts: Fact[];
  fields: Field[];
  /** Those that say more than the facts do. */
  kept: Field[];
  body: string;
  place: SectionContext;
  /** Shared by the rows of a table, the entries of a list, or the headings under one parent. */
  group: Group;
}

export interface Group {
  /** Equal for groups of one make, such as tables with the same columns. */
  make: string;
}

export type Parts = Pick<Candidate, 'headline' | 'facts' | 'fields' | 'kept' | 'body'>;

export function partsOf(headline: Headline, content: Pick<Content, 'fields' | 'body'>, context: Context): Parts {
  const fields = content.fields.map((field) => withTargetRole(field, context));
  const readings = fields.map((field) => ({ field, ...readField(field, context) }));
  const factsOf = (isSeverity: boolean) =>
    readings.flatMap(({ field, facts }) => ((field.role === 'severity') === isSeverity ? facts : []));
  return {
    headline,
    facts: [...factsOf(false), ...headline.facts, ...factsOf(true)],
    fields,
    kept: readings.flatMap(({ field, isSpent }) => (isSpent ? [] : field)),
    body: [headline.rest, content.body].filter(Boolean).join('\n\n'),
  };
}

/** Something that was not taken as an item, for `--explain`. */
export interface Passed extends Range {
  text: string;
  reason: string;
  byUser: boolean;
}
