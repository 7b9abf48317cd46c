import { REPORT_MARK } from '../../model/document.js';
import { abridge } from '../../model/group.js';
import { nameOf } from '../../model/item.js';
import { figure } from '../../model/words.js';
import { escapeMarkdown, markdownLink, markdownTable } from '../markdown-syntax.js';
import { outlineFindings } from '../run-outline.js';
import { placeOf } from '../wording.js';
import { byPriority, byTarget, byUrgency, type ReportEntry } from './entries.js';
import { dueOf, HEADLINES, NO_OWNER, NO_PRIORITY, STATUS_NAMES, scopeOf, subjectOf, VIEW_LABELS } from './phrases.js';
import type { DebtReport } from './report.js';
import { byProject, compareRow, inView, overdueByOwner } from './tallies.js';
import { describeTrend, type Trend } from './trend.js';

const FINDINGS_SHOWN = 20;
const WAITING_SHOWN = 10;
const BARS = '▁▂▃▄▅▆▇█';
const SPARKLINE_WIDTH = 40;

const linkTo = ({ item, url }: ReportEntry): string => markdownLink(nameOf(item), url);

/** Each bar is the highest count of its days, so that no peak is lost. Days that are not known in full get none. */
function sparkline(trend: Trend): string {
  const points = trend.points.filter(({ unknown }) => !unknown);
  if (points.length < 2) return '';
  const width = Math.min(SPARKLINE_WIDTH, points.length);
  const highest = Math.max(1, ...points.map(({ open }) => open));
  const bars = Array.from({ length: width }, (_, step) => {
    const days = points.slice(
      Math.floor((step * points.length) / width),
      Math.floor(((step + 1) * points.length) / width),
    );
    const open = Math.max(...days.map((point) => point.open));
    return BARS[Math.round((open / highest) * (BARS.length - 1))];
  });
  return `${bars.join('')}\n\n`;
}

function itemTable(entries: readonly ReportEntry[], { projects }: DebtReport): string {
  const rows = entries.map((entry) => {
    const { item, project, owners, target, url } = entry;
    return [
      projects.length > 1 ? escapeMarkdown(project) : '',
      item.priority ?? '',
      linkTo(entry),
      item.status === 'open' ? '' : STATUS_NAMES[item.status],
      escapeMarkdown(owners.join(', ')),
      target
        ? `${target} (${entry.views.includes('drifted') && !entry.views.includes('overdue') ? 'drifted' : dueOf(entry) || 'issue closed'})`
        : '',
      item.issue ? markdownLink(item.issue.ref, item.issue.url) : '',
      url ? '' : escapeMarkdown(placeOf(item)),
    ];
  });
  const headings = ['Project', 'Priority', 'Item', 'Status', 'Owner', 'Target', 'Issue', 'Where'];
  return rows.length > 0 ? markdownTable(headings, rows) : '';
}

function projectTable({ entries, projects, series, today }: DebtReport): string {
  const rows = byProject(entries, projects).map(([name, own], index) => {
    const { open, overdue, drifted, added, paid, oldest } = compareRow(own, today);
    // A zero that is not known stays blank.
    const hasIssues = Object.keys(projects[index]?.tracked ?? {}).length > 0;
    const hasPast = (series[index]?.completeFor ?? 30) >= 30;
    const counts = [figure(open), figure(overdue), hasIssues ? figure(drifted) : ''];
    const changes = [added, paid].map((count) => (hasPast || count > 0 ? figure(count) : ''));
    return [escapeMarkdown(name), ...counts, ...changes, oldest?.knownSince ?? ''];
  });
  const headings = [
    'Project',
    'Open',
    'Overdue',
    'Drifted',
    'Added in 30 days',
    'Paid in 30 days',
    'Oldest open since',
  ];
  return rows.length > 1 ? markdownTable(headings, rows) : '';
}

function ownerTable({ entries }: DebtReport): string {
  const { priorities, owners } = overdueByOwner(entries);
  const rows = owners.map(({ owner, counts, total }) => [
    owner === null ? `*${NO_OWNER}*` : escapeMarkdown(owner),
    ...[...counts, total].map((count) => (count > 0 ? figure(count) : '')),
  ]);
  const headings = ['Owner', ...priorities.map((priority) => priority ?? NO_PRIORITY), 'Total'];
  return rows.length > 0 ? markdownTable(headings, rows) : '';
}

function dependencyTable({ entries }: DebtReport): string {
  const blockers = entries
    .filter(({ holdsUp }) => holdsUp.length > 0)
    .sort((a, b) => b.holdsUp.length - a.holdsUp.length || byUrgency(a, b));
  const rows = blockers.map((blocker) => {
    const { shown, rest } = abridge(blocker.holdsUp, WAITING_SHOWN);
    const waiting = [...shown.map(linkTo), ...(rest > 0 ? [`and ${figure(rest)} more`] : [])];
    return [linkTo(blocker), dueOf(blocker), waiting.join('; ')];
  });
  return rows.length > 0 ? markdownTable(['Item', 'Due', 'Holds up'], rows) : '';
}

function findingTable({ findings, projects }: DebtReport): string {
  const rows = outlineFindings(findings, FINDINGS_SHOWN).flatMap(({ rule, shown, rest }) => [
    ...shown.map((finding) => [
      finding.severity,
      rule,
      projects.length > 1 ? escapeMarkdown(finding.project) : '',
      markdownLink(placeOf(finding), finding.url),
      escapeMarkdown(finding.message),
    ]),
    ...(rest > 0 ? [['', rule, '', '', `… and ${figure(rest)} more`]] : []),
  ]);
  return rows.length > 0 ? markdownTable(['Severity', 'Rule', 'Project', 'Where', 'Finding'], rows) : '';
}

/** Every open item is in exactly one of the three lists. A section with nothing to say is left out. */
export function renderMarkdown(report: DebtReport): string {
  const { counts, trend, entries, gaps } = report;
  const upcoming = entries.filter((entry) => entry.isOpen && entry.target !== null && !entry.views.includes('overdue'));
  const places = inView(entries, 'all').map(({ project, item }) => ({ project, path: item.path }));
  const headlines = HEADLINES.filter((name) => counts[name] > 0 || (name !== 'drifted' && name !== 'unsure'));
  const sections = {
    'Open debt over time': trend.points.length > 0 && `${sparkline(trend)}${escapeMarkdown(describeTrend(trend))}`,
    'By project': projectTable(report),
    'Overdue by owner and priority': ownerTable(report),
    Overdue: itemTable(inView(entries, 'overdue').sort(byUrgency), report),
    'Upcoming targets': itemTable(
      upcoming.sort((a, b) => byTarget(a, b) || byPriority(a, b)),
      report,
    ),
    'Open with no target': itemTable(inView(entries, 'undated').sort(byPriority), report),
    Dependencies: dependencyTable(report),
    Findings: findingTable(report),
  };
  return [
    REPORT_MARK,
    `# Technical debt: ${escapeMarkdown(subjectOf(report.projects))}`,
    `${scopeOf(places, report.today)}.`,
    ...gaps.map((gap) => `> ${escapeMarkdown(gap)}`),
    markdownTable(
      headlines.map((name) => VIEW_LABELS[name]),
      [headlines.map((name) => figure(counts[name]))],
    ),
    ...Object.entries(sections).flatMap(([heading, text]) => (text ? [`## ${heading}`, text] : [])),
  ].join('\n\n');
}
