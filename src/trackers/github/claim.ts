import type { Claim } from '../../model/issue.js';
import { dashboardStateIn, type IssueBody, parseBody } from '../forge/body.js';
import { hasLostDashboardState, saysDashboard } from '../forge/claim.js';
import type { IssueNode } from './issue-node.js';
import type { TrackerRepository } from './repository.js';
import { isViewer, type MarkerTrust } from './trust.js';

/**
 * The issue as its author left it, if it says that it is a dashboard. Whoever opened it can edit it, so it is they who
 * must be trusted, unless we have labelled and rewritten it since.
 */
export function asOpened(node: IssueNode, isLabelled: boolean, repository: TrackerRepository): IssueNode | null {
  if (!saysDashboard(node)) return null;
  const isTakenOver = isLabelled && node.editor !== null && isViewer(node.editor, repository);
  return isTakenOver ? node : { ...node, editor: null };
}

/** Null for any issue but a dashboard. */
export function dashboardClaimOf(
  node: IssueNode,
  isLabelled: boolean,
  trust: MarkerTrust,
  repository: TrackerRepository,
): { claim: Claim; body: IssueBody } | null {
  const opened = asOpened(node, isLabelled, repository);
  if (!(opened ? trust.isTrusted(opened) : hasLostDashboardState(node, isLabelled))) return null;
  const isEdited = node.lastEditedAt !== null && !(node.editor && isViewer(node.editor, repository));
  const body = parseBody(node.body);
  return { claim: { kind: 'dashboard', text: node.body, state: dashboardStateIn(node.body), isEdited }, body };
}
