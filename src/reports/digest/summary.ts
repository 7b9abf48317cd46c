import type { DigestSection, SectionKind } from '../../model/digest.js';
import { countOf } from '../../model/words.js';
import type { Review } from './review.js';
import { isUndated } from './sections.js';

const figured = (words: string) => (count: number) => countOf(count, words, words);

const COUNTS: Partial<Record<SectionKind, (count: number, heading: string) => string>> = {
  alerts: (count) => countOf(count, 'problem needs attention', 'problems need attention'),
  recovered: (count) => countOf(count, 'problem is over', 'problems are over'),
  overdue: (count, heading) => figured(heading.toLowerCase())(count),
  drift: figured('drifted'),
  upcoming: figured('coming up'),
  findings: figured('worth a look'),
  'still-late': figured('still late'),
  unsettled: figured('still unsettled'),
  'paid-off': figured('paid off'),
  undated: figured('with no date'),
};

export function headlineOf(sections: readonly DigestSection[], isImporting: boolean): string {
  const counts = sections.flatMap(({ kind, entries, heading }) => COUNTS[kind]?.(entries.length, heading) ?? []);
  return [...counts, ...(isImporting ? ['import in progress'] : [])].join(', ') || 'nothing is late';
}

/** `7 open items, 3 with no date, 1 snoozed`. A project that failed, or in which nothing was found, has no figures to give. */
export function totalsOf(reviews: readonly Review[]): string | null {
  const read = reviews.filter(({ project }) => project.error === null && project.items.length > 0);
  if (read.length === 0) return null;
  const sum = (count: (review: Review) => number) => read.reduce((total, review) => total + count(review), 0);
  const snoozed = sum((review) => review.snoozed);
  const undated = sum((review) => review.open.filter(({ item }) => isUndated(item, review)).length);
  return [
    countOf(sum(({ open }) => open.length) + snoozed, 'open item'),
    ...(undated > 0 ? [figured('with no date')(undated)] : []),
    ...(snoozed > 0 ? [figured('snoozed')(snoozed)] : []),
  ].join(', ');
}
