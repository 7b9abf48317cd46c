import type { Closure } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import type { Marker } from '../../model/marker.js';
import { MACHINE_USER } from '../forge/accounts.js';
import { statusOf } from './fields/state.js';
import type { IssueNode } from './issue-node.js';
import type { TrackerRepository } from './repository.js';
import { isViewer } from './trust.js';

function isAutomated({ endings }: IssueNode, marker: Marker | null, repository: TrackerRepository): boolean {
  const { actor, closer } = endings.findLast(({ __typename }) => __typename === 'ClosedEvent') ?? {};
  // A close by a merged fix or a card moved to Done counts as a person's, whichever account made it.
  if (!actor || closer || actor.login === 'github-project-automation') return false;
  if (!isViewer(actor, repository)) return actor.__typename === 'Bot' || MACHINE_USER.test(actor.login);
  // Every workflow acts under this one name, so only the marker tells our close from that of actions/stale.
  return actor.login === 'github-actions' && !isFinished(marker?.baselines.state?.tracker);
}

export function closureOf(node: IssueNode, marker: Marker | null, repository: TrackerRepository): Closure | null {
  if (node.state === 'OPEN') return null;
  const at = node.closedAt ?? node.createdAt;
  if (node.stateReason !== 'DUPLICATE')
    return { by: isAutomated(node, marker, repository) ? 'automation' : 'person', at };
  const { duplicateOf: other } = node;
  if (!other) return { by: 'duplicate', at, survivor: null };
  const here = other.repository.nameWithOwner;
  const ref = `${here === repository.name ? '' : here}#${other.number}`;
  // If the survivor is itself a duplicate, the work goes on in a third issue.
  const status = other.stateReason === 'DUPLICATE' ? 'open' : statusOf(other);
  return { by: 'duplicate', at, survivor: { id: other.id, ref, url: other.url, status } };
}
