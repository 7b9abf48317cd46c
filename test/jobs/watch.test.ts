import { describe, expect, test } from 'vitest';
import { MemoryLeases } from '../../jobs/local/memory-leases.js';
import { projectLease } from '../../jobs/run/leases.js';
import { PUBLISHED_LIMITS } from '../sandbox/linear/index.js';
import { backlogOf, backlogText } from '../support/backlog.js';
import { makeFolder } from '../support/cli.js';
import { DOUBTFUL, dashboardOf } from '../support/dashboard.js';
import { anOrganization } from '../support/organization.js';
import { aTeam, TRACKERS } from '../support/team.js';
import { aWatch } from '../support/watch.js';

const CHANNELS = [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }];
const CART = '- [ ] Replace the cart cache\n';
const LOGS = '- [ ] Rotate the audit logs\n';
const NODE = '- [ ] Upgrade the payment library\n';
const ticked = (line) => line.replace('[ ]', '[x]');
const debt = (...lines) => `# Technical debt\n\n${lines.join('')}`;

/** A team that has had its nightly sync, and whose worker has polled once. */
async function watching(kind = 'github', { config = {}, project = {}, sandbox = {} } = {}) {
  const team = aTeam(kind, {
    config: { version: 2, watchSeconds: 60, channels: CHANNELS, ...config },
    project,
    sandbox,
  });
  team.write(debt(CART, LOGS));
  await team.sync();
  const watch = aWatch(team);
  expect((await watch.poll()).synced).toEqual([]);
  return { team, ...watch };
}

describe.each(TRACKERS)('%s', (kind) => {
  test('an idle poll makes two requests and starts no run', async () => {
    const { poll } = await watching(kind);
    expect(await poll()).toMatchObject({ synced: [], requests: [{ mutation: false }, { mutation: false }] });
  });

  test('a commit reaches the tracker at the next poll, and our writes start nothing more', async () => {
    const { team, poll } = await watching(kind);
    team.write(debt(ticked(CART), '- [ ] Rotate the audit logs\n  - Owner: @sam\n  - Priority: P1\n', NODE));
    expect((await poll()).did.sort((a, b) => a.localeCompare(b))).toEqual(['close', 'create', 'update']);
    expect(team.issue('Replace the cart cache').state).toBe('done');
    expect([(await poll()).synced, (await poll()).requests.length]).toEqual([[], 2]);
  });

  test('a commit of code and a comment start no run', async () => {
    const { team, poll } = await watching(kind);
    team.write({ 'src/cart.ts': 'export {};' });
    team.person.comment(team.issue('Replace the cart cache'), 'On it.');
    expect((await poll()).synced).toEqual([]);
    expect((await poll()).requests).toHaveLength(2);
  });

  test('an issue that a person closes shows on the dashboard as drift', async () => {
    const { team, poll } = await watching(kind);
    team.person.close(team.issue('Replace the cart cache'));
    expect((await poll()).projects[0].findings).toMatchObject([{ rule: 'drift' }]);
    expect(dashboardOf(team, kind).text()).toContain('Replace the cart cache');
    expect((await poll()).synced).toEqual([]);
  });

  test('a tick on the dashboard is acted on at the next poll', async () => {
    const { team, poll } = await watching(kind);
    team.write({ 'NOTES.md': DOUBTFUL.text });
    expect((await poll()).did).toEqual([]);
    dashboardOf(team, kind).tick(DOUBTFUL.yes);
    expect((await poll()).did).toEqual(['create', 'create', 'create']);
    expect((await poll()).synced).toEqual([]);
  });

  test('an issue that is offered for the document starts a run', async () => {
    const { team, poll } = await watching(kind);
    team.person.label(team.person.open('Drop the old exporter'), 'add-to-debt');
    expect((await poll()).synced).toEqual(['shop']);
  });

  test("a person's edit during our run is not taken for our own", async () => {
    const { team, poll } = await watching(kind);
    team.write(debt(CART, LOGS, NODE));
    const create = kind === 'linear' ? ({ mutation }) => mutation : 'createIssue';
    team.sandbox.before(create, () => team.person.close(team.issue('Rotate the audit logs')));
    expect((await poll()).did).toEqual(['create']);
    expect((await poll()).projects[0].findings).toMatchObject([{ rule: 'drift' }]);
  });
});

