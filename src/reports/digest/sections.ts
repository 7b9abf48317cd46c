import type { Day } from '../../model/day.js';
import type { DigestEntry, DigestSection, SectionKind } from '../../model/digest.js';
import { SEVERITIES } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import type { Item } from '../../model/item.js';
import type { People } from '../../model/people.js';
import { isIssueClosed, targetOf } from '../../model/run.js';
import { countOf, figure, listOf } from '../../model/words.js';
import { earliest, recordedOn } from '../item-dates.js';
import type { Alerts } from './alerts.js';
import { findingEntry, itemEntry, type LineContext, plainEntry } from './lines.js';
import { countIn } from './memory.js';
import type { NotedFinding, ProjectNews } from './news.js';

const MOST_LINES = 20;
/** For what the channel has seen before, or need not act on. */
const FEW_LINES = 5;
const LINES_PER_RULE = 3;

/** Where news of each rule goes. Any other rule's goes under `findings`. */
const SECTION_OF_RULE: Readonly<Record<string, SectionKind>> = {
  overdue: 'overdue',
  drift: 'drift',
  conflict: 'drift',
  removed: 'drift',
  'auto-closed': 'drift',
  'issue-gone': 'drift',
  'due-soon': 'upcoming',
  'revisit-due': 'upcoming',
  'review-due': 'upcoming',
  unblocked: 'upcoming',
};

export interface SectionsInput {
  allNews: readonly ProjectNews[];
  /** The projects whose reminder is due. */
  reminded: ReadonlySet<ProjectNews>;
  alerts: Alerts;
  people: People;
  /** Whether the channel lists what is open, and not only findings under some rules. */
  listsUndated: boolean;
}

type ListedFinding = NotedFinding & { context: LineContext };

const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** `~` sorts after every priority and day. */
const byUrgency = ({ item: a }: DigestEntry, { item: b }: DigestEntry): number =>
  compare(a?.priority ?? '~', b?.priority ?? '~') || compare(a?.target ?? '~', b?.target ?? '~');

/** By rule, most severe first. When not all fit, a few of each rule lead, so that a thousand of one hide no other. */
function listFindings(findings: readonly ListedFinding[]): DigestEntry[] {
  const rank = ({ finding }: ListedFinding) => SEVERITIES.indexOf(finding.severity);
  const byRule = groupBy(
    findings.toSorted((a, b) => rank(a) - rank(b)),
    ({ finding }) => finding.rule,
  );
  const lists = [...byRule.values()].map((alike) =>
    alike.map(({ context, finding, item }) => findingEntry(context, finding, item)).sort(byUrgency),
  );
  if (findings.length <= MOST_LINES) return lists.flat();
  return [
    ...lists.flatMap((list) => list.slice(0, LINES_PER_RULE)),
    ...lists.flatMap((list) => list.slice(LINES_PER_RULE)),
  ];
}

/** The earliest day on which the document, the tracker or a digest is known to have had the item. */
function knownSince(item: Item, { project }: ProjectNews, firstSeen: Day): Day {
  return earliest([firstSeen, project.tracked[item.key]?.createdOn, recordedOn(item)]) ?? firstSeen;
}

export const isUndated = (item: Item, { project }: ProjectNews): boolean =>
  targetOf(item, project.tracked) === null && item.revisitOn === null && !isIssueClosed(item, project.tracked);

function listUndated(news: ProjectNews, context: LineContext): { since: Day; entry: DigestEntry }[] {
  return news.open
    .filter(({ item }) => isUndated(item, news))
    .map(({ item, since: firstSeen }) => {
      const since = knownSince(item, news, firstSeen);
      const notes = [
        since < news.today && `open since ${since}`,
        item.revisitWhen && `revisit when: ${item.revisitWhen}`,
      ];
      return { since, entry: itemEntry(context, item, notes.filter(Boolean).join('; ')) };
    });
}

const listFinished =
  (status: 'done' | 'dropped') =>
  ({ finished, removed }: ProjectNews, context: LineContext): DigestEntry[] => [
    ...finished.filter((item) => item.status === status).map((item) => itemEntry(context, item, '')),
    ...removed.filter((item) => item.status === status).map(({ title, issue }) => plainEntry(context, title, issue)),
  ];

const listAdded = ({ added }: ProjectNews, context: LineContext) => added.map((item) => itemEntry(context, item, ''));

