import type { Marker } from '../../model/marker.js';
import { decodeMarker, encodeMarker } from '../marker-format.js';
import { type Attachment, type IssueRecord, MARKER_SITE } from './records.js';
import { titleOf } from './text.js';

/** Linear cannot filter by metadata, so the address says which project an attachment is of. */
export const addressesOf = (scope: string): string => `${MARKER_SITE}${scope}/`;

export const attachmentOf = (scope: string, issueId: string, marker: Marker) => ({
  issueId,
  url: addressesOf(scope) + issueId,
  title: 'Kept in step by debtsync',
  subtitle: titleOf(marker.path),
  metadata: { marker: encodeMarker(marker) },
});

/** Copying or merging an issue carries its attachments to another. Those are ignored there. */
export const ownAttachments = ({ id, attachments }: IssueRecord): Attachment[] =>
  attachments.nodes.filter(({ url }) => url.endsWith(`/${id}`));

/** `listed` says that it is at this project's address, which wins if a rename left two. */
export function markerOn(record: IssueRecord, scope: string): { marker: Marker; listed: boolean } | null {
  const found = ownAttachments(record).flatMap(({ url, metadata }) => {
    const marker = typeof metadata.marker === 'string' ? decodeMarker(metadata.marker, record.identifier) : null;
    return marker ? { marker, listed: url.startsWith(addressesOf(scope)) } : [];
  });
  return found.find(({ listed }) => listed) ?? found[0] ?? null;
}
