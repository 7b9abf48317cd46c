import { clean } from '../wording.js';
import { daysOverdue, type ReportEntry } from './entries.js';
import type { DebtReport } from './report.js';
import { inView } from './tallies.js';

type CsvCell = string | number | null | undefined;

const COLUMNS: Record<string, (entry: ReportEntry) => CsvCell> = {
  project: ({ project }) => project,
  key: ({ item }) => item.key,
  id: ({ item }) => item.id,
  title: ({ item }) => item.title,
  status: ({ item }) => item.status,
  priority: ({ item }) => item.priority,
  owners: ({ item }) => item.owners.join(', '),
  target: ({ target }) => target,
  days_overdue: (entry) => daysOverdue(entry) || null,
  revisit_on: ({ item }) => item.revisitOn,
  closed_on: ({ closedOn }) => closedOn,
  milestone: ({ item }) => item.milestone,
  section: ({ item }) => item.section.join(' > '),
  depends_on: ({ item }) => item.dependsOn.join(', '),
  findings: ({ findings }) => [...new Set(findings.map(({ rule }) => rule))].join(', '),
  path: ({ item }) => item.path,
  line: ({ item }) => item.line,
  url: ({ url }) => url,
  issue: ({ item }) => item.issue?.ref,
  issue_url: ({ item }) => item.issue?.url,
};

/**
 * Where a spreadsheet would start a formula, quoted or not. Where the comma is the decimal mark it splits cells at
 * semicolons, and East Asian editions obey the full-width signs too.
 */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cellOf(value: CsvCell): string {
  const text = clean(String(value ?? '')).replace(FORMULA, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** RFC 4180: a row for each item, in the documents' order. */
export function renderCsv({ entries }: DebtReport): string {
  const readers = Object.values(COLUMNS);
  const rows = [
    Object.keys(COLUMNS),
    ...inView(entries, 'all').map((entry) => readers.map((read) => cellOf(read(entry)))),
  ];
  return rows.map((row) => `${row.join(',')}\r\n`).join('');
}
