import { ServiceError } from '../../model/errors.js';
import { type Issue, markerOf, membersOf } from '../../model/issue.js';
import { afterWrites, type Write } from '../../model/marker.js';
import type { Amendment } from '../../model/tracker.js';
import { asFailure, hasReason, isRejection } from '../../services/linear/failures.js';
import { ASSIGNEE, BLOCKERS, inputOf, type LinearIssueInput } from './fields.js';
import { writeLinks } from './links.js';
import { UPDATE_ISSUE } from './mutations.js';
import { hasStarted, type LinearContext, type LinearProgress, storeMarkers } from './progress.js';
import { readRecords } from './reading.js';
import type { IssueRecord } from './records.js';

export interface PendingUpdate extends Amendment {
  record: IssueRecord;
}

/**
 * An assignee whom a person chose stays, since Linear has no room for a second. But where they replaced ours, the
 * merge calls it drift and writes nothing, so a write that comes all the same was asked for with `--prefer doc`.
 */
function withOverruled(write: Write, issue: Issue): Write {
  if (write.trackerField !== ASSIGNEE) return write;
  const held = membersOf(issue.values[ASSIGNEE]);
  const wasReplaced = membersOf(markerOf(issue)?.baselines[ASSIGNEE]?.tracker).some((ours) => !held.includes(ours));
  return wasReplaced && membersOf(write.value).length > 0 ? { ...write, remove: held } : write;
}

async function inputFor(
  { workspace, trackerFields }: LinearContext,
  { issue, writes, record }: PendingUpdate,
): Promise<LinearIssueInput> {
  if (issue.lifecycle !== 'live') {
    throw new ServiceError('permanent', `${issue.ref} was ${issue.lifecycle}, so it is not written to.`);
  }
  const asked = writes.map((write) => withOverruled(write, issue));
  const { addedLabelIds = [], removedLabelIds = [], ...input } = await inputOf(trackerFields, asked, record);
  if (!issue.listed) addedLabelIds.push(...(await workspace.labels.idsOf([workspace.options.label])));
  const added = addedLabelIds.filter((id) => !record.labelIds.includes(id));
  return {
    ...input,
    ...(added.length > 0 && { addedLabelIds: added }),
    ...(removedLabelIds.length > 0 && { removedLabelIds }),
  };
}

const fieldWrites = ({ writes }: LinearProgress): Write[] =>
  writes.filter(({ trackerField }) => trackerField !== BLOCKERS);

/** Only the fields that change are sent, so all else that a person does meanwhile stays. */
async function writeFields(
  linear: LinearContext,
  edits: { progress: LinearProgress; before: IssueRecord; input: LinearIssueInput }[],
): Promise<void> {
  const { api, logger } = linear;
  const outcomes = await api.mutateEach(
    UPDATE_ISSUE,
    edits.map(({ before, input }) => ({ id: before.id, input })),
  );
  const unanswered = edits.filter((_, index) => !outcomes[index]?.payload && !outcomes[index]?.error);
  const reread = await readRecords(
    api,
    unanswered.map(({ before }) => before.id),
  ).catch(asFailure);
  const withoutLabels: typeof edits = [];
  for (const [index, { progress, before, input }] of edits.entries()) {
    const outcome = outcomes[index];
    const after = outcome?.payload?.issue ?? (reread instanceof Map ? reread.get(before.id) : undefined);
    if (after) {
      // The answer's lists are cut short, and no field changes them.
      const { attachments, inverseRelations, relations } = before;
      progress.record = { ...after, attachments, inverseRelations, relations };
      progress.landed = fieldWrites(progress);
    } else if (hasReason(outcome?.error, 'label') && input.addedLabelIds) {
      logger.warn({ issue: before.identifier }, `The issue goes without a label. ${outcome?.error?.message}`);
      withoutLabels.push({ progress, before, input: { ...input, addedLabelIds: undefined } });
    } else {
      progress.error = outcome?.error ?? new ServiceError('transient', `${before.identifier} could not be read back.`);
    }
  }
  if (withoutLabels.length > 0) await writeFields(linear, withoutLabels);
}

export async function updateIssues(
  linear: LinearContext,
  updates: readonly PendingUpdate[],
): Promise<LinearProgress[]> {
  const batch: LinearProgress[] = [];
  const edits = [];
  for (const update of updates) {
    const { marker, writes, record } = update;
    const progress: LinearProgress = { marker, writes, record, landed: null, error: null };
    batch.push(progress);
    try {
      const input = await inputFor(linear, update);
      if (Object.keys(input).length > 0) edits.push({ progress, before: record, input });
      else progress.landed = fieldWrites(progress);
    } catch (error) {
      progress.error = asFailure(error);
      if (!isRejection(progress.error)) throw error;
    }
  }
  // A retraction's marker goes first: without it, the closed issue would look like a person's drop.
  const retracted = batch.filter((_, at) => updates[at]?.isRetraction && !batch[at]?.error);
  const announced = retracted.map(
    (each): LinearProgress => ({ ...each, marker: afterWrites(each.marker, each.writes), landed: [] }),
  );
  await storeMarkers(linear, announced.filter(hasStarted));
  const edited = edits.flatMap((edit) => {
    const { record, error } = announced[retracted.indexOf(edit.progress)] ?? edit.progress;
    edit.progress.error ??= error;
    return error ? [] : { ...edit, before: record ?? edit.before };
  });
  await writeFields(linear, edited);
  const started = batch.filter(hasStarted);
  await writeLinks(linear, started);
  await storeMarkers(linear, started);
  return batch;
}
