import { format } from 'node:util';
import { vi } from 'vitest';
import { run } from '../../src/cli/program.js';

async function call(args, { cwd, env = {} }) {
  const output = { stdout: '', stderr: '' };
  const capture = (name) => (text) => Boolean((output[name] += text));
  const spies = [
    vi.spyOn(process.stdout, 'write').mockImplementation(capture('stdout')),
    vi.spyOn(process.stderr, 'write').mockImplementation(capture('stderr')),
    vi.spyOn(console, 'error').mockImplementation((...said) => capture('stderr')(`${format(...said)}\n`)),
  ];
  const wanted = { PATH: process.env.PATH, ...env };
  for (const name of Object.keys({ ...process.env, ...wanted })) vi.stubEnv(name, wanted[name]);
  const home = process.cwd();
  const listening = ['SIGTERM', 'SIGINT'].map((name) => ({ name, before: process.listeners(name) }));
  process.chdir(cwd);
  try {
    return { code: await run(args), ...output };
  } finally {
    process.chdir(home);
    for (const { name, before } of listening) {
      for (const listener of process.listeners(name)) if (!before.includes(listener)) process.off(name, listener);
    }
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

let previous = Promise.resolve(null);

/** As `runCli`, without the cost of starting a process. Calls take turns, since they share this one's folder. */
export function callCli(args, options) {
  const result = previous.then(() => call(args, options));
  previous = result.catch(() => null);
  return result;
}
