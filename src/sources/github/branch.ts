import { z } from 'zod';
import { hashOf } from '../../model/marker.js';
import type { Proposal } from '../../model/source.js';
import type { GitHubClient } from '../../services/github/client.js';
import type { BranchState } from './branch-state.js';
import { trailerOf } from './trailer.js';

export const TITLE = 'Update the debt documents from the tracker';

const ABSENT = '0'.repeat(40);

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
    const additions = proposal.files.map(({ path, bytes }) => ({
      path,
      contents: Buffer.from(bytes).toString('base64'),
    }));
    const input = {
      branch: { repositoryNameWithOwner: branches.nameWithOwner, branchName: this.draft },
      expectedHeadOid: parent,
      // A document's words stay out of the message, where "fixes #1" would close an issue.
      message: { headline: TITLE, body: trailerOf(proposal, parent) },
      fileChanges: { additions },
    };
    const { commit } = await this.#client.mutateOne(
      { name: 'createCommitOnBranch', input, select: 'commit { oid }' },
      z.object({ commit: z.object({ oid: z.string() }) }),
    );
    await this.#update(branches, [
      { name: this.name, beforeOid: branches.head ?? ABSENT, afterOid: commit.oid },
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
