import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { selectorOf } from '../../../src/sources/local/patterns.js';
import { LocalSource } from '../../../src/sources/local/source.js';
import { aCheckout, aFolder } from '../../support/checkout.js';

const read = (root, patterns = ['DEBT.md'], options = {}) => new LocalSource({ root, patterns, ...options }).read();
const pathsOf = ({ files }) => files.map(({ path }) => path);

describe('choosing files', () => {
  const names = [
    'DEBT.md',
    'notes.txt',
    'docs/a.md',
    'docs/[draft] (old).md',
    'docs/deep/b.markdown',
    'docs/logo.png',
    '.github/TODO.md',
    'node_modules/left/TODO.md',
  ];
  const files = Object.fromEntries(names.map((name) => [name, name]));
  const docs = ['docs/[draft] (old).md', 'docs/a.md', 'docs/deep/b.markdown'];

  it.each([
    ['a plain path of any kind', ['notes.txt'], ['notes.txt']],
    ['a path with glob characters in its name', ['docs/[draft] (old).md'], ['docs/[draft] (old).md']],
    ['the Markdown in a folder', ['docs/'], docs],
    ['the Markdown under a glob that names no kind', ['docs/**'], docs],
    ['the whole folder, less hidden ones', ['.'], ['DEBT.md', ...docs]],
    ['a hidden folder that is named', ['.github/*.md'], ['.github/TODO.md']],
    ['braces', ['{DEBT,docs/a}.md'], ['DEBT.md', 'docs/a.md']],
    ['each file once, sorted', ['docs/a.md', './DEBT.md', '*.md', 'docs/../DEBT.md'], ['DEBT.md', 'docs/a.md']],
    [
      'all but an excluded folder or file',
      ['**/*.{md,markdown}', '!docs/deep', '!docs/[draft] (old).md'],
      ['DEBT.md', 'docs/a.md'],
    ],
    ['all but an excluded glob', ['!**/*.md', 'docs'], ['docs/deep/b.markdown']],
    ['nothing in node_modules', ['**/TODO.md', 'node_modules/left/TODO.md'], []],
  ])('takes %s, on disk and in history alike', async (_, patterns, expected) => {
    const { path } = aFolder(files);
    expect(pathsOf(await read(path, patterns))).toEqual(expected);
    expect(names.filter(selectorOf(path, patterns)).sort()).toEqual(expected);
  });

  it('gives absolute paths and globs, and those above the root, from the root', async () => {
    const { path } = aFolder(files);
    const patterns = [join(path, 'DEBT.md'), join(path, 'docs/deep/*.markdown'), '../.github/*.md'];
    const snapshot = await read(join(path, 'docs'), patterns);
    expect(pathsOf(snapshot)).toEqual(['../.github/TODO.md', '../DEBT.md', 'deep/b.markdown']);
  });

  it('names the patterns that match nothing', async () => {
    const snapshot = await read(aFolder(files).path, ['DEBT.md', 'GONE.md', 'plans/*.md', '!none']);
    expect(snapshot.unmatched).toEqual(['GONE.md', 'plans/*.md']);
  });

  it('reads a linked file once, under its own name', async () => {
    const { path } = aFolder({ 'TODO.md': 'text' });
    symlinkSync('TODO.md', join(path, 'ALIAS.md'));
    expect(pathsOf(await read(path, ['*.md']))).toEqual(['TODO.md']);
  });

  it('reports a huge file and a broken link as unreadable, and reads the rest', async () => {
    const { path } = aFolder({ 'DEBT.md': 'text', 'HUGE.md': '' });
    truncateSync(join(path, 'HUGE.md'), 21 * 1024 * 1024);
    symlinkSync('nowhere', join(path, 'LINK.md'));
    const snapshot = await read(path, ['*.md', 'LINK.md']);
    expect(snapshot.files).toEqual([{ path: 'DEBT.md', bytes: Buffer.from('text') }]);
    expect(snapshot.unreadable).toEqual([
      { path: 'HUGE.md', reason: 'it is larger than 20 MB' },
      { path: 'LINK.md', reason: 'it is a link to nothing' },
    ]);
  });
});

