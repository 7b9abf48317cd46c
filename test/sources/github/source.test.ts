import { describe, expect, test } from 'vitest';
import { GitHubSource } from '../../../src/sources/github/source.js';
import { connect } from './connect.js';

const FILES = {
  'DEBT.md': '- [ ] Root\n',
  'docs/DEBT.md': '- [ ] Docs\n',
  'docs/[draft] plan.md': '- [ ] Draft\n',
  'docs/logo.png': 'PNG',
  'docs/old/2024.md': '- [x] Old\n',
  'node_modules/left-pad/DEBT.md': '- [ ] Theirs\n',
  'packages/api/DEBT.md': '- [ ] Api\n',
  'packages/api/src/cart.ts': '',
};

const sourceOf = (client, patterns = ['docs/DEBT.md'], options = {}) =>
  new GitHubSource({ repository: 'acme/shop', branch: null, patterns, ...options }, client);
const pathsOf = ({ files }) => files.map(({ path }) => path);
const textsOf = ({ files }) => files.map(({ bytes }) => Buffer.from(bytes).toString());

test('says which commit of which repository it read', async () => {
  const { maria, client } = await connect();
  const commit = maria.commit(FILES);
  expect(await sourceOf(client, ['docs/DEBT.md', 'TODO.md']).read()).toEqual({
    files: [{ path: 'docs/DEBT.md', bytes: Buffer.from('- [ ] Docs\n') }],
    unreadable: [],
    folder: '',
    unmatched: ['TODO.md'],
    revision: { commit, committedAt: '2026-12-25T02:00:00.000Z', branch: 'main', expectedBranch: 'main' },
    webUrl: 'https://github.com/acme/shop/blob/main/',
    permalinks: {
      commit: `https://github.com/acme/shop/commit/${commit}`,
      files: `https://github.com/acme/shop/blob/${commit}/`,
    },
    repository: 'acme/shop',
    isPrivate: true,
  });
});

test('documents, tags and cited paths together take three requests', async () => {
  const { sandbox, maria, client } = await connect(FILES);
  maria.tag('v1.0');
  const source = sourceOf(client, ['**/*.md']);
  expect((await source.read()).files).toHaveLength(5);
  expect(await source.tags()).toEqual(['v1.0']);
  expect(await source.existing(['packages/api', 'src/gone.ts'])).toEqual(new Set(['packages/api']));
  expect(sandbox.requests).toHaveLength(3);
});

test('alternatives are missed only when none of them is there', async () => {
  const { client } = await connect(FILES);
  const missed = async (patterns) => (await sourceOf(client, patterns, { areAlternatives: true }).read()).unmatched;
  expect(await missed(['DEBT.md', 'TODO.md'])).toEqual([]);
  expect(await missed(['PLAN.md', 'TODO.md'])).toEqual(['PLAN.md', 'TODO.md']);
});

test('reads from Enterprise Server', async () => {
  const { clientFor } = await connect(FILES);
  expect(pathsOf(await sourceOf(clientFor('bot', '/github/api/v3')).read())).toEqual(['docs/DEBT.md']);
});

