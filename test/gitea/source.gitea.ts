import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { giteaConnection } from '../../src/services/gitea/options.js';
import { openGitea } from '../../src/sources/gitea/host.js';
import { serviceContext } from '../support/context.js';
import { checklist, DEBTS } from '../support/documents.js';
import { server } from './rig.js';
import { addOrganization, aRepository } from './site.js';
import { aGiteaTeam } from './team.js';
import { watchTraffic } from './traffic.js';

const { cache, retry, index } = DEBTS;
const textsOf = ({ files }) =>
  Object.fromEntries(files.map(({ path, bytes }) => [path, Buffer.from(bytes).toString()]));

function aHost() {
  const [repository, traffic] = [aRepository(server), watchTraffic(server)];
  globalThis.fetch = traffic.fetch;
  const connection = giteaConnection.parse({ apiUrl: `${server.url}/api/v1` });
  const host = openGitea(connection, { GITEA_TOKEN: server.botToken }, serviceContext());
  const source = (patterns, branch = null) => host.source({ repository: repository.name, branch, patterns });
  return { repository, traffic, host, source };
}

describe('reading', () => {
  it('gives the files of one commit, whatever is pushed meanwhile', async () => {
    const { repository, traffic, source } = aHost();
    const files = { 'docs/a b#.md': 'é', 'docs/empty.md': '', 'docs/b.md': 'b' };
    const commit = repository.commit({ ...files, 'src/cart.ts': '' });
    repository.maria('POST', `${repository.path}/tags`, { tag_name: 'v1/a' });
    traffic.after('GET /branches/main', () => repository.commit({ 'docs/b.md': 'later' }));
    const documents = source(['docs', 'NONE.md']);
    const snapshot = await documents.read();
    expect(textsOf(snapshot)).toEqual(files);
    expect(snapshot).toMatchObject({ revision: { commit, branch: 'main' }, unmatched: ['NONE.md'], isPrivate: true });
    expect(textsOf(await documents.linked(['docs/b.md', 'no.md']))).toEqual({ 'docs/b.md': 'b' });
    expect([await documents.tags(), await documents.existing(['src', 'lib'])]).toEqual([['v1/a'], new Set(['src'])]);
  });

  it('tells an empty repository from a missing branch', async () => {
    const { repository, source } = aHost();
    expect(await source(['DEBT.md']).read()).toMatchObject({ files: [], revision: null });
    repository.commit({ 'DEBT.md': 'a' });
    await expect(source(['DEBT.md'], 'next').read()).rejects.toThrow(/no branch "next".*read main/);
  });
});

describe('write-back', () => {
  async function drifted() {
    const team = aGiteaTeam(server, { project: { writeBack: true } });
    team.write(checklist([cache, retry]));
    await team.sync();
    team.person.close(team.issue(retry.title));
    const { repository } = team;
    const pulls = repository.pullRequests;
    return { team, repository, pulls, proposed: () => repository.textOf('DEBT.md', pulls().at(-1).head.ref) };
  }
  const done = (item) => ({ ...item, done: true });

  it('keeps one pull request through changes on both sides, and merging it settles everything', async () => {
    const { team, repository, pulls, proposed } = await drifted();
    expect((await team.sync()).pullRequestUrl).toContain('/pulls/');
    expect((await team.sync()).mutations).toEqual([]);
    team.person.close(team.issue(cache.title));
    await team.sync();
    team.write(checklist([cache, retry, index]));
    await team.sync();
    expect([pulls().length, proposed()]).toEqual([1, checklist([done(cache), done(retry), index])]);
    expect((await team.sync()).mutations).toEqual([]);

    const merge = () =>
      repository.maria('POST', `${repository.path}/pulls/${pulls()[0].number}/merge`, { Do: 'squash' });
    await expect.poll(merge, { timeout: 60_000, interval: 500 }).toBeNull();
    expect(await team.sync()).toMatchObject({ rules: [], pullRequestUrl: null });
  });

  it('offers declined edits no more, offers new ones afresh, and withdraws them when the drift is gone', async () => {
    const { team, repository, pulls } = await drifted();
    await team.sync();
    repository.maria('PATCH', `${repository.path}/pulls/${pulls()[0].number}`, { state: 'closed' });
    expect((await team.sync()).mutations).toEqual([]);
    team.person.close(team.issue(cache.title));
    await team.sync();
    expect(pulls().map(({ state }) => state)).toEqual(['closed', 'open']);
    for (const issue of team.issues()) team.person.reopen(issue);
    await team.sync();
    expect(pulls()[1]).toMatchObject({ state: 'closed', body: expect.stringContaining('Closed by debtsync') });
  });

  it("leaves a branch alone once it has a person's commit", async () => {
    const { team, repository, pulls } = await drifted();
    await team.sync();
    repository.commit({ 'notes.txt': 'Mine' }, { branch: pulls()[0].head.ref });
    team.person.close(team.issue(cache.title));
    expect((await team.sync()).mutations).toEqual([]);
  });

  it('carries on after each lost reply, and its text refers to nothing', async () => {
    const { repository, traffic, host, source } = aHost();
    const bystander = repository.person.open('Bystander');
    const writeBack = host.writeBack({ repository: repository.name, project: 'shop' });
    for (const text of ['first', 'second']) {
      repository.commit({ 'DEBT.md': text });
      const { revision } = await source(['DEBT.md']).read();
      const files = ['DEBT.md', `${text}.md`].map((path) => ({ path, bytes: Buffer.from(`${text}, edited`) }));
      const proposal = { files, summary: [`${text}: fixes #1, closes !1, ${repository.webUrl}/pulls/1`] };
      const lost = new Set();
      const isNew = ({ mutation, operation }) => mutation && !lost.has(operation) && lost.add(operation);
      const mend = traffic.fail(isNew, { when: 'after', drop: true, times: Infinity });
      const attempt = () => writeBack.propose(proposal, revision).catch((error) => error.message);
      await expect.poll(attempt, { timeout: 90_000, interval: 1 }).toMatchObject({ state: 'open' });
      mend();
      expect(lost.size).toBeGreaterThan(2);
      expect(repository.textOf('DEBT.md', 'debtsync-write-back/shop')).toBe(`${text}, edited`);
    }
    expect(() => repository.textOf('first.md', 'debtsync-write-back/shop')).toThrow('404');
    expect([repository.pullRequests().length, repository.timelineOf(bystander)]).toEqual([1, []]);
  });
});

it("onboards an organisation's repositories, and syncs one once its pull request is merged", async () => {
  const owner = `org-${randomUUID().slice(0, 8)}`;
  addOrganization(server, owner);
  const project = { name: 'all', repository: undefined, organization: { name: owner }, documents: ['DEBT.md'] };
  const team = aGiteaTeam(server, { project, config: { version: 2 }, repository: { owner } });
  team.project.tracker.repository = undefined;
  const { repository } = team;
  const declining = aRepository(server, { owner });
  aRepository(server, { owner });
  for (const each of [repository, declining]) each.commit({ 'DEBT.md': checklist([cache]) });

  await team.run();
  expect(team.issues()).toEqual([]);
  expect((await team.run()).mutations).toEqual([]);
  declining.maria('PATCH', `${declining.path}/pulls/1`, { state: 'closed' });
  const merge = () => repository.maria('POST', `${repository.path}/pulls/1/merge`, { Do: 'merge' });
  await expect.poll(merge, { timeout: 60_000, interval: 500 }).toBeNull();
  await team.run();
  expect(team.issues().map(({ title }) => title)).toEqual([cache.title]);
  expect([declining.pullRequests().length, declining.person.issues()]).toEqual([1, []]);
});
