import { jsonReply } from '../reply.js';
import { addBoard } from './boards.js';
import { diff, textsOf } from './git/objects.js';
import { resolve } from './git/refs.js';
import { answerGraphQL } from './graphql.js';
import { addIssueField } from './issue-fields.js';
import { findIssue, person } from './person.js';
import { Budget } from './rate-limits.js';
import { reachOf } from './references.js';
import { answerRest } from './rest.js';
import { issueState, repositoryState } from './state.js';
import { authenticate, bearerOf, installApp, issueInstallationToken, sessionOf } from './tokens.js';
import { World } from './world.js';

const HOME = 'acme/shop';

const DEFAULT_SETTINGS = {
  rateLimits: false,
  lagMs: 0,
  maxAliases: 25,
  slowWorkflows: false,
  slowProjectV2Ids: false,
  refuseSecondAdd: false,
  missingFields: [],
  enterpriseServer: null,
  appsListCollaborators: false,
  maxTreeEntries: 100_000,
};

function handle(world, call) {
  // Enterprise Server has GraphQL at /api/graphql and REST under /api/v3, and neither at the other's place.
  const isGraphQL = call.method === 'POST' && /^(\/api)?\/graphql$/.test(call.path);
  const path = call.path.replace(/^\/api\/v3/, '');
  const token = bearerOf(call.headers);
  const installation = /^POST \/app\/installations\/(\d+)\/access_tokens$/.exec(`${call.method} ${path}`)?.[1];
  if (installation) return issueInstallationToken(world, installation, token);

  const session = authenticate(world, token);
  if (!session)
    return jsonReply({ message: token ? 'Bad credentials' : 'Requires authentication', status: '401' }, 401);
  call.entry.login = session.viewer.login;
  session.budget = session.viewer.budget ??= new Budget(world);
  const reply = isGraphQL ? answerGraphQL(session, call) : answerRest(session, call, path);
  Object.assign(reply.headers, session.budget.headers(isGraphQL ? 'graphql' : 'core'));
  if (session.isClassic) reply.headers['x-oauth-scopes'] = session.scopes.join(', ');
  return reply;
}

export function createGitHub({ clock, isPrivate = true, ...overrides }) {
  const settings = { ...DEFAULT_SETTINGS, fieldFaults: [], ...overrides };
  const world = new World(clock, settings);
  const staff = () => new Map(['bot', 'maria'].map((login) => [world.actor(login), 'ADMIN']));
  const ownerNamed = (login) => world.account(login) ?? world.addAccount('Organization', login, { members: staff() });

  const github = {
    world,
    settings,
    handle: (call) => handle(world, call),
    state: (repository = HOME) => repositoryState(world.repository(repository)),
    issue: (ref, repository = HOME) =>
      issueState(findIssue(sessionOf(world, { login: 'maria' }), world.repository(repository), ref)),
    files: (branch = 'HEAD', repository = HOME) =>
      textsOf(diff(null, resolve(world.repository(repository), branch)?.tree)),
    branches: (repository = HOME) =>
      [...world.repository(repository).refs.values()].flatMap(({ prefix, name }) =>
        prefix === 'refs/heads/' ? name : [],
      ),
    reachOf,
    as: (login, repository = HOME, board?) => person(sessionOf(world, { login }), world.repository(repository), board),

    repository: (nameWithOwner = HOME) => world.repository(nameWithOwner),
    addRepository(nameWithOwner, fields = {}) {
      const [owner, name] = nameWithOwner.split('/');
      return world.addRepository(ownerNamed(owner), name, fields);
    },
    renameRepository: (nameWithOwner, name) => world.nameRepository(world.repository(nameWithOwner), name),
    deleteRepository: (nameWithOwner) => world.deleteRepository(world.repository(nameWithOwner)),
    board: (owner = 'acme', number = 1) => world.account(owner).boards[number - 1],
    addBoard: (owner, fields?) => addBoard(world, ownerNamed(owner), fields),

    addIssueField: (name, dataType, options?, board = github.board()) =>
      addIssueField(world, board, name, dataType, options),
    addUser: (login) => world.actor(login),
    addMember: (login, permission = 'WRITE', organization = 'acme') =>
      void ownerNamed(organization).members.set(world.actor(login), permission),
    publicizeMember: (login) => void (world.actor(login).isPublicMember = true),
    setPermission: (login, permission, repository = HOME) =>
      void world.repository(repository).permissions.set(world.actor(login), permission),
    addToken: (token, grant) => void world.tokens.set(token, grant),
    revokeToken: (token) => void world.tokens.set(token, { expiresAt: 0 }),
    installApp: (app) => installApp(world, app),

    failField(field, fault = {}) {
      settings.fieldFaults.push({ field, type: 'UNPROCESSABLE', message: 'Refused', skip: 0, times: 1, ...fault });
    },
    settle() {
      while (world.backlog.length > 0) world.backlog.shift()();
    },
  };
  github.addRepository(HOME, { isPrivate });
  github.addBoard('acme', { public: !isPrivate });
  return github;
}
