import { DASHBOARD_TITLE } from '../../model/dashboard.js';
import type { Claim } from '../../model/issue.js';
import { decodeMarker, decodeUntrustedMarker } from '../marker-format.js';
import { dashboardStateIn, type IssueBody, markersIn, parseBody, withRegionRestored } from './body.js';

interface WrittenIssue {
  number: number;
  title: string;
  body: string;
  /** It was opened with our token's account. */
  viewerDidAuthor: boolean;
}

export const saysDashboard = ({ body }: { body: string }): boolean =>
  dashboardStateIn(body) !== null && markersIn(body).length === 0;

/** A dashboard that has lost its comment is known by its author, label and title. */
export const hasLostDashboardState = (node: WrittenIssue, isLabelled: boolean): boolean =>
  node.viewerDidAuthor &&
  isLabelled &&
  node.title.startsWith(DASHBOARD_TITLE) &&
  markersIn(node.body).length === 0 &&
  withRegionRestored(parseBody(node.body)).region === null;

/** Whether the issue is ours by its body, and the body split around our text. */
export function claimOf(
  node: WrittenIssue,
  isTrusted: boolean,
  isLabelled: boolean,
): { claim: Claim; body: IssueBody } {
  const encoded = markersIn(node.body);
  if (encoded.length > 0 && !isTrusted) {
    return {
      claim: { kind: 'forged', untrusted: decodeUntrustedMarker(encoded[0] ?? '') },
      body: parseBody(node.body),
    };
  }

  const markers = encoded.flatMap((text) => {
    const marker = decodeMarker(text, `#${node.number}`);
    return marker ? { text, marker } : [];
  });
  const own = markers.find(({ marker }) => marker.baselines.title?.tracker === node.title) ?? markers[0];
  if (own) return { claim: { kind: 'marked', marker: own.marker }, body: parseBody(node.body, own.text) };

  // The token may be a person's own, so having been opened with it is not enough to make an issue ours.
  const written = parseBody(node.body);
  const body = node.viewerDidAuthor || isLabelled ? withRegionRestored(written) : written;
  const isOrphan = node.viewerDidAuthor
    ? body.region !== null || isLabelled
    : written.region !== null && encoded.length > 0;
  return { claim: { kind: isOrphan ? 'orphan' : 'none' }, body };
}
