import { notFound } from '../refusal.js';
import { byNumber } from '../resolvers/issues.js';
import { pullRequestState } from '../state.js';
import { changeTree, storeCommit } from './objects.js';
import { addPullRequest, mergePullRequest, updatePullRequest } from './pull-requests.js';
import { ABSENT, branchOf, createRef, push, resolve, updateRefs } from './refs.js';

/** What someone does with git, and to pull requests in the browser. */
export function contributor(session, repository) {
  const tip = () => resolve(repository, 'HEAD') ?? notFound('a commit in an empty repository');

  /** A branch that does not exist starts from the default one. `amend` replaces its last commit, message kept. */
  function commit(files, { branch = repository.defaultBranch, message = 'Update files', amend = false } = {}) {
    const last = branchOf(repository, branch)?.target ?? resolve(repository, 'HEAD');
    const start = amend ? last : { parents: last ? [last] : [], message };
    return push(session, repository, branch, { ...start, changes: Object.entries(files) }).oid;
  }

  const onPullRequest =
    (act) =>
    (number, ...args) => {
      const pullRequest = byNumber('a PullRequest', 'PullRequest')(repository, { number });
      act(pullRequest, ...args);
      return pullRequestState(pullRequest);
    };

  return {
    commit,
    tag: (name) => void createRef(session, repository, `refs/tags/${name}`, tip().oid),
    deleteBranch: (name) => updateRefs(session, repository, [{ name: `refs/heads/${name}`, afterOid: ABSENT }]),
    pushToPullRequest: onPullRequest(({ headRefName }, files, how) => commit(files, { ...how, branch: headRefName })),
    editPullRequest: onPullRequest((pullRequest, { body, ...fields }) =>
      updatePullRequest(session, pullRequest, {
        ...fields,
        body: typeof body === 'function' ? body(pullRequest.body) : body,
      }),
    ),
    closePullRequest: onPullRequest((pullRequest) => updatePullRequest(session, pullRequest, { state: 'CLOSED' })),
    reopenPullRequest: onPullRequest((pullRequest) => updatePullRequest(session, pullRequest, { state: 'OPEN' })),
    mergePullRequest: onPullRequest((pullRequest, mergeMethod) =>
      mergePullRequest(session, pullRequest, { mergeMethod }),
    ),
    openFromFork({ branch, title = 'From a fork', body = '', files = {} }) {
      const tree = changeTree(repository, tip().tree, Object.entries(files));
      const head = storeCommit(session, repository, { tree, parents: [tip()], message: title });
      const refs = { headRefName: branch, baseRefName: repository.defaultBranch, isCrossRepository: true };
      return pullRequestState(addPullRequest(session, repository, { title, body, head, ...refs }));
    },
  };
}
