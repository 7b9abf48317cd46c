import { GraphQLError } from 'graphql';

/** An error in the form that Linear gives: the SDK picks its class by `type`. */
export function refusal(
  message,
  { code = 'INPUT_ERROR', type = 'invalid input', statusCode = 400, detail = message } = {},
) {
  return new GraphQLError(message, { extensions: { code, type, statusCode, userPresentableMessage: detail } });
}

export function demand(condition, detail) {
  if (!condition) throw refusal('Argument Validation Error', { code: 'INVALID_INPUT', detail });
}

export function found(entity, kind) {
  if (!entity) throw refusal(`Entity not found: ${kind}`, { detail: `Could not find referenced ${kind}.` });
  return entity;
}
