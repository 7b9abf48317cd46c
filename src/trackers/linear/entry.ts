import type { ServiceError } from '../../model/errors.js';
import { afterWrites, type Marker, type Write } from '../../model/marker.js';
import type { Logger } from '../../model/service.js';
import type { LinearApi } from '../../services/linear/client.js';
import type { Directory } from './directory.js';
import { attachmentOf, ownAttachments } from './marker.js';
import { ATTACH, DELETE_ATTACHMENT } from './mutations.js';
import { type LinearPlace, OVERDUE, valuesOf } from './places.js';
import type { IssueRecord } from './records.js';

/** One project's way into its team. */
export interface Desk {
  api: LinearApi;
  directory: Directory;
  places: readonly LinearPlace[];
  logger: Logger;
}

/** One draft or amendment, as far as it has got. */
export interface Entry {
  readonly marker: Marker;
  readonly writes: readonly Write[];
  /** The issue as last seen, once there is one. */
  record: IssueRecord | null;
  /** The writes that are known to have reached it. Null while its marker is not to be stored. */
  landed: Write[] | null;
  error: ServiceError | null;
}

export type Underway = Entry & { record: IssueRecord; landed: Write[] };

export const isUnderway = (entry: Entry): entry is Underway => entry.record !== null && entry.landed !== null;

/** What was to be deleted and is not there is no failure. */
export const unlessGone = (error: ServiceError | null | undefined): ServiceError | null =>
  error && error.kind !== 'not-found' ? error : null;

/** The last step of any write, since a baseline needs what Linear made of it. */
export async function storeMarkers({ api, directory, places }: Desk, entries: readonly Underway[]): Promise<void> {
  const due = entries.flatMap((entry) => {
    const { record, marker, landed } = entry;
    const values = valuesOf(places, record);
    // A label that could not be made gets no baseline, so that it is added once it exists.
    const writes = landed.filter(({ place }) => place !== OVERDUE || values[OVERDUE] !== undefined);
    const input = attachmentOf(directory.scope, record.id, afterWrites(marker, writes, values));
    const own = ownAttachments(record);
    const isStored = own.some(({ url, metadata }) => url === input.url && metadata.marker === input.metadata.marker);
    return isStored ? [] : { entry, input, superseded: own.filter(({ url }) => url !== input.url) };
  });
  const outcomes = await api.mutateEach(
    ATTACH,
    due.map(({ input }) => ({ input })),
  );
  const leftovers = due.flatMap(({ entry, input: { url, metadata }, superseded }, index) => {
    const outcome = outcomes[index];
    entry.error ??= outcome?.error ?? null;
    if (!outcome?.payload) return [];
    const nodes = [{ id: outcome.payload.attachment.id, url, metadata }];
    entry.record = { ...entry.record, attachments: { ...entry.record.attachments, nodes } };
    return superseded.map(({ id }) => ({ entry, id }));
  });
  // A project that was renamed has left its marker at another address.
  const deletions = await api.mutateEach(
    DELETE_ATTACHMENT,
    leftovers.map(({ id }) => ({ id })),
  );
  for (const [index, { entry }] of leftovers.entries()) entry.error ??= unlessGone(deletions[index]?.error);
}
