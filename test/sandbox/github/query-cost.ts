import { getNamedType, valueFromASTUntyped } from 'graphql';
import { refuse } from './refusal.js';
import { isConnection } from './schema.js';

const MAX_PAGE = 100;
const MAX_NODES = 500_000;

/** What an operation's limits depend on, whatever its variables: its tree of connections, and every field it names. */
export function outline(schema, document, operation) {
  const fragments = new Map(document.definitions.map((node) => [node.kind + node.name?.value, node]));
  const fields = new Set();

  function selected(selectionSet, type) {
    return selectionSet.selections.flatMap((node) => {
      if (node.kind === 'Field') return node.name.value.startsWith('__') ? [] : [{ node, type }];
      const fragment = node.kind === 'FragmentSpread' ? fragments.get(`FragmentDefinition${node.name.value}`) : node;
      return selected(fragment.selectionSet, schema.getType(fragment.typeCondition?.name.value) ?? type);
    });
  }

  function connections({ node, type }) {
    const name = node.name.value;
    const field = type.getFields()[name];
    fields.add(`${type.name}.${name}`);
    for (const argument of node.arguments) fields.add(`${type.name}.${name}(${argument.name.value})`);
    const children = node.selectionSet ? selected(node.selectionSet, getNamedType(field.type)) : [];
    const inner = children.flatMap(connections);
    const isPaged = isConnection(field) && children.some((child) => /^(nodes|edges)$/.test(child.node.name.value));
    const sizes = node.arguments.filter((argument) => /^(first|last|ids)$/.test(argument.name.value));
    return isPaged || `${type.name}.${name}` === 'Query.nodes' ? [{ name, sizes, inner }] : inner;
  }

  const roots = selected(operation.selectionSet, schema.getRootType(operation.operation));
  const defaults = operation.variableDefinitions
    .filter((definition) => definition.defaultValue)
    .map(({ variable, defaultValue }) => [variable.name.value, valueFromASTUntyped(defaultValue)]);
  return {
    connections: roots.flatMap(connections),
    fields,
    roots: roots.length,
    defaults: Object.fromEntries(defaults),
  };
}

function sizeOf({ name, sizes }, variables) {
  const given = sizes
    .map(({ value }) => valueFromASTUntyped(value, variables))
    .filter((size) => (size ?? null) !== null);
  if (name === 'nodes') {
    const count = given.flat().length;
    return count <= MAX_PAGE
      ? count
      : refuse('ARGUMENT_LIMIT', `You may not provide more than 100 node ids; you provided ${count}.`);
  }
  if (given.length !== 1) {
    const message = `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`;
    refuse('MISSING_PAGINATION_BOUNDARIES', message);
  }
  if (given[0] >= 1 && given[0] <= MAX_PAGE) return given[0];
  const message = `Requesting ${given[0]} records on the \`${name}\` connection is outside the limit of 1 to 100 records.`;
  return refuse('EXCESSIVE_PAGINATION', message);
}

/** Points and nodes at worst, by GitHub's published formula. Throws where GitHub would refuse the call. */
export function costOf({ connections, defaults }, variables) {
  const values = { ...defaults, ...variables };
  let [fetches, nodeCount] = [0, 0];
  const add = (connection, parents) => {
    const nodes = parents * sizeOf(connection, values);
    fetches += parents;
    nodeCount += nodes;
    for (const inner of connection.inner) add(inner, nodes);
  };
  for (const connection of connections) add(connection, 1);
  if (nodeCount > MAX_NODES) {
    const message = `This query requests up to ${nodeCount} possible nodes which exceeds the maximum limit of 500,000.`;
    refuse('MAX_NODE_LIMIT_EXCEEDED', message);
  }
  return { cost: Math.max(1, Math.round(fetches / 100)), nodeCount };
}
