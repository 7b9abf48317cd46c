import type { GitHubClient } from '../../services/github/client.js';
import type { WriteBackOptions } from '../descriptor.js';
import { HostedWriteBack, TITLE } from '../forge/write-back.js';
import { Branch } from './branch.js';
import { type BranchState, readBranchState } from './branch-state.js';
import { openPullRequest, updatePullRequest } from './mutations.js';
import { trailerContent } from './trailer.js';

export class PullRequestWriteBack extends HostedWriteBack<BranchState & { branchUrl: string }> {
  constructor({ repository, project }: WriteBackOptions, client: GitHubClient) {
    const branch = new Branch(project, client);
    super({
      async read(base) {
        const state = await readBranchState(client, repository, { head: branch.name, draft: branch.draft, base });
        return { ...state, branchUrl: `${state.url}/tree/${branch.name}` };
      },
      contentOf: (_state, commit) => trailerContent(client, repository, commit),
      publish: (state, proposal, parent) => branch.publish(state, proposal, parent),
      tidy: (state) => branch.removeDraft(state),
      remove: (state) => branch.remove(state),
      open: (state, baseRefName, body) =>
        openPullRequest(client, state, { baseRefName, headRefName: branch.name, title: TITLE, body }),
      edit: (_state, { id }, fields) => updatePullRequest(client, id, fields),
      adviceOn: ({ message }, { nameWithOwner, url }) =>
        /Actions is not permitted/i.test(message)
          ? `Turn on "Allow GitHub Actions to create and approve pull requests" at ${url}/settings/actions.`
          : `writeBack needs write access to contents and pull requests in ${nameWithOwner}.`,
    });
  }
}
