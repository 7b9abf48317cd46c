import type { Narrowing } from '../../model/tracker.js';
import type { Variables } from '../../services/linear/operations.js';
import type { Directory } from './directory.js';
import { addressesOf } from './marker.js';
import { MARKER_SITE } from './records.js';
import { titleOf } from './text.js';

const DAY_MS = 86_400_000;

/** The bound keeps the labelled issues that a key's owner made by hand from filling every night's listing. */
const HALF_MADE_WITHIN_MS = 14 * DAY_MS;

const MOST_TITLES = 250;

const UNARCHIVED = { archivedAt: { null: true } };
/** Linear does not say whether `every` holds of an empty list. */
const UNMARKED = {
  or: [{ attachments: { length: { eq: 0 } } }, { attachments: { every: { url: { notStartsWith: MARKER_SITE } } } }],
};

const markedAt = (address: string) => ({ attachments: { some: { url: { startsWith: address } } } });
const createdWithin = (ms: number, now: number) => ({ createdAt: { gte: new Date(now - ms).toISOString() } });
const labelled = ({ options }: Directory) => ({ labels: { some: { name: { eqIgnoreCase: options.label } } } });

const latelyUnmarked = (now: number) => [
  { creator: { isMe: { eq: true } } },
  createdWithin(HALF_MADE_WITHIN_MS, now),
  UNMARKED,
];

export const inTeam = ({ team }: Directory) => ({ team: { id: { eq: team.id } } });

/** This project's issues, in whatever team they are now, and any that a crash has lately left without a marker. */
export function quietFilter(directory: Directory, now: number): Variables {
  const halfMade = [inTeam(directory), labelled(directory), ...latelyUnmarked(now)];
  return { or: [markedAt(addressesOf(directory.scope)), { and: halfMade }] };
}

/** Without this, each of the many projects that may share a team would read all the others' issues before a create. */
function bearingOn(titles: readonly string[], directory: Directory): Variables[] {
  const isOpen = { and: [UNARCHIVED, { state: { type: { nin: ['completed', 'canceled', 'duplicate'] } } }] };
  const namesakes = titles.length > MOST_TITLES ? [] : [{ title: { in: titles.map((title) => titleOf(title)) } }];
  const unmarked = { and: [UNMARKED, { or: [isOpen, labelled(directory)] }] };
  return titles.length === 0 ? [unmarked] : [unmarked, { and: [markedAt(MARKER_SITE), ...namesakes] }];
}

/** Most of an old team's issues are archived and never were ours, and those can be no item's. */
export function wholeFilter(directory: Directory, { createdSince, titles }: Narrowing, now: number): Variables {
  const others = titles ? bearingOn(titles, directory) : [UNARCHIVED, markedAt(MARKER_SITE), labelled(directory)];
  const ours = [markedAt(addressesOf(directory.scope)), ...(titles ? [createdWithin(DAY_MS, now)] : [])];
  const halfMadeAndMoved = [{ team: { id: { neq: directory.team.id } } }, ...latelyUnmarked(now)];
  const all = { or: [{ and: ours }, { and: halfMadeAndMoved }, { and: [inTeam(directory), { or: others }] }] };
  return createdSince === undefined ? all : { and: [{ createdAt: { gte: createdSince } }, all] };
}

const REFERENCE = /^(?:https?:\/\/linear\.app\/([^/]+)\/issue\/)?([a-z\d]+)-(\d{1,9})(?:[/?#].*)?$/i;

/** The number of the issue that a ref or address names, if it is of this team and workspace. */
export function numberIn(reference: string, { team, organization }: Directory): number | null {
  const [, workspace = organization.urlKey, key, number] = REFERENCE.exec(reference.trim()) ?? [];
  const isHere = `${workspace}/${key}`.toLowerCase() === `${organization.urlKey}/${team.key}`.toLowerCase();
  return isHere ? Number(number) : null;
}
