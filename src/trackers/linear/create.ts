import { isDeepStrictEqual } from 'node:util';
import { ServiceError } from '../../model/errors.js';
import { type Issue, markerOf, type Value } from '../../model/issue.js';
import { fingerprint, type Marker, type Write } from '../../model/marker.js';
import type { Draft } from '../../model/tracker.js';
import { ATTEMPTS } from '../../services/linear/client.js';
import { asFailure, hasReason, isObjection } from '../../services/linear/failures.js';
import { type Desk, type Entry, isUnderway, storeMarkers } from './entry.js';
import { issueIdOf } from './ids.js';
import { issueOf } from './issue.js';
import { writeLinks } from './links.js';
import { CREATE_ISSUES } from './mutations.js';
import { BLOCKERS, type IssueInput, inputOf } from './places.js';
import { readRecord, readRecords } from './reading.js';
import type { IssueRecord } from './records.js';

/** Far more than any item goes through. It stops a server that calls every id taken. */
const MOST_GENERATIONS = 100;

const MOST_OF_A_TEXT = 0.7;

interface Birth extends Entry {
  input: IssueInput;
  generation: number;
}

const idOf = ({ directory }: Desk, { marker, generation }: Birth) =>
  issueIdOf(directory.scope, marker.born, generation);

const isWaiting = ({ record, error }: Birth): boolean => record === null && error === null;

const isSameItem = (a: Marker, b: Marker): boolean =>
  (['project', 'key', 'title', 'section', 'sketch'] as const).every((part) => a[part] === b[part]);

const isHeld = ({ field, value }: Write, held: Value | undefined): boolean =>
  held !== undefined && isDeepStrictEqual(fingerprint(field, value), fingerprint(field, held));

