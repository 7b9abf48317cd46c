import type { Status } from '../../model/item.js';
import { countOf, figure, listOf } from '../../model/words.js';
import type { Entry } from './entries.js';
import type { DebtReport } from './report.js';
import type { Trend } from './trend.js';

export const STATUS_NAMES: Record<Status, string> = {
  open: 'Open',
  in_progress: 'In progress',
  blocked: 'Blocked',
  done: 'Done',
  dropped: 'Dropped',
};

export const NO_OWNER = 'No owner';
export const NO_PRIORITY = 'None';

export const NO_TREND =
  'No past is known yet. It shows once the git history of the documents, or their issues, go back before today.';

export const subjectOf = ({ projects }: DebtReport): string =>
  projects.length > 3 || projects.length === 0
    ? countOf(projects.length, 'project')
    : listOf(projects.map(({ name }) => name));

export function scopeOf({ entries, today }: DebtReport): string {
  const documents = new Set(entries.map(({ project, item }) => `${project}\n${item.path}`));
  return `${countOf(entries.length, 'item')} in ${countOf(documents.size, 'document')}, as of ${today}`;
}

/** `12 days late`, `today`, `in 3 days`; nothing for an item that is finished or has no target. */
export function dueOf({ daysLeft }: Entry): string {
  if (daysLeft === null) return '';
  if (daysLeft < 0) return `${countOf(-daysLeft, 'day')} late`;
  return ['today', 'tomorrow'][daysLeft] ?? `in ${countOf(daysLeft, 'day')}`;
}

const SOURCE_NAMES = { git: 'git history', issues: "the issues' dates" };

export function describeTrend({ points, sources, without }: Trend): string {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return NO_TREND;
  const change = last.open - first.open;
  const course = change === 0 ? 'the same as' : `${change > 0 ? 'up' : 'down'} from ${figure(first.open)}`;
  const origin = `From ${listOf(sources.map((source) => SOURCE_NAMES[source]))}`;
  const lack = without.length > 0 ? `; no past is known for ${listOf(without, 3)}` : '';
  return `${figure(last.open)} open, ${course} on ${first.day}. ${origin}${lack}.`;
}
