import { z } from 'zod';
import { ServiceError } from '../../model/errors.js';
import { encodePath, type Proposal } from '../../model/source.js';
import type { GiteaClient } from '../../services/gitea/client.js';
import { giteaUser, readRepository } from '../../services/gitea/repository.js';
import type { WriteBackOptions } from '../descriptor.js';
import { filesAt } from '../forge/source.js';
import { contentIn, hasTrailer, trailerOf } from '../forge/trailer.js';
import type { TreeEntry } from '../forge/tree.js';
import {
  branchNameOf,
  TITLE,
  type WriteBackHost,
  type WriteBackPullRequest,
  type WriteBackState,
} from '../forge/write-back.js';
import { GitApi } from './git.js';
import {
  editPullRequest,
  type GiteaPullRequest,
  giteaPullRequest,
  isFromWithin,
  openPullRequest,
} from './pull-requests.js';

/** How many pages of our account's closed pull requests are searched for a refusal. */
const REMEMBERED_PAGES = 2;

/** The content of a branch that is ours, and proposes nothing just now. */
const NOTHING = '-';
const takingBack = (commit: string): string => `Take back the earlier edits\n\nDebtsync-Reverts: ${commit}`;

interface GiteaWriteBackState extends WriteBackState {
  git: GitApi;
  branch: string;
}

const asListed = (found: GiteaPullRequest): WriteBackPullRequest => ({
  id: String(found.number),
  url: found.html_url,
  state: found.merged_at ? 'MERGED' : found.state === 'open' ? 'OPEN' : 'CLOSED',
  body: found.body,
  baseRefName: found.base.label,
  headRefOid: found.head.sha,
  mergedAt: found.merged_at ?? null,
});

const entriesAt = async (git: GitApi, commit: string, paths: readonly string[]): Promise<Map<string, TreeEntry>> =>
  new Map((await filesAt(await git.tree(commit), paths)).map((entry) => [entry.path, entry]));

/**
 * Gitea's API cannot move a branch back, and deleting one closes its pull requests some moments later. So each pull
 * request has a branch of its own, which only grows: a new proposal reverts the last, merges the base, and commits.
 */
export class GiteaWriteBackHost implements WriteBackHost<GiteaWriteBackState> {
  readonly #options: WriteBackOptions;
  readonly #client: GiteaClient;

  constructor(options: WriteBackOptions, client: GiteaClient) {
    this.#options = options;
    this.#client = client;
  }

