import type { Entry } from '../../config/config.js';
import { type Issue, markerOf } from '../../model/issue.js';
import type { Identity } from '../../model/marker.js';
import type { PlanInput } from '../../reconcile/input.js';
import { lookalikesAmong } from '../../reconcile/lookalikes.js';
import { doubtPair, type MatchInput, type Matching, match } from '../../reconcile/matching/match.js';
import type { KnownIssue } from '../../reconcile/matching/sides.js';
import { decideNewItems, isWanted } from '../../reconcile/new-items.js';
import {
  betterUnclaimedIn,
  looseItemsIn,
  movedPairsIn,
  movedToSiblings,
  replacementsIn,
  rewrittenPairsIn,
  settleClaims,
  siblingsItemsIn,
} from '../../reconcile/other-projects.js';
import { isOrganizationProject, type Owner, ownIssues, pathsInQuestion } from '../../reconcile/ownership.js';
import type { Matched } from '../../reconcile/plan.js';
import { isOpen } from '../../reconcile/removed-items.js';
import { type FormerName, findFormerName } from '../../reconcile/renamed.js';
import { type ProjectContext, withoutBlanks } from './context.js';
import type { FetchedIssues } from './fetch.js';
import { absencesIn, withKeptItems } from './kept-items.js';
import { hasOverlap, issueOwners, overlaps, readSiblings } from './siblings.js';

export type Settings = Omit<PlanInput, 'documents' | 'issues' | 'ours'>;

export interface MatchedProject extends Matched {
  /** With the documents as they were finally read. */
  context: ProjectContext;
  input: PlanInput;
  /** The project, no longer configured, whose issues the new items seem to have. */
  formerName: FormerName | null;
  /** Items that seem to have moved, unless another project turns out to have an issue for them. */
  movedItems: Identity[];
  /** Another project reads some of the same files, and may have an issue for a new or moved item. */
  sharesFiles: boolean;
}

async function findOurs(context: ProjectContext, issues: readonly Issue[], settings: Settings): Promise<Issue[]> {
  const { documents, project, source } = context;
  const { renamedFrom = null } = settings.overrides;
  const items = documents.flatMap((document) => document.items).filter((item) => isWanted(item, settings));
  // Of an organisation's many repositories, only the one whose items they are may take a former name's issues.
  const isHeir = () => findFormerName(items, issues, settings.isConfigured)?.project === renamedFrom;
  const owner: Owner = {
    project: settings.project,
    formerName: renamedFrom !== null && (!project.entry.organization || isHeir()) ? renamedFrom : null,
    home: settings.home,
    projectOf: issueOwners(context),
    documents,
  };
  const paths = pathsInQuestion(issues, owner);
  return ownIssues(issues, owner, (paths.length > 0 && (await source.existing(paths))) || new Set());
}

/** A line that is an item only because it repeats a kept title gets no issue of its own. */
function withoutRepeats(matching: Matching, { documents }: ProjectContext): Matching {
  const read = new Set(documents.flatMap(({ items }) => items.map(({ path, line }) => `${line} ${path}`)));
  const wasRead = ({ item }: Matching['newItems'][number]) => read.has(`${item.line} ${item.path}`);
  const repeats = [...matching.repeats, ...matching.newItems.filter((side) => !wasRead(side))];
  return { ...matching, newItems: matching.newItems.filter(wasRead), repeats };
}

/** Reads other projects' documents only when one of them may have an item of ours, or we one of theirs. */
function siblingsThatMatter(context: ProjectContext, matching: Matching, owners: ReadonlySet<string>, hasNew: boolean) {
  const left = matching.leftIssues.filter(isOpen);
  const wouldClose = left.some(({ identity }) => context.optionsFor(identity.path).onRemoved === 'close');
  const isRelevant = (entry: Entry) =>
    entry.organization
      ? wouldClose || [...owners].some(isOrganizationProject)
      : left.length > 0 || owners.has(entry.name) || (hasNew && overlaps(context, entry));
  return readSiblings(context, isRelevant);
}

function splitBlanks(context: ProjectContext): Required<Pick<MatchInput, 'documents' | 'blankPaths'>> {
  const documents = withoutBlanks(context);
  const written = new Set(documents);
  return { documents, blankPaths: context.documents.flatMap((each) => (written.has(each) ? [] : each.path)) };
}

