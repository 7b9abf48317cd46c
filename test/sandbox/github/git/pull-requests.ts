import { checkWrite } from '../access.js';
import { addNumbered, checkAuthorOr, checkText, setText } from '../issues.js';
import { closeMentionedIssues } from '../references.js';
import { refuse, unprocessable } from '../refusal.js';
import { addEvent } from '../timeline.js';
import { ancestry, diff, mergeBase } from './objects.js';
import { branchOf, markClosed, push } from './refs.js';

const baseOf = ({ repository, baseRefName, mergedOnto }) => mergedOnto ?? branchOf(repository, baseRefName)?.target;

export function changesOf(pullRequest) {
  const base = baseOf(pullRequest);
  return diff(base && mergeBase(base, pullRequest.head)?.tree, pullRequest.head.tree);
}

function checkSingle(repository, { headRefName, baseRefName }) {
  const isRival = (other) =>
    other.state === 'OPEN' &&
    !other.isCrossRepository &&
    other.headRefName === headRefName &&
    other.baseRefName === baseRefName;
  if (repository.pullRequests.some(isRival)) {
    unprocessable(`A pull request already exists for ${repository.owner.login}:${headRefName}.`);
  }
}

export function addPullRequest(session, repository, fields) {
  const blank = { isCrossRepository: false, isDraft: false, mergedAt: null, mergedOnto: null };
  const pullRequest = addNumbered(session, 'PullRequest', repository, { ...blank, ...fields });
  repository.pullRequests.push(pullRequest);
  return pullRequest;
}

export function createPullRequest(session, repository, { title, body, headRefName, baseRefName, draft }) {
  checkWrite(session, repository, 'READ', 'CreatePullRequest', 'pull_requests');
  if (session.viewer.login === 'github-actions' && !repository.actionsMayOpenPullRequests) {
    refuse('FORBIDDEN', 'GitHub Actions is not permitted to create or approve pull requests.');
  }
  checkText({ title, body });
  const [head, base] = [headRefName, baseRefName].map((name) => branchOf(repository, name)?.target);
  if (!head || !base) unprocessable(`${head ? 'Base' : 'Head'} ref must be a branch`);
  if (ancestry(base).has(head)) unprocessable(`No commits between ${baseRefName} and ${headRefName}`);
  checkSingle(repository, { headRefName, baseRefName });
  return addPullRequest(session, repository, { title, body, headRefName, baseRefName, head, isDraft: draft === true });
}

function reopen(session, pullRequest) {
  const { repository, headRefName } = pullRequest;
  const head = branchOf(repository, headRefName)?.target;
  if (!head) unprocessable(`State cannot be changed. The ${headRefName} branch has been deleted.`);
  if (!ancestry(head).has(pullRequest.head)) {
    unprocessable(`State cannot be changed. The ${headRefName} branch was force-pushed or recreated.`);
  }
  checkSingle(repository, pullRequest);
  Object.assign(pullRequest, { state: 'OPEN', closedAt: null, head });
  addEvent(session, pullRequest, 'ReopenedEvent', { stateReason: null, closable: pullRequest });
}

export function updatePullRequest(session, pullRequest, { title, body, state, baseRefName }) {
  checkAuthorOr(session, pullRequest, 'WRITE', 'UpdatePullRequest', 'pull_requests');
  const text = { title: title ?? undefined, body: body ?? undefined };
  checkText(text);
  if (state && pullRequest.state === 'MERGED') unprocessable('State cannot be changed. The pull request is merged.');
  if (baseRefName && !branchOf(pullRequest.repository, baseRefName)) unprocessable('Base ref must be a branch');
  if (state === 'OPEN' && pullRequest.state === 'CLOSED') reopen(session, pullRequest);
  if (state === 'CLOSED' && pullRequest.state === 'OPEN') markClosed(session, pullRequest);
  pullRequest.baseRefName = baseRefName ?? pullRequest.baseRefName;
  setText(session, pullRequest, text);
}

/** Files merge whole here: one that changed on both sides is a conflict, even where git could join the two. */
export function mergePullRequest(session, pullRequest, { mergeMethod } = {}) {
  const { repository, head, baseRefName, number, title, body } = pullRequest;
  checkWrite(session, repository, 'WRITE', 'MergePullRequest', 'contents');
  if (pullRequest.state !== 'OPEN') unprocessable('Pull Request is not open');
  const base = baseOf(pullRequest);
  const ours = new Map(diff(mergeBase(base, head)?.tree, base.tree).map(({ path, after }) => [path, after]));
  const theirs = changesOf(pullRequest);
  if (theirs.some(({ path, after }) => ours.has(path) && ours.get(path)?.object !== after?.object)) {
    unprocessable('Pull Request is not mergeable');
  }
  const known = ancestry(base);
  const messages = [...ancestry(head)].filter((commit) => !known.has(commit)).map(({ message }) => message);
  push(session, repository, baseRefName, {
    parents: (mergeMethod ?? 'MERGE') === 'MERGE' ? [base, head] : [base],
    changes: theirs.map(({ path, after }) => [path, after ?? null]),
    message: `${title} (#${number})`,
  });
  const now = session.world.now();
  Object.assign(pullRequest, { state: 'MERGED', mergedAt: now, closedAt: now, mergedOnto: base });
  if (baseRefName === repository.defaultBranch)
    closeMentionedIssues(session, repository, [body, ...messages].join('\n'));
}
