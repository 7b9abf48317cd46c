import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { DOUBTFUL, dashboardOf, withTick } from '../support/dashboard.js';
import { anInstallation } from '../support/installation.js';
import { aTeam } from '../support/team.js';

const CONFIG = { version: 2 };
const titles = (team) => team.issues().map(({ title }) => title);

async function asked(kind, files = {}, project = {}) {
  const team = aTeam(kind, { config: CONFIG, project: { documents: ['notes.md'], ...project } });
  team.write({ 'notes.md': DOUBTFUL.text, ...files });
  expect(await team.sync()).toMatchObject({ did: [], rules: ['open-questions'] });
  return { team, dashboard: dashboardOf(team, kind) };
}

describe.each(['github', 'linear'])('%s: an answer on the dashboard', (kind) => {
  it('takes effect at once, and holds with the ledger lost and the dashboard closed', async () => {
    const { team, dashboard } = await asked(kind);
    dashboard.tick(DOUBTFUL.yes);
    team.loseLedger();
    expect((await team.sync()).rules).toEqual([]);
    expect(titles(team)).toEqual(DOUBTFUL.titles);
    team.loseLedger();
    expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });

    team.person.close(dashboard.issue());
    team.write({ 'notes.md': `${DOUBTFUL.text}- Search is slow on Mondays\n` });
    expect(await team.sync()).toMatchObject({ did: ['create'], rules: [] });
  });

  it('can be that these are not items, and can be taken back', async () => {
    const { team, dashboard } = await asked(kind);
    dashboard.tick('These are not items');
    expect(await team.sync()).toMatchObject({ did: [], items: [] });
    expect(dashboard.boxes()).toEqual(['Forget this answer, and ask again']);
    dashboard.tick('Forget this answer');
    expect((await team.sync()).rules).toEqual(['open-questions']);
  });

  it('survives a mistake in the repository’s file, which the dashboard shows until it is corrected', async () => {
    const { team, dashboard } = await asked(kind);
    dashboard.tick(DOUBTFUL.yes);
    team.write({ 'debtsync.yaml': 'minPriority: P1\nonRemoved: @maria\n' });
    const { error } = await team.sync();
    expect(error).toMatch(/^debtsync\.yaml:2: /);
    expect(dashboard.text()).toContain('## Not synced');
    expect(dashboard.text()).toContain('debtsync.yaml:2: ');
    team.loseLedger();
    expect(await team.sync()).toMatchObject({ error, mutations: [] });

    team.write({ 'debtsync.yaml': 'onRemoved: close\n' });
    await team.sync();
    expect(titles(team)).toEqual(DOUBTFUL.titles);
    expect(dashboard.text()).not.toContain('Not synced');
  });
});

it.each([
  ['is edited', { 'debtsync.yaml': '# Ours\nonRemoved: close\n' }, /^# Ours\nonRemoved: close\n/],
  ['is added', {}, /^# How debtsync reads/],
])(
  "through write-back, the repository's file %s, and the dashboard then lets the answer go",
  async (_, files, start) => {
    const { team, dashboard } = await asked('github', files, { writeBack: true });
    dashboard.tick(DOUBTFUL.yes);
    await team.sync();
    const [{ number, files: offered }] = team.sandbox.github.state().pullRequests;
    expect(offered['debtsync.yaml']).toMatch(start);
    expect(parse(offered['debtsync.yaml']).documents).toEqual([{ path: 'notes.md', answers: DOUBTFUL.answers }]);
    expect((await team.sync()).mutations).toEqual([]);

    team.sandbox.github.as('maria').mergePullRequest(number);
    expect(await team.sync()).toMatchObject({ did: [], rules: [], pullRequestUrl: null });
    expect(dashboard.text()).not.toContain('## Answers');
  },
);

it('pull stores the answers of two projects in their one configuration file', async () => {
  const shop = await anInstallation('github', { 'A.md': DOUBTFUL.text, 'B.md': DOUBTFUL.text }, { config: CONFIG });
  const config = parse(shop.read('debtsync.yaml'));
  const projects = ['A', 'B'].map((name) => ({ ...config.projects[0], name, documents: [`${name}.md`] }));
  shop.write('debtsync.yaml', stringify({ ...config, projects }, { aliasDuplicateObjects: false }));
  await shop.run('sync');
  const dashboard = dashboardOf(shop, 'github');
  for (const issue of dashboard.all()) dashboard.edit((body) => withTick(body, DOUBTFUL.yes), 'maria', issue);

  expect(await shop.run('pull')).toMatchObject({ code: 0, mutations: [] });
  expect(parse(shop.read('debtsync.yaml')).projects.map(({ documents }) => documents)).toEqual(
    ['A.md', 'B.md'].map((path) => [{ path, answers: DOUBTFUL.answers }]),
  );
  expect((await shop.run('pull')).stdout).toContain('Nothing to pull.');
});
