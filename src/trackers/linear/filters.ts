import { DAY_MS } from '../../model/day.js';
import type { Narrowing } from '../../model/tracker.js';
import type { Variables } from '../../services/linear/operations.js';
import { addressesOf } from './marker.js';
import type { LinearTrackerOptions } from './options.js';
import { MARKER_SITE } from './records.js';
import { titleOf } from './text.js';
import type { LinearWorkspace } from './workspace.js';

/** The bound keeps the labelled issues that a key's owner made by hand from filling every night's listing. */
const UNMARKED_WITHIN_MS = 14 * DAY_MS;

const MOST_TITLES = 250;

const UNARCHIVED = { archivedAt: { null: true } };
const OPEN = { and: [UNARCHIVED, { state: { type: { nin: ['completed', 'canceled', 'duplicate'] } } }] };
/** Linear does not say whether `every` holds of an empty list. */
const UNMARKED = {
  or: [{ attachments: { length: { eq: 0 } } }, { attachments: { every: { url: { notStartsWith: MARKER_SITE } } } }],
};

const markedAt = (address: string) => ({ attachments: { some: { url: { startsWith: address } } } });
const createdWithin = (ms: number, now: number) => ({ createdAt: { gte: new Date(now - ms).toISOString() } });
const withLabel = (name: string) => ({ labels: { some: { name: { eqIgnoreCase: name } } } });
const labelled = ({ options }: LinearWorkspace) => withLabel(options.label);

const recentlyUnmarked = (now: number) => [
  { creator: { isMe: { eq: true } } },
  createdWithin(UNMARKED_WITHIN_MS, now),
  UNMARKED,
];

export const inTeam = ({ team }: LinearWorkspace) => ({ team: { id: { eq: team.id } } });

function offered(workspace: LinearWorkspace): Variables[] {
  const name = workspace.options.addToDebtLabel;
  return name && workspace.labels.find(name) ? [{ and: [inTeam(workspace), withLabel(name), OPEN, UNMARKED] }] : [];
}

/** One project's issues, and its team's offers. */
export const polledFilter = (
  teamId: string,
  scope: string,
  { addToDebtLabel: label }: LinearTrackerOptions,
): Variables => ({
  or: [markedAt(addressesOf(scope)), ...(label ? [{ and: [{ team: { id: { eq: teamId } } }, withLabel(label)] }] : [])],
});

/** This project's issues, in whatever team they are now, recent ones that a crash left without a marker, and offers. */
export function oursFilter(workspace: LinearWorkspace, now: number): Variables {
  const unmarked = [inTeam(workspace), labelled(workspace), ...recentlyUnmarked(now)];
  return { or: [markedAt(addressesOf(workspace.scope)), { and: unmarked }, ...offered(workspace)] };
}

/** Without this, each of the many projects that may share a team would read all the others' issues before a create. */
function relevantTo(titles: readonly string[], workspace: LinearWorkspace): Variables[] {
  // The title may start with an ID that its item no longer has.
  const sameTitle =
    titles.length > MOST_TITLES ? [] : [{ or: titles.map((title) => ({ title: { endsWith: titleOf(title) } })) }];
  const unmarked = { and: [UNMARKED, { or: [OPEN, labelled(workspace)] }] };
  return titles.length === 0 ? [unmarked] : [unmarked, { and: [markedAt(MARKER_SITE), ...sameTitle] }];
}

/** Leaves out archived issues that were never ours, which are most of an old team's. */
export function allFilter(workspace: LinearWorkspace, { createdSince, titles }: Narrowing, now: number): Variables {
  const others = titles ? relevantTo(titles, workspace) : [UNARCHIVED, markedAt(MARKER_SITE), labelled(workspace)];
  const ours = [markedAt(addressesOf(workspace.scope)), ...(titles ? [createdWithin(DAY_MS, now)] : [])];
  const unmarkedAndMoved = [{ team: { id: { neq: workspace.team.id } } }, ...recentlyUnmarked(now)];
  const all = { or: [{ and: ours }, { and: unmarkedAndMoved }, { and: [inTeam(workspace), { or: others }] }] };
  return createdSince === undefined ? all : { and: [{ createdAt: { gte: createdSince } }, all] };
}

const REFERENCE = /^(?:https?:\/\/linear\.app\/([^/]+)\/issue\/)?([a-z\d]+)-(\d{1,9})(?:[/?#].*)?$/i;

/** The number of the issue that a ref or address names, if it is of this team and workspace. */
export function numberIn(reference: string, { team, organization }: LinearWorkspace): number | null {
  const [, workspace = organization.urlKey, key, number] = REFERENCE.exec(reference.trim()) ?? [];
  const isHere = `${workspace}/${key}`.toLowerCase() === `${organization.urlKey}/${team.key}`.toLowerCase();
  return isHere ? Number(number) : null;
}
