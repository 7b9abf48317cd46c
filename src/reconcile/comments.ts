import type { Issue } from '../model/issue.js';
import { hashOf } from '../model/marker.js';
import type { Activity } from '../model/tracker.js';

/** In plain sight, since Linear may drop HTML comments. */
const SIGNATURE = /debtsync, change `([\w-]{12})`\s*$/;

export const isOurComment = (text: string): boolean => SIGNATURE.test(text);

/**
 * The comment to post before the issue's state is changed, or null if it is there already. Its signature is a hash of
 * what it says, so a retry, or a later run from the same commit, finds it.
 */
export function signedComment(text: string, issue: Issue, activity: Activity | undefined): string | null {
  const signature = hashOf(JSON.stringify([issue.id, issue.closure?.at, text]));
  const last = activity?.comments.findLast((comment) => isOurComment(comment.text));
  return last && SIGNATURE.exec(last.text)?.[1] === signature ? null : `${text}\n\ndebtsync, change \`${signature}\``;
}
