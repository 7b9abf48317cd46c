import { InputError, ServiceError } from '../../model/errors.js';
import { hashOf } from '../../model/marker.js';
import type { Proposal, ProposalState, Revision, WriteBack } from '../../model/source.js';
import { describe, editHashesIn, editHashesOf } from './description.js';
import { contentOf } from './trailer.js';

export const TITLE = 'Update the debt documents from the tracker';

export function branchNameOf(project: string): string {
  const slug = project
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');
  // Not under `debtsync/`, which a branch named `debtsync` would block.
  return `debtsync-write-back/${slug === project ? slug : `${slug}_${hashOf(project)}`}`;
}

type BaseRevision = Revision & { branch: string };

export interface WriteBackPullRequest {
  id: string;
  url: string;
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  body: string;
  baseRefName: string;
  headRefOid: string;
  mergedAt: string | null;
}

export interface WriteBackState {
  /** The commits of our branch and of the documents', where they exist. */
  head: string | null;
  base: string | null;
  branchUrl: string;
  /** The project's, newest first. */
  pullRequests: readonly WriteBackPullRequest[];
}

/** A project's branch and pull requests on one kind of host. */
export interface WriteBackHost<State extends WriteBackState> {
  read(baseBranch: string): Promise<State>;
  /** What the commit proposes, or null if a person made or changed it. */
  contentOf(state: State, commit: string): Promise<string | null>;
  /** Makes the branch differ from `parent` by the proposal alone. It fails rather than lose a commit pushed meanwhile. */
  publish(state: State, proposal: Proposal, parent: string): Promise<void>;
  /** Clears away what an interrupted `publish` left. */
  tidy?(state: State): Promise<void>;
  remove(state: State): Promise<void>;
  /** Resolves to its address. */
  open(state: State, baseBranch: string, body: string): Promise<string>;
  edit(state: State, pullRequest: WriteBackPullRequest, fields: { body: string; state?: 'CLOSED' }): Promise<void>;
  /** What to do about a write that the token was not allowed. */
  adviceOn(error: ServiceError, state: State): string;
}

/**
 * One pull request for each project, found by its branch. All that it knows is on the host: the commit's trailer tells
 * whether a person has pushed, and the descriptions of closed pull requests tell what was declined.
 * Stopped after any write, the next call carries on.
 */
export class HostedWriteBack<State extends WriteBackState> implements WriteBack {
  readonly #host: WriteBackHost<State>;

  constructor(host: WriteBackHost<State>) {
    this.#host = host;
  }

  async propose(proposal: Proposal, { branch, ...revision }: Revision): Promise<ProposalState> {
    if (branch === null) throw new InputError('writeBack needs documents that are read from a branch.');
    const base = { ...revision, branch };
    const branches = await this.#host.read(base.branch);
    try {
      return await this.#bringUpToDate(proposal, base, branches);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      if (error.kind === 'auth')
        throw new ServiceError('auth', `${error.message} ${this.#host.adviceOn(error, branches)}`);
      if (error.kind !== 'permanent') throw error;
      // A push or merge since we looked makes the host refuse the write, in words that it does not document.
      const now = await this.#host.read(base.branch);
      if (now.head !== branches.head) return this.#bringUpToDate(proposal, base, now);
      await this.#host.tidy?.(now);
      throw error;
    }
  }

  async #bringUpToDate(proposal: Proposal, base: BaseRevision, branches: State): Promise<ProposalState> {
    const { head, pullRequests } = branches;
    await this.#host.tidy?.(branches);
    const open = pullRequests.find(({ state }) => state === 'OPEN');
    // Read before any write, since a description of a later version stops everything.
    const offered = open && editHashesIn(open);
    const content = head && (await this.#host.contentOf(branches, head));
    if (open && (content === null || open.baseRefName !== base.branch)) return { state: 'taken-over', url: open.url };

    if (proposal.files.length === 0) {
      // Emptying the description in the same write is what tells our closing from a person's.
      if (open) await this.#host.edit(branches, open, { state: 'CLOSED', body: describe([], open.body) });
      if (content !== null) await this.#host.remove(branches);
      return { state: 'none' };
    }

    const reason = open ? null : this.#reasonNotToOpen(proposal, base, branches, content);
    if (reason) return reason;
    const isDescribed = offered?.join() === editHashesOf(proposal.summary).join();
    const isCurrent = content === contentOf(proposal) && !pullRequests.some((each) => wasMerged(each, head));
    if (!isCurrent) await this.#host.publish(branches, proposal, base.commit);
    if (!open) return { state: 'open', url: await this.#host.open(branches, base.branch, describe(proposal.summary)) };
    if (!isDescribed) await this.#host.edit(branches, open, { body: describe(proposal.summary, open.body) });
    return { state: 'open', url: open.url };
  }

  /** Why no new pull request should be opened, if there is a reason. */
  #reasonNotToOpen(
    proposal: Proposal,
    base: BaseRevision,
    branches: WriteBackState,
    content: string | null,
  ): ProposalState | null {
    const { head, pullRequests, branchUrl } = branches;
    const declined = declinedIn(branches, proposal, content);
    if (declined) return { state: 'declined', url: declined.url };
    // A finished pull request keeps its commits. Any others would be lost with the branch.
    if (head !== null && content === null && !pullRequests.some(({ headRefOid }) => headRefOid === head)) {
      return { state: 'taken-over', url: branchUrl };
    }
    const mergedSinceRead = ({ mergedAt }: WriteBackPullRequest) =>
      Date.parse(mergedAt ?? '') >= Date.parse(base.committedAt);
    return branches.base !== base.commit && pullRequests.some(mergedSinceRead) ? { state: 'none' } : null;
  }
}

/** A commit that was merged once cannot be offered again, should its edits have been reverted. */
const wasMerged = ({ state, headRefOid }: WriteBackPullRequest, head: string | null): boolean =>
  state === 'MERGED' && headRefOid === head;

/** The pull request with which a person turned these edits down. Several may have done so between them. */
function declinedIn({ pullRequests, head }: WriteBackState, proposal: Proposal, content: string | null) {
  const hashes = editHashesOf(proposal.summary);
  const closed = pullRequests.flatMap((pullRequest) => {
    if (pullRequest.state !== 'CLOSED') return [];
    // Where the description was wiped, the branch may still tell what was offered.
    const isSame = pullRequest.headRefOid === head && content === contentOf(proposal);
    return { url: pullRequest.url, offered: new Set(editHashesIn(pullRequest) ?? (isSame ? hashes : [])) };
  });
  if (!hashes.every((hash) => closed.some(({ offered }) => offered.has(hash)))) return undefined;
  return closed.find(({ offered }) => hashes.some((hash) => offered.has(hash)));
}
