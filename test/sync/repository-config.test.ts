import { expect, test } from 'vitest';
import { ChangeLog } from '../../src/state/change-log.js';
import { checklist, DEBTS } from '../support/documents.js';
import { anOrganization } from '../support/organization.js';
import { aTeam } from '../support/team.js';

const { cache, retry } = DEBTS;
const FILES = { 'DEBT.md': checklist([cache]), 'notes/work.md': checklist([retry]) };
const OWN = { ...FILES, 'debtsync.yaml': 'documents: [notes/work.md]\nonRemoved: close\n' };
const titlesIn = (acme, name) =>
  acme.state(name).issues.flatMap(({ title }) => (title.startsWith('Debt dashboard') ? [] : title));

test.each([
  [{ version: 2 }, {}, retry],
  [{ version: 1 }, {}, cache],
  [{ version: 1 }, { repositoryConfig: true }, retry],
  [{ version: 2 }, { repositoryConfig: false }, cache],
])('under %j and %j the documents are chosen by the file, or by the entry', async (config, project, { title }) => {
  const acme = anOrganization({ web: OWN }, { config, project });
  await acme.run();
  expect(titlesIn(acme, 'web')).toEqual([title]);
});

test('an entry that names a repository reads its file too', async () => {
  const team = aTeam('github', { config: { version: 2 } });
  team.write(OWN);
  expect((await team.sync()).items).toMatchObject([{ title: retry.title }]);
});

test('a quiet night costs no more requests than without the file', async () => {
  const quietNight = async (acme) => {
    await acme.run();
    return (await acme.run()).requests.length;
  };
  const central = { organization: { onboarding: false }, project: { repositoryConfig: false } };
  expect(await quietNight(anOrganization({ web: OWN }))).toBe(
    await quietNight(anOrganization({ web: FILES }, central)),
  );
});

test('the documents come from the commit of the file, whatever is pushed in between', async () => {
  const acme = anOrganization({ web: OWN });
  acme.team.sandbox.after('Head', () => {
    acme.maria('web').commit({ 'debtsync.yaml': 'documents: [DEBT.md]', 'notes/work.md': null });
  });
  expect((await acme.team.sync()).items).toMatchObject([{ title: retry.title }]);
});

test.each([
  ['onRemoved: close\ndocuments: notes/work.md\n', 'debtsync.yaml:2: documents must be a list'],
  [{ linkTo: 'DEBT.md' }, 'debtsync.yaml:1: it cannot be read: it is a link'],
])('the broken file %j stops its repository alone, and removes nothing', async (file, message) => {
  const channels = [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }];
  const acme = anOrganization({ web: OWN, api: OWN }, { config: { channels } });
  await acme.run();
  acme.maria('web').commit({ 'debtsync.yaml': file, 'notes/work.md': checklist([cache]) });
  acme.maria('api').commit({ 'notes/work.md': checklist([retry, cache]) });
  const { projects } = await acme.run();
  expect(projects.find(({ name }) => name === 'acme/web')).toMatchObject({
    error: expect.stringContaining(message),
    changes: [],
  });
  expect(titlesIn(acme, 'api')).toHaveLength(2);
  expect(JSON.stringify(acme.team.sandbox.state().messages.at(-1))).toContain(message);
});

test('a raised limit, and a document that is not there, are findings', async () => {
  const acme = anOrganization({
    web: { ...FILES, 'debtsync.yaml': 'documents: [DEBT.md, gone.md]\nlimits: { creates: 99 }' },
  });
  expect((await acme.team.sync()).findings).toMatchObject([
    { rule: 'repository-config', path: 'debtsync.yaml', line: 2 },
    { rule: 'missing-document', subject: 'gone.md' },
  ]);
  acme.maria('web').commit({ 'debtsync.yaml': 'documents: [gone.md]' });
  expect((await acme.team.sync()).rules).toContain('brake');
});

test("an item that moves to a document of another repository's own choosing keeps its issue", async () => {
  const keep = { title: 'Remove the unused feature flags' };
  const web = { 'DEBT.md': checklist([cache, keep]), 'debtsync.yaml': 'onRemoved: close' };
  const acme = anOrganization({ web, api: OWN }, { kind: 'linear' });
  await acme.run();
  acme.maria('web').commit({ 'DEBT.md': checklist([keep]) });
  acme.maria('api').commit({ 'notes/work.md': checklist([retry, cache]) });
  await acme.run();
  expect(acme.team.issues().filter(({ title }) => title === cache.title)).toMatchObject([{ state: 'open' }]);
});

test.each([
  ['comments: false', false],
  ['comments: maybe', true],
])('under %j, whether undo comments is %s', async (text, comments) => {
  const acme = anOrganization({ web: { ...FILES, 'debtsync.yaml': '' } });
  await acme.run();
  await acme.team.nextNight();
  acme.maria('web').commit({ 'DEBT.md': checklist([{ ...cache, done: true }]) });
  await acme.run();
  const [{ run: undoes }] = await new ChangeLog(acme.team.ledger).runs(acme.team.clock.now());
  acme.maria('web').commit({ 'debtsync.yaml': text });
  const { projects, mutations } = await acme.run({ undoes });
  expect(projects).toMatchObject([{ changes: [{ type: 'reopen', outcome: 'applied' }] }]);
  expect(mutations.some(({ fields }) => fields.includes('addComment'))).toBe(comments);
});
