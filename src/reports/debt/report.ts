import type { Finding } from '../../model/finding.js';
import type { ProjectResult, RunResult } from '../../model/run.js';
import { countOf, listOf } from '../../model/words.js';
import { bySeverity } from '../wording.js';
import { entriesOf, type Histories, type ReportEntry, urlOf } from './entries.js';
import { seriesOf } from './series.js';
import { byProject, countViews, type ViewCounts } from './tallies.js';
import { type ProjectSeries, type Trend, trendOf } from './trend.js';
import { viewsOf } from './views.js';

export interface PlacedFinding extends Finding {
  project: string;
  url: string | null;
}

/** The state of the debt, worked out once for every format. */
export interface DebtReport extends RunResult {
  /** In the documents' order. */
  entries: ReportEntry[];
  counts: ViewCounts;
  series: ProjectSeries[];
  trend: Trend;
  /** Most severe first, less those that a target already tells. */
  findings: PlacedFinding[];
  /** What the report lacks, and why. */
  gaps: string[];
  /** The projects that may have items which the report does not count. */
  unread: string[];
}

export interface ReportSources {
  /** By project name. Each must already include the project's items as they are now. */
  histories?: Histories;
  gaps?: string[];
}

function gapsOf({ name, unread = [], error }: ProjectResult, entries: readonly ReportEntry[]): string[] {
  if (error !== null) {
    const effect = entries.length > 0 ? 'is shown as it was last read' : 'is in no count';
    return [`The last run of ${name} failed, so it ${effect}. ${error}`];
  }
  if (unread.length === 0) return [];
  const kept = entries.filter(({ presence, isOpen }) => presence === 'unread' && isOpen).length;
  const effect =
    kept > 0 ? `The report keeps ${countOf(kept, 'open item')} as last read.` : 'The counts may be too low.';
  return [`${listOf(unread, 3)} of ${name} could not be read in full. ${effect} Run "debtsync check" to see why.`];
}

export function buildReport(result: RunResult, { histories = new Map(), gaps = [] }: ReportSources = {}): DebtReport {
  const { today, projects } = result;
  const entries = entriesOf(result, histories);
  for (const entry of entries) entry.views = viewsOf(entry, today);
  const own = new Map(byProject(entries, projects));
  const series = projects.map((project) =>
    seriesOf(project, own.get(project.name) ?? [], histories.get(project.name) ?? null, today),
  );
  const findings = projects.flatMap(({ name, webUrl, findings }) =>
    findings
      .filter(({ rule }) => rule !== 'overdue' && rule !== 'due-soon')
      .map((finding) => ({ ...finding, project: name, url: urlOf(webUrl, finding) })),
  );
  return {
    today,
    projects,
    entries,
    counts: countViews(entries),
    series,
    trend: trendOf(series, today),
    findings: findings.sort(bySeverity),
    gaps: [...projects.flatMap((project) => gapsOf(project, own.get(project.name) ?? [])), ...gaps],
    unread: projects.filter(({ unread, error }) => unread?.length || error !== null).map(({ name }) => name),
  };
}
