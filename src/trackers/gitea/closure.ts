import type { Closure } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import type { Marker } from '../../model/marker.js';
import type { GiteaUser } from '../../services/gitea/repository.js';
import { MACHINE_USER } from '../forge/accounts.js';
import type { GiteaContext } from './context.js';
import { isDuplicate, statusOf } from './fields.js';
import { type GiteaIssue, idOf, type TimelineEvent } from './records.js';

const DUPLICATE_OF = /^\s*duplicate of #(\d{1,9})\b/im;

export const duplicateComment = (survivorRef: string): string => `Duplicate of ${survivorRef}.`;

/** The API does not say which accounts are bots, except that Actions has one of its own. */
export const isMachine = (user: GiteaUser | null | undefined): boolean =>
  MACHINE_USER.test(user?.login ?? '') || /^(?:gitea|forgejo)-actions$/.test(user?.login ?? '');

/** Named by the latest comment that says "Duplicate of #12" and comes from someone with write access. */
async function survivorIn(timeline: readonly TimelineEvent[], context: GiteaContext) {
  for (const { type, body, user } of timeline.toReversed()) {
    const number = type === 'comment' && DUPLICATE_OF.exec(body)?.[1];
    if (!number || !user || !(await context.access.mayWrite(user))) continue;
    const other = await context.issues.get(Number(number));
    if (!other) return null;
    // If the survivor is itself a duplicate, the work goes on in a third issue.
    const status = isDuplicate(other) ? 'open' : statusOf(other, context);
    return { id: idOf(other), ref: `#${other.number}`, url: other.html_url, status };
  }
  return null;
}

/** Who closed an issue is only in its timeline, which costs a request. It is read only where the answer matters. */
export async function closureOf(
  record: GiteaIssue,
  marker: Marker | null,
  context: GiteaContext,
): Promise<Closure | null> {
  if (record.state === 'open') return null;
  const at = record.closed_at ?? record.created_at;
  if (isDuplicate(record)) {
    const survivor = marker && (await survivorIn(await context.issues.timeline(record.number), context));
    return { by: 'duplicate', at, survivor };
  }
  if (!marker || isFinished(marker.baselines.state?.tracker)) return { by: 'person', at };
  const closer = (await context.issues.timeline(record.number)).findLast(({ type }) => type === 'close')?.user;
  return { by: closer?.id !== context.access.viewer.id && isMachine(closer) ? 'automation' : 'person', at };
}
