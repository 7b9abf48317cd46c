import { REPORT_MARK } from '../../model/document.js';
import { abridge } from '../../model/group.js';
import { nameOf } from '../../model/item.js';
import { figure } from '../../model/words.js';
import { escapeMarkdown, markdownLink, markdownTable } from '../markdown-syntax.js';
import { outlineFindings } from '../run-outline.js';
import { placeOf } from '../wording.js';
import { byPriority, type Entry } from './entries.js';
import { describeTrend, dueOf, NO_OWNER, NO_PRIORITY, STATUS_NAMES, scopeOf, subjectOf } from './phrases.js';
import type { DebtReport } from './report.js';
import type { Trend } from './trend.js';
import { HEADLINES, VIEWS } from './views.js';

const FINDINGS_SHOWN = 20;
const WAITING_SHOWN = 10;
const BARS = '▁▂▃▄▅▆▇█';
const SPARKLINE_WIDTH = 40;

const linkTo = ({ item, url }: Entry): string => markdownLink(nameOf(item), url);

function sparkline({ points }: Trend): string {
  const width = Math.min(SPARKLINE_WIDTH, points.length);
  const highest = Math.max(1, ...points.map(({ open }) => open));
  const bars = Array.from({ length: width }, (_, step) => {
    const open = points[Math.round((step * (points.length - 1)) / (width - 1))]?.open ?? 0;
    return BARS[Math.round((open / highest) * (BARS.length - 1))];
  });
  return bars.join('');
}

function itemTable(entries: readonly Entry[], { projects }: DebtReport): string {
  const rows = entries.map((entry) => {
    const { item, project, owners, target, url } = entry;
    return [
      projects.length > 1 ? escapeMarkdown(project) : '',
      item.priority ?? '',
      linkTo(entry),
      item.status === 'open' ? '' : STATUS_NAMES[item.status],
      escapeMarkdown(owners.join(', ')),
      target ? `${target} (${dueOf(entry)})` : '',
      item.issue ? markdownLink(item.issue.ref, item.issue.url) : '',
      url ? '' : escapeMarkdown(placeOf(item)),
    ];
  });
  const headings = ['Project', 'Priority', 'Item', 'Status', 'Owner', 'Target', 'Issue', 'Where'];
  return rows.length > 0 ? markdownTable(headings, rows) : '';
}

function ownerTable({ overdueByOwner: { priorities, owners } }: DebtReport): string {
  const rows = owners.map(({ owner, counts, total }) => [
    owner === null ? `*${NO_OWNER}*` : escapeMarkdown(owner),
    ...[...counts, total].map((count) => (count > 0 ? figure(count) : '')),
  ]);
  const headings = ['Owner', ...priorities.map((priority) => priority ?? NO_PRIORITY), 'Total'];
  return rows.length > 0 ? markdownTable(headings, rows) : '';
}

function dependencyTable({ blockers }: DebtReport): string {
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
  const undated = entries.filter((entry) => VIEWS.undated.holds(entry)).sort(byPriority);
  const sections = {
    'Open debt over time': trend.points.length > 0 && `${sparkline(trend)}\n\n${escapeMarkdown(describeTrend(trend))}`,
    'Overdue by owner and priority': ownerTable(report),
    Overdue: itemTable(report.overdue, report),
    'Upcoming targets': itemTable(report.upcoming, report),
    'Open with no target': itemTable(undated, report),
    Dependencies: dependencyTable(report),
    Findings: findingTable(report),
  };
  return [
    REPORT_MARK,
    `# Technical debt: ${escapeMarkdown(subjectOf(report))}`,
    `${scopeOf(report)}.`,
    ...gaps.map((gap) => `> ${escapeMarkdown(gap)}`),
    markdownTable(
      HEADLINES.map((name) => VIEWS[name].label),
      [HEADLINES.map((name) => figure(counts[name]))],
    ),
    ...Object.entries(sections).flatMap(([heading, text]) => (text ? [`## ${heading}`, text] : [])),
  ].join('\n\n');
}
