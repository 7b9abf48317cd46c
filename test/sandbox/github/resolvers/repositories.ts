import { collaboratorsOf, findRepository, forbid, holds, permissionOf } from '../access.js';
import { containing, ordered } from '../paging.js';
import { notFound, refuse } from '../refusal.js';

function collaborators(repository, { login, query }, { viewer, world }) {
  if (viewer.__typename === 'Bot' && !world.settings.appsListCollaborators) forbid({ viewer }, 'collaborators');
  if (!holds(viewer, repository, 'WRITE'))
    refuse('FORBIDDEN', 'Must have push access to view repository collaborators.');
  const rows = collaboratorsOf(repository).filter(
    (user) => containing(query, user.login) && (!login || user.login.toLowerCase() === login.toLowerCase()),
  );
  return { rows, byPosition: true, toEdge: (user) => ({ permission: permissionOf(user, repository) }) };
}

export const repositoryResolvers = {
  Query: {
    repository(_root, { owner, name, followRenames }, session) {
      const repository = findRepository(session, `${owner}/${name}`);
      const isRenamed = repository.name.toLowerCase() !== name.toLowerCase();
      return isRenamed && !followRenames ? notFound(`a Repository with the name '${owner}/${name}'`) : repository;
    },
  },
  Repository: {
    visibility: ({ isPrivate }) => (isPrivate ? 'PRIVATE' : 'PUBLIC'),
    isInOrganization: ({ owner }) => owner.__typename === 'Organization',
    repositoryTopics: ({ topics }) => topics.map((name) => ({ topic: { name } })),
    // GitHub answers null to an App.
    viewerPermission: (repository, _args, { viewer }) =>
      viewer.__typename === 'Bot' ? null : permissionOf(viewer, repository),
    viewerCanAdminister: (repository, _args, { viewer }) => holds(viewer, repository, 'ADMIN'),
    viewerCanCreateIssues: ({ hasIssuesEnabled, isArchived }, _args, { denied }) =>
      hasIssuesEnabled && !isArchived && !denied.includes('issues'),
    collaborators,
    assignableUsers: (repository, { query }) =>
      collaboratorsOf(repository).filter(({ login }) => containing(query, login)),
    label: ({ labels }, { name }) => labels.get(name.toLowerCase()),
    labels: ({ labels }, { query, orderBy }) =>
      ordered(
        [...labels.values()].filter(({ name }) => containing(query, name)),
        orderBy,
      ),
    milestone: ({ milestones }, { number }) => milestones[number - 1],
    milestones: ({ milestones }, { query, states, orderBy }) =>
      ordered(
        milestones.filter(({ title, state }) => containing(query, title) && (!states || states.includes(state))),
        orderBy,
      ),
  },
  Label: { url: ({ repository, name }) => `${repository.url}/labels/${encodeURIComponent(name)}` },
  Milestone: { closed: ({ state }) => state === 'CLOSED' },
};