const wordsIn = (text: Value | undefined) =>
  new Set(
    String(text ?? '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu),
  );

/** Whether the issue still has most of the draft's text, whatever was added to it. */
function hasTextOf({ writes }: Draft, { values }: Issue): boolean {
  const [drafted, held] = [wordsIn(writes.find(({ field }) => field === 'body')?.value), wordsIn(values.body)];
  return [...drafted].filter((word) => held.has(word)).length > drafted.size * MOST_OF_A_TEXT;
}

/** An issue has the id that the draft wants. It is an earlier attempt's, or else the draft moves on a generation. */
function meet({ directory, places }: Desk, birth: Birth, record: IssueRecord): void {
  const issue = issueOf(record, directory, places);
  const marker = markerOf(issue);
  // Someone may have edited it since. What differs gets no baseline, so the next run sees the edit for what it is.
  const held = birth.writes.filter((write) => isHeld(write, issue.values[write.place]));
  const isItems = marker
    ? isSameItem(marker, birth.marker)
    : held.some(({ field }) => field === 'title') || (issue.claim.kind === 'orphan' && hasTextOf(birth, issue));
  if (isItems && issue.standing === 'live' && issue.closure?.by !== 'duplicate') {
    Object.assign(birth, { record, landed: marker ? null : held });
  } else birth.generation += 1;
}

/** Whether any of the ids belongs to an issue that can be seen. */
async function lookFor(desk: Desk, births: readonly Birth[]): Promise<boolean> {
  const records = await readRecords(
    desk.api,
    births.map((birth) => idOf(desk, birth)),
  );
  for (const birth of births) {
    const record = records.get(idOf(desk, birth));
    if (record) meet(desk, birth, record);
  }
  return records.size > 0;
}

/** Null once the issues are made. */
async function insert(desk: Desk, births: readonly Birth[]): Promise<ServiceError | null> {
  const issues = births.map((birth) => ({ ...birth.input, id: idOf(desk, birth) }));
  try {
    const made = await desk.api.mutateOne(CREATE_ISSUES, { input: { issues } });
    const records = new Map(made.issues.map((record) => [record.id, record]));
    for (const birth of births) {
      birth.record = records.get(idOf(desk, birth)) ?? null;
      if (birth.record) birth.landed = birth.writes.filter(({ place }) => place !== BLOCKERS);
    }
    return births.some(isWaiting) ? new ServiceError('transient', "Linear's answer left out a new issue.") : null;
  } catch (error) {
    return asFailure(error);
  }
}

/** A deleted issue keeps its id, and cannot be read. But so, for a moment, may one whose reply was just lost. */
async function passOver(desk: Desk, birth: Birth, lostReply: ServiceError | undefined): Promise<void> {
  const record = await readRecord(desk.api, idOf(desk, birth));
  if (record) meet(desk, birth, record);
  else if (lostReply) birth.error = lostReply;
  else birth.generation += 1;
}

/** Linear does not say which label it refuses, so they go one by one, ours last. False when none is left. */
function dropLabel({ logger }: Desk, births: readonly Birth[], { message }: ServiceError): boolean {
  const most = Math.max(...births.map(({ input }) => input.labelIds?.length ?? 0));
  if (most === 0) return false;
  logger.warn({ service: 'linear' }, `New issues go without a label. ${message}`);
  for (const { input } of births) input.labelIds = input.labelIds?.slice(0, most - 1);
  return true;
}

/**
 * A batch is all or nothing, so one that Linear objects to is halved until the draft at fault stands alone.
 * It throws what would stop any other draft too.
 */
async function deliver(desk: Desk, all: readonly Birth[], lostReplies: ServiceError[]): Promise<void> {
  for (let births = all; births[0]; births = births.filter(isWaiting)) {
    const error = await insert(desk, births);
    if (!error) return;
    if (error.mayHaveLanded) {
      if (lostReplies.push(error) >= ATTEMPTS) throw error;
      await desk.api.backOff(lostReplies.length, error);
      await lookFor(desk, births.filter(isWaiting));
      continue;
    }
    if (!isObjection(error) || births.some(({ generation }) => generation > MOST_GENERATIONS)) throw error;
    if (hasReason(error, 'label') && dropLabel(desk, births, error)) continue;
    // A full workspace may say so before it says that an id is taken.
    const isTaken = hasReason(error, 'taken');
    if ((isTaken || hasReason(error, 'plan-limit')) && (await lookFor(desk, births))) continue;
    if (births.length > 1) {
      const half = births.length >> 1;
      await deliver(desk, births.slice(0, half), lostReplies);
      return deliver(desk, births.slice(half), lostReplies);
    }
    if (hasReason(error, 'plan-limit')) throw error;
    if (isTaken) await passOver(desk, births[0], lostReplies[0]);
    else births[0].error = error;
  }
}

export async function createIssues(desk: Desk, drafts: readonly Draft[]): Promise<Entry[]> {
  const { options, labels, team, project } = desk.directory;
  const labelIds = await labels.idsOf([options.label, ...options.labels]);

  const births: Birth[] = [];
  for (const { marker, writes } of drafts) {
    const birth: Birth = { marker, writes, record: null, landed: null, error: null, input: {}, generation: 0 };
    births.push(birth);
    try {
      const { addedLabelIds = [], removedLabelIds: _, ...fields } = await inputOf(desk.places, writes, null);
      const all = [...new Set([...labelIds, ...addedLabelIds])];
      birth.input = { ...fields, teamId: team.id, projectId: project?.id, labelIds: all };
    } catch (error) {
      birth.error = asFailure(error);
      if (!isObjection(birth.error)) throw error;
    }
  }

  const lostReplies: ServiceError[] = [];
  await deliver(desk, births.filter(isWaiting), lostReplies).catch((thrown: unknown) => {
    const error = asFailure(thrown);
    // Any other kind would claim that nothing was made.
    for (const birth of births.filter(isWaiting)) birth.error = lostReplies[0] ?? error;
  });
  const made = births.filter((birth) => isUnderway(birth));
  await writeLinks(desk, made);
  await storeMarkers(desk, made);
  return births;
}
