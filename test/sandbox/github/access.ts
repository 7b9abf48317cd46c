import { notFound, refuse, unprocessable } from './refusal.js';

const RANKS = ['NONE', 'READ', 'TRIAGE', 'WRITE', 'MAINTAIN', 'ADMIN'];

/** What someone was given, on the repository or through its owner. Undefined for an outsider. */
export function grantOf(actor, repository) {
  const { owner, permissions } = repository;
  return permissions.get(actor) ?? (owner === actor ? 'ADMIN' : owner.members?.get(actor));
}

/** Outsiders may read a private repository too, so that a test can have one open an issue without further set-up. */
export const permissionOf = (actor, repository) =>
  grantOf(actor, repository) ?? (actor.__typename === 'Bot' ? 'WRITE' : 'READ');

export const holds = (actor, repository, needed) =>
  RANKS.indexOf(permissionOf(actor, repository)) >= RANKS.indexOf(needed);

/** Membership is private until someone makes it public, and an app sees only public ones. */
export function associationOf(actor, repository, viewer) {
  if (actor === repository.owner) return 'OWNER';
  if (repository.owner.members?.has(actor)) {
    return viewer.__typename !== 'Bot' || actor.isPublicMember ? 'MEMBER' : 'NONE';
  }
  return actor?.__typename === 'User' && (grantOf(actor, repository) ?? 'NONE') !== 'NONE' ? 'COLLABORATOR' : 'NONE';
}

export function collaboratorsOf(repository) {
  const { owner, permissions } = repository;
  const known = new Set([owner, ...(owner.members?.keys() ?? []), ...permissions.keys()]);
  return [...known].filter((actor) => actor.__typename === 'User' && holds(actor, repository, 'READ'));
}

export function forbid({ viewer }, action): never {
  if (viewer.__typename === 'Bot') refuse('FORBIDDEN', 'Resource not accessible by integration');
  refuse('FORBIDDEN', `${viewer.login} does not have the correct permissions to execute \`${action}\``);
}

/** `denied` names what a token lacks although its owner has it: `issues`, `contents`, `pull_requests`. */
export function checkWrite(session, repository, needed, action, area = 'issues') {
  if (!holds(session.viewer, repository, needed) || session.denied.includes(area)) forbid(session, action);
  if (repository.isArchived) unprocessable('Repository was archived so is read-only');
}

export const mayEditBoard = ({ viewer, scopes }, board) =>
  scopes.includes('project') &&
  !board.readers.has(viewer) &&
  (viewer.__typename === 'Bot' || board.owner === viewer || board.owner.members?.has(viewer) === true);

export const reachesBoards = ({ scopes }) => scopes.includes('project') || scopes.includes('read:project');

export function canSee(session, node) {
  const board = node.__typename === 'ProjectV2' ? node : node.project;
  if (board) {
    const isInvited = board.readers.has(session.viewer) || mayEditBoard({ ...session, scopes: ['project'] }, board);
    const isFineGrained = session.viewer.__typename === 'User' && !session.isClassic;
    if (isFineGrained && board.owner.__typename === 'User') return false;
    return reachesBoards(session) && (board.public || isInvited);
  }
  const repository = node.__typename === 'Repository' ? node : node.repository;
  if (!repository) return true;
  if (repository.deleted) return false;
  return !repository.isPrivate || (holds(session.viewer, repository, 'READ') && session.scopes.includes('repo'));
}

/** The record with this global id, if the viewer can see it and it is of one of the types. */
export function lookUp(session, id, ...types) {
  const node = session.world.nodes.get(id);
  if (!node || !canSee(session, node)) notFound(`a node with the global id of '${id}'`);
  if (types.length > 0 && !types.includes(node.__typename)) notFound(`${types[0]} node with the global id of '${id}'`);
  return node;
}

export function findRepository(session, nameWithOwner) {
  const repository = session.world.repository(nameWithOwner);
  return canSee(session, repository) ? repository : notFound(`a Repository with the name '${nameWithOwner}'`);
}
