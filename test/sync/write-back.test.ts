import { describe, expect, test } from 'vitest';
import { syncDepsOf } from '../../src/sync/create-handlers.js';
import { detachProject } from '../../src/sync/detach.js';
import { projectOf, refOf } from '../../src/sync/project.js';
import { checklist, DEBTS, table } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry, index } = DEBTS;

describe.each(['board', 'linear'])('with writeBack, on %s', (kind) => {
  async function synced(text, project = {}) {
    const team = aTeam(kind, { project: { writeBack: true, ...project } });
    team.write(text);
    await team.sync();
    const { github } = team.sandbox;
    return { team, person: team.person, maria: github.as('maria'), pulls: () => github.state().pullRequests };
  }

  test('one pull request follows the drift, and merging it settles everything', async () => {
    const fields = { Priority: 'P2', Target: '2027-03-01', Owner: '@maria' };
    const { team, person, maria, pulls } = await synced(checklist([{ ...cache, fields }, retry]));
    expect(pulls()).toEqual([]);
    person.close(team.issue(retry.title));
    expect((await team.sync()).pullRequestUrl).toContain('/pull/');
    expect((await team.sync()).mutations).toEqual([]);

    person.prioritise(team.issue(cache.title), 'P0');
    person.schedule(team.issue(cache.title), '2027-06-30');
    person.reassign(team.issue(cache.title), 'sam');
    await team.sync();
    const after = { ...cache, fields: { Priority: 'P0', Target: '2027-06-30', Owner: '@sam' } };
    expect(pulls()).toMatchObject([
      { state: 'OPEN', files: { 'DEBT.md': checklist([after, { ...retry, done: true }]) } },
    ]);

    maria.mergePullRequest(pulls()[0].number);
    expect(await team.sync()).toMatchObject({ rules: [], pullRequestUrl: null });
    expect((await team.sync()).mutations).toEqual([]);
  });

  test('it is closed when the drift is gone', async () => {
    const { team, person, pulls } = await synced(checklist([cache]));
    person.close(team.issue(cache.title));
    await team.sync();
    person.reopen(team.issue(cache.title));
    await team.sync();
    expect(pulls()).toMatchObject([{ state: 'CLOSED' }]);
  });

  test('once a person has closed it, only new content opens another', async () => {
    const { team, person, maria, pulls } = await synced(checklist([cache, retry]));
    person.close(team.issue(cache.title));
    await team.sync();
    maria.closePullRequest(pulls()[0].number);
    team.loseLedger();
    expect(await team.sync()).toMatchObject({ rules: ['drift'], mutations: [] });
    person.close(team.issue(retry.title));
    await team.sync();
    expect(pulls().filter(({ state }) => state === 'OPEN')).toHaveLength(1);
  });

  test('closed as not planned becomes dropped, in the status cell', async () => {
    const { team, person, maria, pulls } = await synced(table([cache, retry]));
    person.drop(team.issue(retry.title));
    await team.sync();
    maria.mergePullRequest(pulls()[0].number);
    expect(await team.sync()).toMatchObject({ items: [{ status: 'open' }, { status: 'dropped' }], rules: [] });
  });

  test('a backlog that deletes what ships has the item taken out', async () => {
    const { team, person, pulls } = await synced(checklist([cache, retry, index]), { onRemoved: 'close' });
    person.close(team.issue(retry.title));
    await team.sync();
    expect(pulls()[0].files).toEqual({ 'DEBT.md': checklist([cache, index]) });
  });

  test('it carries the new values, and nothing else from the tracker', async () => {
    const { team, person, pulls } = await synced(checklist([{ ...cache, fields: { Priority: 'P2' } }]));
    const issue = team.issue(cache.title);
    person.retitle(issue, 'Initech threatens to leave');
    person.prioritise(issue, 'P0');
    expect((await team.sync()).rules).toEqual(['drift', 'drift']);
    const [{ title, body, files }] = pulls();
    expect(body).toContain('P0');
    for (const secret of ['Initech', issue.ref, 'linear.app'])
      expect(JSON.stringify([title, body, files])).not.toContain(secret);
  });

  test('a conflict is left to a person', async () => {
    const stating = (Priority) => checklist([{ ...cache, fields: { Priority } }]);
    const { team, person, pulls } = await synced(stating('P2'));
    person.prioritise(team.issue(cache.title), 'P0');
    team.write(stating('P1'));
    expect((await team.sync()).rules).toEqual(['conflict']);
    expect(pulls()).toEqual([]);
  });

  test('a token that cannot push is a finding, and the issues still sync', async () => {
    const { team, person } = await synced(checklist([cache]));
    person.close(team.issue(cache.title));
    team.write(checklist([cache, retry]));
    team.sandbox.fail('createPullRequest', { status: 403, body: { message: 'Resource not accessible' }, times: 9 });
    expect(await team.sync()).toMatchObject({ did: ['create'], rules: ['drift', 'write-back'] });
  });

  test('detach closes it', async () => {
    const { team, person, pulls } = await synced(checklist([cache]));
    person.close(team.issue(cache.title));
    await team.sync();
    const planner = syncDepsOf(team.setup());
    await detachProject(planner, projectOf(planner.config, refOf(planner.config.entries[0])), () => {});
    expect(pulls()).toMatchObject([{ state: 'CLOSED' }]);
  });
});
