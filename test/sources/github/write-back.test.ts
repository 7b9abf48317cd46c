import { describe, expect, test } from 'vitest';
import { GitHubSource } from '../../../src/sources/github/source.js';
import { PullRequestWriteBack } from '../../../src/sources/github/write-back.js';
import { connect } from './connect.js';

const DOCUMENT = '- [ ] Cache\n- [ ] Queue\n- [ ] Index\n';
const BRANCH = 'debtsync-write-back/shop';
const urlOf = (number) => `https://github.com/acme/shop/pull/${number}`;

/** `night(...titles)` reads the document and proposes to tick those items, with nothing kept from the night before. */
async function setUp(files = { 'DEBT.md': DOCUMENT }) {
  const world = await connect(files);
  const { client, sandbox, github, clock } = world;
  const read = () => new GitHubSource({ repository: 'acme/shop', branch: null, patterns: ['*.md'] }, client).read();
  const propose = (proposal, { revision }, { project = 'shop', as = client } = {}) =>
    new PullRequestWriteBack({ repository: 'acme/shop', project }, as).propose(proposal, revision);

  function ticking({ files: [{ path, bytes }] }, titles) {
    const text = titles.reduce((sofar, title) => sofar.replace(`[ ] ${title}`, `[x] ${title}`), bytes.toString());
    const summary = titles.map((title) => `${title}: done`);
    return { files: titles.length > 0 ? [{ path, bytes: Buffer.from(text) }] : [], summary };
  }

  async function night(...titles) {
    await clock.sleep(86_400_000);
    sandbox.requests.length = 0;
    const snapshot = await read();
    return propose(ticking(snapshot, titles), snapshot);
  }

  const pulls = () => github.state().pullRequests;
  return { ...world, read, propose, ticking, night, pulls, states: () => pulls().map(({ state }) => state) };
}

test('opens one pull request, whose merge settles the drift', async () => {
  const { github, maria, night, pulls } = await setUp();
  expect(await night('Cache')).toEqual({ state: 'open', url: urlOf(1) });
  const ticked = { 'DEBT.md': '- [x] Cache\n- [ ] Queue\n- [ ] Index\n' };
  expect(pulls()).toMatchObject([{ branch: BRANCH, base: 'main', files: ticked }]);
  expect(pulls()[0].body).toContain('\n- Cache: done\n');
  expect([github.files(), github.branches()]).toEqual([{ 'DEBT.md': DOCUMENT }, ['main', BRANCH]]);
  maria.mergePullRequest(1);
  expect(await night()).toEqual({ state: 'none' });
  expect([github.files(), github.branches()]).toEqual([ticked, ['main']]);
});

test('with nothing to propose, it asks once and writes nothing', async () => {
  const { sandbox, night } = await setUp();
  expect(await night()).toEqual({ state: 'none' });
  expect(sandbox.requests.slice(3)).toMatchObject([{ mutation: false }]);
});

test('is left alone when nothing changed, though other work has landed', async () => {
  const { sandbox, maria, night } = await setUp();
  await night('Cache');
  maria.commit({ 'src/cart.ts': 'export {};' });
  expect(await night('Cache')).toEqual({ state: 'open', url: urlOf(1) });
  expect(sandbox.mutations()).toEqual([]);
});

test('is updated in place, and keeps what people wrote in it', async () => {
  const { maria, night, pulls } = await setUp();
  await night('Cache');
  maria.editPullRequest(1, { title: 'chore: debt', body: (body) => `Before\n${body}\nAfter`.replaceAll('\n', '\r\n') });
  await night('Queue');
  const files = { 'DEBT.md': '- [ ] Cache\n- [x] Queue\n- [ ] Index\n' };
  expect(pulls()).toMatchObject([{ state: 'OPEN', title: 'chore: debt', files }]);
  expect(pulls()[0].body).toMatch(/^Before\r\n.*Queue: done.*\r\nAfter$/s);
  expect(pulls()[0].body).not.toContain('Cache');
});

