import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';

const SCRIPT = `
  const { port, flag } = require('node:worker_threads').workerData;
  port.on('message', async ([url, init]) => {
    const read = async (response) => ({ status: response.status, text: await response.text() });
    port.postMessage(await fetch(url, init).then(read).catch((error) => ({ status: 0, text: String(error.cause ?? error) })));
    Atomics.store(flag, 0, 1);
    Atomics.notify(flag, 0);
  });`;

let thread;

/** A request that blocks, so that a person in a real Gitea has the same plain methods as one in the sandbox. */
export function blockingFetch(url, init) {
  if (!thread) {
    const [{ port1, port2 }, flag] = [new MessageChannel(), new Int32Array(new SharedArrayBuffer(4))];
    new Worker(SCRIPT, { eval: true, execArgv: [], workerData: { port: port2, flag }, transferList: [port2] }).unref();
    thread = { port: port1, flag };
  }
  Atomics.store(thread.flag, 0, 0);
  thread.port.postMessage([url, init]);
  if (Atomics.wait(thread.flag, 0, 0, 120_000) === 'timed-out') throw new Error(`No answer came from ${url}.`);
  return receiveMessageOnPort(thread.port).message;
}
