import { checkWrite } from '../access.js';
import { closeMentionedIssues } from '../references.js';
import { notFound, refuse, unprocessable } from '../refusal.js';
import { addEvent } from '../timeline.js';
import { ancestry, changeTree, entryAt, storeCommit } from './objects.js';

export const ABSENT = '0'.repeat(40);

/** What `git check-ref-format` refuses. */
const MALFORMED = /[^!-~\u0080-\uffff]|[~^:?*[\\]|\.\.|@\{|\/[./]|\.lock(\/|$)|[./]$/;

export const branchOf = (repository, name) => repository.refs.get(`refs/heads/${name}`);

/** As in git, a tag wins over a branch of the same name. */
export const findRef = (repository, name) =>
  ['', 'refs/', 'refs/tags/', 'refs/heads/'].map((prefix) => repository.refs.get(prefix + name)).find(Boolean);

export const resolve = (repository, revision) =>
  revision === 'HEAD'
    ? branchOf(repository, repository.defaultBranch)?.target
    : (repository.objects.get(revision) ?? findRef(repository, revision)?.target);

function checkNewName(repository, name) {
  if (!/^refs\/[^/]+\/./.test(name) || MALFORMED.test(name)) unprocessable(`${name} is not a valid ref name.`);
  const clash = [...repository.refs.keys()].find((held) => held.startsWith(`${name}/`) || name.startsWith(`${held}/`));
  if (clash) unprocessable(`Cannot create ${name}: ${clash} exists.`);
}

function checkUpdate(repository, { name, beforeOid, afterOid, force }) {
  const current = repository.refs.get(name)?.target;
  if (beforeOid && beforeOid !== (current?.oid ?? ABSENT)) unprocessable(`Failed to update ${name}: it has moved.`);
  if (repository.protectedBranches?.test(name.replace('refs/heads/', ''))) {
    unprocessable(`Repository rule violations found: cannot update ${name}.`);
  }
  if (afterOid === ABSENT) {
    if (!current) unprocessable('Reference does not exist');
    if (name === `refs/heads/${repository.defaultBranch}`) unprocessable('Cannot delete the default branch');
    return;
  }
  const target = repository.objects.get(afterOid);
  if (target?.__typename !== 'Commit') unprocessable('Object does not exist');
  if (!current) checkNewName(repository, name);
  else if (!force && !target.parents.includes(current) && !ancestry(target).has(current)) {
    unprocessable('Update is not a fast forward');
  }
}

export function markClosed(session, pullRequest) {
  Object.assign(pullRequest, { state: 'CLOSED', closedAt: session.world.now() });
  addEvent(session, pullRequest, 'ClosedEvent', { stateReason: null, closer: null, closable: pullRequest });
}

/** An open pull request follows its branch, and closes when that is deleted or holds nothing that its base lacks. */
function follow(session, repository, branch, target) {
  for (const pullRequest of repository.pullRequests) {
    const { state, headRefName, baseRefName, isCrossRepository } = pullRequest;
    if (state !== 'OPEN') continue;
    if (baseRefName === branch && !target) markClosed(session, pullRequest);
    if (headRefName !== branch || isCrossRepository) continue;
    pullRequest.head = target ?? pullRequest.head;
    if (!target || ancestry(branchOf(repository, baseRefName).target).has(target)) markClosed(session, pullRequest);
  }
}

function move(session, repository, { name, afterOid }) {
  const [{ world }, target, ref] = [session, repository.objects.get(afterOid), repository.refs.get(name)];
  const [, prefix, short] = /^(refs\/[^/]+\/)(.+)/.exec(name);
  if (!target) {
    repository.refs.delete(name);
    world.nodes.delete(ref.id);
  } else if (ref) ref.target = target;
  else repository.refs.set(name, world.add('Ref', 'REF', { repository, prefix, name: short, target }));
  if (prefix === 'refs/heads/') follow(session, repository, short, target);
}

/** Each update is `{ name, afterOid, beforeOid?, force? }`. All of them apply, or none. */
export function updateRefs(session, repository, updates) {
  checkWrite(session, repository, 'WRITE', 'UpdateRefs', 'contents');
  for (const update of updates) checkUpdate(repository, update);
  for (const update of updates) move(session, repository, update);
}

export function createRef(session, repository, name, oid) {
  if (repository.refs.has(name)) unprocessable(`A ref named "${name}" already exists in the repository.`);
  updateRefs(session, repository, [{ name, afterOid: oid }]);
  return repository.refs.get(name);
}

/** A commit on `parents`, which the branch then points at. `changes` are as for `changeTree`, on `tree`. */
export function push(session, repository, branch, { parents, tree = parents[0]?.tree, changes, message }) {
  const bad = changes.find(([path]) => /(^|\/)(\.{0,2}|\.git)(\/|$)/.test(path));
  if (bad) unprocessable(`The path "${bad[0]}" is not valid.`);
  const commit = storeCommit(session, repository, { tree: changeTree(repository, tree, changes), parents, message });
  updateRefs(session, repository, [{ name: `refs/heads/${branch}`, afterOid: commit.oid, force: true }]);
  if (branch === repository.defaultBranch) closeMentionedIssues(session, repository, message);
  return commit;
}

export function commitOnBranch(session, repository, branch, { expectedHeadOid, message, fileChanges }) {
  checkWrite(session, repository, 'WRITE', 'CreateCommitOnBranch', 'contents');
  const head = branchOf(repository, branch)?.target ?? notFound(`a Ref named '${branch}'`);
  if (head.oid !== expectedHeadOid) {
    refuse('STALE_DATA', `Expected branch to point to "${expectedHeadOid}" but it did not. Pull and try again.`);
  }
  const changes = [
    ...(fileChanges?.additions ?? []).map(({ path, contents }) => [path, Buffer.from(contents, 'base64')]),
    ...(fileChanges?.deletions ?? []).map(({ path }) => [path, null]),
  ];
  if (new Set(changes.map(([path]) => path)).size < changes.length) unprocessable('Paths must be unique.');
  const absent = fileChanges?.deletions?.find(({ path }) => !entryAt(head.tree, path));
  if (absent) unprocessable(`A path was requested for deletion which does not exist: ${absent.path}`);
  const text = [message.headline, message.body].filter(Boolean).join('\n\n');
  return push(session, repository, branch, { parents: [head], changes, message: text });
}
