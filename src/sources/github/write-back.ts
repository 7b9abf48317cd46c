import { InputError, ServiceError } from '../../model/errors.js';
import type { Proposal, ProposalState, Revision, WriteBack } from '../../model/source.js';
import type { GitHubClient } from '../../services/github/client.js';
import type { WriteBackOptions } from '../descriptor.js';
import { Branch, TITLE } from './branch.js';
import { type BranchState, type PullRequest, readBranchState } from './branch-state.js';
import { describe, editHashesIn, editHashesOf } from './description.js';
import { openPullRequest, updatePullRequest } from './mutations.js';
import { contentOf, trailerContent } from './trailer.js';

type BaseRevision = Revision & { branch: string };

/**
 * One pull request for each project, found by its branch. All that it knows is on GitHub: the commit's trailer tells
 * whether a person has pushed, and the descriptions of closed pull requests tell what was declined.
 * Stopped after any write, the next call carries on.
 */
export class PullRequestWriteBack implements WriteBack {
  readonly #repository: string;
  readonly #client: GitHubClient;
  readonly #branch: Branch;

  constructor({ repository, project }: WriteBackOptions, client: GitHubClient) {
    this.#repository = repository;
    this.#client = client;
    this.#branch = new Branch(project, client);
  }

  async propose(proposal: Proposal, { branch, ...revision }: Revision): Promise<ProposalState> {
    if (branch === null) throw new InputError('writeBack needs documents that are read from a branch.');
    const base = { ...revision, branch };
    const branches = await this.#fetch(base);
    try {
      return await this.#bringUpToDate(proposal, base, branches);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      if (error.kind === 'auth') throw withAdvice(error, branches);
      if (error.kind !== 'permanent') throw error;
      // A push or merge since we looked makes GitHub refuse the write, in words that it does not document.
      const now = await this.#fetch(base);
      if (now.head !== branches.head) return this.#bringUpToDate(proposal, base, now);
      await this.#branch.removeDraft(now);
      throw error;
    }
  }

  #fetch(base: BaseRevision): Promise<BranchState> {
    const { name: head, draft } = this.#branch;
    return readBranchState(this.#client, this.#repository, { head, draft, base: base.branch });
  }

  async #bringUpToDate(proposal: Proposal, base: BaseRevision, branches: BranchState): Promise<ProposalState> {
    const { head, pullRequests } = branches;
    await this.#branch.removeDraft(branches);
    const open = pullRequests.find(({ state }) => state === 'OPEN');
    // Read before any write, since a description of a later version stops everything.
    const offered = open && editHashesIn(open);
    const content = head && (await trailerContent(this.#client, this.#repository, head));
    if (open && (content === null || open.baseRefName !== base.branch)) return { state: 'taken-over', url: open.url };

    if (proposal.files.length === 0) {
      // Emptying the description in the same write is what tells our closing from a person's.
      if (open) await updatePullRequest(this.#client, open.id, { state: 'CLOSED', body: describe([], open.body) });
      if (content !== null) await this.#branch.remove(branches);
      return { state: 'none' };
    }

    const reason = open ? null : this.#reasonNotToOpen(proposal, base, branches, content);
    if (reason) return reason;
    const isDescribed = offered?.join() === editHashesOf(proposal.summary).join();
    const isCurrent = content === contentOf(proposal) && !pullRequests.some((each) => wasMerged(each, head));
    if (!isCurrent) await this.#branch.publish(branches, proposal, base.commit);
    if (!open) return { state: 'open', url: await this.#open(proposal, base, branches) };
    if (!isDescribed) await updatePullRequest(this.#client, open.id, { body: describe(proposal.summary, open.body) });
    return { state: 'open', url: open.url };
  }

  /** Why no new pull request should be opened, if there is a reason. */
  #reasonNotToOpen(
    proposal: Proposal,
    base: BaseRevision,
    branches: BranchState,
    content: string | null,
  ): ProposalState | null {
    const { head, pullRequests, url } = branches;
    const declined = declinedIn(branches, proposal, content);
    if (declined) return { state: 'declined', url: declined.url };
    // A finished pull request keeps its commits. Any others would be lost with the branch.
    if (head !== null && content === null && !pullRequests.some(({ headRefOid }) => headRefOid === head)) {
      return { state: 'taken-over', url: `${url}/tree/${this.#branch.name}` };
    }
    const mergedSinceRead = ({ mergedAt }: PullRequest) => Date.parse(mergedAt ?? '') >= Date.parse(base.committedAt);
    return branches.base !== base.commit && pullRequests.some(mergedSinceRead) ? { state: 'none' } : null;
  }

  #open({ summary }: Proposal, base: BaseRevision, branches: BranchState): Promise<string> {
    const fields = { baseRefName: base.branch, headRefName: this.#branch.name, title: TITLE, body: describe(summary) };
    return openPullRequest(this.#client, branches, fields);
  }
}

/** A commit that was merged once cannot be offered again, should its edits have been reverted. */
const wasMerged = ({ state, headRefOid }: PullRequest, head: string | null): boolean =>
  state === 'MERGED' && headRefOid === head;

/** The pull request with which a person turned these edits down. Several may have done so between them. */
function declinedIn({ pullRequests, head }: BranchState, proposal: Proposal, content: string | null) {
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

function withAdvice({ message }: ServiceError, { nameWithOwner, url }: BranchState): ServiceError {
  const advice = /Actions is not permitted/i.test(message)
    ? `Turn on "Allow GitHub Actions to create and approve pull requests" at ${url}/settings/actions.`
    : `writeBack needs write access to contents and pull requests in ${nameWithOwner}.`;
  return new ServiceError('auth', `${message} ${advice}`);
}
