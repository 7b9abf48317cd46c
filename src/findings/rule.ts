import type { Day } from '../model/day.js';
import type { Document } from '../model/document.js';
import type { Finding, Severity } from '../model/finding.js';
import { type Item, nameOf } from '../model/item.js';
import type { People } from '../model/people.js';
import type { Tracked } from '../model/run.js';
import type { Snapshot } from '../model/source.js';

export const REQUIRABLE = ['owner', 'target', 'priority', 'exitCriteria'] as const;
export type Requirable = (typeof REQUIRABLE)[number];

export interface Thresholds {
  require: readonly Requirable[];
  dueSoonDays: number;
  staleAfterDays: number;
  maxSlips: number;
}

/** All that is known of one project without asking its repository. */
export interface Facts {
  today: Day;
  options: Thresholds;
  people: People;
  snapshot: Pick<Snapshot, 'unreadable' | 'unmatched'>;
  documents: readonly Document[];
  items: readonly Item[];
  unfinished: readonly Item[];
  byKey: ReadonlyMap<string, Item>;
  tracked: Readonly<Record<string, Tracked>>;
}

/** What a rule needs to hear from the repository. Asking may cost requests, so a rule asks only when it must. */
export interface Question {
  tags?: boolean;
  paths?: readonly string[];
}

/** Null where nothing was asked, or the documents are in no repository. */
export interface Answers {
  tags: readonly string[] | null;
  existing: ReadonlySet<string> | null;
}

export type Observation = Omit<Finding, 'rule' | 'severity'>;

export type Setting = Severity | 'off';

export interface Rule {
  name: string;
  /** Unless the configuration says otherwise. */
  severity: Setting;
  ask?(facts: Facts): Question;
  find(facts: Facts, answers: Answers): Observation[];
}

export const quoted = (item: Item): string => `"${nameOf(item)}"`;

/** `predicate` finishes the sentence that the item's name starts. */
export function aboutItem(item: Item, predicate: string, subject: string | null = null): Observation {
  return { item: item.key, path: item.path, line: item.line, message: `${quoted(item)} ${predicate}`, subject };
}

export function aboutDocument(path: string, message: string, subject: string | null = null): Observation {
  return { item: null, path, line: 1, message, subject };
}

export function aboutProject(message: string, subject: string | null = null): Observation {
  return { item: null, path: null, line: null, message, subject };
}