  async read(baseBranch: string): Promise<GiteaWriteBackState> {
    const client = this.#client;
    const repository = await readRepository(client, this.#options.repository);
    const git = new GitApi(client, repository);
    const path = `${repository.path}/pulls`;
    const listed = await client.list(path, giteaPullRequest, { state: 'open' });
    const closed = { state: 'closed', poster: (await client.get('/user', giteaUser)).login };
    for (let page = 1, seen = 0; page <= REMEMBERED_PAGES; page++) {
      const { members, total } = await client.page(path, giteaPullRequest, closed, page);
      listed.push(...members);
      if ((seen += members.length) >= total) break;
    }
    const name = branchNameOf(this.#options.project);
    // One that was closed between the two listings is in both.
    const ours = [...new Map(listed.map((each) => [each.number, each])).values()]
      .filter((each) => isFromWithin(each, repository) && each.head.label.replace(/\.\d+$/, '') === name)
      .sort((a, b) => b.number - a.number);
    const branch =
      ours.find(({ state }) => state === 'open')?.head.label ?? (ours[0] ? `${name}.${ours[0].number}` : name);
    return {
      git,
      branch,
      branchUrl: `${repository.html_url}/src/branch/${encodePath(branch)}`,
      head: (await git.tipOf(branch))?.id ?? null,
      base: (await git.tipOf(baseBranch))?.id ?? null,
      pullRequests: ours.map(asListed),
    };
  }

  async contentOf(state: GiteaWriteBackState, id: string): Promise<string | null> {
    const { git, base } = state;
    const isInBase = async (commit: string) => base !== null && !(await git.hasCommitsBeyond(commit, base));
    const { message, parents, paths } = await git.commit(id);
    const [first = '', second] = parents;
    if (message.trim() === takingBack(first)) return NOTHING;
    if (second !== undefined || !hasTrailer(message)) {
      // A branch that was made and got no commit holds nobody's work. Nor does the merge that follows a revert.
      if (await isInBase(id)) return NOTHING;
      const isUpdate = second !== undefined && (await isInBase(second));
      return isUpdate && (await this.contentOf(state, first)) === NOTHING ? NOTHING : null;
    }
    const entries = await entriesAt(git, id, paths);
    return contentIn(
      message,
      parents,
      paths.map((path) => `${entries.get(path)?.sha} ${path}`),
    );
  }

  async publish(state: GiteaWriteBackState, proposal: Proposal, base: string): Promise<void> {
    const { git, branch, head, pullRequests } = state;
    const open = pullRequests.find((each) => each.state === 'OPEN');
    // With no pull request yet, the branch is what an interrupted call left.
    if (head && !open) await git.deleteBranch(branch);
    const parent = head && open ? await this.#clear(state, head, open) : base;
    if (parent === base) await git.createBranch(branch, base);
    const paths = proposal.files.map(({ path }) => path);
    const read = await entriesAt(git, base, paths);
    const changes = proposal.files.map((file) => ({ ...file, before: read.get(file.path)?.sha }));
    if (parent !== base) {
      const now = await entriesAt(git, parent, paths);
      if (changes.some(({ path, before }) => now.get(path)?.sha !== before)) {
        throw new ServiceError('transient', 'The documents changed after they were read, so their edits must wait.');
      }
    }
    // A document's words stay out of the message, where "fixes #1" would close an issue.
    await git.addCommit(branch, `${TITLE}\n\n${trailerOf(proposal, parent)}`, changes);
  }

  /** Makes the branch's files those of its base as that is now. Resolves to the branch's new commit. */
  async #clear(state: GiteaWriteBackState, head: string, open: WriteBackPullRequest): Promise<string> {
    const { git, branch, base } = state;
    const { message, parents, paths } = await git.commit(head);
    const [parent = ''] = parents;
    let cleared = head;
    if (hasTrailer(message)) {
      const [before, after] = [await entriesAt(git, parent, paths), await entriesAt(git, head, paths)];
      const blobs = await git.blobs(parent, [...before.values()]);
      const changes = paths.map((path) => {
        return { path, bytes: blobs.get(before.get(path)?.sha ?? '') ?? null, before: after.get(path)?.sha };
      });
      cleared = await git.addCommit(branch, takingBack(head), changes);
    }
    if (base && (await git.hasCommitsBeyond(base, cleared))) {
      await this.#client.write('POST', `${git.repository.path}/pulls/${open.id}/update`, undefined, z.unknown());
    }
    const tip = (await git.tipOf(branch))?.id ?? cleared;
    if ((await this.contentOf(state, tip)) === NOTHING) return tip;
    throw new ServiceError('permanent', `Someone pushed to ${branch} just now, so it is left to them.`);
  }

  async remove({ git, branch, head }: GiteaWriteBackState): Promise<void> {
    if (head && (await git.tipOf(branch))?.id === head) await git.deleteBranch(branch);
  }

  async open({ git, branch }: GiteaWriteBackState, base: string, body: string): Promise<string> {
    return (await openPullRequest(this.#client, git.repository, { base, head: branch, title: TITLE, body })).html_url;
  }

  edit(
    { git }: GiteaWriteBackState,
    { id }: WriteBackPullRequest,
    { body, state }: { body: string; state?: 'CLOSED' },
  ) {
    return editPullRequest(this.#client, git.repository, id, { body, ...(state && { state: 'closed' }) });
  }

  adviceOn(): string {
    return `writeBack needs the write:repository scope, and write access to ${this.#options.repository}.`;
  }
}
