import { createHash } from 'node:crypto';
import { type Issue, isSet } from '../../model/issue.js';
import { hashOfFiles } from '../../model/source.js';
import { decodeState } from '../../state/dashboard-state.js';
import type { Seen } from '../../state/watch-store.js';
import type { ProjectContext, SyncDeps } from '../plan/context.js';
import type { FetchedIssues } from '../plan/fetch.js';

export const isWatched = ({ config }: Pick<SyncDeps, 'config'>): boolean => config.runtime.watchSeconds !== undefined;

/** Covers the documents, the plans that they link to, and the repository's own options. */
export const fingerprintOfDocuments = ({ plans, project: { ownConfig } }: ProjectContext): string =>
  hashOfFiles({ ...plans, files: [...plans.files, ...(ownConfig ? [ownConfig.file] : [])] });

export const NOTHING_SEEN: Seen = { documents: hashOfFiles({ files: [], unreadable: [] }), issues: 0 };

/** Other projects may share the tracker, and their writes are no news. */
function concerns(project: string, { claim, listed, offer, closure }: Issue): boolean {
  if (claim.kind === 'marked') return claim.marker.project === project;
  if (claim.kind === 'dashboard') return (decodeState(claim.state)?.project ?? project) === project;
  return listed || (offer !== undefined && closure === null);
}

function hashOfIssue({ id, claim, lifecycle, closure, listed, values, offer }: Issue): number {
  const fields = Object.entries(values).map(([name, value]) =>
    JSON.stringify([name, isSet(value) ? value.toSorted() : value]),
  );
  const shown = claim.kind === 'dashboard' ? claim.text : fields.sort();
  const text = JSON.stringify([id, claim.kind, lifecycle, closure === null, listed, offer?.text, shown]);
  return createHash('sha256').update(text).digest().readInt32BE();
}

/**
 * The XOR of a hash of each of the project's issues, leaving out comments and all else that is not synced. A write of
 * ours is added by giving the issue as it was before and after. If a person had changed it meanwhile, its old hash does
 * not cancel out, so that edit is still noticed.
 */
export const fingerprintOfIssues = (project: string, issues: readonly Issue[], start = 0): number =>
  issues.reduce((sum, issue) => (concerns(project, issue) ? sum ^ hashOfIssue(issue) : sum), start);

/** `fetched` must hold what `fetchKnown` gave and no more, since that is what the watch compares. */
export const seenIn = (asRead: ProjectContext, fetched: FetchedIssues | null): Seen => ({
  documents: fingerprintOfDocuments(asRead),
  issues: fingerprintOfIssues(asRead.project.ref.id, fetched ? [...fetched.all, ...fetched.dashboards] : []),
});
