import type { Addition, TrackerValues } from '../model/document.js';
import { type Issue, markerOf } from '../model/issue.js';
import { trackerValuesOf } from './edits.js';
import { isSelected, type PlanInput } from './input.js';
import { referenceOf } from './matching/by-issue-field.js';
import type { Matching } from './matching/match.js';

/** What the tracker has and the documents do not. None of it is drift. */
export interface Captures {
  /** Oldest first, so that a later one does not change the IDs of those before it. */
  additions: Addition[];
  /** By item key: the values that its issue has and it does not. */
  unstated: Map<string, TrackerValues>;
  /** The IDs that issues remember, which a new item must not take even if theirs has left the document. */
  usedIds: string[];
}

const isOffered = ({ claim, closure, lifecycle }: Issue): boolean =>
  claim.kind === 'none' && closure === null && lifecycle === 'live';

function additionsIn({ pairs }: Matching, input: PlanInput): Addition[] {
  const offered = input.issues.filter((issue) => issue.offer && isOffered(issue));
  if (offered.length === 0) return [];
  const items = input.documents.flatMap((document) => document.items);
  const named = new Set([...items.map(referenceOf), ...[...pairs.values()].map(({ handle }) => handle.ref)]);
  const selector = input.overrides.item?.toLowerCase();
  return offered
    .filter(
      ({ ref, url }) => !named.has(ref) && !named.has(url) && (selector ?? ref.toLowerCase()) === ref.toLowerCase(),
    )
    .sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.ref.localeCompare(b.ref, 'en', { numeric: true }))
    .flatMap((issue) => {
      const { ref, values, offer } = issue;
      return offer ? { ref, title: String(values.title ?? ''), ...offer, values: trackerValuesOf(issue, input) } : [];
    });
}

function unstatedIn({ pairs }: Matching, input: PlanInput): Captures['unstated'] {
  const unstated: Captures['unstated'] = new Map();
  for (const [{ item, finished }, { issue }] of pairs) {
    if (finished || issue?.closure !== null || issue.lifecycle !== 'live') continue;
    if (!isSelected(item, input.overrides.item)) continue;
    const values = trackerValuesOf(issue, input);
    if (item.priority !== null) delete values.priority;
    if (item.target !== null) delete values.target;
    if (item.owners.length > 0) delete values.owners;
    if (Object.keys(values).length > 0) unstated.set(item.key, values);
  }
  return unstated;
}

export const capturesIn = (matching: Matching, input: PlanInput): Captures => ({
  additions: additionsIn(matching, input),
  unstated: unstatedIn(matching, input),
  usedIds: input.ours.flatMap((issue) => markerOf(issue)?.id ?? []),
});
