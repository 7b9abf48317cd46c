import type { Variables } from '../../services/linear/operations.js';
import type { Directory } from './directory.js';
import { addressesOf } from './marker.js';
import { MARKER_SITE } from './records.js';

/** The bound keeps the labelled issues that a key's owner made by hand from filling every night's listing. */
const HALF_MADE_WITHIN_MS = 14 * 86_400_000;

const markedAt = (address: string) => ({ attachments: { some: { url: { startsWith: address } } } });
const labelled = ({ options }: Directory) => ({ labels: { some: { name: { eqIgnoreCase: options.label } } } });

export const inTeam = ({ team }: Directory) => ({ team: { id: { eq: team.id } } });

/** This project's issues, in whatever team they are now, and any that a crash has lately left without a marker. */
export function quietFilter(directory: Directory, now: number): Variables {
  const halfMade = [
    inTeam(directory),
    labelled(directory),
    { creator: { isMe: { eq: true } } },
    { createdAt: { gte: new Date(now - HALF_MADE_WITHIN_MS).toISOString() } },
    { attachments: { every: { url: { notStartsWith: MARKER_SITE } } } },
  ];
  return { or: [markedAt(addressesOf(directory.scope)), { and: halfMade }] };
}

/** Most of an old team's issues are archived and never were ours, and those can be no item's. */
export function wholeFilter(directory: Directory, createdSince: string | undefined): Variables {
  const mayMatter = { or: [{ archivedAt: { null: true } }, markedAt(MARKER_SITE), labelled(directory)] };
  const all = { or: [markedAt(addressesOf(directory.scope)), { and: [inTeam(directory), mayMatter] }] };
  return createdSince === undefined ? all : { and: [{ createdAt: { gte: createdSince } }, all] };
}

const REFERENCE = /^(?:https?:\/\/linear\.app\/([^/]+)\/issue\/)?([a-z\d]+)-(\d{1,9})(?:[/?#].*)?$/i;

/** The number of the issue that a ref or address names, if it is of this team and workspace. */
export function numberIn(reference: string, { team, organization }: Directory): number | null {
  const [, workspace = organization.urlKey, key, number] = REFERENCE.exec(reference.trim()) ?? [];
  const isHere = `${workspace}/${key}`.toLowerCase() === `${organization.urlKey}/${team.key}`.toLowerCase();
  return isHere ? Number(number) : null;
}
