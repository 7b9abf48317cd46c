import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType, valueFromASTUntyped } from 'graphql';
import { paginate } from './paging.js';
import { refuse } from './refusal.js';
import { RESOLVERS } from './resolvers/index.js';

const SCHEMA_FILE = new URL('../../../node_modules/@octokit/graphql-schema/schema.graphql', import.meta.url);

const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
const isTime = (text) =>
  isDay(text.slice(0, 10)) && /^(T.+(Z|[+-]\d\d:?\d\d))?$/.test(text.slice(10)) && Date.parse(text) >= 0;

/** The schema file says nothing of these scalars' forms. */
const SCALARS = {
  Date: isTime,
  DateTime: isTime,
  GitObjectID: (text) => /^[0-9a-f]{40}$/.test(text),
  Base64String: (text) => Buffer.from(text, 'base64').toString('base64') === text,
};

export const isConnection = (field) => getNamedType(field.type).name.endsWith('Connection');

function enforceScalar(type, accepts) {
  type.parseValue = (value) => {
    if (typeof value === 'string' && accepts(value)) return value;
    throw new TypeError(`Could not coerce value ${JSON.stringify(value)} to ${type.name}`);
  };
  type.parseLiteral = (node) => type.parseValue(valueFromASTUntyped(node));
}

/** A field with no resolver is the record's own property. One that it lacks is an error, never a silent null. */
export function readProperty(source, _args, _session, { parentType, fieldName }) {
  const value = source?.[fieldName];
  if (value === undefined) refuse('NOT_IMPLEMENTED', `The sandbox does not resolve ${parentType.name}.${fieldName}.`);
  return typeof value === 'function' ? value() : value;
}

function attach(field, resolve) {
  field.resolve = isConnection(field)
    ? (source, args, session) => paginate(resolve(source, args, session), args)
    : resolve;
}

function attachMutation(field, mutate) {
  field.resolve = (_root, { input }, session) => {
    session.admit(field.name);
    return { clientMutationId: input.clientMutationId ?? null, actor: session.viewer, ...mutate(input, session) };
  };
}

function build() {
  const built = buildSchema(readFileSync(SCHEMA_FILE, 'utf8'), { assumeValid: true, noLocation: true });
  for (const [name, accepts] of Object.entries(SCALARS)) enforceScalar(built.getType(name), accepts);
  for (const [typeName, resolvers] of RESOLVERS.flatMap((table) => Object.entries(table))) {
    const fields = built.getType(typeName).getFields();
    for (const [name, resolve] of Object.entries(resolvers)) {
      if (!fields[name]) throw new Error(`GitHub's schema has no ${typeName}.${name}.`);
      (typeName === 'Mutation' ? attachMutation : attach)(fields[name], resolve);
    }
  }
  return built;
}

let schema;

/** Built on first use, once for the process. */
export const githubSchema = () => (schema ??= build());
