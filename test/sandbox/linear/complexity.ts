import { getNamedType, isLeafType, Kind, valueFromASTUntyped } from 'graphql';
import { DEFAULT_PAGE } from './connections.js';
import { schema } from './schema.js';

/** A scalar costs 0.1 and an object 1. A connection multiplies all that it holds, the harshest reading of the rule. */
export function complexityOf(document, operation, variables) {
  const fragment = (name) =>
    document.definitions.find((node) => node.kind === Kind.FRAGMENT_DEFINITION && node.name.value === name);

  const tenthsOfField = (parent, node) => {
    const field = parent.getFields()[node.name.value];
    if (!field) return 0;
    const type = getNamedType(field.type);
    if (isLeafType(type)) return 1;
    const contents = tenthsOf(type, node);
    if (!type.name.endsWith('Connection')) return 10 + contents;
    const first = node.arguments.find(({ name }) => name.value === 'first');
    return contents * ((first && valueFromASTUntyped(first.value, variables)) ?? DEFAULT_PAGE);
  };

  const tenthsOf = (type, { selectionSet }) =>
    selectionSet.selections.reduce((sum, node) => {
      if (node.kind === Kind.FIELD) return sum + tenthsOfField(type, node);
      return sum + tenthsOf(type, node.kind === Kind.FRAGMENT_SPREAD ? fragment(node.name.value) : node);
    }, 0);

  return Math.ceil(tenthsOf(schema.getRootType(operation.operation), operation) / 10);
}
