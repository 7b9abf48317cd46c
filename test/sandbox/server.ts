import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { DroppedConnection } from './faults.js';

async function answer(handler, incoming, outgoing) {
  const gone = new AbortController();
  outgoing.once('close', () => outgoing.writableEnded || gone.abort());
  const { method, headers } = incoming;
  const body = method === 'GET' || method === 'HEAD' ? undefined : await buffer(incoming);
  const url = `http://127.0.0.1:${incoming.socket.localPort}${incoming.url}`;
  const response = await handler(url, { method, headers, body, signal: gone.signal });
  const bytes = Buffer.from(await response.arrayBuffer());
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(bytes);
}

export async function serve(handler, port) {
  const server = createServer((incoming, outgoing) => {
    answer(handler, incoming, outgoing).catch((error) => {
      if (!(error instanceof DroppedConnection) && !outgoing.destroyed) console.error(error);
      outgoing.destroy();
    });
  });
  // A busy test can outlast the default five seconds, and its next request would race the closing socket.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve(undefined));
        server.closeAllConnections();
      }),
  };
}
