import { z } from 'zod';
import type { ServiceError } from '../../model/errors.js';
import type { RequestCost } from './charges.js';
import { GitHubError, type GitHubReply } from './failures.js';

export interface GitHubMutation {
  /** Such as `createIssue`. */
  name: string;
  input: Readonly<Record<string, unknown>>;
  /** What to read from its payload, such as `issue { id }`. */
  select?: string;
}

export type MutationResult = { data: unknown; error: null } | { data: null; error: ServiceError };

export const costOf = (mutations: readonly GitHubMutation[]): RequestCost => ({
  writes: mutations.length,
  creates: mutations.filter(({ name }) => name.startsWith('create') || name === 'addComment').length,
  notifying: mutations.filter(({ name }) => ['createIssue', 'createPullRequest', 'addComment'].includes(name)).length,
});

/** One request for all of them. Inputs travel as variables, so no text of a document is ever parsed as GraphQL. */
export function aliased(mutations: readonly GitHubMutation[]): {
  document: string;
  variables: Record<string, unknown>;
} {
  const inputType = (name: string) => `${name.charAt(0).toUpperCase()}${name.slice(1)}Input!`;
  const parameters = mutations.map(({ name }, index) => `$m${index}: ${inputType(name)}`);
  const fields = mutations.map(
    ({ name, select = 'clientMutationId' }, index) => `m${index}: ${name}(input: $m${index}) { ${select} }`,
  );
  return {
    document: `mutation(${parameters.join(', ')}) { ${fields.join(' ')} }`,
    variables: Object.fromEntries(mutations.map(({ input }, index) => [`m${index}`, input])),
  };
}

const payloads = z.record(z.string(), z.unknown()).catch({});

/** An alias counts as refused only when GitHub says so of the mutation itself. In any doubt, it may have landed. */
export function resultOf({ data, errors }: GitHubReply, index: number): MutationResult {
  const alias = `m${index}`;
  const payload = payloads.parse(data)[alias] ?? null;
  const own = errors.filter(({ raw }) => raw.path?.[0] === alias);
  const refusal = own.find(({ raw }) => raw.path?.length === 1);
  if (refusal) return { data: null, error: refusal.error };
  if (payload !== null) return { data: payload, error: null };
  const general = errors.find(({ raw }) => !raw.path?.length);
  if (general && own.length === 0) return { data: null, error: general.error };
  const reason = own[0]?.raw.message ?? 'its answer was empty';
  return { data: null, error: new GitHubError('transient', `GitHub did not confirm a write: ${reason}`) };
}
