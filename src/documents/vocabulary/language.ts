import type { Priority, Status } from '../../model/item.js';
import type { FIELDS } from '../options.js';

/** The fields that give an item a property. */
export type Property = (typeof FIELDS)[number];

export type Role =
  | Property
  /** Priority, unless the item also has a field of that name. */
  | 'severity'
  /** How it was fixed, which implies that it is done. */
  | 'resolution'
  /** What it waits for, which implies that it is blocked. */
  | 'blocker'
  /** The title of a row that has no other. */
  | 'description'
  | 'effort'
  /** A field that a section has as often as an item does. */
  | 'aim'
  /** Any other field that is typical of an item. */
  | 'detail'
  /** A row's place in its table. */
  | 'number'
  /** A column of a table that counts, measures or explains, and so holds no items. */
  | 'tally'
  /** Of the document itself. */
  | 'updated'
  | 'review';

/** What a heading says of the lines under it. */
export type Kind =
  /** They are never items: rules, legends, templates, changelogs. */
  | 'aside'
  /** They discuss the items. Only what is plainly tracked counts. */
  | 'commentary'
  /** Commentary, unless it stands under `work`, where it names what that work is about. */
  | 'subject'
  /** A `subject` that may as well be a part of the product, beside sections that are. */
  | 'area'
  /** Even a plain bullet is an item. */
  | 'work';

/**
 * Phrases with commas between them. `item(s)` stands for both forms, and `resuelt(o/a)` for each ending.
 * The first phrase of a status, priority or field is the one that an edit writes.
 */
export type Phrases = string;

export interface Language {
  fields: Partial<Record<Role, Phrases>>;
  statuses: Record<Status, Phrases>;
  priorities: Partial<Record<Priority, Phrases>>;
  /** A phrase must be the whole heading, less any `filler`; `how to …` may begin it, and `… legend` may end it. */
  sections: Partial<Record<Kind, Phrases>>;
  /** What a numbered step of a plan is called. */
  stages: Phrases;
  /** What a section is called that orders the work. */
  plans: Phrases;
  /** Words that look ahead. A date under an unknown name that has one of them is a target. */
  ahead: Phrases;
  /** Words that do not change what a heading names. */
  filler: Phrases;
  /** What stands where there is no value, or no item. */
  placeholders: Phrases;
  /** January first. Any start of a name, from three letters on, also counts. */
  months?: Phrases;
}

function expand(phrase: string): string[] {
  const [, before, choices, after] = /^([^(]*)\(([^)]*)\)(.*)$/.exec(phrase) ?? [];
  if (choices === undefined) return [phrase];
  return (choices.includes('/') ? choices.split('/') : ['', choices]).flatMap((each) =>
    expand(`${before}${each}${after}`),
  );
}

export const phrasesOf = (phrases: Phrases = ''): string[] =>
  phrases.split(',').flatMap((phrase) => (phrase.trim() ? expand(phrase.trim().replace(/\s+/g, ' ')) : []));
