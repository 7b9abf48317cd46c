import { membersOf } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import { asFailure } from '../../services/linear/failures.js';
import { BLOCKERS } from './fields.js';
import { markerOn } from './marker.js';
import { DELETE_RELATION, RELATE } from './mutations.js';
import { type LinearContext, type StartedProgress, unlessNotFound } from './progress.js';
import { readRecords } from './reading.js';
import type { IssueRecord } from './records.js';

type Relation = IssueRecord['inverseRelations']['nodes'][number];

interface Addition {
  progress: StartedProgress;
  blocker: string;
}

const inboundOf = (record: IssueRecord | undefined): readonly Relation[] => record?.inverseRelations.nodes ?? [];

function setInbound(progress: StartedProgress, nodes: Relation[]): void {
  progress.record = { ...progress.record, inverseRelations: { ...progress.record.inverseRelations, nodes } };
}

/**
 * Two issues have one relation at most, and a new one replaces it. "Blocks" says all that "related" does, but a
 * duplicate, or a block the other way that a person made, is not ours to undo.
 */
async function withoutClashes({ api, workspace, logger }: LinearContext, additions: Addition[]): Promise<Addition[]> {
  const mayClash = additions.filter(({ progress }) => progress.record.relations.nodes.length > 0);
  const blockers = await readRecords(
    api,
    mayClash.map(({ blocker }) => blocker),
  );
  return additions.filter(({ progress: { record }, blocker }) => {
    const other = blockers.get(blocker);
    const forward = inboundOf(record).find(({ issue }) => issue.id === blocker)?.type;
    const backward = inboundOf(other).find(({ issue }) => issue.id === record.id)?.type;
    const ours = membersOf(other && markerOn(other, workspace.scope)?.marker.baselines[BLOCKERS]?.tracker);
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
export async function writeLinks(linear: LinearContext, batch: readonly StartedProgress[]): Promise<void> {
  const linking = batch.flatMap((progress): { progress: StartedProgress; write: Write } | [] => {
    const write = progress.writes.find(({ trackerField }) => trackerField === BLOCKERS);
    return write ? { progress, write } : [];
  });
  const blocksOn = (progress: StartedProgress) => inboundOf(progress.record).filter(({ type }) => type === 'blocks');

  const removals = linking.flatMap(({ progress, write }) =>
    blocksOn(progress).flatMap(({ id, issue }) => (write.remove.includes(issue.id) ? { progress, id } : [])),
  );
  const removed = await linear.api.mutateEach(
    DELETE_RELATION,
    removals.map(({ id }) => ({ id })),
  );
  for (const [index, { progress, id }] of removals.entries()) {
    const error = unlessNotFound(removed[index]?.error);
    if (error) progress.error ??= error;
    else
      setInbound(
        progress,
        inboundOf(progress.record).filter((relation) => relation.id !== id),
      );
  }

  const missing = linking.flatMap(({ progress, write }) => {
    const held = new Set(blocksOn(progress).map(({ issue }) => issue.id));
    return membersOf(write.value).flatMap((blocker) => (held.has(blocker) ? [] : { progress, blocker }));
  });
  const additions = await withoutClashes(linear, missing).catch((error: unknown) => {
    for (const { progress } of missing) progress.error ??= asFailure(error);
    return [];
  });
  const added = await linear.api.mutateEach(
    RELATE,
    additions.map(({ progress, blocker }) => ({
      input: { issueId: blocker, relatedIssueId: progress.record.id, type: 'blocks' },
    })),
  );
  for (const [index, { progress }] of additions.entries()) {
    const outcome = added[index];
    progress.error ??= outcome?.error ?? null;
    if (outcome?.payload) setInbound(progress, [...inboundOf(progress.record), outcome.payload.issueRelation]);
  }

  for (const { progress, write } of linking) if (progress.error === null) progress.landed.push(write);
}
