import { addDays, addMonths, type Day } from '../model/day.js';
import type { Document, Interval } from '../model/document.js';
import { isFinished } from '../model/item.js';
import { countOf } from '../model/words.js';
import type { RuleOptions } from './rule.js';

const NAMED: Record<string, Interval> = {
  week: { days: 7 },
  month: { months: 1 },
  quarter: { months: 3 },
  year: { months: 12 },
};

export interface Review {
  /** `every 3 months`. */
  howOften: string;
  /** The last review, or else the last update. Both are null when the document gives neither. */
  lastOn: Day | null;
  dueOn: Day | null;
}

/** The document's own interval comes before the option's. A record of finished work needs no review. */
export function reviewOf({ review, updatedOn, items }: Document, { reviewEvery }: RuleOptions): Review | null {
  if (reviewEvery === 'never' || items.every(({ status }) => isFinished(status))) return null;
  const every = review?.every ?? (typeof reviewEvery === 'number' ? { days: reviewEvery } : NAMED[reviewEvery]);
  if (!every) return null;
  const lastOn = review?.reviewedOn ?? updatedOn;
  const [count, unit, add] = 'days' in every ? [every.days, 'day', addDays] : [every.months, 'month', addMonths];
  return {
    howOften: `every ${count === 1 ? unit : countOf(count, unit)}`,
    lastOn,
    dueOn: lastOn && add(lastOn, count),
  };
}

/** A date that the document gives for its next review comes before any interval. */
export const reviewDueOn = (document: Document, options: RuleOptions): Day | null =>
  document.reviewOn ?? reviewOf(document, options)?.dueOn ?? null;
