import { webhookAddress } from '../../src/channels/address.js';
import type { Address } from '../../src/channels/endpoint.js';
import type { Environment, ServiceContext } from '../../src/model/service.js';

const TIMEOUT_MS = 5000;
const WAITS_MS = [0, 1000, 3000];

export function heartbeatAddress(variable: string | undefined, env: Environment): Address | null {
  return variable === undefined ? null : webhookAddress(env, variable, "the URL of a dead-man's switch");
}

/** A failure is only logged: the switch raises its own alarm. */
export async function beat(address: Address, runId: string, context: ServiceContext): Promise<void> {
  const { url, headers, variable } = address;
  let failure = '';
  for (const wait of WAITS_MS) {
    await context.clock.sleep(wait);
    // An error from fetch can quote the URL, so none is kept.
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
    await response?.body?.cancel().catch(() => {});
    context.countRequest('heartbeat', response?.ok ? 'ok' : 'failed');
    if (response?.ok) return;
    failure = response ? `answered HTTP ${response.status}` : 'could not be reached';
    if (response && response.status < 500 && response.status !== 429) break;
  }
  context.logger.warn({ runId }, `The heartbeat URL in ${variable} ${failure}.`);
}
