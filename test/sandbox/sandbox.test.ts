import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fakeClock } from '../support/context.js';
import { createSandbox } from './index.js';

function talkTo(fetch, url = 'http://127.0.0.1') {
  const post = (path, body, token = 'bot') =>
    fetch(url + path, { method: 'POST', headers: { authorization: `bearer ${token}` }, body: JSON.stringify(body) });
  const ask = async (query, variables?, token?) => (await post('/github/graphql', { query, variables }, token)).json();
  const mutate = async (name, input, select = 'clientMutationId', token?) => {
    const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
    const { data, errors } = await ask(
      `mutation($input: ${type}) { ${name}(input: $input) { ${select} } }`,
      { input },
      token,
    );
    return errors?.[0] ?? data[name];
  };
  return { post, ask, mutate };
}

function setUp(github = {}) {
  const clock = fakeClock();
  const sandbox = createSandbox({ clock, github });
  const repositoryId = sandbox.github.repository().id;
  return { ...talkTo(sandbox.fetch), clock, github: sandbox.github, maria: sandbox.github.as('maria'), repositoryId };
}

const inShop = (selection) => `{ repository(owner: "acme", name: "shop") { ${selection} } }`;

test('the command serves every service, and a script can act in it as people would', async () => {
  const child = spawn(process.execPath, ['--import', 'tsx', 'test/sandbox/main.ts', '--port', '0']);
  onTestFinished(() => void child.kill());
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(String(await once(child.stdout, 'data')));
  const { post, ask, mutate } = talkTo(fetch, url);
  const state = async () => (await fetch(`${url}/state`)).json();
  const { repositoryId } = (await state()).github;
  const maria = (name, input, select?) => mutate(name, input, select, 'maria');

  const { label } = await maria('createLabel', { repositoryId, name: 'bug', color: 'ff0000' }, 'label { id }');
  const { issue } = await maria('createIssue', { repositoryId, title: 'Cache', labelIds: [label.id] }, 'issue { id }');
  const fields = 'field(name: "Status") { ... on ProjectV2SingleSelectField { id options { id } } }';
  const { data } = await ask(`{ organization(login: "acme") { projectV2(number: 1) { id ${fields} } } }`);
  const { id: projectId, field } = data.organization.projectV2;
  const { item } = await maria('addProjectV2ItemById', { projectId, contentId: issue.id }, 'item { id }');
  const value = { singleSelectOptionId: field.options[1].id };
  await maria('updateProjectV2ItemFieldValue', { projectId, itemId: item.id, fieldId: field.id, value });
  expect(await mutate('closeIssue', { issueId: issue.id }, undefined, 'mallory')).toMatchObject({ type: 'FORBIDDEN' });

  const put = await (await fetch(`${url}/files/docs/my%20debt.md`, { method: 'PUT', body: 'Old' })).json();
  await maria('createRef', { repositoryId, name: 'refs/heads/fix', oid: put.commit });
  await maria('createCommitOnBranch', {
    branch: { repositoryNameWithOwner: 'acme/shop', branchName: 'fix' },
    expectedHeadOid: put.commit,
    message: { headline: 'Fix' },
    fileChanges: { additions: [{ path: 'docs/my debt.md', contents: btoa('New') }] },
  });
  await maria('createPullRequest', { repositoryId, baseRefName: 'main', headRefName: 'fix', title: 'Fix' });
  const linear = async (query) => (await (await post('/linear/graphql', { query })).json()).data;
  const [team] = (await linear('{ teams(filter: { key: { eq: "ENG" } }) { nodes { id } } }')).teams.nodes;
  await linear(`mutation { issueCreate(input: { teamId: "${team.id}", title: "Queue" }) { success } }`);
  await post('/slack', { text: 'Hello' });

  expect(await state()).toMatchObject({
    github: {
      issues: [
        {
          id: issue.id,
          number: 1,
          title: 'Cache',
          body: '',
          state: 'OPEN',
          labels: ['bug'],
          assignees: [],
          board: { Status: 'In Progress' },
        },
      ],
      pullRequests: [{ title: 'Fix', state: 'OPEN', files: { 'docs/my debt.md': 'New' } }],
    },
    linear: {
      issues: [{ title: 'Queue', description: null, stateType: expect.any(String), priority: 0, dueDate: null }],
    },
    messages: [{ channel: 'slack', body: { text: 'Hello' } }],
  });
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

describe('GitHub', () => {
  test.each([
    ['issues { nodes { id } }', /must provide a `first` or `last`/],
    ['issues(first: 101) { nodes { id } }', /outside the limit/],
    [
      'issues(first: 100) { nodes { blocking(first: 100) { nodes { labels(first: 100) { nodes { id } } } } } }',
      /500,000/,
    ],
    ['issues(first: 1, filterBy: { since: "yesterday" }) { nodes { id } }', /DateTime/],
    ['noSuchField', /Cannot query field/],
    ['stargazerCount', /does not resolve Repository.stargazerCount/],
  ])('refuses %s', async (selection, message) => {
    expect((await setUp().ask(inShop(selection))).errors[0].message).toMatch(message);
  });

  test('applies the aliases beside one that fails', async () => {
    const { ask, github, repositoryId } = setUp();
    const create = (title) =>
      `createIssue(input: { repositoryId: "${repositoryId}", title: "${title}" }) { issue { id } }`;
    const { errors } = await ask(`mutation { a: ${create('x'.repeat(257))} b: ${create('Fine')} }`);
    expect(errors).toMatchObject([{ type: 'UNPROCESSABLE', path: ['a'] }]);
    expect(github.state().issues).toMatchObject([{ title: 'Fine' }]);
  });

  test('allows 80 creations a minute, once limits are on', async () => {
    const { mutate, clock, github, repositoryId } = setUp({ rateLimits: { creationForm: 'too-quickly' } });
    const create = () => mutate('createIssue', { repositoryId, title: 'One' });
    for (let count = 0; count < 80; count++) await create();
    expect(await create()).toMatchObject({ message: 'was submitted too quickly' });
    await clock.sleep(60_000);
    await create();
    expect(github.state().issues).toHaveLength(81);
  });

  test('keeps a new issue out of listings while it lags', async () => {
    const { ask, clock, maria } = setUp({ lagMs: 1000 });
    const listed = async () => (await ask(inShop('issues(first: 1) { totalCount }'))).data.repository.issues.totalCount;
    maria.createIssue({ title: 'Cache' });
    expect(await listed()).toBe(0);
    await clock.sleep(1000);
    expect(await listed()).toBe(1);
  });

  test("clears every card's value when options are sent again without their ids", async () => {
    const { mutate, github, maria } = setUp();
    maria.moveCard(maria.createIssue({ title: 'Cache' }), 'Todo');
    const singleSelectOptions = [{ name: 'Todo', color: 'GRAY', description: '' }];
    await mutate('updateProjectV2Field', { fieldId: github.board().statusField.id, singleSelectOptions });
    expect(github.issue(1).board).toEqual({});
  });

  test("hides a user's board from a fine-grained token", async () => {
    const { ask, github } = setUp();
    github.addBoard('maria');
    github.addToken('fine', { login: 'maria', fineGrained: true });
    const errorsFor = async (token) =>
      (await ask('{ user(login: "maria") { projectV2(number: 1) { id } } }', {}, token)).errors;
    expect([await errorsFor('maria'), await errorsFor('fine')]).toMatchObject([undefined, [{ type: 'NOT_FOUND' }]]);
  });

  test('cuts text at 512,000 bytes', async () => {
    const { ask, maria } = setUp();
    maria.commit({ 'big.md': 'x'.repeat(512_001) });
    const { data } = await ask(inShop('object(expression: "main:big.md") { ... on Blob { text isTruncated } }'));
    expect([data.repository.object.text.length, data.repository.object.isTruncated]).toEqual([512_000, true]);
  });

  test('gives a tree the id that git does', () => {
    const files = { 'a.md': 'One', 'a/b.md': 'Two', 'a-b/c/größe.md': '' };
    const folder = mkdtempSync(join(tmpdir(), 'debtsync-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const git = (...args) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' }).toString().trim();
    git('init');
    git('add', '.');
    const { github, maria } = setUp();
    expect(github.repository().objects.get(maria.commit(files)).tree.oid).toBe(git('write-tree'));
  });
});

describe('a pull request', () => {
  async function opened() {
    const world = setUp();
    const { maria, mutate, repositoryId } = world;
    const base = maria.commit({ 'DEBT.md': 'Old' });
    maria.commit({ 'DEBT.md': 'New' }, { branch: 'fix' });
    const open = () =>
      mutate('createPullRequest', { repositoryId, baseRefName: 'main', headRefName: 'fix', title: 'Fix' });
    await open();
    return { ...world, base, open };
  }

  test('is refused for a branch that has one', async () => {
    expect(await (await opened()).open()).toMatchObject({ message: expect.stringContaining('already exists') });
  });

  test('closes when its branch is reset to the base', async () => {
    const { mutate, github, repositoryId, base } = await opened();
    await mutate('updateRefs', { repositoryId, refUpdates: [{ name: 'refs/heads/fix', afterOid: base, force: true }] });
    expect(github.state().pullRequests).toMatchObject([{ state: 'CLOSED' }]);
  });

  test('takes no commit that expects another head', async () => {
    const { mutate, base } = await opened();
    const branch = { repositoryNameWithOwner: 'acme/shop', branchName: 'fix' };
    const input = { branch, expectedHeadOid: base, message: { headline: 'Late' } };
    expect(await mutate('createCommitOnBranch', input)).toMatchObject({ type: 'STALE_DATA' });
  });

  test('closes the issues that it says it fixes', async () => {
    const { github, maria } = await opened();
    maria.createIssue({ title: 'Cache' });
    maria.editPullRequest(1, { body: 'Fixes \\#2' });
    maria.mergePullRequest(1);
    expect([github.issue(2).state, github.files()]).toEqual(['CLOSED', { 'DEBT.md': 'New' }]);
  });
});

const teamsCard = (version, text) => ({
  type: 'message',
  attachments: [
    {
      contentType: 'application/vnd.microsoft.card.adaptive',
      content: { type: 'AdaptiveCard', version, body: [{ type: 'TextBlock', text }] },
    },
  ],
});
const section = (length) => ({ blocks: [{ type: 'section', text: { type: 'mrkdwn', text: 'x'.repeat(length) } }] });
const embeds = (length) => ({
  embeds: [{ description: 'x'.repeat(4000) }, { description: 'x'.repeat(length - 4000) }],
});

test.each([
  ['/slack', 'a section past 3,000 characters', section(3000), section(3001)],
  ['/discord', 'embeds past 6,000 characters', embeds(6000), embeds(6001)],
  ['/teams', 'a card of version 1.5', teamsCard('1.4', 'Hi'), teamsCard('1.5', 'Hi')],
  ['/teams', 'a card that is too large', teamsCard('1.4', 'x'.repeat(20_000)), teamsCard('1.4', 'x'.repeat(25_000))],
])('%s refuses %s', async (path, _, good, bad) => {
  const { post } = setUp();
  expect([(await post(path, good)).ok, (await post(path, bad)).ok]).toEqual([true, false]);
});
