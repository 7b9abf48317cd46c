import { describe, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { aCheckout } from '../support/checkout.js';
import { runCli } from '../support/cli.js';
import { withTick } from '../support/dashboard.js';
import { checklist, DEBTS } from '../support/documents.js';
import { KINDS } from './documents.js';
import { server } from './rig.js';
import { aRepository } from './site.js';
import { aGiteaTeam } from './team.js';

const { cache, retry, index, mailer } = DEBTS;
const planned = { ...cache, fields: { Priority: 'P2', Owner: '@maria', Target: '2027-03-01', Milestone: '2.0' } };

it.each(Object.entries(KINDS))('%s gets one issue for each open item, and then a quiet night', async (_, kind) => {
  const team = aGiteaTeam(server, { project: { documents: Object.keys(kind.files).slice(0, 1) } });
  team.write(kind.files);
  expect((await team.sync()).did.filter((change) => change !== 'link')).toEqual(['create', 'create']);
  expect(team.issues().map(({ title }) => title)).toEqual(kind.titles);
  team.loseLedger();
  expect(await team.sync()).toMatchObject({ did: [], mutations: [] });
});

describe('under version 2', () => {
  const aTeam = (project = {}) => aGiteaTeam(server, { config: { version: 2 }, project });

  it('a close says why, with a link to its commit, and an undo takes the night back', async () => {
    const team = aTeam();
    const shown = () => team.issues().map(({ body: _body, ...issue }) => issue);
    team.write(checklist([planned, retry, index]));
    await team.sync();
    const before = shown();
    const fields = { Priority: 'P0', Owner: '@sam', Target: '2027-01-15', Milestone: '3.0' };
    team.write(checklist([{ ...cache, fields }, { ...retry, done: true }, index, mailer]));
    const { runId, did } = await team.sync();
    expect(did).toEqual(['update', 'close', 'create']);
    expect(team.person.commentsOn(before[1])).toEqual([expect.stringContaining(`${team.repository.webUrl}/commit/`)]);

    expect((await team.sync({ undoes: runId })).did).toEqual(['update', 'reopen', 'close']);
    expect(shown()).toEqual([...before, expect.objectContaining({ title: mailer.title, state: 'dropped' })]);
    expect((await team.sync()).did).toEqual([]);
  });

  it('a tick on the dashboard lifts a brake', async () => {
    const team = aTeam({ dashboard: true, limits: { creates: 1 } });
    team.write(checklist([cache, retry]));
    expect((await team.sync()).did).toEqual(['create held', 'create held']);
    team.person.rewrite(team.person.issues()[0], (body) => withTick(body, 'Create'));
    expect((await team.sync()).did).toEqual(['create', 'create']);
    await team.sync();
    expect((await team.sync()).mutations).toEqual([]);
  });

  it('one label snoozes an item, and another offers an issue to the document', async () => {
    const team = aTeam({ writeBack: true });
    team.write(checklist([cache]));
    await team.sync();
    team.person.label(team.issue(cache.title), 'snoozed');
    team.person.label(team.person.open(retry.title, retry.body), 'add-to-debt');
    expect((await team.sync()).items[0].snoozedUntil).toBe('2027-01-08');
    const [{ head }] = team.repository.pullRequests();
    expect(team.repository.textOf('DEBT.md', head.ref)).toContain(retry.title);
  });
});

it('init, doctor, sync and detach work from a checkout, whose links are those of the server', async () => {
  const repository = aRepository(server, { private: false });
  const files = { 'DEBT.md': checklist([planned]) };
  repository.commit(files);
  const checkout = aCheckout(files, { origin: `${repository.webUrl}.git` });
  onTestFinished(() => void repository.maria('DELETE', repository.path));
  const run = (args, more = {}) => runCli(args, { cwd: checkout.path, env: { GITEA_TOKEN: server.botToken, ...more } });

  const init = await run(['init'], { GITEA_ACTIONS: 'true', GITHUB_SERVER_URL: server.url });
  expect(init.stdout).toContain('test GITEA_TOKEN');
  expect(await run(['doctor'])).toMatchObject({ code: 0, stdout: expect.stringContaining('bot can write its issues') });
  expect(await run(['sync'])).toMatchObject({ code: 0 });
  const [, link] = /^From .*\((http\S+)\)/m.exec(repository.person.issues()[0].body);
  expect(link).toBe(`${repository.webUrl}/src/branch/main/DEBT.md#backlog`);
  expect(await (await fetch(link)).text()).toContain('id="user-content-backlog"');

  const tracker = { type: 'gitea', apiUrl: `${server.url}/api/v1`, repository: 'acme/missing' };
  checkout.write('wrong.yaml', stringify({ projects: [{ name: 'shop', documents: ['DEBT.md'], tracker }] }));
  expect((await run(['doctor', '--config', 'wrong.yaml'])).stdout).toMatch(/no repository\s+acme\/missing/);

  expect(await run(['detach', '--project', repository.name.slice(5)])).toMatchObject({ code: 0 });
  expect(repository.person.issues()[0]).toMatchObject({ labels: [], body: expect.not.stringContaining('<!--') });
});
