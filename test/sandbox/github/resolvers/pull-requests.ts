import { lookUp } from '../access.js';
import { changesOf, createPullRequest, mergePullRequest, updatePullRequest } from '../git/pull-requests.js';
import { branchOf } from '../git/refs.js';
import { ordered } from '../paging.js';
import { byNumber, numberedResolvers } from './issues.js';

function pullRequests(repository, { states, headRefName, baseRefName, orderBy }, { world }) {
  const keep = (each) =>
    world.isListed(each) &&
    (!states || states.includes(each.state)) &&
    (headRefName ?? each.headRefName) === each.headRefName &&
    (baseRefName ?? each.baseRefName) === each.baseRefName;
  return ordered(repository.pullRequests.filter(keep), orderBy);
}

const change = (act, fields?) => (input, session) => {
  const pullRequest = lookUp(session, input.pullRequestId, 'PullRequest');
  act(session, pullRequest, fields ?? input);
  return { pullRequest };
};

export const pullRequestResolvers = {
  Repository: { pullRequests, pullRequest: byNumber('a PullRequest', 'PullRequest') },
  PullRequest: {
    ...numberedResolvers,
    merged: ({ state }) => state === 'MERGED',
    headRefOid: ({ head }) => head.oid,
    headRef: ({ repository, headRefName, isCrossRepository }) =>
      isCrossRepository ? null : branchOf(repository, headRefName),
    baseRef: ({ repository, baseRefName }) => branchOf(repository, baseRefName),
    files: (pullRequest) => changesOf(pullRequest),
  },
  Mutation: {
    createPullRequest: (input, session) => ({
      pullRequest: createPullRequest(session, lookUp(session, input.repositoryId, 'Repository'), input),
    }),
    updatePullRequest: change(updatePullRequest),
    closePullRequest: change(updatePullRequest, { state: 'CLOSED' }),
    reopenPullRequest: change(updatePullRequest, { state: 'OPEN' }),
    mergePullRequest: change(mergePullRequest),
  },
};
