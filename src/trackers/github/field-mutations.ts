import { type Issue, isSet, type TrackerField, type Value } from '../../model/issue.js';
import type { Write } from '../../model/marker.js';
import type { IssueProgress } from '../forge/progress.js';
import type { GitHubContext } from './context.js';
import type { FieldMutation } from './fields/field.js';
import { type GuardedMutation, sendGuarded } from './guarded-mutations.js';
import type { IssueReader } from './reader.js';

interface FieldCall extends GuardedMutation {
  /** Null for our own label, which mirrors no field. */
  write: Write | null;
  mutation: FieldMutation;
}

/** No guard is needed for a set, which is never replaced whole, or for the overdue label, which is derived. */
function guardOf(trackerField: TrackerField, { value, field }: Write, { values }: Issue): GuardedMutation['guard'] {
  if (isSet(value) || field === 'overdue') return undefined;
  return {
    trackerField,
    hasChanged: (fresh) => ![values[trackerField.id], value].includes(fresh.values[trackerField.id]),
  };
}

/** Sends the writes that are mutations of their own, and puts our label back where it is missing. */
export async function sendFieldMutations(
  context: GitHubContext,
  reader: IssueReader,
  batch: readonly IssueProgress[],
): Promise<void> {
  const { client, labels, trackerFields } = context;
  const stepwise = batch.flatMap((progress) =>
    progress.pending.flatMap((write) => {
      const trackerField = trackerFields.get(write.trackerField);
      if (!trackerField?.mutations) return [];
      const { issue } = progress;
      return {
        progress,
        write,
        mutations: trackerField.mutations(write, issue),
        guard: guardOf(trackerField, write, issue),
      };
    }),
  );
  const relabel = (progress: IssueProgress) => labels.mutationFor('add', labels.set.ours, progress.issue.id);
  const calls: FieldCall[] = [
    ...batch.flatMap((progress) =>
      progress.issue.listed ? [] : { progress, write: null, mutation: relabel(progress) },
    ),
    ...stepwise.flatMap(({ mutations, ...call }) => mutations.map((mutation) => ({ ...call, mutation }))),
  ];
  const returned = new Map<Write | null, Value | undefined>();

  async function send(isDue: (call: FieldCall) => boolean): Promise<void> {
    const due = calls.filter(isDue);
    const results = await sendGuarded(client, reader, due);
    for (const [index, { progress, write, mutation: mutationFor }] of due.entries()) {
      const { data, error } = results[index] ?? {};
      if (error) progress.fail(write ? [write] : [], error);
      else if (write && mutationFor.removes) progress.noteRemoved(write, mutationFor.removes);
      else if (mutationFor.returned) returned.set(write, mutationFor.returned(data));
    }
  }

  await send(({ mutation }) => !mutation.removes);
  await send(({ progress, write, mutation }) => Boolean(mutation.removes && write && progress.isPending(write)));
  for (const { progress, write } of stepwise) {
    if (progress.isPending(write)) progress.land([write], { [write.trackerField]: returned.get(write) ?? write.value });
  }
}
