import { type Day, daysBetween } from '../../model/day.js';
import type { Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type Item, isFinished, nameOf } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import { awaitsAnswer, type EarlierClose, type ProjectResult } from '../../model/run.js';
import { type ChannelFilters, wantsPriority, wantsRule } from './filters.js';
import { countIn, type KnownItem, type KnownProject, type RemovedItem } from './memory.js';
import { isRunProblem, runProblemsOf } from './problems.js';
import { type RecognizedItem, recognize } from './recognize.js';

/** An item that comes back within this time, as from a document that was unreadable, is not news again. */
const REMEMBER_MISSING_DAYS = 30;

export interface NotedFinding {
  finding: Finding;
  item: Item | null;
  isNews: boolean;
}

/** One project, compared with what one channel knows of it. Its lists hold only what that channel wants. */
export interface ProjectNews {
  project: ProjectResult;
  today: Day;
  /** The channel has never seen this project read in full, so none of its items counts as added. */
  isFirst: boolean;
  findings: NotedFinding[];
  open: { item: Item; since: Day }[];
  snoozed: number;
  added: Item[];
  /** Done or dropped since the last digest. */
  finished: Item[];
  /** Items that left their document, and whose issues were closed for that. */
  removed: RemovedItem[];
  /** What the channel knows once it has the digest. */
  known: Omit<KnownProject, 'remindedOn'>;
  /** What to store if it cannot be reached; null when the next run will see all the same news. */
  ifUnsent: KnownProject | null;
}

const idOf = (...parts: (string | null)[]): string => hashOf(JSON.stringify(parts));

/** Returns the ids to remember. One that is left out has ended, and will be news if it comes back. */
function noteFindings(news: ProjectNews, findings: readonly Finding[], item: Item | null, told: readonly string[]) {
  const before = new Set(told);
  const ids = findings.map((finding) => {
    const { rule, subject, path } = finding;
    // An item's key and path are no part of the id, since they change when it is renamed or moved.
    const id = item ? idOf(rule, subject) : idOf(rule, subject, finding.item, path);
    news.findings.push({ finding, item, isNews: !before.has(id) });
    return id;
  });
  return [...new Set(news.project.error === null ? ids : [...told, ...ids])];
}

/** A channel that is limited by rule hears of an item's end only if it heard of the item. */
const wantsEnd = (filters: ChannelFilters, { openSince, priority, told }: KnownItem): boolean =>
  openSince !== undefined && wantsPriority(filters, priority) && (!filters.rules || told.length > 0);

function noteItem(
  news: ProjectNews,
  { item, names, known }: RecognizedItem,
  findings: Finding[],
  filters: ChannelFilters,
) {
  const { project, today } = news;
  const isOpen = !isFinished(item.status);
  const isSnoozed = isOpen && item.snoozedUntil !== null && today < item.snoozedUntil;
  const isSure = !awaitsAnswer(item, project);
  const isWanted = isSure && wantsPriority(filters, item.priority);
  const told = noteFindings(news, isWanted && !isSnoozed ? findings : [], item, known?.told ?? []);
  // A stored day can be in the future, after a run on a wrong clock.
  const since = known?.openSince && known.openSince < today ? known.openSince : today;

  if (isOpen && isWanted) {
    if (isSnoozed) news.snoozed += 1;
    else news.open.push({ item, since });
    if (!isSnoozed && !known?.openSince && !news.isFirst && !filters.rules) news.added.push(item);
  }
  if (!isOpen && isSure && project.error === null && known && wantsEnd(filters, known)) news.finished.push(item);

  const openSince = isOpen ? since : project.error === null ? undefined : known?.openSince;
  if (openSince === undefined && told.length === 0) return;
  const issue = names.issue ?? known?.issue;
  news.known.items.push({ ...names, issue, priority: item.priority ?? undefined, openSince, told });
}

const removedBy = ({ title, status, issue }: EarlierClose): RemovedItem => ({ title, status, issue });

