import { buffer } from 'node:stream/consumers';
import { getOperationAST, parse } from 'graphql';
import { memoize } from './memo.js';
import { parseJson } from './reply.js';

const SERVICE = /^\/(github|linear|slack|discord|teams|webhook)(\/.*)?$/;

export const parseQuery = memoize((query) => {
  try {
    return { document: parse(query) };
  } catch (error) {
    return { error };
  }
});

function describeQuery({ query, operationName, variables }) {
  const { document } = parseQuery(query);
  const operation = document && getOperationAST(document, operationName);
  if (!operation) return { mutation: false };
  const fields = operation.selectionSet.selections.flatMap((node) => (node.kind === 'Field' ? [node.name.value] : []));
  const mutation = operation.operation === 'mutation';
  return { operation: operation.name?.value ?? fields[0], fields, mutation, query, variables: variables ?? {} };
}

/** The arguments of `fetch` as plain data. Building a `Request` would cost more than most answers do. */
export async function readRequest(input, init) {
  const { method = 'GET', headers, body, signal } = input instanceof Request ? new Request(input, init) : (init ?? {});
  signal?.throwIfAborted();
  const content = body instanceof ReadableStream ? await buffer(body) : (body ?? '');
  return { url: new URL(input.url ?? input), method, headers: new Headers(headers), content, signal };
}

/** A request to one of the services, with its entry for the log. Null for any other request. */
export function callOf({ url, method, headers, content }) {
  const [, service, path = ''] = SERVICE.exec(url.pathname) ?? [];
  if (!service) return null;
  const text = content.toString();
  const json = parseJson(text);
  const isTracker = service === 'github' || service === 'linear';
  const entry = {
    service,
    operation: `${method} ${path || '/'}`,
    fields: [],
    variables: {},
    mutation: isTracker && method !== 'GET' && !path.endsWith('/access_tokens'),
    refused: false,
    status: null,
    ...(isTracker && typeof json?.query === 'string' && describeQuery(json)),
  };
  return { service, method, url, path, headers, text, json, entry };
}

export const wasRefused = ({ status, json }) => status >= 400 || json?.errors !== undefined || json?.ok === false;
