import type { DigestSection, SectionKind } from '../../model/digest.js';
import { countOf } from '../../model/words.js';
import type { ProjectNews } from './news.js';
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
  added: figured('added'),
  'paid-off': figured('paid off'),
  dropped: figured('dropped'),
  undated: figured('with no date'),
};

export function headlineOf(sections: readonly DigestSection[], isImporting: boolean): string {
  const counts = sections.flatMap(({ kind, entries, heading }) => COUNTS[kind]?.(entries.length, heading) ?? []);
  return [...counts, ...(isImporting ? ['import in progress'] : [])].join(', ') || 'nothing is late';
}

/** `7 open items, 3 with no date, 1 snoozed`. A project that failed, or in which nothing was found, has no figures to give. */
export function totalsOf(allNews: readonly ProjectNews[]): string | null {
  const read = allNews.filter(({ project }) => project.error === null && project.items.length > 0);
  if (read.length === 0) return null;
  const sum = (count: (news: ProjectNews) => number) => read.reduce((total, news) => total + count(news), 0);
  const isPartial = allNews.some(({ project }) => project.error !== null || project.unread?.length);
  const snoozed = sum((news) => news.snoozed);
  const undated = sum((news) => news.open.filter(({ item }) => isUndated(item, news)).length);
  return [
    `${isPartial ? 'at least ' : ''}${countOf(sum(({ open }) => open.length) + snoozed, 'open item')}`,
    ...(undated > 0 ? [figured('with no date')(undated)] : []),
    ...(snoozed > 0 ? [figured('snoozed')(snoozed)] : []),
  ].join(', ');
}