test('follows the document, so that it can still be merged', async () => {
  const { github, maria, night } = await setUp();
  await night('Cache');
  maria.commit({ 'DEBT.md': `${DOCUMENT}- [ ] Logs\n` });
  await night('Cache');
  maria.mergePullRequest(1);
  expect(github.files()['DEBT.md']).toBe('- [x] Cache\n- [ ] Queue\n- [ ] Index\n- [ ] Logs\n');
});

test('is closed when the drift is gone, and another opens if it returns', async () => {
  const { github, night, states } = await setUp();
  await night('Cache');
  expect(await night()).toEqual({ state: 'none' });
  expect([states(), github.branches()]).toEqual([['CLOSED'], ['main']]);
  expect(await night('Cache')).toEqual({ state: 'open', url: urlOf(2) });
});

describe('a person', () => {
  test.each([
    ['pushes to it', (maria) => maria.pushToPullRequest(1, { 'DEBT.md': 'Mine' })],
    ['pushes with our own account', (_, github) => github.as('bot').pushToPullRequest(1, { 'DEBT.md': 'Mine' })],
    ['amends our commit', (maria) => maria.pushToPullRequest(1, { 'DEBT.md': 'Mine' }, { amend: true })],
    ['amends a file into it', (maria) => maria.pushToPullRequest(1, { 'NOTES.txt': 'Mine' }, { amend: true })],
    [
      'points it at another branch',
      (maria) => {
        maria.commit({}, { branch: 'next' });
        maria.editPullRequest(1, { baseRefName: 'next' });
      },
    ],
  ])('who %s has taken it over', async (_, act) => {
    const { sandbox, github, maria, night } = await setUp();
    await night('Cache');
    act(maria, github);
    for (const titles of [['Cache'], ['Queue'], []]) {
      expect(await night(...titles)).toEqual({ state: 'taken-over', url: urlOf(1) });
      expect(sandbox.mutations()).toEqual([]);
    }
  });

  test.each([
    ['updated', 'createCommitOnBranch', ['Queue']],
    ['closed', 'updatePullRequest', []],
  ])('who pushes while it is being %s loses nothing', async (_, mutation, titles) => {
    const { sandbox, github, maria, night } = await setUp();
    await night('Cache');
    sandbox.before(mutation, () => maria.pushToPullRequest(1, { 'DEBT.md': 'Mine' }));
    await night(...titles);
    expect([github.files(BRANCH), github.branches()]).toEqual([{ 'DEBT.md': 'Mine' }, ['main', BRANCH]]);
  });

  test('who pushed to the branch with no pull request keeps that work', async () => {
    const { sandbox, maria, night } = await setUp();
    maria.commit({ 'DEBT.md': 'Mine' }, { branch: BRANCH });
    expect(await night('Cache')).toEqual({ state: 'taken-over', url: `https://github.com/acme/shop/tree/${BRANCH}` });
    expect(sandbox.mutations()).toEqual([]);
  });

  test.each(['MERGE', 'SQUASH'])('who took it over and merged it (%s) frees the branch', async (method) => {
    const { maria, night } = await setUp();
    await night('Cache');
    maria.pushToPullRequest(1, { 'NOTES.txt': 'Mine' });
    maria.mergePullRequest(1, method);
    expect(await night('Queue')).toEqual({ state: 'open', url: urlOf(2) });
  });

  test.each([
    ['closes it', (maria) => maria.closePullRequest(1)],
    ['deletes its branch', (maria) => maria.deleteBranch(BRANCH)],
  ])('who %s is not offered those edits again', async (_, act) => {
    const { sandbox, maria, night, states } = await setUp();
    await night('Cache', 'Queue');
    act(maria);
    maria.commit({ 'DEBT.md': `# Debt\n\n${DOCUMENT}` });
    for (const titles of [['Queue', 'Cache'], ['Queue']]) {
      expect(await night(...titles)).toEqual({ state: 'declined', url: urlOf(1) });
      expect(sandbox.mutations()).toEqual([]);
    }
    expect(await night('Queue', 'Index')).toEqual({ state: 'open', url: urlOf(2) });
    await night();
    expect(await night('Cache')).toEqual({ state: 'declined', url: urlOf(1) });
    expect(states()).toEqual(['CLOSED', 'CLOSED']);
  });

  test('who wipes its description and closes it has declined it all the same', async () => {
    const { maria, night } = await setUp();
    await night('Cache');
    maria.editPullRequest(1, { body: 'No, thanks.', state: 'CLOSED' });
    expect(await night('Cache')).toEqual({ state: 'declined', url: urlOf(1) });
  });

  test('who reopens it has it kept up to date again', async () => {
    const { maria, night } = await setUp();
    await night('Cache');
    maria.closePullRequest(1);
    await night('Cache');
    maria.reopenPullRequest(1);
    expect(await night('Cache', 'Queue')).toEqual({ state: 'open', url: urlOf(1) });
  });

  test('who merges it after the documents were read is not offered it again', async () => {
    const { maria, night, read, propose, ticking, states } = await setUp();
    await night('Cache');
    const snapshot = await read();
    maria.mergePullRequest(1, 'SQUASH');
    expect(await propose(ticking(snapshot, ['Cache']), snapshot)).toEqual({ state: 'none' });
    expect(states()).toEqual(['MERGED']);
  });

  test('who reverts the merge gets a new commit', async () => {
    const { maria, night, pulls } = await setUp();
    await night('Cache');
    maria.mergePullRequest(1);
    maria.commit({ 'DEBT.md': DOCUMENT });
    await night('Cache');
    expect(pulls()[1].files['DEBT.md']).toContain('[x] Cache');
  });
});

