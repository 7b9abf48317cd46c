import { expect, test } from 'vitest';
import { readStatus } from '../../../jobs/ops/status.js';
import { Runtime } from '../../../jobs/runtime.js';
import { scheduledEntries } from '../../../jobs/schedule/schedule.js';
import { Scheduler } from '../../../jobs/schedule/scheduler.js';
import { createHandlers } from '../../../src/sync/create-handlers.js';
import { selectProjects } from '../../../src/sync/selection.js';
import { checklist, DEBTS } from '../../support/documents.js';
import { aTeam } from '../../support/team.js';

function anOrganisation() {
  const team = aTeam('github', { project: { name: 'all', repository: undefined, organization: { name: 'acme' } } });
  team.project.tracker.repository = undefined;
  const { github } = team.sandbox;
  for (const name of ['acme/web', 'acme/api']) {
    github.addRepository(name);
    github.as('maria', name).commit({ 'DEBT.md': checklist([DEBTS.cache]) });
  }
  const setup = team.setup();
  const [runtime, handlers] = [new Runtime({ ...setup, options: setup.config.runtime }), createHandlers(setup)];
  const sync = async (projects) => {
    const { result } = await runtime.sync(handlers, { entries: ['all'], projects });
    return result.projects.map(({ name }) => name);
  };
  const issueCounts = () => ['acme/web', 'acme/api'].map((name) => github.state(name).issues.length);
  return { ...setup, runtime, handlers, sync, issueCounts };
}

test.each([
  [undefined, ['all', 'shop']],
  [['all'], ['all']],
  [['acme/Shop'], ['shop']],
  [
    ['ACME/web', 'shop'],
    ['ACME/web', 'shop'],
  ],
  [['other/web'], /has no project "other\/web"/],
  [[], /is empty/],
])('the projects %j select %s', (names, expected) => {
  const entries = [
    { name: 'all', organization: { name: 'acme' } },
    { name: 'shop', repository: 'acme/shop' },
  ];
  const select = () => selectProjects({ file: 'debtsync.yaml', entries }, names).names;
  if (expected instanceof RegExp) expect(select).toThrow(expected);
  else expect(select()).toEqual(expected);
});

test('one repository of an organisation runs alone, and the others are neither gone nor forgotten', async () => {
  const { runtime, sync, issueCounts } = anOrganisation();
  expect([await sync(['acme/WEB']), issueCounts()]).toEqual([['acme/web'], [1, 0]]);
  await sync();
  expect(await sync(['acme/web'])).toEqual(['acme/web']);
  expect((await runtime.history.projects()).map(({ name }) => name)).toEqual(['acme/api', 'acme/web']);
  await expect(sync(['acme/wbe'])).rejects.toThrow('No project is the repository acme/wbe');
});

test("a worker for one repository leaves its organisation's schedule to others", async () => {
  const { config, ledger, context, runtime, handlers, issueCounts } = anOrganisation();
  const entries = scheduledEntries(selectProjects(config, ['acme/api']));
  const scheduler = new Scheduler(runtime, handlers, { entries, today: null, runNow: true });
  await scheduler.check();
  await scheduler.idle();
  expect([issueCounts(), [...(await ledger.readTable('schedule')).keys()]]).toEqual([[0, 1], ['acme/api']]);
  const status = await readStatus(ledger, entries, context.clock.now());
  expect(status).toMatchObject({ projects: [{ name: 'acme/api' }], runs: [{ entries: ['all'] }] });
});
