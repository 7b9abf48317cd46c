// This file also runs in the report's page: see html/script.ts.
import type { Day } from '../../model/day.js';
import { groupBy } from '../../model/group.js';
import type { DailyCount } from '../../model/history.js';
import { figure, listOf } from '../../model/words.js';

export const SOURCE_NAMES = { git: 'git history', snapshots: 'daily snapshots', issues: "the issues' dates" };

/** One project's counts. Each holds until the next; the last is today's. */
export interface ProjectSeries {
  name: string;
  sources: (keyof typeof SOURCE_NAMES)[];
  steps: [daysAgo: number, open: number, overdue: number][];
  /** For how many days back the counts are of all its items. Null if for ever. */
  completeFor: number | null;
  /** Why that is so. */
  cutShort: string | null;
}

export interface TrendPoint extends DailyCount {
  /** How many projects' counts are missing or incomplete on this day, if any are. */
  unknown?: number;
}

export interface Trend {
  sources: ProjectSeries['sources'];
  /** Projects with no past to show, which count only today. */
  without: string[];
  /** What is not known, and why. */
  notes: string[];
  /** One for each day, ending today. Empty when nothing is known of the past. */
  points: TrendPoint[];
}

export const dayBefore = (day: Day, days: number): Day =>
  new Date(Date.parse(day) - days * 864e5).toISOString().slice(0, 10);

export const ageOf = ({ steps }: ProjectSeries): number => steps[0]?.[0] ?? 0;

/** The project's counts for each of the last `days` days and today. Before its first step they are zero. */
export function dailyCounts({ steps }: ProjectSeries, days: number): ProjectSeries['steps'] {
  let at = -1;
  return Array.from({ length: days + 1 }, (_, index) => {
    while ((steps[at + 1]?.[0] ?? -1) >= days - index) at += 1;
    return steps[at] ?? [days, 0, 0];
  });
}

export function trendOf(all: readonly ProjectSeries[], today: Day): Trend {
  const days = Math.max(0, ...all.map(ageOf));
  const points = Array.from(
    { length: days > 0 ? days + 1 : 0 },
    (_, index): TrendPoint => ({ day: dayBefore(today, days - index), open: 0, overdue: 0 }),
  );
  for (const series of all) {
    const counts = dailyCounts(series, days);
    points.forEach((point, index) => {
      point.open += counts[index]?.[1] ?? 0;
      point.overdue += counts[index]?.[2] ?? 0;
      if (days - index > (series.completeFor ?? days)) point.unknown = (point.unknown ?? 0) + 1;
    });
  }
  const without = all.filter((series) => ageOf(series) === 0).map(({ name }) => name);
  const causes = groupBy(all, ({ cutShort }) => cutShort);
  const notes = [...causes].flatMap(([cause, alike]) => {
    if (cause === null) return [];
    const whose =
      all.length > 1
        ? ` of ${listOf(
            alike.map(({ name }) => name),
            3,
          )}`
        : '';
    const day = dayBefore(today, Math.min(...alike.map(({ completeFor }) => completeFor ?? 0)));
    return `The history${whose} is incomplete before ${day === today ? 'today' : day}: ${cause}.`;
  });
  return { sources: [...new Set(all.flatMap(({ sources }) => sources))], without, notes, points };
}

/** Today is compared only with a day on which every project is counted in full. */
export function describeTrend({ points, sources, notes }: Trend): string {
  const [first, last] = [points.find(({ unknown }) => !unknown), points.at(-1)];
  if (!first || !last) {
    return [
      'No past is known yet. It shows once git history, daily snapshots or issues go back before today.',
      ...notes,
    ].join(' ');
  }
  const change = last.open - first.open;
  const course = change === 0 ? 'the same as' : `${change > 0 ? 'up' : 'down'} from ${figure(first.open)}`;
  const summary = `${figure(last.open)} open${first === last ? '' : `, ${course} on ${first.day}`}.`;
  return [summary, `From ${listOf(sources.map((source) => SOURCE_NAMES[source]))}.`, ...notes].join(' ');
}
