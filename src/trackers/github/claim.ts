import type { Claim } from '../../model/issue.js';
import { dashboardStateIn, type IssueBody, parseBody } from '../forge/body.js';
import { hasLostDashboardState, saysDashboard } from '../forge/claim.js';
import type { IssueNode } from './issue-node.js';
import type { TrackerRepository } from './repository.js';
import { isViewer, type MarkerTrust } from './trust.js';

/** The issue as it is to be judged, if it says that it is a dashboard. Without our label, only its author can vouch for it. */
export function asDashboard(node: IssueNode, isLabelled: boolean): IssueNode | null {
  if (!saysDashboard(node)) return null;
  return isLabelled ? node : { ...node, editor: null };
}

/**
 * Null for any issue but a dashboard. One last written by someone with no write access has no state
 * that can be believed: only the ledger can say that it is ours.
 */
export function dashboardClaimOf(
  node: IssueNode,
  isLabelled: boolean,
  trust: MarkerTrust,
  repository: TrackerRepository,
): { claim: Claim; body: IssueBody } | null {
  const opened = asDashboard(node, isLabelled);
  const isTrusted = opened !== null && trust.isTrusted(opened);
  if (!(opened ? isTrusted || isLabelled : hasLostDashboardState(node, isLabelled))) return null;
  const isEdited = node.lastEditedAt !== null && !(node.editor && isViewer(node.editor, repository));
  const body = parseBody(node.body);
  return {
    claim: { kind: 'dashboard', text: node.body, state: isTrusted ? dashboardStateIn(node.body) : null, isEdited },
    body,
  };
}
