import type { Checkup } from '../../model/checkup.js';
import type { Revision, Snapshot } from '../../model/source.js';

export function checkFiles({ files, unreadable, unmatched }: Snapshot, root: string): Checkup[] {
  const subject = 'documents';
  const checkups: Checkup[] = [];
  if (files.length > 0) {
    const message = files.length === 1 ? `${files[0]?.path} can be read.` : `${files.length} files can be read.`;
    checkups.push({ subject, verdict: 'ok', message });
  }
  for (const { path, reason } of unreadable) {
    checkups.push({ subject, verdict: 'failed', message: `Cannot read ${path}: ${reason}. Fix it, or exclude it.` });
  }
  for (const pattern of unmatched) {
    const message = `"${pattern}" matches no file in ${root}. Correct it under documents.`;
    checkups.push({ subject, verdict: files.length > 0 ? 'warning' : 'failed', message });
  }
  return checkups;
}

/** `absence` is why there is no revision, should there be none. */
export function checkRevision(revision: Revision | null, absence: string): Checkup {
  const subject = 'checkout';
  if (!revision) {
    const message = `No commit is known (${absence}), so an outdated copy of a document cannot be told from a new one.`;
    return { subject, verdict: 'warning', message };
  }
  const { branch, expectedBranch, commit } = revision;
  const place = `${branch ?? 'a detached head'} at ${commit.slice(0, 7)}`;
  if (branch === null || expectedBranch === null || branch === expectedBranch) {
    return { subject, verdict: 'ok', message: `On ${place}.` };
  }
  const message = `On ${place}, so sync will hold its writes. Switch to ${expectedBranch}, or set branch.`;
  return { subject, verdict: 'warning', message };
}
