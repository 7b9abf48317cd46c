import { type Day, daysBetween } from '../../model/day.js';
import type { Finding } from '../../model/finding.js';
import { groupBy } from '../../model/group.js';
import { type Item, isFinished } from '../../model/item.js';
import { hashOf } from '../../model/marker.js';
import type { ProjectResult } from '../../model/run.js';
import { type Audience, wantsPriority, wantsRule } from './audience.js';
import type { KnownItem, KnownProject } from './memory.js';
import { recognize, type Sighting } from './recognize.js';
import { isTrouble } from './troubles.js';

/** An item that comes back within this time, as from a document that was unreadable, is not news again. */
const REMEMBER_MISSING_DAYS = 30;

export interface Noted {
  finding: Finding;
  item: Item | null;
  isNews: boolean;
}

/** One project, set against what one channel knows of it. Its lists hold only what that channel wants to hear. */
export interface Review {
  project: ProjectResult;
  today: Day;
  isFirst: boolean;
  findings: Noted[];
  open: { item: Item; since: Day }[];
  snoozed: number;
  paidOff: Item[];
  /** The titles of items that left their document and whose issues were closed for that. */
  shipped: string[];
  /** What the channel knows once it has been told. */
  known: Omit<KnownProject, 'remindedOn'>;
  /** What to keep if it cannot be told; null when the next run will see all the same news. */
  ifUntold: KnownProject | null;
}

const idOf = (...parts: (string | null)[]): string => hashOf(JSON.stringify(parts));

/** Returns the ids to remember. One that is left out has ended, and will be news if it comes back. */
function noteFindings(review: Review, findings: readonly Finding[], item: Item | null, told: readonly string[]) {
  const before = new Set(told);
  const ids = findings.map((finding) => {
    const { rule, subject, path } = finding;
    // An item's key and path are no part of the id, since they change when it is renamed or moved.
    const id = item ? idOf(rule, subject) : idOf(rule, subject, finding.item, path);
    review.findings.push({ finding, item, isNews: !before.has(id) });
    return id;
  });
  return [...new Set(review.project.error === null ? ids : [...told, ...ids])];
}

/** A channel that is limited by rule hears of a payoff only if it heard of the item. */
const wantsPayoff = (audience: Audience, { openSince, priority, told }: KnownItem): boolean =>
  openSince !== undefined && wantsPriority(audience, priority) && (!audience.rules || told.length > 0);

function reviewItem(review: Review, { item, names, known }: Sighting, findings: Finding[], audience: Audience): void {
  const { project, today } = review;
  const isOpen = !isFinished(item.status);
  const isSnoozed = isOpen && item.snoozedUntil !== null && today < item.snoozedUntil;
  const isWanted = wantsPriority(audience, item.priority);
  const told = noteFindings(review, isWanted && !isSnoozed ? findings : [], item, known?.told ?? []);
  const since = known?.openSince ?? today;

  if (isOpen && isWanted) {
    if (isSnoozed) review.snoozed += 1;
    else review.open.push({ item, since });
  }
  if (!isOpen && project.error === null && known && wantsPayoff(audience, known)) review.paidOff.push(item);

  const openSince = isOpen ? since : project.error === null ? undefined : known?.openSince;
  if (openSince === undefined && told.length === 0) return;
  const issue = names.issue ?? known?.issue;
  review.known.items.push({ ...names, issue, priority: item.priority ?? undefined, openSince, told });
}

/** Absence alone is never a payoff: only the closing of the item's issue says that it has shipped. */
function reviewMissing(review: Review, missing: readonly KnownItem[], before: KnownProject, audience: Audience): void {
  const { project, today } = review;
  const closes = new Map(
    project.changes.filter(({ type }) => type === 'close').map((each) => [hashOf(each.item), each]),
  );
  for (const { key } of closes.size > 0 ? project.items : []) closes.delete(hashOf(key));
  const shipped = new Map<KnownItem, string>();
  for (const known of missing) {
    const close = closes.get(known.key);
    const isClosed = close?.outcome === 'applied' || close?.outcome === 'planned';
    const title = known.shipped ?? (isClosed ? close.title : undefined);
    const missingSince = known.missingSince ?? today;
    if (project.error !== null) review.known.items.push(known);
    else if (title !== undefined) shipped.set(known, title);
    else if (close || Math.abs(daysBetween(missingSince, today)) < REMEMBER_MISSING_DAYS) {
      review.known.items.push({ ...known, missingSince });
    }
  }
  review.shipped = [...shipped].flatMap(([known, title]) => (wantsPayoff(audience, known) ? title : []));
  if (shipped.size === 0) return;
  review.ifUntold = { ...before, items: before.items.map((known) => ({ ...known, shipped: shipped.get(known) })) };
}

export function reviewProject(
  project: ProjectResult,
  before: KnownProject | undefined,
  audience: Audience,
  today: Day,
): Review {
  const review: Review = {
    project,
    today,
    isFirst: !before?.items.length,
    findings: [],
    open: [],
    snoozed: 0,
    paidOff: [],
    shipped: [],
    known: { items: [], told: [] },
    ifUntold: null,
  };
  const keys = new Set(project.items.map(({ key }) => key));
  const byItem = groupBy(
    project.findings.filter((finding) => !isTrouble(finding) && wantsRule(audience, finding.rule)),
    ({ item }) => (item !== null && keys.has(item) ? item : null),
  );
  const { sightings, missing } = recognize(project.items, before?.items ?? []);
  for (const sighting of sightings) reviewItem(review, sighting, byItem.get(sighting.item.key) ?? [], audience);
  if (before) reviewMissing(review, missing, before, audience);
  // An item that has left its document keeps the priority that it last had.
  const priorities = new Map(missing.map(({ key, priority }) => [key, priority]));
  const others = (byItem.get(null) ?? []).filter(({ item }) =>
    wantsPriority(audience, item === null ? null : priorities.get(hashOf(item))),
  );
  review.known.told = noteFindings(review, others, null, before?.told ?? []);
  return review;
}
