import { describe, expect, test } from 'vitest';
import { readDocuments } from '../../src/documents/read.js';
import { describe as describePreview } from '../../src/sync/onboarding/description.js';
import { checklist, DEBTS, manyDebts } from '../support/documents.js';
import { anOrganization } from '../support/organization.js';

const { cache, retry } = DEBTS;
const BRANCH = 'debtsync-onboarding';
const ONE = { 'DEBT.md': checklist([cache]) };

test('a repository with likely documents gets one pull request, and no issue', async () => {
  const acme = anOrganization({
    web: {
      ...ONE,
      'docs/TODO.md': checklist([retry]),
      'docs/roadmap.md': '# Soon\n',
      'vendor/x/TODO.md': checklist([retry]),
    },
    bare: { 'main.go': '' },
  });
  const { projects } = await acme.run();
  const { pullRequests, issues } = acme.state('web');
  expect(issues).toEqual([]);
  expect(pullRequests).toHaveLength(1);
  expect(Object.keys(pullRequests[0].files)).toEqual(['debtsync.yaml']);
  expect(pullRequests[0].files['debtsync.yaml']).toContain('documents:\n  - DEBT.md\n  - docs/TODO.md\n\n');
  for (const words of ['2 issues would be made in acme/web', cache.title, retry.title, 'docs/TODO.md: 1 item'])
    expect(pullRequests[0].body).toContain(words);
  expect(projects).toMatchObject([{ name: 'acme/web', error: null, findings: [{ rule: 'onboarding' }] }]);
  expect(acme.state('bare').pullRequests).toEqual([]);

  acme.maria('web').commit({ 'main.go': 'package main' });
  acme.team.loseLedger();
  expect((await acme.run()).mutations).toEqual([]);
});

test.each([
  ['a likely name and no items', { 'docs/roadmap.md': '# Soon\n' }, ['DEBT.md']],
  ['the listed name and no items', { 'DEBT.md': '# Debt\n' }, ['DEBT.md']],
  ['only finished items', { 'TODO.md': checklist([{ ...cache, done: true }]) }, ['DEBT.md']],
  ['a path that the entry excludes', { 'old/TODO.md': checklist([cache]) }, ['DEBT.md', '!old']],
])('a document with %s is no reason to ask, and no failure', async (_name, web, documents) => {
  expect(await anOrganization({ web }, { project: { documents } }).run()).toMatchObject({
    projects: [],
    mutations: [],
  });
});

test('a folder of item files is offered as a folder', async () => {
  const task = (id) => `---\nid: task-${id}\ntitle: Split module ${id}\nstatus: To Do\n---\n\nIt is too large.\n`;
  const acme = anOrganization({ web: { 'backlog/tasks/task-1.md': task(1), 'backlog/tasks/task-2.md': task(2) } });
  await acme.run();
  expect(acme.pullRequest('web').files['debtsync.yaml']).toMatch(/documents:\n {2}- backlog(\/tasks)?\n\n/);
  expect(acme.pullRequest('web').body).toContain('2 issues');
});

test('plan, and a run for one item, open none', async () => {
  const acme = anOrganization({ web: ONE });
  const planned = await acme.run({ dryRun: true });
  expect(planned.projects[0].findings[0].message).toContain('would get an onboarding pull request');
  expect([...planned.mutations, ...(await acme.run({ item: 'TD-1' })).mutations]).toEqual([]);
});

test('a run opens no more than its limit, and the next goes on', async () => {
  const acme = anOrganization({ a: ONE, b: ONE, c: ONE }, { config: { limits: { onboardings: 2 } } });
  const opened = () => ['a', 'b', 'c'].flatMap((name) => acme.state(name).pullRequests).length;
  const { projects } = await acme.run();
  expect(opened()).toBe(2);
  expect(projects.flatMap(({ findings }) => findings.map(({ subject }) => subject))).toContain('waiting');
  await acme.run();
  expect(opened()).toBe(3);
});

describe.each(['github', 'linear'])('merging, on %s,', (kind) => {
  test.each([
    [4, 'create held'],
    [1, 'create'],
  ])('lets the listed issues past both limits, which count only the %i added since', async (added, outcome) => {
    const debts = manyDebts(5 + added);
    const options = { kind, project: { limits: { creates: 2 } }, config: { limits: { creates: 3 } } };
    const acme = anOrganization({ web: { 'DEBT.md': checklist(debts.slice(0, 5)) } }, options);
    await acme.run();
    acme.maria('web').mergePullRequest(1, 'SQUASH');
    acme.maria('web').deleteBranch(BRANCH);
    acme.maria('web').commit({ 'DEBT.md': checklist(debts) });
    acme.team.loseLedger();
    const { did } = await acme.team.sync();
    expect(did).toEqual([...Array(5).fill('create'), ...Array(added).fill(outcome)]);
  });

  test('is not needed by a repository that is already synced, even with the ledger lost', async () => {
    const acme = anOrganization({ web: ONE }, { kind, config: { version: 1 } });
    await acme.run();
    acme.team.config.version = 2;
    acme.team.loseLedger();
    acme.maria('web').commit({ 'DEBT.md': checklist([cache, retry]) });
    expect((await acme.team.sync()).did).toContain('create');
    expect(acme.state('web').pullRequests).toEqual([]);
  });
});

test('a file that a team adds by hand gets no pull request, and lifts no limit', async () => {
  const files = { 'DEBT.md': checklist(manyDebts(3)), 'debtsync.yaml': '' };
  const acme = anOrganization({ web: files }, { project: { limits: { creates: 2 } } });
  expect((await acme.team.sync()).did).toEqual(Array(3).fill('create held'));
  expect(acme.state('web').pullRequests).toEqual([]);
});

