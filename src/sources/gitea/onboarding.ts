import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import type { Revision, SourceFile } from '../../model/source.js';
import type { GiteaClient } from '../../services/gitea/client.js';
import { nullIfMissing } from '../../services/gitea/failures.js';
import { readRepository } from '../../services/gitea/repository.js';
import type { Onboarding, OnboardingOptions, OnboardingPullRequest } from '../descriptor.js';
import { filesAt } from '../forge/source.js';
import { GitApi } from './git.js';
import { editPullRequest, giteaPullRequest, isFromWithin, openPullRequest } from './pull-requests.js';

type Offer = { title: string; body: string; file: SourceFile };

/** Found by its branch, so all that it knows is on Gitea. Once the file is there, the branch is the team's alone. */
export class GiteaOnboarding implements Onboarding {
  readonly #options: OnboardingOptions;
  readonly #client: GiteaClient;

  constructor(options: OnboardingOptions, client: GiteaClient) {
    this.#options = options;
    this.#client = client;
  }

  /** Gitea cannot filter by a pull request's own branch. It answers 404 where pull requests are turned off. */
  async find(): Promise<OnboardingPullRequest | null> {
    const repository = await readRepository(this.#client, this.#options.repository);
    const path = `${repository.path}/pulls`;
    for (let page = 1, seen = 0; ; page++) {
      const listed = await this.#client.page(path, giteaPullRequest, { state: 'all' }, page).catch(nullIfMissing);
      const found = listed?.members.find(
        (each) => isFromWithin(each, repository) && each.head.label === this.#options.branch,
      );
      if (found) {
        const { number, html_url: url, state, merged_at: mergedAt, body } = found;
        const files = await this.#client.page(`${path}/${number}/files`, z.object({ filename: z.string() }), {}, 1);
        const paths = files.members.map(({ filename }) => filename);
        return { id: String(number), url, state: mergedAt ? 'merged' : state, body, paths };
      }
      seen += listed?.members.length ?? 0;
      if (!listed?.members.length || seen >= listed.total) return null;
    }
  }

  async open(offer: Offer, base: Revision & { branch: string }): Promise<string> {
    try {
      return await this.#open(offer, base);
    } catch (error) {
      if (!(error instanceof ServiceError) || error.kind !== 'auth') throw error;
      const advice = `Onboarding needs the write:repository scope, and write access to ${this.#options.repository}.`;
      throw new ServiceError('auth', `${error.message} ${advice}`);
    }
  }

  async describe({ id }: OnboardingPullRequest, body: string): Promise<void> {
    await editPullRequest(this.#client, await readRepository(this.#client, this.#options.repository), id, { body });
  }

  async #open({ title, body, file }: Offer, base: Revision & { branch: string }): Promise<string> {
    const { branch } = this.#options;
    const repository = await readRepository(this.#client, this.#options.repository);
    const git = new GitApi(this.#client, repository);
    const tip = await git.tipOf(branch);
    if (!tip) await git.createBranch(branch, base.commit);
    const present = await filesAt(await git.tree(tip?.id ?? base.commit), [file.path]);
    if (present.length === 0) await git.addCommit(branch, title, [{ ...file, before: undefined }]);
    return (await openPullRequest(this.#client, repository, { base: base.branch, head: branch, title, body })).html_url;
  }
}
