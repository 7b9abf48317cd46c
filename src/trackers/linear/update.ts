import { ServiceError } from '../../model/errors.js';
import { type Issue, markerOf, membersOf } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import type { Amendment } from '../../model/tracker.js';
import { asFailure, hasReason, isObjection } from '../../services/linear/failures.js';
import { type Desk, type Entry, isUnderway, storeMarkers } from './entry.js';
import { writeLinks } from './links.js';
import { UPDATE_ISSUE } from './mutations.js';
import { ASSIGNEE, BLOCKERS, type IssueInput, inputOf } from './places.js';
import { readRecords } from './reading.js';
import type { IssueRecord } from './records.js';

export interface Revision extends Amendment {
  record: IssueRecord;
}

/**
 * An assignee whom a person chose stays, since Linear has no room for a second. But where they replaced ours, the
 * merge calls it drift and writes nothing, so a write that comes all the same was asked for with `--prefer doc`.
 */
function withOverruled(write: Write, issue: Issue): Write {
  if (write.place !== ASSIGNEE) return write;
  const held = membersOf(issue.values[ASSIGNEE]);
  const wasReplaced = membersOf(markerOf(issue)?.baselines[ASSIGNEE]?.tracker).some((ours) => !held.includes(ours));
  return wasReplaced && membersOf(write.value).length > 0 ? { ...write, remove: held } : write;
}

async function inputFor({ directory, places }: Desk, { issue, writes, record }: Revision): Promise<IssueInput> {
  if (issue.standing !== 'live') {
    throw new ServiceError('permanent', `${issue.ref} was ${issue.standing}, so it is not written to.`);
  }
  const asked = writes.map((write) => withOverruled(write, issue));
  const { addedLabelIds = [], removedLabelIds = [], ...input } = await inputOf(places, asked, record);
  if (!issue.listed) addedLabelIds.push(...(await directory.labels.idsOf([directory.options.label])));
  const added = addedLabelIds.filter((id) => !record.labelIds.includes(id));
  return {
    ...input,
    ...(added.length > 0 && { addedLabelIds: added }),
    ...(removedLabelIds.length > 0 && { removedLabelIds }),
  };
}

const fieldWrites = ({ writes }: Entry): Write[] => writes.filter(({ place }) => place !== BLOCKERS);

/** Only the fields that change are sent, so all else that a person does meanwhile stays. */
async function writeFields(
  desk: Desk,
  edits: { entry: Entry; before: IssueRecord; input: IssueInput }[],
): Promise<void> {
  const { api, logger } = desk;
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
  for (const [index, { entry, before, input }] of edits.entries()) {
    const outcome = outcomes[index];
    const after = outcome?.payload?.issue ?? (reread instanceof Map ? reread.get(before.id) : undefined);
    if (after) {
      // The answer's lists are cut short, and no field changes them.
      const { attachments, inverseRelations, relations } = before;
      entry.record = { ...after, attachments, inverseRelations, relations };
      entry.landed = fieldWrites(entry);
    } else if (hasReason(outcome?.error, 'label') && input.addedLabelIds) {
      logger.warn({ issue: before.identifier }, `The issue goes without a label. ${outcome?.error?.message}`);
      withoutLabels.push({ entry, before, input: { ...input, addedLabelIds: undefined } });
    } else {
      entry.error = outcome?.error ?? new ServiceError('transient', `${before.identifier} could not be read back.`);
    }
  }
  if (withoutLabels.length > 0) await writeFields(desk, withoutLabels);
}

export async function updateIssues(desk: Desk, revisions: readonly Revision[]): Promise<Entry[]> {
  const entries: Entry[] = [];
  const edits = [];
  for (const revision of revisions) {
    const { marker, writes, record } = revision;
    const entry: Entry = { marker, writes, record, landed: null, error: null };
    entries.push(entry);
    try {
      const input = await inputFor(desk, revision);
      if (Object.keys(input).length > 0) edits.push({ entry, before: record, input });
      else entry.landed = fieldWrites(entry);
    } catch (error) {
      entry.error = asFailure(error);
      if (!isObjection(entry.error)) throw error;
    }
  }
  await writeFields(desk, edits);
  const underway = entries.filter(isUnderway);
  await writeLinks(desk, underway);
  await storeMarkers(desk, underway);
  return entries;
}
