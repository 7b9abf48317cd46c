import { executeSync, getOperationAST, parse, validate } from 'graphql';
import { complexityOf } from './complexity.js';
import { enterState, writableIssue } from './issues.js';
import { createPerson } from './person.js';
import { createMeter } from './rate-limits.js';
import { refusal } from './refusals.js';
import { resolveField } from './resolvers.js';
import { schema } from './schema.js';
import { Workspace } from './workspace.js';

/** For `limit`: what Linear allows an API key in an hour, and a workspace on the free plan. */
export const PUBLISHED_LIMITS = { requests: 2500, points: 3_000_000 };
export const FREE_PLAN = { issues: 250 };

const COMPLEXITY_CEILING = 10_000;
const MALFORMED = { code: 'GRAPHQL_VALIDATION_FAILED', type: 'graphql error' };
const THROTTLED = { code: 'RATELIMITED', type: 'ratelimited', statusCode: 429 };
const UNAUTHENTICATED = { code: 'AUTHENTICATION_ERROR', type: 'authentication error', statusCode: 401 };

/** Shared by all sandboxes of a process, since validation costs more than most queries do. */
const documents = new Map();

function documentFor(query) {
  if (documents.has(query)) return documents.get(query);
  const document = parse(query, { noLocation: true });
  const [error] = validate(schema, document);
  if (error) throw error;
  if (documents.size >= 1000) documents.delete(documents.keys().next().value);
  documents.set(query, document);
  return document;
}

async function readCall(request) {
  const { query, variables, operationName } = await request.json();
  const document = documentFor(query);
  const operation = getOperationAST(document, operationName);
  if (!operation) throw new Error('Name the operation to run.');
  return { document, operationName, variableValues: variables, points: complexityOf(document, operation, variables) };
}

const refuse = (status, error, headers = {}) => Response.json({ errors: [error] }, { status, headers });

function summarise(issue) {
  const { id, identifier, title, description, priority, dueDate } = issue;
  const blocks = issue.inverseRelations.filter(({ type, purged }) => type === 'blocks' && !purged);
  return {
    id,
    identifier,
    title,
    description,
    stateType: issue.state.type,
    state: issue.state.name,
    priority,
    dueDate,
    assignee: issue.assignee?.email ?? null,
    labels: issue.labels.map(({ name }) => name),
    milestone: issue.projectMilestone?.name ?? null,
    blockedBy: blocks.map((relation) => relation.issue.id),
    archived: issue.archivedAt !== null,
    trashed: issue.trashed === true,
  };
}

/** A Linear workspace with the teams ENG and OPS. The keys `maria` and `sam` are those people's; any other is the bot's. */
export function createLinear({ clock = { now: () => Date.now() } } = {}) {
  const workspace = new Workspace(clock);
  const spend = createMeter(clock, workspace.limits);
  const revoked = new Set();
  const firstUses = new Map();
  /** An OAuth token lasts a day, counted here from its first use. */
  function hasExpired(key) {
    if (!key.startsWith('Bearer ')) return false;
    if (!firstUses.has(key)) firstUses.set(key, clock.now());
    return clock.now() - firstUses.get(key) >= 86_400_000;
  }
  const userOf = (name) => workspace.users.find(({ displayName }) => displayName === name) ?? workspace.users[0];

  function answer(viewer, { points, ...call }) {
    if (points > COMPLEXITY_CEILING) {
      return refuse(
        400,
        refusal('Query too complex', { detail: `Complexity ${points} is over ${COMPLEXITY_CEILING}.` }),
      );
    }
    const { allowed, headers } = spend(viewer, points);
    if (!allowed) return refuse(400, refusal('Rate limit exceeded', THROTTLED), headers);
    const contextValue = { workspace, viewer, beforeMutation: linear.beforeMutation };
    const result = executeSync({ schema, ...call, rootValue: workspace, contextValue, fieldResolver: resolveField });
    if (!('data' in result)) return refuse(400, refusal(result.errors[0].message, MALFORMED), headers);
    return Response.json(result, { status: result.errors ? linear.errorStatus : 200, headers });
  }

  const linear = {
    workspace,
    /** Linear has been seen to send its refusals with 200 and with 400. */
    errorStatus: 200,
    /** Called with each mutation's name and arguments. It may watch, or throw a `refusal`. */
    beforeMutation: (_name, _args) => {},

    async fetch(request) {
      const key = request.headers.get('authorization');
      if (!key || revoked.has(key) || hasExpired(key))
        return refuse(401, refusal('Authentication required', UNAUTHENTICATED));
      if (key.startsWith('Bearer lin_api_')) return refuse(400, refusal('An API key takes no Bearer prefix.'));
      const call = await readCall(request).catch((error) => refuse(400, refusal(error.message, MALFORMED)));
      return call instanceof Response ? call : answer(userOf(key), call);
    },

    /** Every issue that has not been purged, oldest first. */
    state: () => ({ issues: workspace.issues.filter(({ purged }) => !purged).map(summarise) }),
    issue: (ref) => summarise(workspace.get('Issue', ref)),
    as: (name = 'maria') => createPerson(workspace, userOf(name)),
    /** Any of `requests` and `points` an hour, and unarchived `issues`. Undefined lifts one. */
    limit: (limits) => void Object.assign(workspace.limits, limits),
    revoke: (key) => void revoked.add(key),

    /** What a team's rule does to an issue that has lain untouched. */
    autoClose(ref, stateType = 'canceled') {
      const issue = writableIssue(workspace, ref);
      enterState(
        workspace,
        issue,
        issue.team.states.find(({ type }) => type === stateType),
      );
      issue.autoClosedAt = issue.updatedAt;
    },
  };
  return linear;
}
