import { z } from 'zod';
import { hashOf } from '../../model/marker.js';
import type { Proposal } from '../../model/source.js';
import type { GitHubClient } from '../../services/github/client.js';
import type { BranchState } from './branch-state.js';
import { ABSENT, commitFiles } from './mutations.js';
import { trailerOf } from './trailer.js';

export const TITLE = 'Update the debt documents from the tracker';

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
    const slug = project
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .replace(/^-|-$/g, '');
    const unique = slug === project ? slug : `${slug}_${hashOf(project)}`;
    // Not under `debtsync/`, which a branch named `debtsync` would block.
    this.name = `debtsync-write-back/${unique}`;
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
