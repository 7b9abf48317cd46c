import { execFile } from 'node:child_process';
import { cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { startSandbox } from './sandbox/index.js';
import { aFolder } from './support/checkout.js';
import { ROOT } from './support/cli.js';
import { ALL, checklist } from './support/documents.js';
import { startRedis } from './support/redis.js';
import { projectIn, secretsFor } from './support/team.js';

const UNTRACKED = new Set(['.git', '.cache', 'dist', 'node_modules']);
const run = promisify(execFile);
const npm = (cwd, ...args) => run('npm', [...args, '--offline', '--no-audit', '--no-update-notifier'], { cwd });

/** From a copy, because packing builds, and other tests are running this checkout's `dist`. */
async function pack() {
  const { path } = aFolder();
  cpSync(ROOT, path, { recursive: true, filter: (source) => !UNTRACKED.has(relative(ROOT, source)) });
  symlinkSync(join(ROOT, 'node_modules'), join(path, 'node_modules'));
  await npm(path, 'pack');
  const tarball = readdirSync(path).find((name) => name.endsWith('.tgz'));
  return join(path, tarball);
}

/** Our lockfile steers npm to the versions that `npm ci` left in its cache. Those for development are pruned. */
async function install(tarball) {
  const folder = aFolder({ 'package.json': '{ "private": true }' });
  cpSync(join(ROOT, 'package-lock.json'), join(folder.path, 'package-lock.json'));
  await npm(folder.path, 'install', tarball);
  return folder;
}

it('the packed tarball installs outside the checkout, and syncs to both trackers under both runners', async () => {
  const [sandbox, redis] = [await startSandbox(), await startRedis()];
  onTestFinished(() => Promise.all([sandbox.close(), redis.stop()]));
  const folder = await install(await pack());
  const projects = ['github', 'linear'].map((name) => ({
    ...projectIn(sandbox.url, name),
    name,
    documents: ['DEBT.md'],
  }));
  folder.write('DEBT.md', checklist(ALL));
  folder.write('debtsync.yaml', stringify({ projects }));
  const sync = (project, env) =>
    run(join(folder.path, 'node_modules/.bin/debtsync'), ['sync', '--project', project], {
      cwd: folder.path,
      env: { PATH: process.env.PATH, ...secretsFor(sandbox.url), ...env },
    });

  await sync('github', {});
  await sync('linear', { REDIS_URL: redis.url });

  const { github, linear } = sandbox.state();
  for (const { issues } of [github, linear]) expect(issues).toMatchObject(ALL.map(({ title }) => ({ title })));
  const contents = (path) => readdirSync(join(folder.path, 'node_modules', path));
  expect(contents('.')).not.toContain('typescript');
  expect(contents('debtsync')).not.toContain('test');
  expect(contents('debtsync/config')).toContain('debtsync.schema.json');
}, 300_000);
