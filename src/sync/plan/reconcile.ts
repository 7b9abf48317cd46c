import { runFinding } from '../../model/finding.js';
import { markerOf } from '../../model/issue.js';
import { isFromFastClock } from '../../model/service.js';
import type { Revision } from '../../model/source.js';
import type { Tracker, TrackerProfile } from '../../model/tracker.js';
import { withCauses } from '../../reconcile/causes.js';
import { homeOf } from '../../reconcile/home.js';
import { withId } from '../../reconcile/issue-body.js';
import { isUntitled, type KnownIssue } from '../../reconcile/matching/sides.js';
import { offersOf } from '../../reconcile/offers.js';
import { isOrganizationProject } from '../../reconcile/ownership.js';
import { type Plan, plan } from '../../reconcile/plan.js';
import { markApproved } from '../../reconcile/tokens.js';
import type { Create, ProjectState } from '../../state/project-state.js';
import type { Seen } from '../../state/watch-store.js';
import type { TrackerOptions } from '../../trackers/registry.js';
import { answer } from '../dashboard/answers.js';
import type { DashboardPlan } from '../dashboard/plan.js';
import { type DashboardReading, readDashboard, readDashboardAgain } from '../dashboard/read.js';
import { isWatched, seenIn } from '../watch/fingerprint.js';
import { arePrivate, brake } from './brakes.js';
import { type ProjectContext, requireDocuments, takeOver } from './context.js';
import { FetchedIssues } from './fetch.js';
import { blockerUpdates, knownIssueUpdates, unmarkedCreates } from './known-issues.js';
import { type MatchedProject, matchProject, type Settings } from './match.js';

export interface Reconciliation {
  /** With the brakes applied. */
  plan: Plan;
  /** With the documents as they were finally read. */
  context: ProjectContext;
  tracker: Tracker;
  state: ProjectState;
  /** What the plan was made from. Null unless the worker watches. */
  seen: Seen | null;
  /** Null when the option is off. */
  dashboard: DashboardPlan | null;
  /** The run that the plan's steps take back, after a tick on the dashboard. */
  undoes?: string;
  /** See `JobHandlers.plan`. */
  plansAgain?: boolean;
}

/** What items are matched with. */
interface MatchSources {
  profile: TrackerProfile;
  state: ProjectState;
  fetched: FetchedIssues;
  links: KnownIssue[];
  creates: Create[];
}

const lagOf = ({ config }: ProjectContext): number => config.runtime.jobs.listingLagSeconds * 1000;

function howToPull({ project }: ProjectContext): string {
  if (project.entry.writeBack) return 'merge the write-back pull request or edit the document';
  return `run "debtsync pull"${project.repository === null ? '' : ' in a checkout'}`;
}

/** A commit from a clock that runs fast would make every later one look stale. */
function revisionOf({ snapshot: { revision }, context }: ProjectContext): Revision | null {
  const now = new Date(context.clock.now()).toISOString();
  return revision && revision.committedAt > now ? { ...revision, committedAt: now } : revision;
}

function settingsOf(context: ProjectContext, { trackerFields }: TrackerProfile): Settings {
  const { project, config, run, today, snapshot, optionsFor } = context;
  const { entry } = project;
  return {
    project: project.ref.id,
    home: homeOf(snapshot),
    today,
    timezone: entry.timezone,
    people: config.people,
    trackerFields,
    revision: revisionOf(context),
    webUrl: snapshot.webUrl,
    permalinks: snapshot.permalinks,
    onRemoved: (path) => optionsFor(path).onRemoved,
    minPriority: entry.minPriority ?? null,
    unsure: entry.findings.unsure,
    idInTitle: entry.idInTitle,
    snoozeDays: entry.snoozeDays,
    howToPull: howToPull(context),
    holdsSameTitle: entry.findings.rules['same-title'] !== 'off',
    isConfigured: (name) =>
      config.entries.some((each) => (each.organization ? isOrganizationProject(name) : name === each.name)),
    overrides: run.overrides,
  };
}

/** Issues under a former name look like another project's, so a narrowed listing may leave some out. */
const hasFormerName = ({ input }: MatchedProject): boolean =>
  input.overrides.renamedFrom !== undefined || input.ours.some((issue) => markerOf(issue)?.project !== input.project);

/** A new item's issue may be that of a project which reads the same files, under any title. */
const needsFullListing = (matched: MatchedProject): boolean =>
  hasFormerName(matched) || (matched.sharesFiles && matched.newItems.toCreate.length > 0);

/** A repository's own entry that has no issues looks for those of an organisation entry: once, and before a create. */
async function mayHaveLeftOrganization({ context, input, newItems }: MatchedProject, { profile, state }: MatchSources) {
  if (!profile.listsByProject || context.project.entry.repository === undefined || input.ours.length > 0) return false;
  return newItems.toCreate.length > 0 || !(await state.searches.get(state.key));
}

/**
 * The titles to look for among all issues, or null if the quiet listing is enough. A create rests on an issue's absence,
 * and a pair made on less than key and title might lose to an issue that the quiet listing missed.
 */