describe('in a checkout', () => {
  const origin = 'https://bot:s3cret@github.com/acme/shop.git';

  it("tells the commit and branch, and links to the remote's default branch and the root's folder", async () => {
    const repo = aCheckout({ 'my app/DEBT.md': '' }, { origin, at: '2026-10-01T14:00:00+02:00' });
    repo.git('update-ref', 'refs/remotes/origin/trunk', 'HEAD');
    repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
    repo.git('switch', '--create', 'fix/cart');
    expect(await read(join(repo.path, 'my app'))).toMatchObject({
      revision: {
        commit: repo.git('rev-parse', 'HEAD'),
        committedAt: '2026-10-01T12:00:00.000Z',
        branch: 'fix/cart',
        expectedBranch: 'trunk',
      },
      repository: 'acme/shop',
      webUrl: 'https://github.com/acme/shop/blob/trunk/my%20app/',
    });
  });

  it('prefers the configured branch, and expects none where nothing says', async () => {
    const { path } = aCheckout({ 'DEBT.md': '' }, { origin });
    expect(await read(path, ['DEBT.md'], { branch: 'release/2' })).toMatchObject({
      revision: { expectedBranch: 'release/2' },
      webUrl: 'https://github.com/acme/shop/blob/release/2/',
    });
    expect(await read(path)).toMatchObject({
      revision: { expectedBranch: null },
      webUrl: 'https://github.com/acme/shop/blob/main/',
    });
  });

  it("takes a detached head's branch from GitHub Actions only when the run is about that commit", async () => {
    const repo = aCheckout({ 'DEBT.md': '' });
    repo.git('switch', '--detach');
    const branchWith = async (env) => (await read(repo.path, ['DEBT.md'], { env })).revision.branch;
    const push = { GITHUB_REF: 'refs/heads/main', GITHUB_REF_NAME: 'main' };
    const fork = { GITHUB_REF: 'refs/pull/12/merge', GITHUB_REF_NAME: '12/merge', GITHUB_HEAD_REF: 'main' };
    expect(await branchWith({})).toBeNull();
    expect(await branchWith({ ...push, GITHUB_SHA: repo.git('rev-parse', 'HEAD') })).toBe('main');
    expect(await branchWith({ ...push, GITHUB_SHA: 'another' })).toBeNull();
    expect(await branchWith(fork)).toBe('12/merge');
  });

  it("lists tags, and finds paths from the repository's root and never outside it", async () => {
    const repo = aCheckout({ 'docs/DEBT.md': '', 'src/cart.ts': '' });
    repo.git('tag', 'v1.0');
    const source = new LocalSource({ root: join(repo.path, 'docs'), patterns: ['DEBT.md'] });
    expect(await source.tags()).toEqual(['v1.0']);
    expect(await source.existing(['src/cart.ts', 'src/', 'src/gone.ts', '..'])).toEqual(
      new Set(['src/cart.ts', 'src/']),
    );
  });

  it('warns in a check-up of another branch and of a pattern that matches nothing', async () => {
    const { path } = aCheckout({ 'DEBT.md': '' });
    const checkups = await new LocalSource({ root: path, patterns: ['DEBT.md', 'GONE.md'], branch: 'trunk' }).checkUp();
    expect(checkups.map(({ verdict }) => verdict)).toEqual(['ok', 'warning', 'warning']);
    expect(checkups[2].message).toContain('Switch to trunk');
  });

  it('still reads the files when git is not installed', async () => {
    const { path } = aCheckout({ 'DEBT.md': '' }, { origin });
    const source = new LocalSource({ root: path, patterns: ['DEBT.md'], env: { PATH: path } });
    expect(await source.read()).toMatchObject({ files: [{ path: 'DEBT.md' }], revision: null, webUrl: null });
    expect([await source.tags(), await source.existing(['DEBT.md'])]).toEqual([null, null]);
    expect((await source.checkUp())[1].message).toContain('git is not installed');
  });
});
