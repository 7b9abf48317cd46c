import { once } from 'node:events';
import { jsonReply, textReply } from './reply.js';

/** What `fetch` throws when the connection is lost. Over HTTP, the socket is destroyed. */
export class DroppedConnection extends TypeError {
  constructor() {
    super('fetch failed', { cause: Object.assign(new Error('other side closed'), { code: 'UND_ERR_SOCKET' }) });
  }
}

function matches(pattern, entry) {
  if (typeof pattern === 'function') return pattern(entry);
  if (typeof pattern === 'string') return [entry.service, entry.operation, ...entry.fields].includes(pattern);
  return Object.entries(pattern).every(([key, value]) => entry[key] === value);
}

/** Counts one match against a rule's `skip` and `times`, and says whether the rule fires. */
export const fires = (rule) => rule.skip-- <= 0 && rule.times-- > 0;

async function faultyReply(fault, reply, signal) {
  if (fault.hang) {
    if (!signal?.aborted) await once(signal ?? new EventTarget(), 'abort');
    throw signal.reason;
  }
  if (fault.drop) throw new DroppedConnection();
  if (fault.truncate) return { ...reply, text: reply.text.slice(0, reply.text.length >> 1) };
  const { status = 502, body = 'Bad Gateway', headers } = fault;
  return (typeof body === 'string' ? textReply : jsonReply)(body, status, headers);
}

export function createFaults() {
  const rules = new Set();

  function add(pattern, rule) {
    const stored = { pattern, skip: 0, times: 1, ...rule };
    rules.add(stored);
    return () => void rules.delete(stored);
  }

  function due(entry) {
    const fired = [...rules].filter((rule) => matches(rule.pattern, entry) && fires(rule));
    for (const rule of fired) if (rule.times <= 0) rules.delete(rule);
    return fired;
  }

  async function around(entry, signal, apply) {
    const fired = due(entry);
    const fault = fired.find((rule) => rule.fault)?.fault;
    if (fault) entry.faulted = true;
    for (const rule of fired) await rule.before?.(entry);
    const reply = !fault || fault.when === 'after' || fault.truncate ? await apply() : null;
    for (const rule of fired) await rule.after?.(entry);
    return fault ? faultyReply(fault, reply, signal) : reply;
  }

  return {
    around,
    fail: (pattern, { skip = 0, times = 1, ...fault } = {}) => add(pattern, { fault, skip, times }),
    before: (pattern, hook, counts = {}) => add(pattern, { before: hook, ...counts }),
    after: (pattern, hook, counts = {}) => add(pattern, { after: hook, ...counts }),
    clear: () => rules.clear(),
  };
}