function titlesToList({ matching, newItems, movedItems }: MatchedProject, profile: TrackerProfile): string[] | null {
  // Before it asks about a reused ID: the item's own issue may be one that a former project made.
  const unasked = [...matching.closeCalls].flatMap(([{ identity, plainTitle }, sides]) =>
    profile.listsByProject &&
    sides.some((side) => identity.id !== null && side.identity.id === identity.id && side.askedAbout !== plainTitle)
      ? identity
      : [],
  );
  const sought = [...newItems.toCreate.map(({ identity }) => identity), ...movedItems, ...unasked];
  const hasLoosePair = [...matching.pairs].some(
    ([{ identity, plainTitle }, known]) =>
      known.issue?.lifecycle === 'live' &&
      (identity.key !== known.identity.key || (plainTitle !== known.plainTitle && !isUntitled(identity))),
  );
  if (sought.length === 0 && !hasLoosePair) return null;
  return [...new Set(sought.flatMap((item) => [item.title, withId(item)]))];
}

/** An earlier run sent a create and never heard back. Until the listings must have caught up, absence proves nothing. */
async function waitForListings(context: ProjectContext, creates: readonly Create[]) {
  const [{ clock }, lagMs] = [context.context, lagOf(context)];
  const sentAt = creates.reduce((last, { issue, startedAt }) => (issue ? last : Math.max(last, startedAt)), 0);
  const wait = Math.min(lagMs, sentAt + lagMs - clock.now());
  if (wait > 0) await clock.sleep(wait);
}

function settledCreates(creates: ReadonlyMap<string, Create>, now: number, lagMs: number): string[] {
  const isSettled = ({ issue, startedAt }: Create) =>
    issue || startedAt + lagMs <= now || isFromFastClock(startedAt, now);
  return [...creates].flatMap(([key, create]) => (isSettled(create) ? key : []));
}

async function explained({ steps, items }: Plan, context: ProjectContext, { isPublic }: TrackerProfile) {
  const isWanted =
    context.project.entry.comments && steps.some(({ change: { type } }) => type === 'close' || type === 'reopen');
  const comments = !isWanted ? 'off' : isPublic && (await arePrivate(context)) ? 'bare' : 'linked';
  return withCauses(steps, { ...context.snapshot, items, comments });
}

/** Matches the items with the issues, under the dashboard's answers and ticks, and fetches more issues if that needs it. */
async function fetchAndMatch(asRead: ProjectContext, sources: MatchSources, reading: DashboardReading | null) {
  const { profile, state, fetched, links, creates } = sources;
  const answered = await answer(asRead, reading);
  const settings = { ...settingsOf(asRead, profile), approvals: reading?.approvals };
  const matchFetched = () => matchProject(answered.context, fetched, links, settings);
  await fetched.fetchNamed(answered.context.documents);
  let matched = await matchFetched();
  const titles = titlesToList(matched, profile);
  const isSearch = await mayHaveLeftOrganization(matched, sources);
  if (titles && !isSearch && !needsFullListing(matched)) {
    if (matched.newItems.toCreate.length > 0) await waitForListings(asRead, creates);
    await fetched.fetchAll({ titles });
    matched = await matchFetched();
  }
  if (isSearch || needsFullListing(matched)) {
    await waitForListings(asRead, creates);
    await fetched.fetchAll({});
    matched = await matchFetched();
  }
  if (isSearch && matched.input.ours.length === 0) await state.searches.write([[state.key, true]]);
  return { matched, answered };
}

/** Compares a project's documents with its tracker: fetch, match, fetch more if needed, decide. It writes to no issue. */
export async function reconcile(asRead: ProjectContext, options: TrackerOptions): Promise<Reconciliation> {
  const { project, run, context: services } = asRead;
  const { tracker, profile, state } = await takeOver(asRead, run, project, options);
  const [creates, links, blockers] = [await state.creates.all(), await state.links.all(), await state.blockers.all()];

  const at = { ...asRead, tracker, profile, state };
  const fetched = new FetchedIssues(tracker);
  await fetched.fetchKnown([...links.keys(), ...blockers.keys(), ...(await state.dashboardIds())], asRead.listed?.ours);
  const unmarked = unmarkedCreates(creates.values(), fetched.all, links);
  await state.links.write(unmarked);
  for (const [id, link] of unmarked) links.set(id, link);
  const sources = { profile, state, fetched, links: [...links.values()], creates: [...creates.values()] };
  const seen = isWatched(asRead) ? seenIn(asRead, fetched) : null;
  const first = await readDashboard(at, fetched);
  let { matched, answered } = await fetchAndMatch(asRead, sources, first);
  if (matched.input.ours.length === 0) requireDocuments(matched.context);
  const reading = await readDashboardAgain(at, fetched, matched.input.ours, first);
  if (reading?.issue !== first?.issue) ({ matched, answered } = await fetchAndMatch(asRead, sources, reading));

  const { context, input } = matched;
  const planned = plan(matched, input);
  const approved = { ...planned, steps: reading ? markApproved(planned.steps, reading.approvals) : planned.steps };
  const braked = await brake(approved, context, profile, matched.formerName);

  await state.links.write(knownIssueUpdates(links, matched, braked));
  await state.blockers.write(blockerUpdates(blockers, matched));
  await state.creates.forget(settledCreates(creates, services.clock.now(), lagOf(asRead)));
  const limitations = profile.limitations.map((text) => runFinding('tracker-limited', {}, text, text));
  const steps = await explained(braked, context, profile);
  const offers = reading ? [...offersOf(braked, matched, input), ...answered.offers] : [];
  const dashboard = reading && { at, reading, answers: answered.answers, offers };
  return {
    plan: { ...braked, steps, findings: [...braked.findings, ...limitations] },
    context,
    tracker,
    state,
    seen,
    dashboard,
  };
}
