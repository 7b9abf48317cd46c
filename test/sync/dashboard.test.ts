import { describe, expect, it } from 'vitest';
import { syncDepsOf } from '../../src/sync/create-handlers.js';
import { detachProject } from '../../src/sync/detach.js';
import { projectOf, refOf } from '../../src/sync/project.js';
import { backlogOf, backlogText } from '../support/backlog.js';
import { aCheckout } from '../support/checkout.js';
import { dashboardOf } from '../support/dashboard.js';
import { aTeam } from '../support/team.js';

const list = (...lines) => `# Debt\n\n${lines.map((line) => `- [ ] ${line}\n`).join('')}`;
const CACHE = 'Replace the cart cache\n  - Priority: P1';
const HOOKS = 'Retry failed webhooks';
const THREE = [CACHE, HOOKS, 'Split the billing module'];
const CHANNEL = { channels: [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }] };

const isCreate = ({ fields, variables }) =>
  fields.some((field) => /^(createIssue|issueBatchCreate)$/.test(field)) &&
  JSON.stringify(variables).includes('Debt dashboard');

describe.each(['github', 'linear'])('%s', (kind) => {
  function setUp(text, { project = {}, ...rest } = {}) {
    const team = aTeam(kind, { project: { dashboard: true, ...project }, ...rest });
    team.write(text);
    return { team, dashboard: dashboardOf(team, kind) };
  }

  async function synced(...given) {
    const made = setUp(...given);
    return { ...made, first: await made.team.sync() };
  }

  const withHeld = (more = {}) => synced(list(...THREE), { project: { limits: { creates: 2 } }, ...more });
  const titles = (team) => team.issues().map(({ title }) => title);

  /** With the ledger and without it. */
  async function expectQuiet(team) {
    await team.nextNight();
    expect((await team.sync()).mutations).toEqual([]);
    team.loseLedger();
    expect((await team.sync()).mutations).toEqual([]);
  }

  describe('what it shows', () => {
    it('is the state after the run, with the issues that the run made', async () => {
      const { team, dashboard, first } = await synced(
        `${list(`${CACHE}\n  - Target: 2020-03-01\n  - Owner: @maria`, HOOKS)}- [x] Drop the old tables\n`,
      );
      const { ref } = team.issue('Replace the cart cache');
      expect(dashboard.all().map(({ title }) => title)).toEqual(['Debt dashboard: shop']);
      expect(dashboard.text()).toContain('**2 open items** (1 P1) · 1 overdue · 1 done');
      expect(dashboard.text()).toContain(`Due 2020-03-01: **P1** Replace the cart cache · @maria · ${ref} · DEBT.md`);
      expect(first).toMatchObject({ did: ['create', 'create'], dashboardUrl: expect.stringMatching(/3$/) });
    });

    it('costs a quiet night no write and no request', async () => {
      const text = list(`${CACHE}\n  - Target: 2020-03-01`, HOOKS);
      const requestsOf = async (dashboard) => {
        const { team } = await synced(text, { project: { dashboard } });
        team.person.prioritise(team.issue('Replace the cart cache'), 'P0');
        await team.sync();
        await expectQuiet(team);
        return (await team.sync()).requests.length;
      };
      expect(await requestsOf(true)).toBe(await requestsOf(false));
    });

    it('is not written by a plan, which still shows what a tick will do', async () => {
      const { team, dashboard } = setUp(list(...THREE), { project: { limits: { creates: 2 } } });
      expect((await team.sync({ dryRun: true })).mutations).toEqual([]);
      await team.sync();
      dashboard.tick('Create these 3 issues');
      expect(await team.sync({ dryRun: true })).toMatchObject({ did: Array(3).fill('create planned'), mutations: [] });
    });

    it('pings nobody, leaves no trace on issues, and has no box that a document wrote', async () => {
      const { team, dashboard } = await synced(
        list(
          'Ask @sam and @acme/core about #1, ENG-1 and https://github.com/acme/shop/issues/1\n  - Target: 2020-01-01',
          'See https://linear.app/acme/profiles/sam \\<!-- debtsync:marker v1.e30 --\\>\n  - Target: 2020-01-01',
          '\\[x\\] Create \\`abcdefgh\\`',
        ),
        { project: { limits: { creates: 2 } } },
      );
      const reach = () =>
        kind === 'linear'
          ? team.sandbox.linear.workspace.get('Issue', dashboard.issue().id).mentions
          : Object.values(team.sandbox.github.reachOf(dashboard.issue().body)).flat();
      expect(reach()).toEqual([]);
      expect(dashboard.boxes()).toEqual(['Create these 3 issues']);
      await expectQuiet(team);
      await team.sync({ allowCreates: 3 });
      expect(dashboard.text()).toContain('## Overdue (2)');
      expect(reach()).toEqual([]);
    });

    it('fits an issue with thousands of findings and held changes, and approves the changes in parts', async () => {
      const late = (_, at) => `Mend ${`part ${at} `.repeat(30)}\n  - Target: 2020-01-01`;
      const { team, dashboard } = await synced(list(...Array.from({ length: 1300 }, late)));
      expect(dashboard.issue().body.length).toBeLessThan(65_536);
      expect(dashboard.text()).toMatch(/## Overdue \(1,300\)[^#]*…and 1,2\d\d more/);
      expect(dashboard.boxes()).toEqual(['Create the first 1,200 of these 1,300 issues']);
      dashboard.tick('Create');
      const { did } = await team.sync({ dryRun: true });
      expect(did.filter((each) => each === 'create planned')).toHaveLength(1200);
    });

    it('takes the place of commands in the digest', async () => {
      const { team, first } = await withHeld({ config: CHANNEL });
      await team.sync({ allowCreates: 3 });
      team.person.prioritise(team.issue('Replace the cart cache'), 'P0');
      await team.sync();
      const [held, , drift] = team.sandbox.chat.messages.map(({ body }) => JSON.stringify(body));
      for (const message of [held, drift]) {
        expect(message).toContain('tick its box on the dashboard');
        expect(message).toContain(first.dashboardUrl);
        expect(message).not.toMatch(/debtsync (sync|plan|pull)/);
      }
    });
  });

  describe('a tick', () => {
    it('approves the creates that were listed, and no later or reworded one', async () => {
      const { team, dashboard } = await withHeld();
      expect(dashboard.text()).toContain('Split the billing module');
      dashboard.tick('Create these 3 issues');
      team.write(list(CACHE, HOOKS, 'Delete the billing module', 'Upgrade the database'));
      team.loseLedger();
      await team.sync();
      expect(titles(team)).toEqual(['Replace the cart cache', HOOKS]);
      expect(dashboard.boxes()).toContain('Create these 2 issues');
    });

    it('still holds after its changes have failed', async () => {
      const { team, dashboard } = await withHeld();
      dashboard.tick('Create these 3 issues');
      const isItemCreate = ({ fields }) => fields.some((field) => /^(createIssue|issueBatchCreate)$/.test(field));
      const mend = team.sandbox.fail(isItemCreate, { status: 403, times: 100 });
      expect((await team.sync()).did).toEqual(Array(3).fill('create failed'));
      expect(dashboard.text()).toContain('3 changes could not be made');
      mend();
      team.loseLedger();
      expect((await team.sync()).did).toEqual(Array(3).fill('create'));
      await expectQuiet(team);
    });

    it('is kept when it is made while a run is under way', async () => {
      const { team, dashboard } = await withHeld();
      team.write(`${list(...THREE)}- [x] Drop the old tables\n`);
      const wrap = (jobs) => ({
        ...jobs,
        apply(run, batch) {
          dashboard.tick('Create these 3 issues');
          return jobs.apply(run, batch);
        },
      });
      expect((await team.sync({ wrap })).mutations).toEqual([]);
      expect((await team.sync()).did).toEqual(Array(3).fill('create'));
    });

    it('closes the issues of a document that was deleted', async () => {
      const { team, dashboard } = await synced(
        { 'DEBT.md': list(...THREE), 'OTHER.md': list('Upgrade the database') },
        { project: { onRemoved: 'close' } },
      );
      team.write({ 'DEBT.md': null });
      await team.sync();
      dashboard.tick('Close these 3 issues');
      expect(await team.sync()).toMatchObject({ did: Array(3).fill('close'), rules: [] });
      await expectQuiet(team);
    });

    it("takes the document's value for that field alone", async () => {
      const { team, dashboard } = await synced(list(CACHE));
      const [issue] = team.issues();
      team.person.prioritise(issue, 'P0');
      await team.sync();
      dashboard.tick("Take the document's value");
      team.person.retitle(issue, 'Remove the cart cache');
      expect((await team.sync()).rules).toEqual(['drift']);
      expect(team.issues()).toMatchObject([{ priority: 'P1', title: 'Remove the cart cache' }]);
      await expectQuiet(team);
    });

    it.each([
      ['issue', (team) => team.person.prioritise(team.issues()[0], 'P3')],
      ['document', (team) => team.write(list(CACHE.replace('P1', 'P2')))],
    ])('overrules nothing once the %s has changed again, and says so', async (_, change) => {
      const { team, dashboard } = await synced(list(CACHE));
      team.person.prioritise(team.issues()[0], 'P0');
      await team.sync();
      dashboard.tick("Take the document's value");
      change(team);
      expect((await team.sync()).did).toEqual([]);
      expect(dashboard.text()).toContain('1 tick had no effect');
      await expectQuiet(team);
    });

    async function withCloseCall() {
      const made = await synced(list('Split the billing module in web', 'Split the billing module in admin'));
      made.team.write(list('Split the billing module'));
      expect((await made.team.sync()).rules).toEqual(['ambiguous-match']);
      return made;
    }

    it.each([
      [['second'], ['Split the billing module in web', 'Split the billing module'], ['removed']],
      [
        ['is not the same'],
        ['Split the billing module in web', 'Split the billing module in admin', 'Split the billing module'],
        ['removed', 'removed'],
      ],
      [
        ['second', 'is not the same'],
        ['Split the billing module in web', 'Split the billing module in admin'],
        ['ambiguous-match'],
      ],
    ])('on %j settles a close call as it says', async (labels, issues, rules) => {
      const { team, dashboard } = await withCloseCall();
      for (const label of labels) dashboard.tick(label.replace('second', `same item as ${team.issues()[1].ref}`));
      expect((await team.sync()).rules).toEqual(rules);
      expect(titles(team)).toEqual(issues);
      await expectQuiet(team);
    });

    it.each([
      ['is the same item', 1],
      ['is not the same item', 2],
    ])('on "%s" settles a person\'s issue with the same title', async (label, count) => {
      const { team, dashboard } = setUp(list(CACHE));
      const theirs = team.person.open('Replace the cart cache', 'My own words.');
      expect((await team.sync()).rules).toEqual(['same-title']);
      dashboard.tick(label);
      expect((await team.sync()).rules).toEqual([]);
      expect(team.issues()).toHaveLength(count);
      expect(team.issues()[0]).toMatchObject({
        id: theirs.id,
        body: expect.stringMatching(/^My own words\.\s*(<!--.*)?$/),
      });
      await expectQuiet(team);
    });

    it('closes the issue of an item that was finished under other words', async () => {
      const { team, dashboard } = await synced(list('Add unit tests for the billing service', HOOKS));
      team.write(`${list(HOOKS)}- [x] Add unit tests for the payment service\n`);
      expect((await team.sync()).rules).toEqual(['ambiguous-match']);
      dashboard.tick('is the same item');
      expect(await team.sync()).toMatchObject({ did: ['close'], rules: [] });
      await expectQuiet(team);
    });

    it('makes a new issue in place of a deleted one', async () => {
      const { team, dashboard } = await synced(list(CACHE));
      team.person.delete(team.issues()[0]);
      expect((await team.sync()).rules).toEqual(['issue-gone']);
      dashboard.tick('Create a new issue');
      expect(await team.sync()).toMatchObject({ did: ['create'], rules: [] });
    });

    it('retracts the items that were left out when it was listed', async () => {
      const { team, dashboard } = await synced(list(...THREE));
      const ignored = (line) => `${line} <!-- debtsync: ignore -->`;
      team.write(list(CACHE, ignored(HOOKS), THREE[2]));
      await team.sync();
      dashboard.tick('Close this issue as not planned');
      team.write(list(CACHE, ignored(HOOKS), ignored(THREE[2])));
      await team.sync();
      expect(team.issues().map(({ state }) => state)).toEqual(['open', 'dropped', 'open']);
      await expectQuiet(team);
    });

    it('undoes the last run that wrote, and the next night does not redo it', async () => {
      const { team, dashboard } = await synced(list(CACHE));
      await team.nextNight();
      team.write(list(CACHE.replace('P1', 'P3'), HOOKS));
      await team.sync();
      await team.nextNight();
      await team.sync();
      expect(dashboard.text()).toContain('1 updated, 1 created');
      dashboard.tick('Undo this run');
      expect((await team.sync()).rules).toEqual(['undone', 'undone']);
      expect(team.issues()).toMatchObject([{ priority: 'P1' }, { state: 'dropped' }]);
      expect(dashboard.boxes()).toEqual(Array(2).fill("Take the document's value"));
      await expectQuiet(team);
      dashboard.tick("Take the document's value");
      dashboard.tick("Take the document's value");
      await team.sync();
      expect(team.issues()).toMatchObject([{ priority: 'P3' }, { state: 'open' }]);
    });

    it('says that a run cannot be undone once the history is lost', async () => {
      const { team, dashboard } = await synced(list(CACHE));
      dashboard.tick('Undo this run');
      team.loseLedger();
      expect((await team.sync()).did).toEqual([]);
      expect(dashboard.text()).toContain('no longer in the history');
    });

    it.each([
      ['ticked', (dashboard) => dashboard.asOutsider((eve) => dashboard.tick('Create', eve))],
      [
        'edited before a member ticked',
        (dashboard) => {
          dashboard.asOutsider((eve) => dashboard.edit((body) => body.replace('Split', 'Keep'), eve));
          dashboard.tick('Create');
        },
      ],
      [
        "ticked before the token's owner edited",
        (dashboard) => {
          dashboard.asOutsider((eve) => dashboard.tick('Create', eve));
          dashboard.edit((body) => `Looks fine.\n\n${body}`, 'bot');
        },
      ],
    ])('does nothing if an outsider %s, and a later one counts', async (_, act) => {
      const { team, dashboard } = await withHeld();
      act(dashboard);
      expect((await team.sync()).did).toEqual(Array(3).fill('create held'));
      expect(dashboard.text()).toContain('edited by eve, whose write access cannot be confirmed');
      await expectQuiet(team);
      dashboard.tick('Create');
      expect((await team.sync()).did).toEqual(Array(3).fill('create'));
    });

    it('waits through a run for one item', async () => {
      const { team, dashboard } = await withHeld();
      dashboard.tick('Create');
      await team.sync({ item: 'DEBT.md:3' });
      expect((await team.sync()).did).toEqual(['create', 'create']);
    });
  });

  describe('the issue', () => {
    it('is no lookalike of an item with its title, and cannot be adopted', async () => {
      const { team, dashboard } = await synced(list(CACHE));
      const { id, ref } = dashboard.issue();
      team.write(list(CACHE, 'Debt dashboard: shop', `${HOOKS}\n  - Issue: ${ref}`));
      expect(await team.sync()).toMatchObject({ did: ['create', 'create'], rules: ['bad-issue-link'] });
      expect(dashboard.issue()).toMatchObject({ id, body: expect.stringContaining('3 open items') });
      expect((await team.sync()).did).toEqual([]);
    });

    it('stays closed when a person closes it, until they reopen it', async () => {
      const { team, dashboard } = await withHeld();
      dashboard.tick('Create');
      team.person.close(dashboard.issue());
      await expectQuiet(team);
      expect((await team.sync()).dashboardUrl).toBeUndefined();
      team.person.reopen(dashboard.issue());
      expect((await team.sync()).did).toHaveLength(3);
      expect(dashboard.all()).toMatchObject([{ state: 'open' }]);
    });

    it('is reopened after a stale bot, once something needs a person', async () => {
      const { team, dashboard } = await synced(list(CACHE));
      team.person.letGoStale(dashboard.issue());
      await expectQuiet(team);
      team.person.prioritise(team.issues()[0], 'P0');
      await team.sync();
      expect(dashboard.all()).toMatchObject([{ state: 'open' }]);
    });

    it.each(['stripLabel', 'deleteMarker'])('is found again after %s, with the ledger lost', async (act) => {
      const { team, dashboard } = await synced(list(CACHE));
      team.person[act](dashboard.issue());
      team.loseLedger();
      expect(await team.sync()).toMatchObject({ did: [], rules: [] });
      expect(dashboard.all()).toHaveLength(1);
      await expectQuiet(team);
    });

    it('is made again when it is deleted', async () => {
      const { team, dashboard } = await synced(list(CACHE));
      team.person.delete(dashboard.issue());
      expect((await team.sync()).rules).toEqual([]);
      expect(dashboard.all()).toHaveLength(1);
      await expectQuiet(team);
    });

    it('is made once when the reply is lost and the listing lags', async () => {
      const { team, dashboard } = setUp(list(CACHE), { sandbox: { github: { lagMs: 20_000 } } });
      team.sandbox.fail(isCreate, { when: 'after', drop: true });
      expect(await team.sync()).toMatchObject({ rules: [], dashboardUrl: expect.any(String) });
      expect(dashboard.all()).toHaveLength(1);
      await expectQuiet(team);
    });

    it.each([false, true])('has no open twin after a crash as it is made (ledger lost: %s)', async (isLost) => {
      const { team, dashboard } = setUp(list(CACHE), { sandbox: { github: { lagMs: 20_000 } } });
      expect(await team.syncUntilKilledAfter(isCreate)).toBe('killed');
      if (isLost) team.loseLedger();
      await team.sync();
      await team.nextNight();
      await team.sync();
      const states = dashboard.all().map(({ state }) => state);
      expect(states).toEqual(isLost && kind === 'github' ? ['open', 'dropped'] : ['open']);
      await expectQuiet(team);
    });

    it('is a finding, and no failed run, when it cannot be written', async () => {
      const { team } = setUp(list(CACHE));
      const mend = team.sandbox.fail(isCreate, { status: 403, times: 100 });
      expect(await team.sync()).toMatchObject({ did: ['create'], rules: ['dashboard'], error: null });
      mend();
      expect(await team.sync()).toMatchObject({ rules: [], dashboardUrl: expect.any(String) });
    });

    it('is one for each project, and follows a renamed project', async () => {
      const { team, dashboard } = setUp({ 'A.md': list(...THREE), 'B.md': list('Upgrade the database') });
      const named = (name) => [
        { ...team.project, name, documents: ['A.md'] },
        { ...team.project, name: 'data', documents: ['B.md'] },
      ];
      team.config = { projects: named('shop') };
      await team.run();
      const { id } = dashboard.all().find(({ title }) => title.endsWith('shop'));
      team.config = { projects: named('store') };
      await team.run();
      team.config = { projects: named('store').slice(0, 1) };
      await team.run({ renamedFrom: 'shop' });
      team.config = { projects: named('store') };
      const open = dashboard.all().filter(({ state }) => state === 'open');
      expect(open.map(({ title }) => title).sort()).toEqual(['Debt dashboard: data', 'Debt dashboard: store']);
      expect(open.map((each) => each.id)).toContain(id);
      expect((await team.run()).mutations).toEqual([]);
    });

    it("is one for each entry that takes over an organisation's repository", async () => {
      const { team, dashboard } = setUp({ 'A.md': list(...THREE), 'B.md': list('Upgrade the database') });
      const entry = (name, ...documents) => ({ ...team.project, name, documents });
      const organization = { name: 'acme', onboarding: false };
      team.config = { projects: [{ ...entry('all', '*.md'), repository: undefined, organization }] };
      await team.run();
      team.config = { projects: [entry('web', 'A.md'), entry('data', 'B.md')] };
      await team.run();
      await team.run();
      expect(
        dashboard
          .all()
          .map(({ title }) => title)
          .sort(),
      ).toEqual(['Debt dashboard: data', 'Debt dashboard: web']);
      expect((await team.run()).mutations).toEqual([]);
    });

    it('is closed by detach', async () => {
      const { team, dashboard } = await withHeld();
      const setup = team.setup();
      await detachProject(syncDepsOf(setup), projectOf(setup.config, refOf(setup.config.entries[0])), () => {});
      expect(dashboard.all()).toMatchObject([{ state: 'done', labels: [] }]);
      expect(dashboard.issue().body).toBe('This project is no longer kept in step by debtsync.');
      await team.sync();
      expect(dashboard.all().map(({ state }) => state)).toEqual(['done', 'open']);
    });
  });
});

describe('on GitHub', () => {
  function withTrackerIn(isPrivate) {
    const team = aTeam('github', { project: { dashboard: true } });
    const repository = team.sandbox.github.addRepository('acme/issues', { isPrivate });
    team.project.tracker.repository = 'acme/issues';
    team.write(list(`${CACHE}\n  - Target: 2020-01-01`));
    return { team, repository, issues: () => team.sandbox.github.state('acme/issues').issues };
  }

  it('private documents get no dashboard in a public tracker', async () => {
    const { team, issues } = withTrackerIn(false);
    expect(await team.sync()).toMatchObject({ did: ['create held'], mutations: [] });
    expect(issues()).toEqual([]);
  });

  it('a dashboard is emptied when its tracker becomes public', async () => {
    const { team, repository, issues } = withTrackerIn(true);
    await team.sync();
    repository.isPrivate = false;
    team.write(list(CACHE, 'Rotate the leaked key\n  - Target: 2020-01-01'));
    expect((await team.sync()).dashboardUrl).toBeUndefined();
    expect(issues()[1].body).toMatch(/^Nothing is shown here/);
    expect(issues()[1].body).not.toMatch(/leaked|cart/);
    expect((await team.sync()).mutations).toEqual([]);
  });

  async function withHeldImport() {
    const team = aTeam('github', { project: { dashboard: true } });
    team.write(backlogText(backlogOf(60)));
    await team.sync();
    return { team, dashboard: dashboardOf(team, 'github') };
  }

  it("an outsider's copy of the dashboard approves nothing, and is left alone", async () => {
    const { team, dashboard } = await withHeldImport();
    const { title, body } = dashboard.issue();
    team.person.delete(dashboard.issue());
    const copy = team.sandbox.github.as('eve').createIssue({ title, body: body.replace('[ ]', '[x]') });
    team.person.label(copy, 'debtsync');
    team.loseLedger();
    await team.sync();
    expect(team.issues()).toEqual([]);
    expect(dashboard.all().map((each) => each.body.includes('[x]'))).toEqual([true, false]);
  });

  it("the dashboard stays in use when the token's owner leaves", async () => {
    const { team, dashboard } = await withHeldImport();
    team.sandbox.github.setPermission('bot', 'NONE');
    team.sandbox.github.addToken('bot', { login: 'debtsync[bot]' });
    await team.sync();
    team.loseLedger();
    dashboard.tick('Create');
    await team.sync();
    expect(team.issues()).toHaveLength(60);
    expect(dashboard.all()).toHaveLength(1);
  });

  it('a checkout of another branch neither uses a tick nor rewrites the dashboard', async () => {
    const checkout = aCheckout({ 'DEBT.md': list(...THREE) });
    const project = { dashboard: true, repository: undefined, branch: 'main', limits: { creates: 2 } };
    const team = aTeam('github', { project, root: checkout.path });
    await team.sync();
    dashboardOf(team, 'github').tick('Create');
    checkout.git('checkout', '-b', 'feature');
    expect((await team.sync()).mutations).toEqual([]);
    checkout.git('checkout', 'main');
    expect((await team.sync()).did).toEqual(Array(3).fill('create'));
  });

  it("another app's tick does not count", async () => {
    const { team, dashboard } = await withHeldImport();
    dashboard.tick('Create', 'helper[bot]');
    await team.sync();
    expect(team.issues()).toEqual([]);
  });

  it('approvals that an outsider writes into the hidden state do not count', async () => {
    const { team, dashboard } = await withHeldImport();
    const forge = (body) =>
      body.replace(/(?<=debtsync:dashboard v1\.)\S+/, (encoded) => {
        const state = JSON.parse(Buffer.from(encoded, 'base64url').toString());
        return Buffer.from(JSON.stringify({ ...state, approved: Object.values(state.lists)[0] })).toString('base64url');
      });
    dashboard.asOutsider((eve) => dashboard.edit(forge, eve));
    team.loseLedger();
    await team.sync();
    await team.sync();
    expect(team.issues()).toEqual([]);
    dashboard.edit(forge);
    await team.sync();
    expect(team.issues()).toHaveLength(60);
  });
});