test('a burst of commits is one run', async () => {
  const { team, poll } = await watching();
  team.write(debt(CART, LOGS, '- [ ] Upgrade\n'));
  team.write(debt(CART, LOGS, NODE));
  team.write(debt(ticked(CART), LOGS, NODE));
  expect(await poll()).toMatchObject({ synced: ['shop'], did: expect.toSatisfy((did) => did.length === 2) });
});

test('a new issue that the listing does not show yet starts no second run', async () => {
  const { team, poll } = await watching('github', {
    config: { watchSeconds: 5 },
    sandbox: { github: { lagMs: 20_000 } },
  });
  team.write(debt(CART, LOGS, NODE));
  expect((await poll()).did).toEqual(['create']);
  for (let polls = 0; polls < 6; polls++) expect((await poll()).synced).toEqual([]);
});

test("one project's writes do not start another that shares its tracker", async () => {
  const team = aTeam('github');
  const projects = ['web', 'api'].map((name) => ({ ...team.project, name, documents: [`${name}/DEBT.md`] }));
  team.config = { version: 2, watchSeconds: 60, projects };
  team.write({ 'web/DEBT.md': debt(CART), 'api/DEBT.md': debt(LOGS) });
  await team.run();
  const { poll } = aWatch(team);
  team.write({ 'web/DEBT.md': debt(ticked(CART), NODE) });
  expect([(await poll()).synced, (await poll()).synced]).toEqual([['web'], []]);
});

test('documents on disk are watched too', async ({ onTestFinished }) => {
  const folder = makeFolder({ 'DEBT.md': debt(CART) });
  onTestFinished(folder.remove);
  const team = aTeam('linear', { root: folder.path, project: { repository: undefined }, config: { watchSeconds: 60 } });
  await team.sync();
  const { poll } = aWatch(team);
  expect((await poll()).synced).toEqual([]);
  folder.write('DEBT.md', debt(ticked(CART)));
  expect((await poll()).did).toEqual(['close']);
});

test('starting the worker syncs nothing that was never synced, until it changes', async () => {
  const team = aTeam('github', { config: { watchSeconds: 60 } });
  team.write(debt(CART));
  const { poll } = aWatch(team);
  expect([(await poll()).synced, (await poll()).synced]).toEqual([[], []]);
  team.write(debt(CART, LOGS));
  expect((await poll()).did).toEqual(['create', 'create']);
});

describe('the digest', () => {
  const told = (team) => team.sandbox.chat.messages.splice(0).map(({ body }) => JSON.stringify(body));

  test('is not sent, and the next one says what was done', async () => {
    const { team, poll } = await watching('github', { project: { onRemoved: 'close' } });
    told(team);
    const [exporter, index] = ['- [ ] Drop the old exporter\n', '- [ ] Index the orders table\n'];
    const reworded = '- [ ] Replace the cart cache soon\n';
    for (const lines of [
      [reworded, LOGS, NODE, exporter, index],
      [ticked(LOGS), NODE, ticked(exporter), index],
      [ticked(LOGS), NODE, ticked(exporter)],
    ]) {
      team.write(debt(...lines));
      expect((await poll()).did).not.toEqual([]);
    }
    expect(told(team)).toEqual([]);

    await team.nextNight();
    expect((await team.sync()).did).toEqual([]);
    const [digest] = told(team);
    expect(digest).toContain('4 paid off');
    for (const title of ['cart cache soon', 'audit logs', 'payment library', 'old exporter', 'orders table']) {
      expect(digest).toContain(title);
    }
    await team.nextNight();
    await team.sync();
    expect(told(team)).toEqual([]);
  });

  const undo = (team) => dashboardOf(team, 'github').tick('Undo this run');
  test.each([
    ['the item is unticked and removed', 'flag', [debt(ticked(CART), LOGS), debt(CART, LOGS), debt(LOGS)]],
    ['the run is undone', 'close', [debt(LOGS), undo]],
    [
      'the item comes back, and is reworded',
      'close',
      [debt(LOGS), debt(CART, LOGS), debt('- [ ] Replace the cart cache soon\n', LOGS)],
    ],
  ])('calls nothing paid off whose issue is open again because %s', async (_, onRemoved, steps) => {
    const { team, poll } = await watching('github', { project: { onRemoved } });
    for (const step of steps) {
      if (step === undo) undo(team);
      else team.write(step);
      await poll();
    }
    await team.sync();
    expect(team.issues().map(({ state }) => state)).toEqual(['open', 'open']);
    expect(told(team).join()).not.toMatch(/paid off/i);
  });

  test('tells of a tick once, although its close lands only later', async () => {
    const { team, poll } = await watching();
    team.write(debt(ticked(CART), LOGS));
    team.sandbox.fail(({ mutation }) => mutation, { times: Infinity });
    await team.sync();
    expect(told(team).join()).toContain('Paid off');
    team.sandbox.clearFaults();
    team.write(debt(ticked(CART), LOGS, NODE));
    expect((await poll()).did).toContain('close');
    await team.sync();
    expect(told(team).join()).not.toMatch(/paid off/i);
  });

  test('keeps a close that was made during the scheduled run for the next', async () => {
    const { team, poll } = await watching('github', { project: { onRemoved: 'close' } });
    const plan = (work) => async (run, project) => {
      const planned = await work.plan(run, project);
      team.write(debt(LOGS));
      expect((await poll()).did).toEqual(['close']);
      return planned;
    };
    await team.sync({ wrap: (work) => ({ ...work, plan: plan(work) }) });
    await team.sync();
    expect(told(team).at(-1)).toMatch(/Paid off.*cart cache/);
  });
});

