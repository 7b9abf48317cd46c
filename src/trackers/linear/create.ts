import { isDeepStrictEqual } from 'node:util';
import { ServiceError } from '../../model/errors.js';
import { type Issue, markerOf, type Value } from '../../model/issue.js';
import { fingerprint, type Marker, type Write } from '../../model/marker.js';
import type { Draft } from '../../model/tracker.js';
import { itemTextIn } from '../../reconcile/issue-body.js';
import { ATTEMPTS } from '../../services/linear/client.js';
import { asFailure, hasReason, isRejection } from '../../services/linear/failures.js';
import { BLOCKERS, inputOf, type LinearIssueInput } from './fields.js';
import { issueIdOf } from './ids.js';
import { issueOf } from './issue.js';
import { writeLinks } from './links.js';
import { CREATE_ISSUES } from './mutations.js';
import { hasStarted, type LinearContext, type LinearProgress, storeMarkers } from './progress.js';
import { readRecord, readRecords } from './reading.js';
import type { IssueRecord } from './records.js';

/** Far more than any item goes through. It stops a server that calls every id taken. */
const MOST_GENERATIONS = 100;

const SAME_TEXT_SHARE = 0.7;

interface PendingCreate extends LinearProgress {
  input: LinearIssueInput;
  generation: number;
}

const idOf = ({ workspace }: LinearContext, { marker, generation }: PendingCreate) =>
  issueIdOf(workspace.scope, marker.born, generation);

const isWaiting = ({ record, error }: PendingCreate): boolean => record === null && error === null;

const isSameItem = (a: Marker, b: Marker): boolean =>
  (['project', 'key', 'title', 'section', 'sketch'] as const).every((part) => a[part] === b[part]) &&
  (!a.home || !b.home || isDeepStrictEqual(a.home, b.home));

const isHeld = ({ field, value }: Write, held: Value | undefined): boolean =>
  held !== undefined && isDeepStrictEqual(fingerprint(field, value), fingerprint(field, held));