test("pull requests from a fork's branch of the same name count for nothing, however many", async () => {
  const { github, night, pulls } = await setUp();
  await night('Cache');
  const { body } = pulls()[0];
  for (let count = 0; count < 101; count++) github.as('mallory').openFromFork({ branch: BRANCH, body });
  expect(await night('Queue')).toEqual({ state: 'open', url: urlOf(1) });
  expect(pulls()[101]).toMatchObject({ state: 'OPEN', body });
});

test('projects in one repository get a branch each, whatever their names', async () => {
  const { read, propose, ticking, pulls } = await setUp();
  const snapshot = await read();
  const names = ['shop', 'Shop', 'shop.draft', 'repository:R_kw1', '商店', '../a b.lock', 'x'.repeat(100)];
  for (const project of names) await propose(ticking(snapshot, ['Cache']), snapshot, { project });
  expect(new Set(pulls().map(({ branch }) => branch)).size).toBe(names.length);
});

test("a document's words ping nobody, link and close nothing, and forge no marker", async () => {
  const { github, maria, read, propose, ticking, pulls, night } = await setUp();
  maria.createIssue({ title: 'Unrelated' });
  const line = 'Fixes #1, closes acme/shop#1, GH-1 https://github.com/acme/shop/issues/1 @maria @acme/team &#64;maria';
  const summary = [line, '`\n<!-- /debtsync:write-back --> ![x](//example.com/x.png) <img src=x>'];
  expect(github.reachOf(line).references).toEqual(expect.arrayContaining(['#1', 'acme/shop#1', 'GH-1']));
  const snapshot = await read();
  await propose({ ...ticking(snapshot, ['Cache']), summary }, snapshot);
  const { body } = pulls()[0];
  expect(github.reachOf(body)).toEqual({ mentions: [], references: [] });
  expect(body).not.toMatch(/(?<!\\)(<img|\[x|&#)/);
  await night('Cache');
  expect(pulls()[0].body).not.toContain('example.com');
  await propose({ ...ticking(snapshot, ['Cache']), summary }, snapshot);
  maria.mergePullRequest(2);
  expect(github.issue(1).state).toBe('OPEN');
});

test('10,000 long edits in 200 files fit, and are known again', async () => {
  const paths = Array.from({ length: 200 }, (_, index) => `${index}.md`);
  const { sandbox, maria, read, propose, pulls } = await setUp(Object.fromEntries(paths.map((path) => [path, 'Old'])));
  const summary = Array.from({ length: 10_000 }, (_, index) => `${index} ${'*'.repeat(500)}`);
  const proposal = { files: paths.map((path) => ({ path, bytes: Buffer.from('New') })), summary };
  const snapshot = await read();
  await propose(proposal, snapshot);
  expect(pulls()[0].body).toContain('and 9,900 more edits');
  sandbox.requests.length = 0;
  expect(await propose(proposal, snapshot)).toMatchObject({ state: 'open' });
  maria.closePullRequest(1);
  expect(await propose(proposal, snapshot)).toMatchObject({ state: 'declined' });
  expect(sandbox.mutations()).toEqual([]);
});

describe.each(['before', 'after'])('when the connection drops %s a write', (when) => {
  const cases = [
    ['opening', [], ['Cache'], 4],
    ['updating', ['Cache'], ['Queue'], 4],
    ['closing', ['Cache'], [], 2],
  ].flatMap(([what, first, then, writes]) => Array.from({ length: writes }, (_, skip) => [what, skip, first, then]));

  test.each(cases)('in %s (after %i writes), the next run finishes the job', async (_, skip, first, then) => {
    const { sandbox, github, night, pulls } = await setUp();
    await night(...first);
    sandbox.fail({ mutation: true }, { when, skip, drop: true });
    await expect(night(...then)).rejects.toMatchObject({ kind: 'transient' });
    await night(...then);
    const [title] = then;
    const expected = title
      ? {
          state: 'OPEN',
          body: expect.stringContaining(title),
          files: { 'DEBT.md': expect.stringContaining(`[x] ${title}`) },
        }
      : { state: 'CLOSED' };
    expect([pulls(), github.branches()]).toMatchObject([[expected], title ? ['main', BRANCH] : ['main']]);
    await night(...then);
    expect(sandbox.mutations()).toEqual([]);
  });
});

test('a pull request too new to be listed is not opened twice', async () => {
  const { github, night, states } = await setUp();
  github.settings.lagMs = 2 * 86_400_000;
  await night('Cache');
  expect(await night('Cache')).toMatchObject({ state: 'open' });
  expect(states()).toEqual(['OPEN']);
});

test('a newer format stops it before any write', async () => {
  const { sandbox, maria, night } = await setUp();
  await night('Cache');
  maria.editPullRequest(1, { body: (body) => body.replace(' v1 ', ' v2 ') });
  await expect(night('Queue')).rejects.toThrow('Upgrade this one.');
  expect(sandbox.mutations()).toEqual([]);
});

describe('a refusal says what to change', () => {
  test.each([
    ['contents', { login: 'bot', denied: ['contents'] }, /write access to contents and pull requests in acme\/shop/],
    ['pull requests', { login: 'bot', denied: ['pull_requests'] }, /write access to contents and pull requests/],
    ['the setting', { login: 'github-actions[bot]' }, /Allow GitHub Actions to create and approve pull requests/],
  ])('for a token that lacks %s', async (_, grant, message) => {
    const { github, clientFor, read, propose, ticking } = await setUp();
    github.repository().actionsMayOpenPullRequests = false;
    github.addToken('weak', grant);
    const snapshot = await read();
    await expect(propose(ticking(snapshot, ['Cache']), snapshot, { as: clientFor('weak') })).rejects.toThrow(message);
  });

  test('for a protected branch, and leaves no draft behind', async () => {
    const { github, night } = await setUp();
    github.repository().protectedBranches = /shop$/;
    await expect(night('Cache')).rejects.toThrow('rule violations');
    expect(github.branches()).toEqual(['main']);
  });
});
