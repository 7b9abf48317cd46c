import { chmodSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { expect, it, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { runtimeOptions } from '../../src/config/runtime-options.js';
import { startGitea } from '../gitea/server.js';
import { aRepository, populate } from '../gitea/site.js';
import { aCheckout } from '../support/checkout.js';
import { checklist, DEBTS } from '../support/documents.js';
import { freePort, startRedis } from '../support/redis.js';
import { buildImage } from './engine.js';
import { read, services } from './files.js';

const until = (check) => vi.waitFor(check, { timeout: 180_000, interval: 1000 });

it('the image syncs a mounted checkout to Gitea as its own user, is healthy, and stops on SIGTERM', async () => {
  const { cache, retry } = DEBTS;
  const checkout = aCheckout({ 'DEBT.md': checklist([cache, retry]) });
  chmodSync(checkout.path, 0o755);
  const image = await buildImage(checkout.path);
  onTestFinished(image.remove);
  const gitea = await startGitea();
  onTestFinished(gitea.stop);
  const redis = await startRedis({ args: services.redis.command.slice(1) });
  onTestFinished(redis.stop);

  const server = populate(gitea);
  const { name, webUrl, person } = aRepository(server);
  checkout.git('remote', 'add', 'origin', `${webUrl}.git`);
  const port = await freePort();
  const tracker = { type: 'gitea', apiUrl: `${server.url}/api/v1`, repository: name };
  const projects = [{ name: 'shop', documents: ['DEBT.md'], tracker }];
  checkout.write('debtsync.yaml', stringify({ schedule: '*/5 * * * * *', server: { port }, projects }));

  const usual = `127.0.0.1:${runtimeOptions.parse({}).server.port}`;
  expect(image.healthCheck.join()).toContain(usual);
  const checkHealth = () => image.start(image.healthCheck.map((word) => word.replace(usual, `127.0.0.1:${port}`))).done;
  expect((await checkHealth()).code).toBe(1);
  const facts = await image.start(['sh', '-c', 'echo "user $(id -u)"; ls /app/node_modules']).done;
  expect(facts.text).toContain('user 1000\n');
  expect(facts.text).not.toMatch(/^typescript$/m);

  const REDIS_URL = services.worker.environment.REDIS_URL.replace('redis:6379', `127.0.0.1:${redis.port}`);
  const worker = image.start(image.command, {
    ...parseEnv(read('.env.example')),
    GITEA_TOKEN: server.botToken,
    REDIS_URL,
  });
  onTestFinished(() => worker.signal('SIGTERM'));
  await until(() =>
    expect(
      person.issues().map(({ title }) => title),
      worker.output.text,
    ).toEqual([cache.title, retry.title]),
  );
  // Only git can have told the worker of the remote and the commit.
  const [{ body }] = person.issues();
  expect(body).toContain(`${webUrl}/src/branch/main/DEBT.md`);
  expect(Buffer.from(/marker v1\.(\S+)/.exec(body)[1], 'base64url').toString()).toContain(
    checkout.git('rev-parse', 'HEAD'),
  );
  expect((await checkHealth()).code).toBe(0);
  worker.signal('SIGTERM');
  expect(await worker.done).toMatchObject({ code: 0 });
});
