import { associationOf, canSee, holds } from '../access.js';
import { containing, isDescending, ordered } from '../paging.js';
import { notFound } from '../refusal.js';

const MAX_SEARCH_RESULTS = 1000;

/** `*` is any login, and null none. */
const isAmong = (login, users) =>
  login === null ? users.length === 0 : users.some((user) => login === '*' || user?.login === login);

function issueFilter(world, { filterBy, ...args }) {
  const { states = args.states, labels = args.labels, since, createdBy, assignee, milestoneNumber } = filterBy ?? {};
  const names = labels?.map((name) => name.toLowerCase());
  return (issue) =>
    world.isListed(issue) &&
    (!states || states.includes(issue.state)) &&
    (!names || issue.labels.some(({ name }) => names.includes(name.toLowerCase()))) &&
    (!since || Date.parse(issue.updatedAt) >= Date.parse(since)) &&
    (!createdBy || issue.author === world.account(createdBy)) &&
    (assignee === undefined || isAmong(assignee, issue.assignees)) &&
    (!milestoneNumber || String(issue.milestone?.number) === milestoneNumber);
}

function listIssues(repository, args, { world }) {
  const keep = issueFilter(world, args);
  const descending = isDescending(args.orderBy);
  if (args.orderBy?.field !== 'UPDATED_AT') return { rows: repository.issues, keep, descending };
  const isCurrent = (update) => update.issue.lastUpdate === update && keep(update.issue);
  return { rows: repository.updates, keep: isCurrent, descending, toNode: ({ issue }) => issue };
}

/** Knows `repo:`, `label:`, `author:`, `is:open`, `is:closed` and words. */
function search(_root, { query }, session) {
  const terms = Array.from(query.matchAll(/(?:(\w+):)?(?:"([^"]*)"|(\S+))/g), ([, key, quoted, bare]) => [
    key,
    quoted ?? bare,
  ]);
  const holdsFor = (issue, [key, value]) => {
    if (key === 'repo') return issue.repository === session.world.repositories.get(value.toLowerCase());
    if (key === 'label') return issue.labels.some(({ name }) => name === value);
    if (key === 'author') return issue.author?.login === value;
    if (key === 'is' || key === 'state') return value === 'issue' || issue.state === value.toUpperCase();
    return key !== undefined || containing(value, `${issue.title}\n${issue.body}`);
  };
  return [...new Set(session.world.repositories.values())]
    .flatMap((repository) => (canSee(session, repository) ? repository.issues : []))
    .filter((issue) => session.world.isListed(issue) && terms.every((term) => holdsFor(issue, term)))
    .slice(0, MAX_SEARCH_RESULTS);
}

export const byNumber =
  (description, ...types) =>
  (repository, { number }) => {
    const found = repository.numbered.get(number);
    const isThere = types.includes(found?.__typename) && !found.deleted && !found.movedTo;
    return isThere ? found : notFound(`${description} with the number of ${number}`);
  };

const viewerMay =
  (needed) =>
  (issue, _args, { viewer }) =>
    issue.author === viewer || holds(viewer, issue.repository, needed);

const visibleOrNull = (issue, session) =>
  issue && !issue.deleted && canSee(session, issue) ? (issue.movedTo ?? issue) : null;

/** The fields that pull requests share. */
export const numberedResolvers = {
  url: ({ __typename, repository, number }) =>
    `${repository.url}/${__typename === 'Issue' ? 'issues' : 'pull'}/${number}`,
  closed: ({ state }) => state !== 'OPEN',
  bodyText: ({ body }) => body.replace(/<!--[\s\S]*?-->/g, '').trim(),
  publishedAt: ({ createdAt }) => createdAt,
  fullDatabaseId: ({ databaseId }) => String(databaseId),
  authorAssociation: ({ author, repository }, _args, { viewer }) => associationOf(author, repository, viewer),
  includesCreatedEdit: ({ edits }) => edits.length > 0,
  userContentEdits: ({ edits }) => edits,
  labels: ({ labels }, { orderBy }) =>
    ordered(
      labels.toSorted((a, b) => a.seq - b.seq),
      orderBy,
    ),
  assignees: ({ assignees }) => assignees,
  assignedActors: ({ assignees }) => assignees,
  comments: ({ comments }) => comments,
  timelineItems: ({ timeline }, { itemTypes, since }) => ({
    rows: timeline,
    keep: ({ itemType, createdAt }) =>
      (!itemTypes || itemTypes.includes(itemType)) && (!since || Date.parse(createdAt) >= Date.parse(since)),
  }),
  viewerDidAuthor: ({ author }, _args, { viewer }) => author === viewer && viewer.__typename !== 'Bot',
  viewerCanUpdate: viewerMay('WRITE'),
  viewerCanClose: viewerMay('TRIAGE'),
  viewerCanReopen: viewerMay('TRIAGE'),
  viewerCanLabel: ({ repository }, _args, { viewer }) => holds(viewer, repository, 'TRIAGE'),
};

export const issueResolvers = {
  Query: { search },
  Repository: {
    issues: listIssues,
    issue: byNumber('an Issue', 'Issue'),
    issueOrPullRequest: byNumber('an issue or pull request', 'Issue', 'PullRequest'),
  },
  Label: { issues: (label, args, session) => listIssues(label.repository, { ...args, labels: [label.name] }, session) },
  Issue: {
    ...numberedResolvers,
    blockedBy: ({ blockedBy }, { orderBy }) => ordered(blockedBy, orderBy),
    blocking: ({ blocking }, { orderBy }) => ordered(blocking, orderBy),
    issueDependenciesSummary: ({ blockedBy, blocking }) => ({
      blockedBy: blockedBy.filter(({ state }) => state === 'OPEN').length,
      blocking: blocking.filter(({ state }) => state === 'OPEN').length,
      totalBlockedBy: blockedBy.length,
      totalBlocking: blocking.length,
    }),
    duplicateOf: ({ duplicateOf }, _args, session) => visibleOrNull(duplicateOf, session),
    parent: () => null,
    issueType: () => null,
    subIssues: () => [],
    closedByPullRequestsReferences: () => [],
  },
  ClosedEvent: { duplicateOf: ({ duplicateOf }, _args, session) => visibleOrNull(duplicateOf, session) },
  IssueComment: {
    url: ({ issue, databaseId }) => `${numberedResolvers.url(issue)}#issuecomment-${databaseId}`,
    authorAssociation: ({ author, issue }, _args, { viewer }) => associationOf(author, issue.repository, viewer),
  },
};
