import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { onTestFinished } from 'vitest';
import { makeFolder } from './cli.js';

/** A folder that goes when the test ends. */
export function aFolder(files = {}) {
  const folder = makeFolder(files);
  onTestFinished(folder.remove);
  return folder;
}

/** A git checkout on `main`, with `files` as its first commit. The developer's own git settings play no part. */
export function makeCheckout(files, { origin = null, at = '2026-10-01T12:00:00Z' } = {}) {
  const folder = makeFolder();
  const base = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const run = (args, env) =>
    execFileSync('git', [...identity, ...args], { cwd: folder.path, env: { ...base, ...env }, stdio: 'pipe' });
  const git = (...args) => run(args, {}).toString().trim();
  const commit = (changed, when = at) => {
    for (const [name, content] of Object.entries(changed)) folder.write(name, content);
    git('add', '--all');
    run(['commit', '--allow-empty', '--message', 'Edit'], { GIT_AUTHOR_DATE: when, GIT_COMMITTER_DATE: when });
  };
  git('init', '--initial-branch', 'main');
  if (origin) git('remote', 'add', 'origin', origin);
  commit(files);
  return { ...folder, git, commit };
}

/** A checkout that goes when the test ends. */
export function aCheckout(files, options = {}) {
  const checkout = makeCheckout(files, options);
  onTestFinished(checkout.remove);
  return checkout;
}
