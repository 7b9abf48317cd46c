import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';
import { runtimeOptions } from '../../src/config/runtime-options.js';
import { aDeployment, DOCUMENT, TITLES, until } from '../jobs/runtime/deployment.js';
import { aFolder } from '../support/checkout.js';
import { ROOT } from '../support/cli.js';
import { freePort, startRedis } from '../support/redis.js';
import { projectIn } from '../support/team.js';
import { buildContext, replayDockerfile } from './replay.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const interpolated = read('docker-compose.yml').replaceAll(/\$\{REDIS_PASSWORD:\?[^}]*\}/g, 'verysecret');
const { worker, redis } = parse(interpolated, { merge: true }).services;

describe('the Dockerfile, replayed in a folder', () => {
  it("makes a worker that syncs with the compose file's Redis, passes its health check and stops on SIGTERM", {
    timeout: 600_000,
  }, async (context) => {
    const image = await replayDockerfile(aFolder().path);
    expect(image.user).toBe('1000:1000');
    expect(existsSync(join(image.root, 'app/node_modules/typescript'))).toBe(false);

    const server = await startRedis({ args: redis.command.slice(1) });
    onTestFinished(server.stop);
    const { sandbox, env: secrets, folder, titles } = await aDeployment(context, { redis: false });
    sandbox.github.as('maria').commit({ 'DEBT.md': DOCUMENT });
    const port = await freePort();
    const projects = [{ ...projectIn(sandbox.url, 'github'), repository: 'acme/shop' }];
    folder.write('debtsync.yaml', stringify({ schedule: '* * * * * *', server: { port }, projects }));
    copyFileSync(join(folder.path, worker.volumes[0].source), join(image.root, worker.volumes[0].target));

    const REDIS_URL = worker.environment.REDIS_URL.replace('redis:6379', `127.0.0.1:${server.port}`);
    const env = { ...image.env, ...parseEnv(read('.env.example')), ...secrets, REDIS_URL };
    const cwd = join(image.root, image.workdir);
    const start = ([program, ...args]) => {
      expect(program).toBe('node');
      return spawn(process.execPath, args, { cwd, env, stdio: 'ignore' });
    };
    const exitOf = async (child) => (await once(child, 'close'))[0];
    const usual = `127.0.0.1:${runtimeOptions.parse({}).server.port}`;
    expect(image.HEALTHCHECK.join()).toContain(usual);
    const checkHealth = () => exitOf(start(image.HEALTHCHECK.map((word) => word.replace(usual, `127.0.0.1:${port}`))));

    expect(await checkHealth()).toBe(1);
    const container = start([...image.ENTRYPOINT, ...image.CMD]);
    onTestFinished(() => void container.kill('SIGKILL'));
    await until(() => expect(titles()).toEqual(TITLES));
    expect(await checkHealth()).toBe(0);
    container.kill('SIGTERM');
    expect(await exitOf(container)).toBe(0);
    expect(readdirSync(cwd)).toEqual(['debtsync.yaml']);
  });

  it('is never given the secrets in .env', () => {
    expect(buildContext().filter((name) => name.startsWith('.env'))).toEqual([]);
  });
});

describe('the compose file', () => {
  it.each([
    ['worker', worker],
    ['redis', redis],
  ])(
    'restarts %s, on a read-only root, with no port or name that would expose it or stop it scaling',
    (_name, service) => {
      expect(service).toMatchObject({ restart: 'unless-stopped', read_only: true, cap_drop: ['ALL'] });
      expect([service.ports, service.container_name]).toEqual([undefined, undefined]);
    },
  );

  it('makes Redis keep every write and evict nothing', () => {
    expect(redis.command.join(' ')).toContain('--appendonly yes --appendfsync always --maxmemory-policy noeviction');
  });
});