describe.each([
  ['listed whole', 100_000],
  ['too large to list', 4],
])('in a tree that is %s', (_, maxTreeEntries) => {
  test.each([
    [['./docs/DEBT.md'], ['docs/DEBT.md']],
    [['/docs/DEBT.md', 'docs/DEBT.md'], ['docs/DEBT.md']],
    [['docs/[draft] plan.md'], ['docs/[draft] plan.md']],
    [['docs/'], ['docs/DEBT.md', 'docs/[draft] plan.md', 'docs/old/2024.md']],
    [
      ['docs', '!docs/old'],
      ['docs/DEBT.md', 'docs/[draft] plan.md'],
    ],
    [['*.md'], ['DEBT.md']],
    [['**/DEBT.md'], ['DEBT.md', 'docs/DEBT.md', 'packages/api/DEBT.md']],
    [['packages/*/DEBT.md'], ['packages/api/DEBT.md']],
    [['{docs,packages/api}/DEBT.md'], ['docs/DEBT.md', 'packages/api/DEBT.md']],
    [
      ['.', '!docs'],
      ['DEBT.md', 'packages/api/DEBT.md'],
    ],
  ])('%j selects %j', async (patterns, paths) => {
    const { github, client } = await connect(FILES);
    github.settings.maxTreeEntries = maxTreeEntries;
    const snapshot = await sourceOf(client, patterns).read();
    expect([pathsOf(snapshot), snapshot.unmatched]).toEqual([paths, []]);
  });

  test('files and folders exist, and so may anything in a submodule', async () => {
    const { github, client } = await connect({ ...FILES, 'docs/old/theme': { submodule: 'a'.repeat(40) } });
    github.settings.maxTreeEntries = maxTreeEntries;
    const there = ['packages/api/src/cart.ts', 'packages/api', 'docs/old/theme/main.css'];
    const absent = ['packages/api/src/till.ts', 'packages/ap', '../shop', 'DEBT.md/x'];
    expect(await sourceOf(client).existing([...there, ...absent])).toEqual(new Set(there));
  });
});

test('walks only the folders of a huge repository that a pattern can reach', async () => {
  const code = Array.from({ length: 8 }, (_, index) => [`src/part${index}/index.ts`, String(index)]);
  const { sandbox, github, client } = await connect({ ...FILES, ...Object.fromEntries(code) });
  github.settings.maxTreeEntries = 10;
  expect(pathsOf(await sourceOf(client).read())).toEqual(['docs/DEBT.md']);
  expect(sandbox.requests).toHaveLength(5);
});

test('a folder that cannot be listed whole is an error, not a missing document', async () => {
  const { github, client } = await connect(FILES);
  github.settings.maxTreeEntries = 2;
  await expect(sourceOf(client).read()).rejects.toThrow('more files than its host will list');
});

test.each([
  ['past the cut', Buffer.from(`${'- [ ] Größe\n'.repeat(50_000)}- [ ] Last\n`)],
  ['with a byte order mark and CRLF', Buffer.from('\ufeff- [ ] One\r\n')],
  ['in UTF-16', Buffer.from('\ufeff- [ ] One\n', 'utf16le')],
  ['in Windows-1252', Buffer.from('- [ ] Café\n', 'latin1')],
  ['that is empty', Buffer.alloc(0)],
])('a file %s comes byte for byte', async (_, bytes) => {
  const { client } = await connect({ 'docs/DEBT.md': bytes });
  const { files } = await sourceOf(client).read();
  expect(Buffer.compare(files[0].bytes, bytes)).toBe(0);
});

test('many files come a hundred to a request', async () => {
  const notes = Array.from({ length: 250 }, (_, index) => [`debt/${1000 + index}.md`, `# Item ${index}`]);
  const { sandbox, client } = await connect(Object.fromEntries(notes));
  expect(textsOf(await sourceOf(client, ['debt']).read())).toEqual(notes.map(([, text]) => text));
  expect(sandbox.requests).toHaveLength(5);
});

test('what is not a document is unreadable, and a link to one that is read anyway is passed over', async () => {
  const { sandbox, client } = await connect({
    'docs/DEBT.md': '- [ ] Docs\n',
    'docs/again.md': { linkTo: 'DEBT.md' },
    'docs/away.md': { linkTo: '../notes/plan.md' },
    'docs/huge.md': Buffer.alloc(20 * 1024 * 1024 + 1, 'x'),
    'docs/lfs.md': 'version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 12\n',
  });
  const snapshot = await sourceOf(client, ['docs']).read();
  expect(pathsOf(snapshot)).toEqual(['docs/DEBT.md']);
  expect(snapshot.unreadable).toEqual([
    { path: 'docs/away.md', reason: 'it is a link; list notes/plan.md instead' },
    { path: 'docs/huge.md', reason: 'it is larger than 20 MB' },
    { path: 'docs/lfs.md', reason: 'it is stored in Git LFS' },
  ]);
  expect(sandbox.requests).toHaveLength(3);
});

