import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import type { Issue, Place } from '../../model/issue.js';
import { MUTATIONS_PER_REQUEST } from '../../services/github/charges.js';
import type { GitHubClient } from '../../services/github/client.js';
import type { Mutation, MutationResult } from '../../services/github/mutations.js';
import type { Addressed } from './delivery.js';
import type { IssueReader } from './reader.js';

export interface Errand {
  delivery: Addressed;
  mutation: Mutation;
  /** For a mutation that replaces a value: whether a person has changed that value since the merge saw it. */
  guard?: { place: Place; isOvertaken(fresh: Issue): boolean } | undefined;
}

/** Transient, so that the job comes back and merges again. */
export const overtaken = ({ name }: Place, { ref }: Issue): ServiceError =>
  new ServiceError('transient', `Someone changed ${name} of ${ref} just now, so it was left as it is.`);

async function sendSome(client: GitHubClient, reader: IssueReader, errands: readonly Errand[]) {
  const results = new Map<Errand, MutationResult>();
  let sent: Errand[] = [];
  const prepare = async () => {
    const sightings = await reader.byIds(errands.flatMap(({ guard, delivery }) => (guard ? delivery.issue.id : [])));
    for (const errand of errands) {
      const fresh = sightings.find(({ issue }) => issue.id === errand.delivery.issue.id)?.issue;
      if (!fresh || !errand.guard?.isOvertaken(fresh)) continue;
      results.set(errand, { data: null, error: overtaken(errand.guard.place, fresh) });
    }
    sent = errands.filter((errand) => !results.has(errand));
    return sent.map(({ mutation }) => mutation);
  };
  const answers = await client.mutateFresh(errands.length, prepare, { patient: true });
  return errands.map((errand) => results.get(errand) ?? answers[sent.indexOf(errand)]);
}

/**
 * Sends mutations five at a time, and answers for each in order. Those with a guard are checked against a read made
 * after all waiting. Once a whole request has failed, the rest are not sent and share its error.
 */
export async function sendErrands(
  client: GitHubClient,
  reader: IssueReader,
  errands: readonly Errand[],
): Promise<(MutationResult | undefined)[]> {
  const results: (MutationResult | undefined)[] = [];
  try {
    for (const some of chunksOf(errands, MUTATIONS_PER_REQUEST))
      results.push(...(await sendSome(client, reader, some)));
    return results;
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return errands.map((_, index) => results[index] ?? { data: null, error });
  }
}
