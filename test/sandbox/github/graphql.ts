import { executeSync, getOperationAST, validate } from 'graphql';
import { fires } from '../faults.js';
import { memoize } from '../memo.js';
import { jsonReply } from '../reply.js';
import { parseQuery } from '../request-log.js';
import { reachesBoards } from './access.js';
import { costOf, outline } from './query-cost.js';
import { Refusal, refuse } from './refusal.js';
import { githubSchema, readProperty } from './schema.js';

const prepare = memoize((query) => {
  const { document, error } = parseQuery(query);
  const errors = error ? [error] : validate(githubSchema(), document);
  return { document, errors, outlines: new Map() };
});

function outlineOf({ document, outlines }, operation) {
  if (!outlines.has(operation)) {
    const found = outline(githubSchema(), document, operation);
    const boardField = [...found.fields].find((field) => field.includes('ProjectV2'));
    outlines.set(operation, { ...found, boardField });
  }
  return outlines.get(operation);
}

/** A classic token without the scope loses the whole request, not just the board's part of it. */
function checkScopes(session, { boardField }, mutation) {
  if (!boardField || !session.isClassic) return;
  const writes = mutation && boardField.startsWith('Mutation.');
  if (writes ? session.scopes.includes('project') : reachesBoards(session)) return;
  const list = (scopes) => `[${scopes.map((scope) => `'${scope}'`).join(', ')}]`;
  refuse(
    'INSUFFICIENT_SCOPES',
    `Your token has not been granted the required scopes to execute this query. The '${boardField.split('.')[1]}' ` +
      `field requires one of the following scopes: ${list([writes ? 'project' : 'read:project'])}, but your token ` +
      `has only been granted the: ${list(session.scopes)} scopes.`,
  );
}

/** An older Enterprise Server fails validation on a field that it does not have yet. */
function missingFieldErrors({ missingFields, enterpriseServer }, { fields }) {
  const isOld = ['3.20', '3.21'].includes(enterpriseServer);
  const newer = [...fields].filter((field) => isOld && /\.viewerCanCreateIssues$|issueField/i.test(field));
  return [...missingFields, ...newer]
    .filter((field) => fields.has(field))
    .map((field) => {
      const [typeName, fieldName] = field.split('.');
      const extensions = { code: 'undefinedField', typeName, fieldName };
      return { message: `Field '${fieldName}' doesn't exist on type '${typeName}'`, extensions };
    });
}

/** Runs before each field of a mutation. The fields before it have been applied, and stay so. */
function admitter({ world, budget }) {
  let count = 0;
  return (field) => {
    if (++count > world.settings.maxAliases)
      refuse('RESOURCE_LIMITS_EXCEEDED', 'Resource limits for this query exceeded.');
    const fault = world.settings.fieldFaults.find((rule) => rule.field === field && fires(rule));
    if (fault) refuse(fault.type, fault.message);
    budget.chargeField(field);
  };
}

function formatError(error) {
  const { originalError: cause, message, path, locations } = error;
  if (path && cause && !(cause instanceof Refusal)) throw cause;
  return { type: cause?.type, path, locations, message };
}

function run(session, { query, variables, operationName }, entry) {
  const prepared = prepare(query);
  if (prepared.errors.length > 0) return jsonReply({ errors: prepared.errors });
  const operation = getOperationAST(prepared.document, operationName);
  if (!operation) return jsonReply({ errors: [{ message: 'An operation name is required' }] });
  const shape = outlineOf(prepared, operation);
  const missing = missingFieldErrors(session.world.settings, shape);
  if (missing.length > 0) return jsonReply({ errors: missing });
  checkScopes(session, shape, entry.mutation);

  const price = costOf(shape, variables);
  entry.cost = price.cost;
  const throttled = session.budget.charge('graphql', entry);
  if (throttled) return throttled;

  const { data, errors } = executeSync({
    schema: githubSchema(),
    document: prepared.document,
    variableValues: variables,
    operationName,
    contextValue: { ...session, price, admit: admitter(session) },
    fieldResolver: readProperty,
  });
  return jsonReply({ data, errors: errors?.map(formatError) });
}

export function answerGraphQL(session, { json, entry }) {
  if (json === undefined) return jsonReply({ message: 'Problems parsing JSON' }, 400);
  if (typeof json?.query !== 'string') {
    return jsonReply({ errors: [{ message: 'A query attribute must be specified and must be a string.' }] });
  }
  try {
    return run(session, json, entry);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return jsonReply({ errors: [{ type: error.type, message: error.message }] });
  }
}
