import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { lock } from 'proper-lockfile';
import { makeFolder, ROOT } from './cli.js';

const CACHE = join(ROOT, '.cache/redis');

const runs = ({ command, env }) => spawnSync(command, ['--version'], { env }).status === 0;

function* candidates(cache) {
  yield { command: 'redis-server', env: process.env };
  yield { command: 'valkey-server', env: process.env };
  yield { command: join(cache, 'conda/bin/redis-server'), env: process.env };
  const libraries = ['usr/lib', 'lib']
    .map((folder) => join(cache, 'debian/root', folder))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((architecture) => join(folder, architecture)));
  const env = { ...process.env, LD_LIBRARY_PATH: libraries.join(':') };
  yield { command: join(cache, 'debian/root/usr/bin/redis-server'), env };
}

/** Unpacks Debian's packages, with package lists of its own, so it needs no root. */
export function fetchFromDebian(cache) {
  const cwd = join(cache, 'debian');
  rmSync(cwd, { recursive: true, force: true });
  for (const folder of ['lists/partial', 'cache/archives/partial']) mkdirSync(join(cwd, folder), { recursive: true });
  const settings = [`Dir::State::Lists=${cwd}/lists`, `Dir::Cache=${cwd}/cache`, 'Debug::NoLocking=1'];
  const apt = (...args) =>
    execFileSync('apt-get', [...settings.flatMap((each) => ['-o', each]), ...args], { cwd, stdio: 'pipe' }).toString();
  apt('update');
  const missing = apt('install', '--simulate', '--no-install-recommends', 'redis-server').match(/(?<=^Inst )\S+/gm);
  apt('download', ...new Set(['redis-server', 'redis-tools', ...(missing ?? [])]));
  for (const name of readdirSync(cwd).filter((each) => each.endsWith('.deb'))) {
    execFileSync('dpkg-deb', ['--extract', name, 'root'], { cwd });
  }
  for (const folder of ['lists', 'cache']) rmSync(join(cwd, folder), { recursive: true });
}

export function fetchFromConda(cache) {
  const command = ['micromamba', 'mamba', 'conda'].find((each) => runs({ command: each, env: process.env }));
  if (!command) throw new Error('micromamba, mamba and conda are not on PATH');
  const args = ['create', '--yes', '--prefix', join(cache, 'conda'), '--override-channels', '-c', 'conda-forge'];
  execFileSync(command, [...args, 'redis-server'], { stdio: 'pipe' });
}

/** A real server: from PATH, or else fetched once into the ignored cache. */
export async function findRedis(cache = CACHE, fetchers = [fetchFromDebian, fetchFromConda]) {
  const find = () => [...candidates(cache)].find(runs);
  const present = find();
  if (present) return present;
  mkdirSync(cache, { recursive: true });
  // Test files run side by side.
  const unlock = await lock(cache, { stale: 600_000, retries: { retries: 600, factor: 1, minTimeout: 1000 } });
  const failures = [];
  try {
    for (const fetcher of fetchers) {
      try {
        if (!find()) fetcher(cache);
      } catch (error) {
        failures.push(error.message);
      }
    }
  } finally {
    await unlock();
  }
  const fetched = find();
  if (fetched) return fetched;
  throw new Error(
    'These tests need a real Redis, and none could be fetched. Put redis-server or valkey-server on PATH: ' +
      `apt install redis-server, brew install redis, or conda install -c conda-forge redis-server.\n${failures.join('\n')}`,
  );
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function launch({ command, env }, args) {
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  let log = '';
  return new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => /ready to accept connections/i.test((log += text)) && resolve(child));
    child.on('close', () => {
      process.off('exit', kill);
      reject(new Error(`Redis did not start:\n${log}`));
    });
  });
}

/** A server of its own on loopback. `durable` gives it the persistence of the compose file; `args` are more settings. */
export async function startRedis({ durable = false, args = [] } = {}) {
  const [program, port, folder] = [await findRedis(), await freePort(), makeFolder()];
  const persistence = durable ? ['--appendonly', 'yes', '--appendfsync', 'always'] : [];
  const settings = ['--bind', '127.0.0.1', '--port', `${port}`, '--dir', folder.path, '--save', '', ...persistence];
  const url = `redis://127.0.0.1:${port}`;
  let child;
  const start = async () => {
    child = await launch(program, [...settings, ...args]);
  };
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'close');
  };
  /** One command, on a connection of its own. */
  const call = async (command, ...rest) => {
    const redis = new Redis(url, { retryStrategy: null });
    return redis.call(command, ...rest).finally(() => redis.disconnect());
  };
  await start();
  return {
    url,
    port,
    call,
    start,
    kill,
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
    flush: () => call('FLUSHALL'),
    restart: () => kill().then(start),
    stop: () => kill().then(folder.remove),
  };
}
