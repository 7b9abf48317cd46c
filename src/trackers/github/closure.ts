import type { Closure } from '../../model/issue.js';
import { isFinished } from '../../model/item.js';
import type { Marker } from '../../model/marker.js';
import type { IssueNode } from './issue-node.js';
import { statusOf } from './places/state.js';
import type { Repository } from './repository.js';
import { isViewer } from './trust.js';

/** Stale bots that run under an ordinary account give themselves away only by name. */
const MACHINE_USER = /[-_](?:ro)?bot$|^stale[-_]?bot/i;

function isAutomated({ endings }: IssueNode, marker: Marker | null, repository: Repository): boolean {
  const { actor, closer } = endings.findLast(({ __typename }) => __typename === 'ClosedEvent') ?? {};
  // Whoever pressed the button, a merged fix or a card moved to Done is someone saying that the work is done.
  if (!actor || closer || actor.login === 'github-project-automation') return false;
  if (!isViewer(actor, repository)) return actor.__typename === 'Bot' || MACHINE_USER.test(actor.login);
  // Every workflow acts under this one name, so only the marker tells our close from that of actions/stale.
  return actor.login === 'github-actions' && !isFinished(marker?.baselines.state?.tracker);
}

export function closureOf(node: IssueNode, marker: Marker | null, repository: Repository): Closure | null {
  if (node.state === 'OPEN') return null;
  const at = node.closedAt ?? node.createdAt;
  if (node.stateReason !== 'DUPLICATE')
    return { by: isAutomated(node, marker, repository) ? 'automation' : 'person', at };
  const { duplicateOf: other } = node;
  if (!other) return { by: 'duplicate', at, survivor: null };
  const home = other.repository.nameWithOwner;
  const ref = `${home === repository.name ? '' : home}#${other.number}`;
  // A survivor that is a duplicate in its turn has handed the work on, not ended it.
  const status = other.stateReason === 'DUPLICATE' ? 'open' : statusOf(other);
  return { by: 'duplicate', at, survivor: { id: other.id, ref, url: other.url, status } };
}