test('a commit that an undo puts off is synced at the next poll', async () => {
  const { team, poll } = await watching();
  team.write(debt(ticked(CART), LOGS));
  await poll();
  dashboardOf(team, 'github').tick('Undo this run');
  team.write(debt(ticked(CART), LOGS, NODE));
  expect([(await poll()).did, (await poll()).did, (await poll()).synced]).toEqual([['reopen'], ['create'], []]);
});

test('a large import is paused when it overdraws the budget, and taken up again', async () => {
  const { team, poll } = await watching('github', { project: { limits: { creates: 200 } } });
  team.sandbox.github.settings.rateLimits = { pointsPerHour: 200, createsPerMinute: 1000 };
  team.write(backlogText(backlogOf(80)));
  await poll();
  expect(team.issues()).toHaveLength(52);
  await team.clock.sleep(3_600_000);
  await poll();
  expect(team.issues()).toHaveLength(82);
});

describe('among many repositories', () => {
  async function watched(config = {}) {
    const names = Array.from({ length: 60 }, (_, at) => `service-${at}`);
    const repositories = Object.fromEntries(names.map((name) => [name, { 'README.md': name }]));
    const options = { organization: { onboarding: false }, project: { dashboard: false } };
    const { team, maria, state } = anOrganization(repositories, {
      ...options,
      config: { watchSeconds: 600, ...config },
    });
    const { poll } = aWatch(team);
    await poll();
    return { names, maria, state, poll };
  }

  test('fifty that are always busy hold up no other', async () => {
    const { names, maria, poll } = await watched();
    maria('service-55').commit({ 'DEBT.md': debt(CART) });
    const did = [];
    for (const round of ['one', 'two']) {
      for (const name of names.slice(0, 50)) maria(name).commit({ 'index.ts': round });
      did.push(...(await poll()).did);
    }
    expect(did).toEqual(['create']);
  });

  test("the day's runs share the limit on creates", async () => {
    const { names, maria, state, poll } = await watched({ limits: { creates: 55 } });
    for (const name of names) maria(name).commit({ 'DEBT.md': debt(CART) });
    for (let polls = 0; polls < 8; polls++) await poll();
    expect(names.flatMap((name) => state(name).issues)).toHaveLength(55);
  });
});

describe('replicas', () => {
  test('one polls, and another takes over with what changed meanwhile', async () => {
    const { team } = await watching();
    const leases = new MemoryLeases();
    const [first, second] = [aWatch(team, { leases }), aWatch(team, { leases })];
    expect([(await first.poll()).requests.length, (await second.poll()).requests.length]).toEqual([2, 0]);
    await first.watcher.stop();
    team.write(debt(ticked(CART), LOGS));
    expect((await second.poll()).did).toEqual(['close']);
  });

  test('a project that a run holds is compared once it is free', async () => {
    const { team, poll, runtime } = await watching();
    const lease = await runtime.leases.take(projectLease('shop'));
    team.write(debt(ticked(CART), LOGS));
    expect((await poll()).synced).toEqual([]);
    await lease.release();
    expect((await poll()).did).toEqual(['close']);
  });
});