/** An item whose issue is another project's, or waits to be reclaimed, must not take one of this project's. */
async function matchOwnItems(
  context: ProjectContext,
  known: Omit<MatchInput, 'documents'> & Pick<Settings, 'home' | 'isConfigured'>,
): Promise<Matching> {
  const { documents, blankPaths } = splitBlanks(context);
  let matching = match({ ...known, documents, blankPaths });
  if (looseItemsIn(matching).length === 0) return matching;
  const isRewritten = rewrittenPairsIn(matching).length > 0;
  const siblings = await readSiblings(
    context,
    (entry) => overlaps(context, entry) || (isRewritten && !entry.organization),
  );
  const replacements = replacementsIn(matching, siblings, { ...known, documents });
  const unclaimed = [...betterUnclaimedIn(matching, known)];
  const renamed = unclaimed.flatMap(([item, issue]) => (markerOf(issue) ? item : []));
  const others = [...new Set([...siblingsItemsIn(matching, siblings, known.issues), ...replacements, ...renamed])];
  if (others.length > 0) {
    const theirs = new Set(others.map(({ item }) => item));
    const own = documents.map((each) => ({ ...each, items: each.items.filter((item) => !theirs.has(item)) }));
    matching = match({ ...known, documents: own, blankPaths });
    matching.newItems.push(...others);
  }
  // Anyone can forge a marker, so an untrusted one only raises a doubt.
  for (const [item] of others.length > 0 ? betterUnclaimedIn(matching, known) : unclaimed) doubtPair(matching, item);
  return matching;
}

/** Matches the items with the issues fetched so far: first the project's own, then those that look like new items'. */
export async function matchProject(
  asRead: ProjectContext,
  fetched: FetchedIssues,
  remembered: readonly KnownIssue[],
  settings: Settings,
): Promise<MatchedProject> {
  const { all: issues, named } = fetched;
  const ours = await findOurs(asRead, issues, settings);
  const matchIn = (each: ProjectContext) => matchOwnItems(each, { ...settings, issues, ours, named, remembered });
  const first = await matchIn(asRead);
  const context = (await withKeptItems(asRead, first)) ?? asRead;
  const matching = context === asRead ? first : withoutRepeats(await matchIn(context), asRead);
  const input: PlanInput = { ...settings, ...splitBlanks(context), issues, ours };

  const wanted = matching.newItems.filter(({ item }) => isWanted(item, input));
  const own = new Set([...ours, ...[...matching.pairs.values(), ...matching.leftIssues].map(({ issue }) => issue)]);
  const others = wanted.length > 0 ? issues.filter((issue) => !own.has(issue)) : [];
  const lookalikesOf = lookalikesAmong(others, input.home);
  const finished = others.length > 0 ? matching.newItems.filter((item) => item.finished) : [];
  const lookalikes = new Map([...wanted, ...finished].map((item) => [item, lookalikesOf(item)]));
  const ownerOf = issueOwners(context);
  const owners = new Set([...lookalikes.values()].flat().flatMap(({ issue }) => ownerOf(issue) ?? []));
  const siblings = await siblingsThatMatter(context, matching, owners, wanted.length > 0);
  const claims = settleClaims(lookalikes, siblings, input);
  for (const [item, issue] of claims.takenOver) matching.pairs.set(item, issue);
  matching.newItems = matching.newItems.filter((item) => !claims.takenOver.has(item));

  const unclaimed = wanted.flatMap((side) => (claims.takenOver.has(side) || claims.shared.has(side) ? [] : side.item));
  const formerName = findFormerName(unclaimed, others, input.isConfigured);
  // The brake on a renamed project holds these creates, and says so once for all of them.
  for (const [item, issue] of claims.blocked) {
    if (formerName && markerOf(issue)?.project === formerName.project) claims.blocked.delete(item);
  }

  const absences = await absencesIn(context, matching);
  const moved = movedToSiblings(matching, siblings, input);
  for (const side of moved.keys()) absences.set(side, { kind: 'moved' });
  const loose = looseItemsIn(matching);
  const sharesFiles = loose.length + wanted.length > 0 && hasOverlap(context);
  const mayBeSiblings = sharesFiles ? loose : movedPairsIn(matching).map(([item]) => item);
  const movedItems = [...moved.values(), ...mayBeSiblings].map(({ identity }) => identity);
  return {
    context,
    input,
    matching,
    claims,
    absences,
    newItems: decideNewItems(matching, claims, input),
    formerName,
    movedItems,
    sharesFiles,
  };
}
