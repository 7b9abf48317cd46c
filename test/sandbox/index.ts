import { setTimeout as sleep } from 'node:timers/promises';
import { createChat } from './chat/index.js';
import { createFaults } from './faults.js';
import { createGitHub } from './github/index.js';
import { createLinear } from './linear/index.js';
import { parseJson, textReply } from './reply.js';
import { callOf, readRequest, wasRefused } from './request-log.js';
import { serve } from './server.js';

async function askLinear(linear, { method, path, headers, text: body }) {
  if (method !== 'POST' || path !== '/graphql') return textReply('Not Found', 404);
  const response = await linear.fetch({ headers, json: async () => JSON.parse(body) });
  const text = await response.text();
  return { status: response.status, headers: Object.fromEntries(response.headers), text, json: parseJson(text) };
}

/** GitHub, Linear and the chat services behind one `fetch`. README.md describes the options and the test API. */
export function createSandbox(options = {}) {
  const clock = options.clock ?? { now: Date.now };
  const github = createGitHub({ clock, ...options.github });
  const linear = createLinear({ clock });
  const chat = createChat({ clock, ...options.chat });
  const faults = createFaults();
  const requests = [];
  const state = () => ({ github: github.state(), linear: linear.state(), messages: chat.state() });

  function route(call) {
    if (call.service === 'github') return github.handle(call);
    if (call.service === 'linear') return askLinear(linear, call);
    return chat.handle(call);
  }

  /** `/state` and `/files` are the test's own doings, so they are never logged, slowed or failed. */
  function control({ method, url: { pathname }, content }) {
    if (method === 'GET' && pathname === '/state') return Response.json(state());
    const path = /^\/files\/(.+)/.exec(pathname)?.[1] ?? '';
    if (method !== 'PUT' || path === '') return Response.json({ message: 'Not Found' }, { status: 404 });
    try {
      return Response.json({ commit: github.as('maria').commit({ [decodeURIComponent(path)]: content }) });
    } catch (error) {
      return Response.json({ message: error.message }, { status: 422 });
    }
  }

  async function fetch(input, init?) {
    const request = await readRequest(input, init);
    const call = callOf(request);
    if (!call) return control(request);
    const { entry } = call;
    requests.push(entry);
    if (sandbox.latencyMs > 0) await sleep(sandbox.latencyMs);
    const reply = await faults.around(entry, request.signal, async () => {
      const answer = await route(call);
      entry.refused = wasRefused(answer);
      return answer;
    });
    entry.status = reply.status;
    return new Response(reply.text || null, { status: reply.status, headers: reply.headers });
  }

  const sandbox = {
    fetch,
    github,
    linear,
    chat,
    requests,
    state,
    latencyMs: options.latencyMs ?? 0,
    mutations: () => requests.filter((entry) => entry.mutation),
    fail: faults.fail,
    before: faults.before,
    after: faults.after,
    clearFaults: faults.clear,
  };
  return sandbox;
}

/** The same, over HTTP on 127.0.0.1. */
export async function startSandbox(options = {}) {
  const sandbox = createSandbox(options);
  return Object.assign(sandbox, await serve(sandbox.fetch, options.port ?? 0));
}
