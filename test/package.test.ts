import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { overridesSchema } from '../src/sync/handlers.js';
import { startSandbox } from './sandbox/index.js';
import { aFolder } from './support/checkout.js';
import { ROOT } from './support/cli.js';
import { ALL, checklist } from './support/documents.js';
import { startRedis } from './support/redis.js';
import { projectIn, secretsFor } from './support/team.js';

const run = promisify(execFile);
const npm = (cwd, ...args) => run('npm', [...args, '--prefer-offline', '--no-audit', '--no-update-notifier'], { cwd });

/** From a copy without its scripts: npm would build again, whatever `--ignore-scripts` says. */
async function pack() {
  const { path, write } = aFolder();
  const isLeftOut = (source) => ['.git', '.cache', 'node_modules'].includes(relative(ROOT, source));
  cpSync(ROOT, path, { recursive: true, filter: (source) => !isLeftOut(source) });
  write(
    'package.json',
    JSON.stringify({ ...JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')), scripts: {} }),
  );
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

/** It must end by itself: an open socket or timer would keep it running. */
const PROGRAM = `
import { type Item, InputError, report, scan, type SyncOptions, sync } from 'debtsync';

export const overrides: (keyof SyncOptions)[] = ${JSON.stringify(Object.keys(overridesSchema.shape))};
// @ts-expect-error The types are real ones.
export const wrong = () => scan({ paths: 'DEBT.md' });

declare const process: { argv: string[] };
const env: Record<string, string> = JSON.parse(process.argv[2] ?? '{}');
const { complete, projects } = await sync({ cwd: 'team', project: env.PROJECT, env });
const items: Item[] = projects.flatMap((project) => project.items);
const { counts } = await report({ cwd: 'team', paths: ['DEBT.md'] });
const refusal = await sync({ cwd: 'team' }).catch((error) => error instanceof InputError);
console.log(JSON.stringify({ complete, linked: items.filter(({ issue }) => issue).length, open: counts.open, refusal }));
`;

/** What a program could reach before the package had `exports`. */
const PATHS = [
  'package.json',
  'package',
  'dist/src/cli/main.js',
  'dist/src/cli/main',
  'dist/src/config/load.js',
  'config/debtsync.schema.json',
  'config/debtsync.schema',
  'config/workflows/debt-check.yml',
  'docs/commands.md',
];

it('the tarball, installed elsewhere, has types, and syncs as a command and as a library under both runners', async () => {
  const [sandbox, redis] = [await startSandbox(), await startRedis()];
  onTestFinished(() => Promise.all([sandbox.close(), redis.stop()]));
  const { path: cwd, write } = await install(await pack());
  const projects = ['github', 'linear'].map((name) => ({
    ...projectIn(sandbox.url, name),
    name,
    documents: ['DEBT.md'],
  }));
  write('team/debtsync.yaml', stringify({ projects }));
  write('program.mts', PROGRAM);
  const strictly = ['--strict', '--skipLibCheck', 'false', '--module', 'nodenext', '--target', 'es2022'];
  const compiled = await run(join(ROOT, 'node_modules/.bin/tsc'), [...strictly, 'program.mts'], { cwd }).catch(
    (error) => error,
  );
  expect(compiled.stdout).toBe('');

  const env = { PATH: process.env.PATH, ...secretsFor(sandbox.url) };
  const count = ALL.length - 1;
  write('team/DEBT.md', checklist(ALL.slice(0, count)));
  for (const variables of [{ PROJECT: 'github' }, { PROJECT: 'linear', REDIS_URL: redis.url }]) {
    const { stdout, stderr } = await run(process.execPath, ['program.mjs', JSON.stringify({ ...env, ...variables })], {
      cwd,
      env,
    });
    expect([JSON.parse(stdout), stderr]).toEqual([{ complete: true, linked: count, open: count, refusal: true }, '']);
  }
  write('team/DEBT.md', checklist(ALL));
  await run(join(cwd, 'node_modules/.bin/debtsync'), ['sync', '--config', 'team/debtsync.yaml'], { cwd, env });

  const { github, linear } = sandbox.state();
  for (const { issues } of [github, linear]) expect(issues).toMatchObject(ALL.map(({ title }) => ({ title })));
  const resolving = `for (const path of ${JSON.stringify(PATHS)}) require.resolve('debtsync/' + path)`;
  await run(process.execPath, ['--eval', resolving], { cwd });
  const contents = (path) => readdirSync(join(cwd, 'node_modules', path));
  expect(contents('.')).not.toContain('typescript');
  expect(contents('debtsync')).not.toContain('test');
}, 300_000);