describe('failures', () => {
  test('an outage is logged once, and the change arrives after it', async () => {
    const { team, poll, warnings } = await watching();
    team.write(debt(ticked(CART), LOGS));
    team.sandbox.fail('github', { times: Infinity });
    for (let polls = 0; polls < 10; polls++) await poll();
    expect(warnings).toEqual([expect.stringMatching(/^Watching: .*502/)]);
    team.sandbox.clearFaults();
    expect((await poll()).did).toEqual(['close']);
  });

  test('a token that is refused for a moment loses no change', async () => {
    const { team, poll } = await watching();
    team.write(debt(ticked(CART), LOGS));
    team.sandbox.fail('Head', { status: 401 });
    expect([(await poll()).did, (await poll()).did]).toEqual([[], ['close']]);
  });

  test('a run that keeps failing is tried four times, and then left to the schedule', async () => {
    const { team, poll } = await watching();
    team.write(debt(ticked(CART), LOGS));
    team.sandbox.fail(({ mutation }) => mutation, { times: Infinity });
    const runs = [];
    for (let polls = 0; polls < 30; polls++) runs.push(...(await poll()).did);
    expect(runs).toEqual(Array(4).fill('close failed'));
    team.sandbox.clearFaults();
    expect((await team.sync()).did).toEqual(['close']);
  });

  test("a mistake in a repository's own file shows on its dashboard, and so does its mending", async () => {
    const { team, poll } = await watching('github', { project: { repositoryConfig: true } });
    team.write({ 'debtsync.yaml': 'onRemoved: maybe\n' });
    await poll();
    expect(dashboardOf(team, 'github').text()).toContain('onRemoved');
    team.write({ 'debtsync.yaml': null });
    await poll();
    expect(dashboardOf(team, 'github').text()).not.toContain('onRemoved');
  });
});

describe.each(['github', 'linear'])('an organisation on %s', (kind) => {
  const names = Array.from({ length: 120 }, (_, at) => `service-${at}`);
  function organization({ watchSeconds = 60, sandbox = {} } = {}) {
    const repositories = Object.fromEntries(names.map((name) => [name, { 'README.md': name }]));
    return anOrganization(repositories, {
      kind,
      sandbox,
      organization: { onboarding: false },
      config: { watchSeconds },
    });
  }

  test('costs a request for fifty repositories and two more, and only the one that changed is synced', async () => {
    const { team, maria } = organization();
    const { poll } = aWatch(team);
    await poll();
    expect((await poll()).requests.length).toBeLessThanOrEqual(names.length / 50 + 2);
    maria('service-7').commit({ 'DEBT.md': debt(CART) });
    maria('service-8').commit({ 'index.ts': '' });
    expect(await poll()).toMatchObject({ synced: ['acme/service-7'], did: ['create'] });
  });

  test("slows down before it has used a quarter of an hour's allowance", async () => {
    const allowance = 300;
    const { team, maria } = organization({
      watchSeconds: 2,
      sandbox: { github: { rateLimits: { pointsPerHour: allowance } } },
    });
    team.sandbox.linear.limit({ ...PUBLISHED_LIMITS, requests: allowance });
    const { poll, warnings } = aWatch(team);
    const end = team.clock.now() + 3_600_000;
    while (team.clock.now() < end) await poll();
    const spent = (service, cost) =>
      team.sandbox.requests.filter((each) => each.service === service).reduce((sum, each) => sum + cost(each), 0);
    expect(spent('github', ({ cost }) => cost)).toSatisfy(
      (points) => points > allowance / 8 && points <= allowance / 4,
    );
    expect(spent('linear', () => 1)).toBeLessThanOrEqual(allowance / 4);
    expect(warnings).toEqual([expect.stringContaining('slowed down')]);

    maria('service-7').commit({ 'DEBT.md': debt(CART) });
    await team.clock.sleep(600_000);
    expect((await poll()).did).toEqual(['create']);
  });
});

test('a watch run opens no onboarding pull request, and syncs a repository once its own is merged', async () => {
  const acme = anOrganization({ web: { 'README.md': 'Web' } }, { config: { watchSeconds: 60 } });
  const { poll } = aWatch(acme.team);
  await poll();
  acme.maria('web').commit({ 'DEBT.md': debt(CART) });
  expect((await poll()).mutations).toEqual([]);
  await acme.run();
  acme.maria('web').mergePullRequest(acme.pullRequest('web').number);
  expect((await poll()).did).toEqual(['create']);
});
