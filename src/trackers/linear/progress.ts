import type { ServiceError } from '../../model/errors.js';
import { afterWrites, type Marker, type Write } from '../../model/marker.js';
import type { Logger } from '../../model/service.js';
import type { LinearApi } from '../../services/linear/client.js';
import { type LinearField, OVERDUE, valuesOf } from './fields.js';
import { attachmentOf, ownAttachments } from './marker.js';
import { ATTACH, DELETE_ATTACHMENT } from './mutations.js';
import type { IssueRecord } from './records.js';
import type { LinearWorkspace } from './workspace.js';

/** What the reads and writes of one project share. */
export interface LinearContext {
  api: LinearApi;
  workspace: LinearWorkspace;
  trackerFields: readonly LinearField[];
  logger: Logger;
}

/** The state of one draft or amendment. */
export interface LinearProgress {
  readonly marker: Marker;
  readonly writes: readonly Write[];
  /** The issue as last seen, once there is one. */
  record: IssueRecord | null;
  /** The writes that are known to have reached it. Null while its marker is not to be stored. */
  landed: Write[] | null;
  error: ServiceError | null;
}

export type StartedProgress = LinearProgress & { record: IssueRecord; landed: Write[] };

export const hasStarted = (progress: LinearProgress): progress is StartedProgress =>
  progress.record !== null && progress.landed !== null;

/** Deleting something that is already gone is not a failure. */
export const unlessNotFound = (error: ServiceError | null | undefined): ServiceError | null =>
  error && error.kind !== 'not-found' ? error : null;

/** The last step of any write, since a baseline needs what Linear made of it. */
export async function storeMarkers(
  { api, workspace, trackerFields }: LinearContext,
  batch: readonly StartedProgress[],
): Promise<void> {
  const due = batch.flatMap((progress) => {
    const { record, marker, landed } = progress;
    const values = valuesOf(trackerFields, record);
    // A label that could not be made gets no baseline, so that it is added once it exists.
    const writes = landed.filter(({ trackerField }) => trackerField !== OVERDUE || values[OVERDUE] !== undefined);
    const input = attachmentOf(workspace.scope, record.id, afterWrites(marker, writes, values));
    const own = ownAttachments(record);
    const isStored = own.some(({ url, metadata }) => url === input.url && metadata.marker === input.metadata.marker);
    return isStored ? [] : { progress, input, superseded: own.filter(({ url }) => url !== input.url) };
  });
  const outcomes = await api.mutateEach(
    ATTACH,
    due.map(({ input }) => ({ input })),
  );
  const leftovers = due.flatMap(({ progress, input: { url, metadata }, superseded }, index) => {
    const outcome = outcomes[index];
    progress.error ??= outcome?.error ?? null;
    if (!outcome?.payload) return [];
    const nodes = [{ id: outcome.payload.attachment.id, url, metadata }];
    progress.record = { ...progress.record, attachments: { ...progress.record.attachments, nodes } };
    return superseded.map(({ id }) => ({ progress, id }));
  });
  // A project that was renamed has left its marker at another address.
  const deletions = await api.mutateEach(
    DELETE_ATTACHMENT,
    leftovers.map(({ id }) => ({ id })),
  );
  for (const [index, { progress }] of leftovers.entries()) progress.error ??= unlessNotFound(deletions[index]?.error);
}
