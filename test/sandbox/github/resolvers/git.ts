import { findRepository, lookUp } from '../access.js';
import { ancestry, entryAt } from '../git/objects.js';
import { ABSENT, branchOf, commitOnBranch, createRef, findRef, resolve, updateRefs } from '../git/refs.js';
import { containing, isDescending } from '../paging.js';
import { notFound, unprocessable } from '../refusal.js';

const TEXT_LIMIT = 512_000;

const isBinary = ({ bytes }) => bytes.subarray(0, 8000).includes(0);
const repositoryOf = (session, { repositoryId }) => lookUp(session, repositoryId, 'Repository');

function object(repository, { oid, expression }) {
  if (oid) return repository.objects.get(oid);
  const [, revision, path] = /^([^:]*)(?::(.*))?$/s.exec(expression ?? '');
  const found = resolve(repository, revision);
  return path === undefined ? found : found && entryAt(found.tree ?? found, path)?.object;
}

function refs(repository, { refPrefix, query, orderBy }) {
  const key = ({ name, target }) => (orderBy?.field === 'TAG_COMMIT_DATE' ? target.committedDate : name);
  const sorted = [...repository.refs.values()]
    .filter(({ prefix, name }) => (prefix + name).startsWith(refPrefix) && containing(query, name))
    .sort((a, b) => key(a).localeCompare(key(b)));
  return isDescending(orderBy) ? sorted.reverse() : sorted;
}

const gitActor = ({ user, committedDate }) => ({
  name: user.login,
  email: `${user.login}@example.com`,
  date: committedDate,
  user: user.__typename === 'User' ? user : null,
});

function moveRef(session, refId, update) {
  const ref = lookUp(session, refId, 'Ref');
  updateRefs(session, ref.repository, [{ name: ref.prefix + ref.name, ...update }]);
  return { ref };
}

function createCommitOnBranch({ branch: { id, repositoryNameWithOwner, branchName }, ...input }, session) {
  if (!id && !(repositoryNameWithOwner && branchName)) unprocessable('Give a branch id, or a repository and a name.');
  const { repository, name } = id
    ? lookUp(session, id, 'Ref')
    : { repository: findRepository(session, repositoryNameWithOwner), name: branchName.replace('refs/heads/', '') };
  return { commit: commitOnBranch(session, repository, name, input), ref: branchOf(repository, name) };
}

export const gitResolvers = {
  Repository: {
    object,
    refs,
    ref: (repository, { qualifiedName }) => findRef(repository, qualifiedName),
    defaultBranchRef: (repository) => branchOf(repository, repository.defaultBranch),
    isEmpty: (repository) => repository.refs.size === 0,
  },
  Commit: {
    author: gitActor,
    committer: gitActor,
    messageHeadline: ({ message }) => message.split('\n')[0],
    messageBody: ({ message }) => message.split('\n').slice(2).join('\n'),
    parents: ({ parents }) => parents,
    history: (commit) => [...ancestry(commit)],
    file: ({ tree }, { path }) => entryAt(tree, path) ?? notFound(`a file for the path '${path}'`),
  },
  Tree: { entries: ({ named }) => named.values() },
  TreeEntry: {
    oid: (entry) => entry.object.oid,
    type: (entry) => entry.object.__typename.toLowerCase(),
    mode: ({ mode }) => Number.parseInt(mode, 8),
  },
  Blob: {
    isBinary,
    byteSize: ({ bytes }) => bytes.length,
    isTruncated: ({ bytes }) => bytes.length > TEXT_LIMIT,
    // Text is not bytes: a byte order mark is dropped, and what is not UTF-8 is replaced.
    text: (blob) => (isBinary(blob) ? null : new TextDecoder().decode(blob.bytes.subarray(0, TEXT_LIMIT))),
  },
  Mutation: {
    createCommitOnBranch,
    createRef: (input, session) => ({ ref: createRef(session, repositoryOf(session, input), input.name, input.oid) }),
    updateRef: ({ refId, oid, force }, session) => moveRef(session, refId, { afterOid: oid, force }),
    deleteRef: ({ refId }, session) => moveRef(session, refId, { afterOid: ABSENT }),
    updateRefs: (input, session) => updateRefs(session, repositoryOf(session, input), input.refUpdates),
  },
};
