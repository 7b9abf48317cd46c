import { createHash } from 'node:crypto';
import { hashOf } from '../../model/marker.js';
import type { Proposal } from '../../model/source.js';

/**
 * Our commit ends in a trailer with a hash of its content, and a checksum of its parent and files. A commit on top has
 * no trailer, and an amend or rebase breaks the checksum. Authorship would not do: the token is often a person's own.
 */
const TRAILER = /^Debtsync-Write-Back: v1 (\S+) (\S+)$/m;

export const blobId = (bytes: Uint8Array): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

const changesOf = ({ files }: Proposal): string[] => files.map(({ path, bytes }) => `${blobId(bytes)} ${path}`);
const digestOf = (lines: readonly string[]): string => hashOf(JSON.stringify([...lines].sort()));

/** Equal for two proposals that differ at most in the commit that they start from. */
export const contentOf = (proposal: Proposal): string => digestOf([...changesOf(proposal), ...proposal.summary]);

export const trailerOf = (proposal: Proposal, parent: string): string =>
  `Debtsync-Write-Back: v1 ${contentOf(proposal)} ${digestOf([parent, ...changesOf(proposal)])}`;

export const hasTrailer = (message: string): boolean => TRAILER.test(message);

/** The content that a commit of ours proposes. Null if a person made or changed it. A change is `BLOB PATH`. */
export function contentIn(message: string, parents: readonly string[], changes: readonly string[]): string | null {
  const [, content = null, checksum] = TRAILER.exec(message) ?? [];
  return checksum === digestOf([...parents, ...changes]) ? content : null;
}