/** `7 added: A, B, C, D, E and 2 more`, over all the projects whose reminder is due. */
function listPeriod(reminded: readonly ProjectNews[]): DigestEntry[] {
  const lines = (['added', 'paid'] as const).map((kind) => {
    const changed = reminded.filter(({ known }) => known[kind]?.count);
    const count = changed.reduce((sum, { known }) => sum + (known[kind]?.count ?? 0), 0);
    const { names } = countIn(
      undefined,
      changed.flatMap(({ known }) => known[kind]?.names ?? []),
    );
    const rest = count > names.length ? [`${figure(count - names.length)} more`] : [];
    const line = [
      { text: `${figure(count)} ${kind === 'paid' ? 'paid off' : kind}`, strong: true },
      ...(count > 0 ? [{ text: `: ${listOf([...names, ...rest], names.length + 1)}` }] : []),
    ];
    return { line, projects: changed.map(({ project }) => project.name), rule: null, item: null };
  });
  return lines.some(({ projects }) => projects.length > 0) ? lines : [];
}

export const isImporting = ({ project }: ProjectNews): boolean =>
  project.error === null && project.changes.some(({ outcome }) => outcome === 'planned');

function listProgress(news: ProjectNews, context: LineContext): DigestEntry[] {
  const { changes, pullRequestUrl } = news.project;
  const made = changes.filter(({ outcome }) => outcome === 'applied').length;
  const total = made + changes.filter(({ outcome }) => outcome === 'planned').length;
  const count = `${figure(made)} of ${countOf(total, 'change')} made`;
  const offer = "A pull request brings the tracker's changes into the documents.";
  return [
    ...(isImporting(news)
      ? [plainEntry(context, `Import in progress: ${count}. The rest follow as rate limits allow.`)]
      : []),
    ...(pullRequestUrl ? [plainEntry(context, offer, { ref: 'Review it', url: pullRequestUrl })] : []),
  ];
}

/** News first, then what is still late, then what was paid off. Empty sections are left out. */
export function sectionsOf({ allNews, reminded, alerts, people, listsUndated }: SectionsInput): DigestSection[] {
  const contextOf = ({ project, today }: ProjectNews, notifies = false): LineContext => ({
    project,
    today,
    namesProject: allNews.length > 1,
    people: notifies ? people : {},
  });
  // An owner is notified of news, and of what is late with each reminder; never because someone else has news.
  const findings = allNews.flatMap((news) =>
    news.findings.map((noted) => {
      const isLate = noted.finding.rule === 'overdue';
      const older = isLate ? 'still-late' : reminded.has(news) ? 'unsettled' : null;
      const kind = noted.isNews ? (SECTION_OF_RULE[noted.finding.rule] ?? 'findings') : older;
      return { ...noted, kind, news, context: contextOf(news, noted.isNews || (isLate && reminded.has(news))) };
    }),
  );
  const byKind = groupBy(findings, ({ kind }) => kind);
  const section = (kind: SectionKind, heading: string, most: number, entries?: DigestEntry[]): DigestSection => ({
    kind,
    heading,
    most,
    entries: entries ?? listFindings(byKind.get(kind) ?? []),
  });
  const undated = (listsUndated ? [...reminded] : [])
    .flatMap((news) => listUndated(news, contextOf(news)))
    .sort((a, b) => compare(a.since, b.since) || byUrgency(a.entry, b.entry));
  const listAll = (list: typeof listProgress) => allNews.flatMap((news) => list(news, contextOf(news))).sort(byUrgency);
  const isIntroduction = byKind.get('overdue')?.some(({ news }) => news.isFirst);

  return [
    section('alerts', 'Needs attention', MOST_LINES, [...alerts.begun, ...alerts.standing]),
    section('recovered', 'Back to normal', MOST_LINES, alerts.ended),
    section('overdue', isIntroduction ? 'Overdue' : 'Newly overdue', MOST_LINES),
    section('drift', 'Drift between document and tracker', MOST_LINES),
    section('upcoming', 'Coming up', MOST_LINES),
    section('findings', 'Worth a look', MOST_LINES),
    section('still-late', 'Still late', reminded.size > 0 ? MOST_LINES : FEW_LINES),
    section('unsettled', 'Still unsettled', 2 * FEW_LINES),
    section('added', 'New debt', 2 * FEW_LINES, listAll(listAdded)),
    section('paid-off', 'Paid off', MOST_LINES, listAll(listFinished('done'))),
    section('dropped', 'Dropped', FEW_LINES, listAll(listFinished('dropped'))),
    section('period', 'Since the last reminder', FEW_LINES, listPeriod([...reminded])),
    section(
      'undated',
      'Oldest with no date',
      FEW_LINES,
      undated.map(({ entry }) => entry),
    ),
    section('progress', 'Under way', FEW_LINES, listAll(listProgress)),
  ].filter(({ entries }) => entries.length > 0);
}
