import { markerOf } from '../model/issue.js';
import type { Marker } from '../model/marker.js';
import type { PlanInput } from './input.js';

const minute = (time: string): string => `${time.slice(0, 16).replace('T', ' ')} UTC`;

/** Why the documents must not be written from, or null if they are the latest of the right branch. */
export function stalenessOf({ revision, ours }: PlanInput): string | null {
  if (revision === null) return null;
  let last: Marker | null = null;
  for (const marker of ours.map(markerOf)) {
    if (marker && (marker.committedAt ?? '') > (last?.committedAt ?? '')) last = marker;
  }
  const expected = revision.expectedBranch ?? last?.branch;
  if (revision.branch && expected && revision.branch !== expected) {
    return `the checkout is on branch ${revision.branch}, and ${expected} is the one that is synced (the branch option)`;
  }
  if (last?.committedAt && revision.committedAt < last.committedAt) {
    const [ours, theirs] = [minute(revision.committedAt), minute(last.committedAt)];
    return `the documents are from a commit of ${ours}, older than the one last synced, of ${theirs}`;
  }
  return null;
}