/** An item that came and went between two digests is known only by the close of its issue. */
function noteBrief(news: ProjectNews, recognized: RecognizedItem[], missing: KnownItem[], filters: ChannelFilters) {
  const brief = news.project.closedEarlier?.filter(({ isNew }) => isNew) ?? [];
  if (brief.length === 0 || news.isFirst || filters.rules) return;
  const present = new Map(recognized.map((each) => [each.item.issue?.ref, each]));
  const told = new Set(missing.map(({ issue }) => issue));
  for (const close of brief) {
    const { item, known } = present.get(close.issue.ref) ?? {};
    if (known || told.has(hashOf(close.issue.ref)) || !wantsPriority(filters, item?.priority)) continue;
    if (!item) news.removed.push(removedBy(close));
    else if (isFinished(item.status)) news.finished.push(item);
  }
}

/** An item is not finished just because it is missing. Only the closing of its issue says so. */
function noteMissing(news: ProjectNews, missing: readonly KnownItem[], before: KnownProject, filters: ChannelFilters) {
  const { project, today } = news;
  const closes = new Map(
    project.changes.filter(({ type }) => type === 'close').map((each) => [hashOf(each.item), each]),
  );
  for (const { key } of closes.size > 0 ? project.items : []) closes.delete(hashOf(key));
  // By issue, since the item may have been renamed before it left.
  const closedEarlier = new Map(project.closedEarlier?.map((each) => [hashOf(each.issue.ref), each]));
  const removed = new Map<KnownItem, RemovedItem>();
  for (const known of missing) {
    const [close, earlier] = [closes.get(known.key), closedEarlier.get(known.issue ?? '')];
    const missingSince = known.missingSince ?? today;
    if (project.error !== null) news.known.items.push(known);
    else if (known.shipped) removed.set(known, known.shipped);
    else if (earlier) removed.set(known, removedBy(earlier));
    else if (close?.outcome === 'applied' || close?.outcome === 'planned') {
      removed.set(known, { title: close.title, status: close.status ?? 'done', issue: project.departed?.[close.item] });
    } else if (close || Math.abs(daysBetween(missingSince, today)) < REMEMBER_MISSING_DAYS) {
      news.known.items.push({ ...known, missingSince });
    }
  }
  news.removed = [...removed].flatMap(([known, item]) => (wantsEnd(filters, known) ? item : []));
  if (removed.size === 0) return;
  news.ifUnsent = { ...before, items: before.items.map((known) => ({ ...known, shipped: removed.get(known) })) };
}

export function newsOf(
  project: ProjectResult,
  before: KnownProject | undefined,
  filters: ChannelFilters,
  today: Day,
): ProjectNews {
  const isFirst = !before?.items.length && !before?.wasRead;
  const isRead = runProblemsOf(project).every(({ kind }) => kind !== 'failed' && kind !== 'unread');
  const news: ProjectNews = {
    project,
    today,
    isFirst,
    findings: [],
    open: [],
    snoozed: 0,
    added: [],
    finished: [],
    removed: [],
    known: { items: [], told: [], wasRead: isRead || !isFirst },
    ifUnsent: null,
  };
  const keys = new Set(project.items.map(({ key }) => key));
  const byItem = groupBy(
    project.findings.filter((finding) => !isRunProblem(finding) && wantsRule(filters, finding.rule)),
    ({ item }) => (item !== null && keys.has(item) ? item : null),
  );
  const { recognized, missing } = recognize(project.items, before?.items ?? []);
  for (const each of recognized) noteItem(news, each, byItem.get(each.item.key) ?? [], filters);
  if (before) noteMissing(news, missing, before, filters);
  noteBrief(news, recognized, missing, filters);
  // An item that has left its document keeps the priority that it last had.
  const priorities = new Map(missing.map(({ key, priority }) => [key, priority]));
  const others = (byItem.get(null) ?? []).filter(({ item }) =>
    wantsPriority(filters, item === null ? null : priorities.get(hashOf(item))),
  );
  news.known.told = noteFindings(news, others, null, before?.told ?? []);
  const paid = [...news.finished, ...news.removed].filter(({ status }) => status === 'done');
  news.known.added = countIn(before?.added, news.added.map(nameOf));
  news.known.paid = countIn(
    before?.paid,
    paid.map((item) => nameOf({ id: null, ...item })),
  );
  return news;
}
