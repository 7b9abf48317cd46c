import { addDays, type Day, daysBetween } from '../../model/day.js';
import { isFinished } from '../../model/item.js';
import { dueOn, type ProjectResult, targetOf } from '../../model/run.js';

/** One version of a project's documents: for each item that was open, its target. */
export interface PastDebt {
  day: Day;
  targets: (Day | null)[];
}

export interface TrendPoint {
  day: Day;
  open: number;
  overdue: number;
}

export interface Trend {
  sources: ('git' | 'issues')[];
  /** Projects with no past to show, which no point counts. */
  without: string[];
  /** Oldest first, ending today. A count holds until the next point. Empty when nothing is known of the past. */
  points: TrendPoint[];
}

interface Series {
  source: Trend['sources'][number];
  /** The days on which items came or went. */
  days: Day[];
  targetsOn(day: Day): (Day | null)[];
}

const MAX_POINTS = 120;

function fromGit({ items, tracked }: ProjectResult, past: readonly PastDebt[], today: Day): Series {
  // Today is taken from the files as they are, committed or not, so that the line ends at the headline count.
  const open = items.filter(({ status }) => !isFinished(status));
  const versions = [...past, { day: today, targets: open.map((item) => dueOn(item, tracked)) }];
  return {
    source: 'git',
    days: versions.map(({ day }) => day),
    targetsOn: (day) => versions.findLast((version) => version.day <= day)?.targets ?? [],
  };
}

/** An issue does not tell what its target used to be, so today's stands for the past too. */
function fromIssues({ items, tracked }: ProjectResult): Series {
  const spans = items.flatMap((item) => {
    const issue = tracked[item.key];
    return issue ? { from: issue.createdOn, until: issue.closedOn, target: targetOf(item, tracked) } : [];
  });
  return {
    source: 'issues',
    days: spans.flatMap(({ from, until }) => (until === null ? [from] : [from, until])),
    targetsOn: (day) =>
      spans.filter(({ from, until }) => from <= day && (until === null || until > day)).map(({ target }) => target),
  };
}

function seriesOf(project: ProjectResult, history: readonly PastDebt[], today: Day): Series | null {
  const past = history.filter(({ day }) => day < today);
  const [git, issues] = [fromGit(project, past, today), fromIssues(project)];
  // A shallow clone has one version, and the issues then know more.
  const candidates = past.length > 1 ? [git] : [issues, git];
  return candidates.find(({ days }) => days.some((day) => day < today)) ?? null;
}

function evenlySpaced(first: Day, last: Day): Day[] {
  const span = daysBetween(first, last);
  const steps = Math.min(span, MAX_POINTS - 1);
  return Array.from({ length: steps + 1 }, (_, step) => addDays(first, Math.round((step * span) / steps)));
}

/** `histories` is by project name, oldest first. */
export function trendOf(
  projects: readonly ProjectResult[],
  histories: ReadonlyMap<string, readonly PastDebt[]>,
  today: Day,
): Trend {
  const found = projects.map((project) => seriesOf(project, histories.get(project.name) ?? [], today));
  const series = found.filter((each) => each !== null);
  const [first] = series.flatMap(({ days }) => days).sort();
  // Targets pass on days when nothing is committed, so the calendar is sampled, not the commits.
  const points = (first === undefined ? [] : evenlySpaced(first, today)).map((day) => {
    const targets = series.flatMap((each) => each.targetsOn(day));
    return { day, open: targets.length, overdue: targets.filter((target) => target !== null && target < day).length };
  });
  return {
    sources: [...new Set(series.map(({ source }) => source))],
    without: projects.filter((_, index) => found[index] === null).map(({ name }) => name),
    points,
  };
}
