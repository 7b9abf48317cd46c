import { DASHBOARD_TITLE } from '../../model/dashboard.js';
import type { Claim } from '../../model/issue.js';
import { decodeMarker } from '../marker-format.js';
import { dashboardStateIn, type IssueBody, markersIn, parseBody, withRegionRestored } from './body.js';
import type { IssueNode } from './issue-node.js';
import type { TrackerRepository } from './repository.js';
import { isViewer, type MarkerTrust } from './trust.js';

/**
 * The issue as its author left it, if it says that it is a dashboard. Whoever opened it can edit it, so it is they who
 * must be trusted, unless we have labelled and rewritten it since.
 */
export function asOpened(node: IssueNode, isLabelled: boolean, repository: TrackerRepository): IssueNode | null {
  if (dashboardStateIn(node.body) === null || markersIn(node.body).length > 0) return null;
  const isTakenOver = isLabelled && node.editor !== null && isViewer(node.editor, repository);
  return isTakenOver ? node : { ...node, editor: null };
}

/** Null for any issue but a dashboard. One that has lost its comment is known by its author, label and title. */
export function dashboardClaimOf(
  node: IssueNode,
  isLabelled: boolean,
  trust: MarkerTrust,
  repository: TrackerRepository,
): { claim: Claim; body: IssueBody } | null {
  const opened = asOpened(node, isLabelled, repository);
  const hasLostComment = () =>
    node.viewerDidAuthor &&
    isLabelled &&
    node.title.startsWith(DASHBOARD_TITLE) &&
    markersIn(node.body).length === 0 &&
    withRegionRestored(parseBody(node.body)).region === null;
  if (!(opened ? trust.isTrusted(opened) : hasLostComment())) return null;
  const isEdited = node.lastEditedAt !== null && !(node.editor && isViewer(node.editor, repository));
  const body = parseBody(node.body);
  return { claim: { kind: 'dashboard', text: node.body, state: dashboardStateIn(node.body), isEdited }, body };
}

/** Whether the issue is ours by its body, and the body split around our text. */
export function claimOf(node: IssueNode, isTrusted: boolean, isLabelled: boolean): { claim: Claim; body: IssueBody } {
  const encoded = markersIn(node.body);
  if (encoded.length > 0 && !isTrusted) return { claim: { kind: 'forged' }, body: parseBody(node.body) };

  const markers = encoded.flatMap((text) => {
    const marker = decodeMarker(text, `#${node.number}`);
    return marker ? { text, marker } : [];
  });
  const own = markers.find(({ marker }) => marker.baselines.title?.tracker === node.title) ?? markers[0];
  if (own) return { claim: { kind: 'marked', marker: own.marker }, body: parseBody(node.body, own.text) };

  // The token may be a person's own, so having been opened with it is not enough to make an issue ours.
  const body = node.viewerDidAuthor ? withRegionRestored(parseBody(node.body)) : parseBody(node.body);
  const isOrphan =
    body.region !== null ? node.viewerDidAuthor || encoded.length > 0 : node.viewerDidAuthor && isLabelled;
  return { claim: { kind: isOrphan ? 'orphan' : 'none' }, body };
}