test('a push in the middle of a read gives the files of one commit', async () => {
  const { sandbox, maria, client } = await connect({ 'a.md': 'Moving', 'b.md': 'Staying' });
  let commit = '';
  sandbox.before('Head', () => (commit = maria.commit({ 'a.md': null, 'c.md': 'Moved' })));
  sandbox.after('Head', () => maria.commit({ 'b.md': 'Later still' }));
  const snapshot = await sourceOf(client, ['*.md']).read();
  expect([snapshot.revision.commit, textsOf(snapshot)]).toEqual([commit, ['Staying', 'Moved']]);
});

test('reads the configured branch, even where a tag has its name', async () => {
  const { maria, client } = await connect(FILES);
  maria.tag('release/#2');
  maria.commit({ 'docs/DEBT.md': 'Next' }, { branch: 'release/#2' });
  const snapshot = await sourceOf(client, ['docs/DEBT.md'], { branch: 'release/#2' }).read();
  expect([textsOf(snapshot), snapshot.webUrl]).toEqual([['Next'], 'https://github.com/acme/shop/blob/release/%232/']);
});

test('each read asks afresh', async () => {
  const { maria, client } = await connect(FILES);
  const source = sourceOf(client);
  await source.read();
  maria.commit({ 'docs/DEBT.md': 'Changed' });
  expect(textsOf(await source.read())).toEqual(['Changed']);
});

test('any number of tags costs one more request, and only when asked for', async () => {
  const { sandbox, maria, client } = await connect(FILES);
  for (let minor = 0; minor < 250; minor++) maria.tag(`v1.${minor}`);
  const source = sourceOf(client);
  await source.read();
  expect(sandbox.requests).toHaveLength(3);
  const tags = await source.tags();
  expect([tags.length, tags.at(-1), sandbox.requests.length]).toEqual([250, 'v1.249', 4]);
});

test('an empty repository has no documents', async () => {
  const { client } = await connect();
  expect(await sourceOf(client).read()).toMatchObject({ files: [], unmatched: ['docs/DEBT.md'], revision: null });
});

test.each([
  [{ repository: 'acme/shoe' }, 'Cannot see acme/shoe on GitHub.'],
  [{ branch: 'master' }, 'acme/shop has no branch "master". Correct branch, or leave it out to read main.'],
])('%j is an error that names the cause', async (options, message) => {
  const { client } = await connect(FILES);
  await expect(sourceOf(client, ['docs'], options).read()).rejects.toThrow(message);
});

test.each([
  ['fails', { status: 502 }],
  ['is cut short', { truncate: true }],
  ['is refused', { status: 404, body: { message: 'Not Found' } }],
])('a listing that %s never passes for an empty repository', async (_, fault) => {
  const { sandbox, client } = await connect(FILES);
  sandbox.fail(({ operation }) => operation.includes('/git/trees/'), { ...fault, times: 9 });
  await expect(sourceOf(client).read()).rejects.toMatchObject({ name: 'ServiceError' });
});

test('the check-up tells of a rename, an idle pattern and a refused token', async () => {
  const { github, client, clientFor } = await connect(FILES);
  const verdicts = async (source) => (await source.checkUp()).map(({ verdict, message }) => `${verdict}: ${message}`);
  expect(await verdicts(sourceOf(client))).toEqual([
    expect.stringMatching(/^ok: Read from main at \w{7}\.$/),
    'ok: docs/DEBT.md can be read.',
  ]);
  github.renameRepository('acme/shop', 'store');
  expect(await verdicts(sourceOf(client, ['TODO.md']))).toEqual([
    expect.stringContaining('warning: It is now acme/store.'),
    expect.stringContaining('failed: "TODO.md" matches no file'),
  ]);
  github.revokeToken('expired');
  expect(await verdicts(sourceOf(clientFor('expired')))).toEqual([expect.stringMatching(/^failed: .*GITHUB_TOKEN/)]);
});
