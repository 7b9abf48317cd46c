import type { Document } from '../../model/document.js';
import type { Issue } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import type { Clock } from '../../model/service.js';
import type { Tracker } from '../../model/tracker.js';
import { type Matching, match, referenceOf } from '../../reconcile/matching/match.js';
import type { ItemSide, KnownIssue } from '../../reconcile/matching/sides.js';
import type { Create } from '../../state/project-state.js';

export interface Surveyor {
  project: string;
  documents: readonly Document[];
  tracker: Tracker;
  links: ReadonlyMap<string, KnownIssue>;
  creates: ReadonlyMap<string, Create>;
  clock: Clock;
  /** How long a new issue may stay out of the listings. */
  lagMs: number;
  /** The items that would get a new issue. */
  toCreate(survey: Survey): ItemSide[];
  /** Given when markers under another name may be this project's: that name, if they are. */
  formerName?: ((survey: Survey) => string | null) | undefined;
}

export interface Survey {
  issues: Issue[];
  matching: Matching;
}

/** The issues that items name in their issue field. Those already in hand cost no request. */
async function resolveNamed({ documents, tracker }: Surveyor, known: Iterable<Issue>): Promise<Map<string, Issue>> {
  const items = documents.flatMap((document) => document.items).filter(({ issue }) => issue !== null);
  const references = new Set(items.map(referenceOf));
  const named = new Map<string, Issue>();
  for (const issue of known) {
    for (const reference of [issue.ref, issue.url]) if (references.has(reference)) named.set(reference, issue);
  }
  const open = items.filter(({ status }) => !isFinished(status)).flatMap((item) => referenceOf(item) ?? []);
  const unknown = [...new Set(open)].filter((reference) => !named.has(reference));
  return unknown.length === 0 ? named : new Map([...named, ...(await tracker.resolve(unknown))]);
}

/** A pair made on weaker signs than key and title might lose to an issue that the quiet listing missed. */
const hasLoosePair = ({ pairs, closeCalls }: Matching): boolean =>
  closeCalls.size > 0 ||
  [...pairs].some(([item, issue]) => item.identity.key !== issue.identity.key || item.plainTitle !== issue.plainTitle);

/** Reads as little of the tracker as is safe, and matches the items with what it finds. */
export async function survey(surveyor: Surveyor): Promise<Survey> {
  const { project, documents, tracker, links, creates, clock } = surveyor;
  const seen = new Map<string, Issue>();
  const see = (issues: Iterable<Issue>) => {
    for (const issue of issues) seen.set(issue.id, issue);
  };

  see(await tracker.listOurs());
  const unlisted = [...links.keys()].filter((id) => !seen.has(id));
  if (unlisted.length > 0) see(await tracker.read(unlisted));
  const named = await resolveNamed(surveyor, seen.values());
  see(named.values());

  const conclude = (...names: string[]): Survey => {
    const issues = [...seen.values()];
    const latest = new Map([...named].map(([reference, issue]) => [reference, seen.get(issue.id) ?? issue]));
    return { issues, matching: match({ names, documents, issues, named: latest, links: [...links.values()] }) };
  };
  const quiet = conclude(project);
  if (!surveyor.formerName && !hasLoosePair(quiet.matching) && surveyor.toCreate(quiet).length === 0) return quiet;

  // Under a former name, this project's issues look like another's.
  const narrowing = surveyor.formerName ? {} : { titles: surveyor.toCreate(quiet).map(({ item }) => item.title) };
  const listedAt = clock.now();
  see(await tracker.listAll(narrowing));
  let whole = conclude(project);

  // An earlier run sent a create and never heard back. Until the listings must have caught up, absence proves nothing.
  const doubts = [...creates.values()].filter(({ issue }) => issue === null).map(({ startedAt }) => startedAt);
  const settledAt = Math.max(0, ...doubts) + surveyor.lagMs;
  if (settledAt > listedAt && surveyor.toCreate(whole).length > 0) {
    await clock.sleep(Math.min(surveyor.lagMs, Math.max(0, settledAt - clock.now())));
    see(await tracker.listAll(narrowing));
    whole = conclude(project);
  }
  const formerName = surveyor.formerName?.(whole);
  return formerName ? conclude(project, formerName) : whole;
}
