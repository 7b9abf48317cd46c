import { canSee, lookUp } from '../access.js';
import { isDescending, ordered } from '../paging.js';
import { notFound } from '../refusal.js';
import { timestamp } from '../world.js';

function account(world, login, type) {
  const found = world.account(login);
  return found?.__typename === type
    ? found
    : notFound(`${type === 'User' ? 'a' : 'an'} ${type} with the login of '${login}'`);
}

/** An error in a list's place fails that entry alone. */
function nodeOrError(session, id) {
  try {
    return lookUp(session, id);
  } catch (error) {
    return error;
  }
}

function repositories(owner, { orderBy, privacy, ...flags }, session) {
  const keep = (repository) =>
    canSee(session, repository) &&
    (!privacy || repository.isPrivate === (privacy === 'PRIVATE')) &&
    ['isFork', 'isArchived', 'isLocked', 'hasIssuesEnabled'].every(
      (flag) => (flags[flag] ?? repository[flag]) === repository[flag],
    );
  if (orderBy && orderBy.field !== 'CREATED_AT') return ordered(owner.repositories.filter(keep), orderBy);
  return { rows: owner.repositories, keep, descending: isDescending(orderBy) };
}

const owner = {
  repositories,
  repository({ login }, { name }, session) {
    const repository = session.world.repositories.get(`${login}/${name}`.toLowerCase());
    return repository && canSee(session, repository) ? repository : null;
  },
};

export const accountResolvers = {
  Query: {
    // An App is `name[bot]` to itself, and plain `name` as an author.
    viewer: (_root, _args, { viewer }) =>
      viewer.__typename === 'Bot' ? { ...viewer, login: `${viewer.login}[bot]` } : viewer,
    user: (_root, { login }, { world }) => account(world, login, 'User'),
    organization: (_root, { login }, { world }) => account(world, login, 'Organization'),
    repositoryOwner: (_root, { login }, { world }) => (login.endsWith('[bot]') ? null : world.account(login)),
    node: (_root, { id }, session) => lookUp(session, id),
    nodes: (_root, { ids }, session) => ids.map((id) => nodeOrError(session, id)),
    rateLimit(_root, _args, { budget, price }) {
      const status = budget.status('graphql');
      return { ...status, ...price, resetAt: timestamp(status.resetAt) };
    },
  },
  User: { ...owner, email: () => '', isViewer: (user, _args, { viewer }) => user.id === viewer.id },
  Organization: {
    ...owner,
    membersWithRole: ({ members }) => [...members.keys()],
    viewerIsAMember: ({ members }, _args, { viewer }) => members.has(viewer),
  },
};
