import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { RuntimeOptions } from '../../src/config/runtime-options.js';
import { InputError, messageOf } from '../../src/model/errors.js';
import type { Logger } from '../../src/model/service.js';
import { hasCode } from '../../src/state/state-folder.js';

export interface WorkerHealth {
  /** Why the worker cannot take work now, if it cannot. */
  problem(): string | null;
  metrics(): Promise<string>;
  metricsType: string;
  /** Null while the report is not served. */
  report: ((authorization: string | undefined) => Promise<HealthResponse>) | null;
}

export interface HealthResponse {
  status: number;
  text: string;
  headers?: Record<string, string>;
}

async function respond({ method, url, headers }: IncomingMessage, health: WorkerHealth): Promise<HealthResponse> {
  const path = url?.split('?')[0];
  if (method !== 'GET' && method !== 'HEAD')
    return { status: 405, text: 'Use GET.\n', headers: { allow: 'GET, HEAD' } };
  if (path === '/healthz') return { status: 200, text: 'ok\n' };
  if (path === '/metrics') {
    return { status: 200, text: await health.metrics(), headers: { 'content-type': health.metricsType } };
  }
  if (path === '/report' && health.report) return health.report(headers.authorization);
  if (path !== '/readyz') return { status: 404, text: 'There is /healthz, /readyz and /metrics.\n' };
  const problem = health.problem();
  return { status: problem === null ? 200 : 503, text: `${problem ?? 'ok'}\n` };
}

async function listen(server: Server, { host, port }: RuntimeOptions['server'], logger: Logger): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE') || port === 0) {
      throw new InputError(`The worker cannot listen there (${messageOf(error)}). Check server.host and server.port.`);
    }
    // Replicas on one machine share a configuration, and the night's run matters more than the port.
    logger.warn({}, `Port ${port} is taken, so this worker uses another. Set server.port to choose one.`);
    await listen(server, { host, port: 0 }, logger);
  }
}

/** Serves `/healthz`, `/readyz`, `/metrics` and, if it is turned on, `/report`. */
export async function serveHealth(options: RuntimeOptions['server'], health: WorkerHealth, logger: Logger) {
  const server = createServer((request, response) => {
    void respond(request, health)
      .catch((error: unknown): HealthResponse => {
        const what = request.url?.startsWith('/report') ? 'report' : 'metrics';
        logger.warn({}, `The ${what} could not be read: ${messageOf(error)}`);
        return { status: 500, text: `The ${what} could not be read.\n` };
      })
      .then(({ status, text, headers }) => {
        response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', ...headers }).end(text);
      });
  });
  await listen(server, options, logger);
  const { address, port, family } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`,
    close: () => server.close().closeAllConnections(),
  };
}
