import { nameOf } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import { byUrgency, type ReportEntry } from '../debt/entries.js';
import type { DebtReport } from '../debt/report.js';
import { clean } from '../wording.js';
import type { PackedRows, PageFinding, PageItem } from './browser/data.js';
import type { PackedPage } from './browser/main.js';
import { serialize } from './browser/markup.js';
import { renderItemText } from './item-text.js';

const NOTES = {
  present: '',
  unread: 'Its document cannot be read now. This is the item as it was last read.',
  deleted: 'It is no longer in its document.',
};

function packRows<Row extends object>(rows: readonly Row[]): PackedRows<Row> {
  const columns = (Object.keys(rows[0] ?? {}) as (keyof Row)[]).map((name) => {
    const values: unknown[] = [];
    const positions = new Map<string, number>();
    const at = rows.map((row) => {
      const text = JSON.stringify(row[name]);
      if (!positions.has(text)) positions.set(text, values.push(row[name]) - 1);
      return positions.get(text);
    });
    return [name, { values, at }];
  });
  return Object.fromEntries(columns) as PackedRows<Row>;
}

function factsOf({ item, url, presence }: ReportEntry): PageItem['facts'] {
  const facts: PageItem['facts'] = [
    ['Note', NOTES[presence]],
    ['Exit criteria', item.exitCriteria.map(serialize).join('<br>')],
    ...Object.entries(item.fields).map(([name, text]): [string, string] => [name, renderItemText(text, url)]),
    ['Section', serialize(item.section.join(' › '))],
    ['Milestone', serialize(item.milestone)],
    ['Revisit when', serialize(item.revisitWhen ?? item.revisitOn)],
    ['Snoozed until', serialize(item.snoozedUntil)],
  ];
  return facts.filter(([, value]) => value !== '');
}

const rendered = new WeakMap<ReportEntry, Pick<PageItem, 'text' | 'facts'>>();

/** The slow part of a page. It is kept, so that a caller can do it ahead, a few items at a time. */
export function textsOf(entry: ReportEntry): Pick<PageItem, 'text' | 'facts'> {
  const texts = rendered.get(entry) ?? { text: renderItemText(entry.item.body, entry.url), facts: factsOf(entry) };
  rendered.set(entry, texts);
  return texts;
}

/** All that the page's script needs, as JSON that is safe inside a `<script>`. */
export function pageJson(report: DebtReport): string {
  const entries = report.entries.toSorted(byUrgency);
  const positions = new Map(entries.map((entry, index) => [entry, index]));
  const positionsOf = (some: readonly ReportEntry[]) => some.flatMap((entry) => positions.get(entry) ?? []);
  const byKey = new Map<string, number>();

  const items = entries.map((entry, index): PageItem => {
    const {
      item,
      project,
      presence,
      views,
      priority,
      owners,
      addedOn,
      knownSince,
      closedOn,
      section,
      target,
      daysLeft,
    } = entry;
    if (presence === 'present') byKey.set(`${project}\n${item.key}`, index);
    const isDeleted = presence === 'deleted' && item.status !== 'done';
    return {
      project,
      views,
      priority,
      owners,
      addedOn,
      knownSince,
      closedOn,
      section,
      target,
      daysLeft,
      anchor: hashOf(`${project}\n${item.key}\n${presence === 'present' ? '' : `${item.title}${closedOn}`}`),
      id: item.id,
      title: item.title,
      path: item.path,
      line: item.line,
      status: entry.awaitsAnswer ? 'unsure' : isDeleted ? 'deleted' : item.status,
      issueRef: item.issue?.ref ?? null,
      issueUrl: item.issue?.url ?? null,
      ...textsOf(entry),
      waitsFor: positionsOf(entry.waitsFor),
      holdsUp: positionsOf(entry.holdsUp),
      findings: [],
    };
  });
  const findings = report.findings.map(
    ({ project, rule, severity, path, line, message, item: key }, index): PageFinding => {
      const at = byKey.get(`${project}\n${key}`) ?? null;
      const item = items[at ?? -1];
      item?.findings.push(index);
      const opening = item && `"${nameOf(item)}" `;
      const isNamed = opening !== undefined && message.startsWith(opening);
      return {
        project,
        rule,
        severity,
        path,
        line,
        item: at,
        isNamed,
        message: isNamed ? message.slice(opening.length) : message,
      };
    },
  );
  const page: PackedPage = {
    today: report.today,
    projects: report.series.map((series, index) => ({
      ...series,
      webUrl: report.projects[index]?.webUrl ?? null,
      hasIssues: Object.keys(report.projects[index]?.tracked ?? {}).length > 0,
      isUnread: report.unread.includes(series.name),
    })),
    items: packRows(items),
    findings: packRows(findings),
  };
  return JSON.stringify(page, (_, value: unknown) => (typeof value === 'string' ? clean(value) : value)).replaceAll(
    '<',
    '\\u003c',
  );
}
