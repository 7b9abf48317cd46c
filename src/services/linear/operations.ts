import type { z } from 'zod';

export type Variables = Readonly<Record<string, unknown>>;

/** A GraphQL document, and the answer that it must get. */
export interface Operation<Answer> {
  document: string;
  answer: z.ZodType<Answer>;
}

/** One field of Linear's `Mutation` type, which a request can hold many times over. */
export interface LinearMutation<Payload> {
  field: string;
  /** The GraphQL type of each argument. */
  parameters: Readonly<Record<string, string>>;
  selection: string;
  fragment?: string;
  payload: z.ZodType<Payload>;
  /** Sending it twice does what sending it once does, whatever a person did in between. */
  repeatable: boolean;
}

export const aliasOf = (index: number): string => `m${index}`;

export function aliasedDocument(mutation: LinearMutation<unknown>, count: number): string {
  const { field, selection, fragment = '' } = mutation;
  const parameters = Object.entries(mutation.parameters);
  const indexes = Array.from({ length: count }, (_, index) => index);
  const declared = indexes.flatMap((index) => parameters.map(([name, type]) => `$${name}${index}: ${type}`));
  const calls = indexes.map((index) => {
    const given = parameters.map(([name]) => `${name}: $${name}${index}`);
    return `${aliasOf(index)}: ${field}(${given.join(', ')}) { success ${selection} }`;
  });
  return `mutation ${field}(${declared.join(', ')}) { ${calls.join(' ')} } ${fragment}`;
}

export const aliasedVariables = (calls: readonly Variables[]): Variables =>
  Object.fromEntries(calls.flatMap((call, index) => Object.entries(call).map(([name, is]) => [name + index, is])));
