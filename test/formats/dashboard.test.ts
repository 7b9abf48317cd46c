import { expect, test } from 'vitest';
import { decodeState } from '../../src/state/dashboard-state.js';
import { ProjectState } from '../../src/state/project-state.js';
import { dashboardOf } from '../support/dashboard.js';
import { aTeam } from '../support/team.js';
import version1 from './dashboard-version-1.json' with { type: 'json' };

// The sample is what a real run stored, and is never edited.
function heir(change = (body) => body) {
  const team = aTeam('github', { config: { version: 2 }, project: { limits: { creates: 3 } } });
  team.write(version1.document);
  for (const issue of version1.issues)
    team.sandbox.github.as('bot').createIssue({ ...issue, body: change(issue.body) });
  return { team, dashboard: dashboardOf(team, 'github') };
}

test('a box of a version 1 dashboard still approves what it listed', async () => {
  const { team, dashboard } = heir();
  dashboard.tick('Create these 4');
  expect((await team.sync()).did).toEqual(['create', 'create', 'create', 'create']);
  expect(dashboard.all()).toHaveLength(1);
});

test("the ledger's version 1 row still gives the dashboard's state", async () => {
  const { ledger } = heir().team;
  const [key, row] = version1.known;
  await ledger.write('dashboards', { [key]: row });
  const { state } = await new ProjectState(ledger, key).dashboard();
  expect(decodeState(state)).toMatchObject({ project: 'shop', lastRun: { summary: '3 created' } });
});

test('a dashboard of a later version stops its project', async () => {
  const { team } = heir((body) => body.replace('debtsync:dashboard v1.', 'debtsync:dashboard v2.'));
  expect(await team.sync()).toMatchObject({ error: expect.stringContaining('newer debtsync'), mutations: [] });
});
