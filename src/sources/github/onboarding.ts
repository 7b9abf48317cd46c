import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { Revision, SourceFile } from '../../model/source.js';
import { type GitHubClient, ownerAndName, pageInfo } from '../../services/github/client.js';
import type { Onboarding, OnboardingOptions, OnboardingPullRequest } from '../descriptor.js';
import { ABSENT, commitFiles, openPullRequest, updatePullRequest } from './mutations.js';
import { hiddenRepositoryError, isRepositoryHidden } from './repositories.js';

const FIND = `query Onboarding($owner: String!, $name: String!, $branch: String!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequests(headRefName: $branch, first: 20, after: $after, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { id url state body isCrossRepository files(first: 100) { nodes { path } } }
      pageInfo { hasNextPage endCursor }
    }
  }
}`;

const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;

const pullRequest = z.object({
  id: z.string(),
  url: z.string(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']),
  body: z.string(),
  isCrossRepository: z.boolean(),
  files: z.object({ nodes: z.array(z.object({ path: z.string() })) }).nullable(),
});
const listing = z.object({
  repository: z.object({ pullRequests: z.object({ nodes: z.array(pullRequest), pageInfo }) }).nullable(),
});

const BRANCH = `query OnboardingBranch($owner: String!, $name: String!, $ref: String!, $file: String!) {
  repository(owner: $owner, name: $name) {
    id url nameWithOwner
    ref(qualifiedName: $ref) { target { oid } }
    file: object(expression: $file) { oid }
  }
}`;

const gitObject = z.object({ oid: z.string() });
const branchAnswer = z.object({
  repository: z.object({
    id: z.string(),
    url: z.string(),
    nameWithOwner: z.string(),
    ref: z.object({ target: gitObject }).nullable(),
    file: gitObject.nullable(),
  }),
});

type Offer = { title: string; body: string; file: SourceFile };

/** Found by its branch, so all that it knows is on GitHub. Once the file is there, the branch is the team's alone. */
export class GitHubOnboarding implements Onboarding {
  readonly #options: OnboardingOptions;
  readonly #client: GitHubClient;

  constructor(options: OnboardingOptions, client: GitHubClient) {
    this.#options = options;
    this.#client = client;
  }

  async find(): Promise<OnboardingPullRequest | null> {
    const { repository, branch } = this.#options;
    const variables = { ...ownerAndName(repository), branch, after: null as string | null };
    for (;;) {
      const answer = await this.#client.query(FIND, variables, listing, { tolerate: isRepositoryHidden });
      if (!answer.repository) throw hiddenRepositoryError(repository);
      const { nodes, pageInfo: page } = answer.repository.pullRequests;
      // Anyone can open a pull request from a fork's branch of the same name, and close it.
      const found = nodes.find(({ isCrossRepository }) => !isCrossRepository);
      if (found) {
        const { id, url, state, body, files } = found;
        return { id, url, state: STATES[state], body, paths: files?.nodes.map(({ path }) => path) ?? [] };
      }
      if (!page.hasNextPage) return null;
      variables.after = page.endCursor;
    }
  }

  async open(offer: Offer, base: Revision & { branch: string }): Promise<string> {
    try {
      return await this.#open(offer, base);
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind !== 'auth') throw error;
      const advice = `Onboarding needs write access to contents and pull requests in ${this.#options.repository}.`;
      throw new ServiceError('auth', `${error.message} ${advice}`);
    }
  }

  describe({ id }: OnboardingPullRequest, body: string): Promise<void> {
    return updatePullRequest(this.#client, id, { body });
  }

  async #open({ title, body, file }: Offer, base: Revision & { branch: string }): Promise<string> {
    const { branch } = this.#options;
    const ref = `refs/heads/${branch}`;
    const variables = { ...ownerAndName(this.#options.repository), ref, file: `${branch}:${file.path}` };
    const { repository } = await this.#client.query(BRANCH, variables, branchAnswer);
    if (!repository.ref) {
      const refUpdates = [{ name: ref, beforeOid: ABSENT, afterOid: base.commit }];
      const input = { repositoryId: repository.id, refUpdates };
      await this.#client.mutateOne({ name: 'updateRefs', input }, z.unknown());
    }
    if (!repository.file) {
      const parent = repository.ref?.target.oid ?? base.commit;
      await commitFiles(this.#client, repository, { branch, parent, message: { headline: title }, files: [file] });
    }
    return openPullRequest(this.#client, repository, { baseRefName: base.branch, headRefName: branch, title, body });
  }
}
