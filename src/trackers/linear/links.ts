import { membersOf } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import { asFailure } from '../../services/linear/failures.js';
import { type Desk, type Underway, unlessGone } from './entry.js';
import { markerOn } from './marker.js';
import { DELETE_RELATION, RELATE } from './mutations.js';
import { BLOCKERS } from './places.js';
import { readRecords } from './reading.js';
import type { IssueRecord } from './records.js';

type Relation = IssueRecord['inverseRelations']['nodes'][number];

interface Addition {
  entry: Underway;
  blocker: string;
}

const inboundOf = (record: IssueRecord | undefined): readonly Relation[] => record?.inverseRelations.nodes ?? [];

function setInbound(entry: Underway, nodes: Relation[]): void {
  entry.record = { ...entry.record, inverseRelations: { ...entry.record.inverseRelations, nodes } };
}

/**
 * Two issues have one relation at most, and a new one replaces it. "Blocks" says all that "related" does, but a
 * duplicate, or a block the other way that a person made, is not ours to undo.
 */
async function withoutClashes({ api, directory, logger }: Desk, additions: Addition[]): Promise<Addition[]> {
  const mayClash = additions.filter(({ entry }) => entry.record.relations.nodes.length > 0);
  const blockers = await readRecords(
    api,
    mayClash.map(({ blocker }) => blocker),
  );
  return additions.filter(({ entry: { record }, blocker }) => {
    const other = blockers.get(blocker);
    const forward = inboundOf(record).find(({ issue }) => issue.id === blocker)?.type;
    const backward = inboundOf(other).find(({ issue }) => issue.id === record.id)?.type;
    const ours = membersOf(other && markerOn(other, directory.scope)?.marker.baselines[BLOCKERS]?.tracker);
    const clashes = [forward, backward].includes('duplicate') || (backward === 'blocks' && !ours.includes(record.id));
    if (clashes)
      logger.warn(
        { issue: record.identifier, blocker },
        'A relation that a person made is in the way of a blocking link.',
      );
    return !clashes;
  });
}

/** Makes each entry's write of its blocking links, if it has one. */
export async function writeLinks(desk: Desk, entries: readonly Underway[]): Promise<void> {
  const linking = entries.flatMap((entry): { entry: Underway; write: Write } | [] => {
    const write = entry.writes.find(({ place }) => place === BLOCKERS);
    return write ? { entry, write } : [];
  });
  const blocksOn = (entry: Underway) => inboundOf(entry.record).filter(({ type }) => type === 'blocks');

  const removals = linking.flatMap(({ entry, write }) =>
    blocksOn(entry).flatMap(({ id, issue }) => (write.remove.includes(issue.id) ? { entry, id } : [])),
  );
  const removed = await desk.api.mutateEach(
    DELETE_RELATION,
    removals.map(({ id }) => ({ id })),
  );
  for (const [index, { entry, id }] of removals.entries()) {
    const error = unlessGone(removed[index]?.error);
    if (error) entry.error ??= error;
    else
      setInbound(
        entry,
        inboundOf(entry.record).filter((relation) => relation.id !== id),
      );
  }

  const missing = linking.flatMap(({ entry, write }) => {
    const held = new Set(blocksOn(entry).map(({ issue }) => issue.id));
    return membersOf(write.value).flatMap((blocker) => (held.has(blocker) ? [] : { entry, blocker }));
  });
  const additions = await withoutClashes(desk, missing).catch((error: unknown) => {
    for (const { entry } of missing) entry.error ??= asFailure(error);
    return [];
  });
  const added = await desk.api.mutateEach(
    RELATE,
    additions.map(({ entry, blocker }) => ({
      input: { issueId: blocker, relatedIssueId: entry.record.id, type: 'blocks' },
    })),
  );
  for (const [index, { entry }] of additions.entries()) {
    const outcome = added[index];
    entry.error ??= outcome?.error ?? null;
    if (outcome?.payload) setInbound(entry, [...inboundOf(entry.record), outcome.payload.issueRelation]);
  }

  for (const { entry, write } of linking) if (entry.error === null) entry.landed.push(write);
}
