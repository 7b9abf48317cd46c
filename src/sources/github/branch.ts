import { z } from 'zod';
import type { Proposal } from '../../model/source.js';
import type { GitHubClient } from '../../services/github/client.js';
import { trailerOf } from '../forge/trailer.js';
import { branchNameOf, TITLE } from '../forge/write-back.js';
import type { BranchState } from './branch-state.js';
import { ABSENT, commitFiles } from './mutations.js';

interface RefUpdate {
  name: string;
  /** When given, nothing moves unless the branch is still here. */
  beforeOid?: string;
  afterOid: string;
}

/** A project's write-back branch. It only ever moves from the commit at which it was last seen. */
export class Branch {
  readonly name: string;
  /** Where a commit is made. Resetting the branch itself to its base, even for a moment, closes its pull request. */
  readonly draft: string;
  readonly #client: GitHubClient;

  constructor(project: string, client: GitHubClient) {
    this.name = branchNameOf(project);
    this.draft = `${this.name}.draft`;
    this.#client = client;
  }

  /** Makes the branch one commit on top of `parent`. */
  async publish(branches: BranchState, proposal: Proposal, parent: string): Promise<void> {
    await this.#update(branches, [{ name: this.draft, afterOid: parent }]);
    // A document's words stay out of the message, where "fixes #1" would close an issue.
    const message = { headline: TITLE, body: trailerOf(proposal, parent) };
    const { files } = proposal;
    const commit = await commitFiles(this.#client, branches, { branch: this.draft, parent, message, files });
    await this.#update(branches, [
      { name: this.name, beforeOid: branches.head ?? ABSENT, afterOid: commit },
      { name: this.draft, afterOid: ABSENT },
    ]);
  }

  async remove(branches: BranchState): Promise<void> {
    if (branches.head) await this.#update(branches, [{ name: this.name, beforeOid: branches.head, afterOid: ABSENT }]);
  }

  /** Clears away what an interrupted `publish` left. */
  async removeDraft(branches: BranchState): Promise<void> {
    if (branches.draft) await this.#update(branches, [{ name: this.draft, afterOid: ABSENT }]);
  }

  /** All of them or none. */
  async #update({ id }: BranchState, updates: readonly RefUpdate[]): Promise<void> {
    const refUpdates = updates.map((update) => ({ ...update, name: `refs/heads/${update.name}`, force: true }));
    await this.#client.mutateOne({ name: 'updateRefs', input: { repositoryId: id, refUpdates } }, z.unknown());
  }
}