const wordsIn = (text: Value | undefined) =>
  new Set(
    String(text ?? '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu),
  );

/** Whether the issue still has most of the draft's text, whatever was added to it. */
function hasTextOf({ marker, writes }: Draft, { values }: Issue): boolean {
  // All that the issues of items without a text have in common is the lines that we add.
  if (marker.sketch === undefined) return false;
  const drafted = wordsIn(itemTextIn(String(writes.find(({ field }) => field === 'body')?.value ?? '')));
  const held = wordsIn(values.body);
  return [...drafted].filter((word) => held.has(word)).length > drafted.size * SAME_TEXT_SHARE;
}

/** The draft's id is taken. Reuse that issue if an earlier attempt made it for this item, or else try the next id. */
function reuseOrSkipId({ workspace, trackerFields }: LinearContext, create: PendingCreate, record: IssueRecord): void {
  const issue = issueOf(record, workspace, trackerFields);
  const marker = markerOf(issue);
  // Someone may have edited it since. What differs gets no baseline, so the next run sees the edit for what it is.
  const held = create.writes.filter((write) => isHeld(write, issue.values[write.trackerField]));
  const isThisItem = marker
    ? isSameItem(marker, create.marker)
    : held.some(({ field }) => field === 'title') || (issue.claim.kind === 'orphan' && hasTextOf(create, issue));
  if (isThisItem && issue.lifecycle === 'live' && issue.closure?.by !== 'duplicate') {
    Object.assign(create, { record, landed: marker ? null : held });
  } else create.generation += 1;
}

/** Whether any of the ids belongs to an issue that can be seen. */
async function findExisting(linear: LinearContext, creates: readonly PendingCreate[]): Promise<boolean> {
  const records = await readRecords(
    linear.api,
    creates.map((create) => idOf(linear, create)),
  );
  for (const create of creates) {
    const record = records.get(idOf(linear, create));
    if (record) reuseOrSkipId(linear, create, record);
  }
  return records.size > 0;
}

/** Null once the issues are made. */
async function insert(linear: LinearContext, creates: readonly PendingCreate[]): Promise<ServiceError | null> {
  const issues = creates.map((create) => ({ ...create.input, id: idOf(linear, create) }));
  try {
    const made = await linear.api.mutateOne(CREATE_ISSUES, { input: { issues } });
    const records = new Map(made.issues.map((record) => [record.id, record]));
    for (const create of creates) {
      create.record = records.get(idOf(linear, create)) ?? null;
      if (create.record) create.landed = create.writes.filter(({ trackerField }) => trackerField !== BLOCKERS);
    }
    return creates.some(isWaiting) ? new ServiceError('transient', "Linear's answer left out a new issue.") : null;
  } catch (error) {
    return asFailure(error);
  }
}

/** The id is taken by an issue that is not listed: a deleted one, or one just made by a request whose reply was lost. */
async function resolveTakenId(
  linear: LinearContext,
  create: PendingCreate,
  lostReply: ServiceError | undefined,
): Promise<void> {
  const record = await readRecord(linear.api, idOf(linear, create));
  if (record) reuseOrSkipId(linear, create, record);
  else if (lostReply) create.error = lostReply;
  else create.generation += 1;
}

/** Linear does not say which label it refuses, so they go one by one, ours last. False when none is left. */
function dropLabel({ logger }: LinearContext, creates: readonly PendingCreate[], { message }: ServiceError): boolean {
  const most = Math.max(...creates.map(({ input }) => input.labelIds?.length ?? 0));
  if (most === 0) return false;
  logger.warn({ service: 'linear' }, `New issues go without a label. ${message}`);
  for (const { input } of creates) input.labelIds = input.labelIds?.slice(0, most - 1);
  return true;
}

/**
 * A batch is all or nothing, so one that Linear rejects is halved until the draft at fault is found.
 * An error that would fail every draft is thrown.
 */
async function insertAll(
  linear: LinearContext,
  all: readonly PendingCreate[],
  lostReplies: ServiceError[],
): Promise<void> {
  for (let creates = all; creates[0]; creates = creates.filter(isWaiting)) {
    const error = await insert(linear, creates);
    if (!error) return;
    if (error.mayHaveLanded) {
      if (lostReplies.push(error) >= ATTEMPTS) throw error;
      await linear.api.backOff(lostReplies.length, error);
      await findExisting(linear, creates.filter(isWaiting));
      continue;
    }
    if (!isRejection(error) || creates.some(({ generation }) => generation > MOST_GENERATIONS)) throw error;
    if (hasReason(error, 'label') && dropLabel(linear, creates, error)) continue;
    // A full workspace may say so before it says that an id is taken.
    const isTaken = hasReason(error, 'taken');
    if ((isTaken || hasReason(error, 'plan-limit')) && (await findExisting(linear, creates))) continue;
    if (creates.length > 1) {
      const half = creates.length >> 1;
      await insertAll(linear, creates.slice(0, half), lostReplies);
      return insertAll(linear, creates.slice(half), lostReplies);
    }
    if (hasReason(error, 'plan-limit')) throw error;
    if (isTaken) await resolveTakenId(linear, creates[0], lostReplies[0]);
    else creates[0].error = error;
  }
}

export async function createIssues(linear: LinearContext, drafts: readonly Draft[]): Promise<LinearProgress[]> {
  const { options, labels, team, project } = linear.workspace;
  const labelIds = await labels.idsOf([options.label, ...options.labels]);

  const creates: PendingCreate[] = [];
  for (const { marker, writes } of drafts) {
    const create: PendingCreate = { marker, writes, record: null, landed: null, error: null, input: {}, generation: 0 };
    creates.push(create);
    try {
      const { addedLabelIds = [], removedLabelIds: _, ...fields } = await inputOf(linear.trackerFields, writes, null);
      const all = [...new Set([...labelIds, ...addedLabelIds])];
      create.input = { ...fields, teamId: team.id, projectId: project?.id, labelIds: all };
    } catch (error) {
      create.error = asFailure(error);
      if (!isRejection(create.error)) throw error;
    }
  }

  const lostReplies: ServiceError[] = [];
  await insertAll(linear, creates.filter(isWaiting), lostReplies).catch((thrown: unknown) => {
    const error = asFailure(thrown);
    // Report the lost reply first: any other error would say that nothing was made.
    for (const create of creates.filter(isWaiting)) create.error = lostReplies[0] ?? error;
  });
  const made = creates.filter((create) => hasStarted(create));
  await writeLinks(linear, made);
  await storeMarkers(linear, made);
  return creates;
}
