import { jsonReply, restFailure } from '../reply.js';
import { findRepository, forbid, holds, permissionOf } from './access.js';
import { GIT_ROUTES } from './git/rest.js';
import { createMilestone } from './labels.js';
import { Refusal } from './refusal.js';

const STATUSES = { NOT_FOUND: 404, FORBIDDEN: 403, UNPROCESSABLE: 422 };

const milestoneJson = ({ id, databaseId, number, title, state }) => ({
  id: databaseId,
  node_id: id,
  number,
  title,
  state: state.toLowerCase(),
});

function postMilestone({ session, repository, json }) {
  if (repository.milestones.some(({ title }) => title === json?.title)) {
    const errors = [{ resource: 'Milestone', code: 'already_exists', field: 'title' }];
    return restFailure(422, 'Validation Failed', { errors });
  }
  return jsonReply(milestoneJson(createMilestone(session, repository, json ?? {})), 201);
}

function listMilestones({ repository, url }) {
  const { state = 'open', per_page = 30, page = 1 } = Object.fromEntries(url.searchParams);
  const size = Math.min(Number(per_page), 100);
  const all = repository.milestones.map(milestoneJson).filter((found) => state === 'all' || found.state === state);
  return jsonReply(all.slice((Number(page) - 1) * size, Number(page) * size));
}

/** Unlike GraphQL, REST tells a deleted issue from a transferred one. */
function getIssue({ repository, url }, number) {
  const issue = repository.numbered.get(Number(number));
  if (!issue) return restFailure(404, 'Not Found');
  if (issue.deleted) return restFailure(410, 'This issue was deleted');
  if (issue.movedTo) {
    const path = `/repos/${issue.movedTo.repository.nameWithOwner}/issues/${issue.movedTo.number}`;
    const location = url.href.replace(/\/repos\/.*/, path);
    return jsonReply({ message: 'Moved Permanently', url: location }, 301, { location });
  }
  const { id, title, body, state } = issue;
  return jsonReply({ node_id: id, number: issue.number, title, body, state: state.toLowerCase() });
}

/** The older names of the roles: maintain is write, and triage is read. */
function getPermission({ session, repository }, login) {
  if (!holds(session.viewer, repository, 'WRITE') || session.denied.includes('metadata')) forbid(session, 'permission');
  const user = session.world.account(login);
  if (!user) return restFailure(404, `${login} is not a user`);
  const role = permissionOf(user, repository).toLowerCase();
  return jsonReply({ permission: { maintain: 'write', triage: 'read' }[role] ?? role, role_name: role });
}

const ROUTES = [
  [/^GET collaborators\/([^/]+)\/permission$/, getPermission],
  [/^POST milestones$/, postMilestone],
  [/^GET milestones$/, listMilestones],
  [/^GET issues\/(\d+)$/, getIssue],
  ...GIT_ROUTES,
];

function route(session, call, path) {
  const [, nameWithOwner, rest] = /^\/repos\/([^/]+\/[^/]+)\/(.+)$/.exec(path) ?? [];
  for (const [pattern, answer] of ROUTES) {
    const match = pattern.exec(`${call.method} ${rest}`);
    if (!match) continue;
    const repository = findRepository(session, nameWithOwner);
    return answer({ ...call, session, repository }, ...match.slice(1).map(decodeURIComponent));
  }
  return restFailure(404, 'Not Found');
}

export function answerRest(session, call, path) {
  try {
    return session.budget.charge('core', { ...call.entry, cost: 1 }) ?? route(session, call, path);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return restFailure(STATUSES[error.type], error.type === 'NOT_FOUND' ? 'Not Found' : error.message);
  }
}
