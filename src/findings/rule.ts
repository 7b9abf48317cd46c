import type { Day } from '../model/day.js';
import type { Document } from '../model/document.js';
import type { Finding, Severity } from '../model/finding.js';
import { type Item, nameOf } from '../model/item.js';
import type { People } from '../model/people.js';
import type { Tracked } from '../model/run.js';
import type { Snapshot } from '../model/source.js';

export const REQUIRABLE = ['owner', 'target', 'priority', 'exitCriteria'] as const;
export type Requirable = (typeof REQUIRABLE)[number];

export const REVIEW_INTERVALS = ['never', 'stated', 'week', 'month', 'quarter', 'year'] as const;

export interface RuleOptions {
  require: readonly Requirable[];
  dueSoonDays: number;
  staleAfterDays: number;
  reviewEvery: number | (typeof REVIEW_INTERVALS)[number];
  maxSlips: number;
  unsure: 'create' | 'ask';
}

/** All that is known of one project without asking its repository. */
export interface Facts {
  today: Day;
  options: RuleOptions;
  people: People;
  snapshot: Pick<Snapshot, 'unreadable' | 'unmatched'>;
  documents: readonly Document[];
  /** Every item, except those that wait for an answer to a question. */
  items: readonly Item[];
  /** Those that are open in the document, and whose issue is not closed. */
  unfinished: readonly Item[];
  byKey: ReadonlyMap<string, Item>;
  tracked: Readonly<Record<string, Tracked>>;
}

/** What a rule needs from the repository. A look-up may cost requests, so a rule asks only when it must. */
export interface RepositoryQuery {
  tags?: boolean;
  paths?: readonly string[];
}

/** Null where nothing was asked, or the documents are in no repository. */
export interface RepositoryFacts {
  tags: readonly string[] | null;
  existing: ReadonlySet<string> | null;
}

export type RuleMatch = Omit<Finding, 'rule' | 'severity'>;

export type RuleLevel = Severity | 'off';

export interface Rule {
  name: string;
  /** Unless the configuration says otherwise. */
  severity: RuleLevel;
  needs?(facts: Facts): RepositoryQuery;
  find(facts: Facts, repository: RepositoryFacts): RuleMatch[];
}

export const quoted = (item: Item): string => `"${nameOf(item)}"`;

/** `predicate` finishes the sentence that the item's name starts. */
export function aboutItem(item: Item, predicate: string, subject: string | null = null): RuleMatch {
  return { item: item.key, path: item.path, line: item.line, message: `${quoted(item)} ${predicate}`, subject };
}

export function aboutDocument(path: string, message: string, subject: string | null = null): RuleMatch {
  return { item: null, path, line: 1, message, subject };
}

export function aboutProject(message: string, subject: string | null = null): RuleMatch {
  return { item: null, path: null, line: null, message, subject };
}