test('closing is a lasting no, until the team adds the file', async () => {
  const acme = anOrganization({ web: ONE });
  await acme.run();
  acme.maria('web').closePullRequest(1);
  acme.maria('web').deleteBranch(BRANCH);
  acme.maria('web').commit({ 'TODO.md': checklist([retry]) });
  acme.team.loseLedger();
  expect(await acme.team.sync()).toMatchObject({ mutations: [], findings: [{ subject: 'declined' }] });
  acme.maria('web').commit({ 'debtsync.yaml': 'documents: [TODO.md]' });
  expect((await acme.team.sync()).did).toEqual(['create']);
});

test("an outsider's pull request from a fork is neither ours nor a no", async () => {
  const acme = anOrganization({ web: ONE });
  acme.github.repository('acme/web').isPrivate = false;
  const outsider = acme.github.as('mallory', 'acme/web');
  outsider.openFromFork({ branch: BRANCH, body: 'Mine' });
  outsider.closePullRequest(1);
  await acme.run();
  expect(acme.state('web').pullRequests).toHaveLength(2);
});

test('the description follows the branch, through a mistake, and keeps what people wrote and pushed', async () => {
  const acme = anOrganization({ web: { ...ONE, 'notes/work.md': checklist([retry]) } });
  const maria = acme.maria('web');
  const bodyAfter = async (files) => {
    maria.pushToPullRequest(1, files);
    await acme.run();
    expect(acme.pullRequest('web').files).toMatchObject(files);
    expect((await acme.run()).mutations).toEqual([]);
    return acme.pullRequest('web').body;
  };
  await acme.run();
  maria.editPullRequest(1, { body: `Ask Sam first.\n\n${acme.pullRequest('web').body}` });

  const broken = await bodyAfter({ 'debtsync.yaml': '# Ours\ndocumnets: [notes/work.md]\n' });
  expect(broken).toMatch(/debtsync.yaml:2: documnets is not an option. Did you mean/);
  expect(broken).not.toContain(cache.title);

  const mended = await bodyAfter({ 'debtsync.yaml': 'documents: [notes/work.md, gone.md]\n' });
  expect(mended).toMatch(/^Ask Sam first.*No file matches gone.md.*1 issue would/s);
  expect(mended).toContain(retry.title);
  expect(await bodyAfter({ 'notes/work.md': checklist([retry, cache]) })).toContain('2 issues would');
});

test("the description shows the reader's questions, as text", () => {
  const choices = [{ id: 'bullets', text: 'the 3 bullets', lines: [], examples: [], answers: {} }];
  const question = { id: 'q', text: 'Under "@sam", are the 3 bullets items?', line: 5, guess: 'bullets', choices };
  const [read] = readDocuments([{ path: 'DEBT.md', bytes: Buffer.from('# Debt') }]);
  const documents = [{ ...read, questions: [question] }];
  expect(describePreview({ kind: 'ready', documents, wanted: [], warnings: [] }, null)).toContain(
    '- DEBT.md:5: Under "@\u200bsam", are the 3 bullets items? Best guess: the 3 bullets.',
  );
});

test('it pings nobody, and merging it closes nothing', async () => {
  const text =
    '- [ ] Ask @maria, fixes #1\n- [ ] Closes https://github.com/acme/web/issues/1 `<!-- /debtsync:onboarding -->`\n';
  const acme = anOrganization({ web: { 'DEBT.md': text, '@sam/fixes #1/TODO.md': checklist([retry]) } });
  acme.maria('web').createIssue({ title: 'Unrelated' });
  await acme.run();
  expect(acme.github.reachOf(acme.pullRequest('web').body)).toEqual({ mentions: [], references: [] });
  expect((await acme.run()).mutations).toEqual([]);
  acme.maria('web').mergePullRequest(2);
  expect(acme.state('web').issues).toMatchObject([{ state: 'OPEN' }]);
});

test('the description of 2,500 items fits, and says how many it leaves out', async () => {
  const lines = Array.from(
    { length: 2500 },
    (_, at) => `- [ ] TD-${at + 1}: Replace handler ${at + 1} of the old queue`,
  );
  const acme = anOrganization({ web: { 'DEBT.md': lines.join('\n') } });
  await acme.run();
  const { body } = acme.pullRequest('web');
  expect(body).toMatch(/2,500 issues would be made.*- and [\d,]+ more/s);
  expect(body.length).toBeLessThan(60_000);
});

test.each(['updateRefs', 'createCommitOnBranch', 'createPullRequest'])(
  'killed after %s, the next run leaves one pull request with the file',
  async (field) => {
    const acme = anOrganization({ web: ONE }, { sandbox: { github: { lagMs: 5000 } } });
    await acme.team.syncUntilKilledAfter(({ fields }) => fields.includes(field));
    expect((await acme.team.sync()).error).toBeNull();
    expect(acme.state('web').pullRequests).toMatchObject([{ files: { 'debtsync.yaml': expect.any(String) } }]);
  },
);

test('removing the file stops the repository, says so for a week, and leaves its issues', async () => {
  const acme = anOrganization({ web: { ...ONE, 'debtsync.yaml': 'onRemoved: close' } });
  await acme.run();
  acme.maria('web').commit({ 'debtsync.yaml': null, 'DEBT.md': checklist([retry]) });
  expect(await acme.team.sync()).toMatchObject({ mutations: [], rules: ['repository-gone'] });
  await acme.team.nextNight(8);
  expect(await acme.run()).toMatchObject({ mutations: [], projects: [] });
});

test('a token that cannot push says what it needs', async () => {
  const acme = anOrganization({ web: ONE });
  acme.github.addToken('bot', { login: 'bot', denied: ['contents'] });
  expect((await acme.team.sync()).error).toContain('Onboarding needs write access to contents and pull requests');
});
