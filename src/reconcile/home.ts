import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { type Issue, markerOf } from '../model/issue.js';
import type { Home } from '../model/marker.js';
import { parseFileAddress, type Snapshot } from '../model/source.js';
import { documentAddressIn, documentPathIn } from './issue-body.js';

/** A document, named the same way by every project. */
export interface DocumentLocation {
  repository: string | null;
  /** From the repository's root. */
  path: string;
}

export function homeOf({ folder, webUrl, repository }: Snapshot): Home | null {
  const name = repository ?? parseFileAddress(webUrl ?? '')?.repository;
  return folder === null ? null : { repository: name?.toLowerCase() ?? null, folder };
}

export const locate = ({ repository, folder }: Home, path: string): DocumentLocation => ({
  repository,
  path: posix.normalize(folder + path),
});

/** Where an issue's item lives: by its marker, or else by the link that ends its text. Null if neither says. */
export function locationOf(issue: Issue): DocumentLocation | null {
  const marker = markerOf(issue);
  if (marker?.home) return locate(marker.home, marker.path);
  const address = parseFileAddress(documentAddressIn(String(issue.values.body ?? '')) ?? '');
  if (!address) return null;
  const rest = unescape(address.rest);
  const branch = marker?.branch && rest.startsWith(`${marker.branch}/`) ? marker.branch : (rest.split('/', 1)[0] ?? '');
  return { repository: address.repository.toLowerCase(), path: rest.slice(branch.length + 1) };
}

/** A checkout with no remote could be of any repository. */
export const isSameRepository = (a: Pick<Home, 'repository'>, b: Pick<Home, 'repository'>): boolean =>
  a.repository === null || b.repository === null || a.repository === b.repository;

export const isSameLocation = (a: DocumentLocation, b: DocumentLocation): boolean =>
  isSameRepository(a, b) && a.path === b.path;

/** Whether the issue is known to have been synced from another repository or folder. */
export function isFromElsewhere(issue: Issue, home: Home | null | undefined): boolean {
  const marker = markerOf(issue);
  if (!home || !marker || (marker.home?.folder === home.folder && marker.home.repository === home.repository))
    return false;
  const location = locationOf(issue);
  return location !== null && !isSameLocation(location, locate(home, marker.path));
}

/** The same for an issue with no marker, by the line that ends its text. Its link may hold a branch with a `/`. */
export function saysElsewhere(issue: Issue, home: Home | null | undefined): boolean {
  const [location, path] = [locationOf(issue), documentPathIn(String(issue.values.body))];
  if (!home || !location || path === undefined) return false;
  return !isSameRepository(location, home) || !`/${location.path}`.endsWith(`/${locate(home, path).path}`);
}
