import type { Claim } from '../../model/issue.js';
import { decodeMarker } from '../marker-format.js';
import { type IssueBody, markersIn, parseBody, withRegionRestored } from './body.js';
import type { IssueNode } from './issue-node.js';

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
