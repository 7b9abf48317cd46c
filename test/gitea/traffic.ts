import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { createFaults } from '../sandbox/faults.js';

const realFetch = globalThis.fetch;

/**
 * Logs the requests to a real Gitea, and injects the sandbox's faults between it and its client. Every answer that
 * is not a fault is the server's own.
 */
export function watchTraffic({ url }) {
  const { around, clear, ...faults } = createFaults();
  const requests = [];

  async function fetch(address, init) {
    const { origin, pathname, search } = new URL(address);
    if (origin !== url) throw new Error(`${origin} is not the test's own server.`);
    const operation = `${init.method} ${pathname.replace(/^\/api\/v1(?:\/repos\/[^/]+\/[^/]+)?/, '') || '/'}`;
    const entry = { service: 'gitea', operation, search, fields: [operation], mutation: init.method !== 'GET' };
    requests.push(entry);
    const reply = await around(entry, init.signal, async () => {
      const response = await realFetch(address, init);
      return { status: response.status, headers: Object.fromEntries(response.headers), text: await response.text() };
    });
    const { 'transfer-encoding': _chunked, 'content-length': _length, ...headers } = reply.headers;
    return new Response(reply.text || null, { status: (entry.status = reply.status), headers });
  }

  /** The same as a proxy, for other processes. A lost reply is a destroyed socket. */
  async function listen() {
    const proxy = createServer(async (request, response) => {
      try {
        const { authorization = '', 'content-type': type = '' } = request.headers;
        const init = { method: request.method, headers: { authorization, 'content-type': type }, redirect: 'manual' };
        const body = await buffer(request);
        const reply = await fetch(url + request.url, { ...init, body: body.length > 0 ? body : null });
        response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
      } catch {
        response.destroy();
      }
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    return { url: `http://127.0.0.1:${proxy.address().port}`, close: () => proxy.close().closeAllConnections() };
  }

  const mutations = () => requests.filter(({ mutation }) => mutation);
  return { ...faults, clearFaults: clear, fetch, listen, requests, mutations };
}
