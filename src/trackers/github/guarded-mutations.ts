import { ServiceError } from '../../model/errors.js';
import { chunksOf } from '../../model/group.js';
import type { Issue, TrackerField } from '../../model/issue.js';
import { MUTATIONS_PER_REQUEST } from '../../services/github/charges.js';
import type { GitHubClient } from '../../services/github/client.js';
import type { GitHubMutation, MutationResult } from '../../services/github/mutations.js';
import type { IssueProgress } from '../forge/progress.js';
import { changedMeanwhile } from '../forge/progress.js';
import type { IssueReader } from './reader.js';

export interface GuardedMutation {
  progress: IssueProgress;
  mutation: GitHubMutation;
  /** For a mutation that replaces a value: whether a person has changed that value since the merge saw it. */
  guard?: { trackerField: TrackerField; hasChanged(fresh: Issue): boolean } | undefined;
}

async function sendSome(client: GitHubClient, reader: IssueReader, calls: readonly GuardedMutation[]) {
  const results = new Map<GuardedMutation, MutationResult>();
  let sent: GuardedMutation[] = [];
  const prepare = async () => {
    const fetchedIssues = await reader.byIds(calls.flatMap(({ guard, progress }) => (guard ? progress.issue.id : [])));
    for (const call of calls) {
      const fresh = fetchedIssues.find(({ issue }) => issue.id === call.progress.issue.id)?.issue;
      if (!fresh || !call.guard?.hasChanged(fresh)) continue;
      results.set(call, { data: null, error: changedMeanwhile(call.guard.trackerField, fresh) });
    }
    sent = calls.filter((call) => !results.has(call));
    return sent.map(({ mutation }) => mutation);
  };
  const answers = await client.mutateFresh(calls.length, prepare, { waitForPace: true });
  return calls.map((call) => results.get(call) ?? answers[sent.indexOf(call)]);
}

/**
 * Sends mutations five at a time, and answers for each in order. Those with a guard are checked against a read made
 * after all waiting. Once a whole request has failed, the rest are not sent and share its error.
 */
export async function sendGuarded(
  client: GitHubClient,
  reader: IssueReader,
  calls: readonly GuardedMutation[],
): Promise<(MutationResult | undefined)[]> {
  const results: (MutationResult | undefined)[] = [];
  try {
    for (const some of chunksOf(calls, MUTATIONS_PER_REQUEST)) results.push(...(await sendSome(client, reader, some)));
    return results;
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return calls.map((_, index) => results[index] ?? { data: null, error });
  }
}
