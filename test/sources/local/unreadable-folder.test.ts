import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { LocalSource } from '../../../src/sources/local/source.js';

const NOBODY = 65_534;

async function read(patterns, gitignore = '') {
  const root = mkdtempSync(join(tmpdir(), 'debtsync-'));
  // Permissions do not stop root.
  const isRoot = process.geteuid() === 0;
  if (isRoot) {
    chownSync(root, NOBODY, NOBODY);
    process.seteuid(NOBODY);
  }
  onTestFinished(() => {
    if (isRoot) process.seteuid(0);
    chmodSync(join(root, 'docs/locked'), 0o755);
    rmSync(root, { recursive: true });
  });
  for (const path of ['docs/locked/DEBT.md', 'docs/open/DEBT.md', '.gitignore']) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), gitignore);
  }
  const env = { PATH: process.env.PATH, HOME: root };
  execFileSync('git', ['init', '-q'], { cwd: root, env });
  chmodSync(join(root, 'docs/locked'), 0);
  const { unreadable, unmatched } = await new LocalSource({ root, patterns, env }).read();
  return { unreadable: unreadable.map(({ path }) => path), unmatched };
}

it.each([['docs'], ['docs/locked'], ['docs/*/DEBT.md'], ['**/DEBT.md']])(
  'a folder that %s needs and cannot list is unreadable, not gone',
  async (pattern) => {
    expect(await read([pattern])).toEqual({ unreadable: ['docs/locked'], unmatched: [] });
  },
);

it.each([
  ['no pattern reaches', ['docs/open'], '', []],
  ['is excluded', ['docs', '!docs/locked'], '', []],
  ['git ignores', ['**/DEBT.md'], 'locked/', []],
  ['git ignores and a pattern names', ['docs/locked'], 'locked/', ['docs/locked']],
])('one that %s', async (_, patterns, gitignore, unreadable) => {
  expect(await read(patterns, gitignore)).toEqual({ unreadable, unmatched: [] });
});
