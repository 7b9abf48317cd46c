import type { Day } from '../../../model/day.js';
import type { Severity } from '../../../model/finding.js';
import { documentUrl } from '../../../model/source.js';
import type { STATUS_NAMES } from '../../debt/phrases.js';
import { type CountedItem, countViews, type ViewCounts } from '../../debt/tallies.js';
import { type ProjectSeries, type Trend, trendOf } from '../../debt/trend.js';

export interface PageItem extends CountedItem {
  /** Names the item in an address, and stays the same from report to report. */
  anchor: string;
  id: string | null;
  title: string;
  path: string;
  /** 0 for an item that is not in its document now. */
  line: number;
  status: keyof typeof STATUS_NAMES;
  section: string;
  target: Day | null;
  daysLeft: number | null;
  issueRef: string | null;
  issueUrl: string | null;
  /** HTML: the item's text, and each of its other values under a label. */
  text: string;
  facts: [label: string, html: string][];
  /** Positions in the page's `items` and `findings`. */
  waitsFor: number[];
  holdsUp: number[];
  findings: number[];
}

export interface PageFinding {
  project: string;
  rule: string;
  severity: Severity;
  path: string | null;
  line: number | null;
  /** Its item's position. The message then lacks the item's name, if `isNamed`. */
  item: number | null;
  isNamed: boolean;
  message: string;
}

export interface PageProject extends ProjectSeries {
  webUrl: string | null;
  isUnread: boolean;
  /** Without them, drift is not known. */
  hasIssues: boolean;
}

export interface PageData {
  today: Day;
  projects: PageProject[];
  /** The most urgent first. */
  items: PageItem[];
  findings: PageFinding[];
}

/** Rows by column, with each distinct value once. Ten thousand rows would otherwise be mostly repeated names. */
export type PackedRows<Row> = { [Name in keyof Row]: { values: Row[Name][]; at: number[] } };

export function unpackRows<Row>(packed: PackedRows<Row>): Row[] {
  const columns = Object.entries<{ values: unknown[]; at: number[] }>(packed);
  return (columns[0]?.[1].at ?? []).map(
    (_, row) => Object.fromEntries(columns.map(([name, { values, at }]) => [name, values[at[row] ?? 0]])) as Row,
  );
}

/** The part of the report that is shown: one project, or all. */
export interface PageScope {
  data: PageData;
  /** Empty for all. */
  project: string;
  projects: PageProject[];
  items: PageItem[];
  counts: ViewCounts;
  trend: Trend;
}

export function scopeTo(data: PageData, project: string): PageScope {
  const projects = data.projects.filter(({ name }) => project === '' || name === project);
  const items = data.items.filter((item) => project === '' || item.project === project);
  return { data, project, projects, items, counts: countViews(items), trend: trendOf(projects, data.today) };
}

export function placeUrl(
  { projects }: PageData,
  { project, path, line }: Pick<PageFinding, 'project' | 'path' | 'line'>,
): string | null {
  const webUrl = projects.find(({ name }) => name === project)?.webUrl;
  return webUrl && path ? documentUrl(webUrl, path, line ? { line } : { anchor: null }) : null;
}
