import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { ROOT } from '../support/cli.js';

const ENGINES = ['docker', 'podman', 'buildah'];
const TAG = `localhost/debtsync-test:${process.pid}`;

/** A Docker client may be installed with no engine behind it, which only `info` shows. */
function findEngine() {
  const engine = process.env.CONTAINER_ENGINE || ENGINES.find((each) => spawnSync(each, ['info']).status === 0);
  if (ENGINES.includes(engine)) return engine;
  throw new Error(
    'This test needs a working docker, podman or buildah on PATH. CONTAINER_ENGINE may name one of them.',
  );
}

function watch(command, args) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { text: '' };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output.text += text));
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, text: output.text })) };
}

/** Builds the Dockerfile. Its containers run as the image's own user, on the host's network, with `folder` at /config. */
export async function buildImage(folder) {
  const engine = findEngine();
  const call = async (...args) =>
    (await promisify(execFile)(engine, args, { cwd: ROOT, maxBuffer: 2 ** 26 })).stdout.trim();
  const flags = process.env.IMAGE_BUILD_FLAGS?.split(' ') ?? [];
  // Only Docker's format keeps a health check.
  await call('build', ...(engine === 'docker' ? [] : ['--format', 'docker']), ...flags, '--tag', TAG, '.');

  const isBuildah = engine === 'buildah';
  const inspected = JSON.parse(await call('inspect', '--type', 'image', TAG));
  const config = isBuildah ? inspected.Docker.config : inspected[0].Config;
  const container = isBuildah ? await call('from', '--pull-never', TAG) : null;

  function start([program, ...args], env = {}) {
    const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${String(value)}`]);
    const options = ['--volume', `${folder}:/config:ro`, ...variables];
    if (!isBuildah) {
      const started = watch(engine, [
        'run',
        '--rm',
        '--network',
        'host',
        ...options,
        '--entrypoint',
        program,
        TAG,
        ...args,
      ]);
      return { ...started, signal: (name) => started.child.kill(name) };
    }
    // buildah passes on no signal. In a chroot, the process has the same id inside and outside.
    const announced = ['sh', '-c', 'echo "pid $$"; exec "$@"', 'sh', program, ...args];
    const started = watch(engine, ['run', '--isolation', 'chroot', ...options, container, '--', ...announced]);
    const signal = (name) => {
      const pid = /^pid (\d+)$/m.exec(started.output.text)?.[1];
      if (pid && started.child.exitCode === null) process.kill(Number(pid), name);
    };
    return { ...started, signal };
  }

  async function remove() {
    if (container) await call('rm', container);
    await call('rmi', '--force', TAG);
  }

  const healthCheck = (config.Healthcheck ?? inspected[0].HealthCheck).Test.slice(1);
  return { command: [...config.Entrypoint, ...config.Cmd], healthCheck, start, remove };
}
