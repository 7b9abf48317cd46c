import { describe, expect, test } from 'vitest';
import { checklist, DEBTS, manyDebts } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry } = DEBTS;
const channels = [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }];
const names = ({ projects }) => projects.map(({ name }) => name).sort();

/** `repositories` maps each name to its document, and `fields` to what else is true of it. */
function anOrganisation(kind, repositories, { organization = {}, fields = {}, config = {} } = {}) {
  const project = { name: 'all', repository: undefined, organization: { name: 'acme', ...organization } };
  const team = aTeam(kind, { project, config: { channels, ...config } });
  if (kind === 'github') team.project.tracker.repository = undefined;
  const { github } = team.sandbox;
  for (const [name, text] of Object.entries(repositories)) {
    github.addRepository(`acme/${name}`);
    github.as('maria', `acme/${name}`).commit(text === null ? { 'main.go': '' } : { 'DEBT.md': text });
    Object.assign(github.repository(`acme/${name}`), fields[name]);
  }
  return { team, github };
}

test('forks, archives, other names, other topics and repositories with no document are skipped', async () => {
  const text = checklist([cache]);
  const debt = { topics: ['debt'] };
  const { team, github } = anOrganisation(
    'github',
    { web: text, fork: text, old: text, 'tmp-1': text, docs: text, bare: null },
    {
      organization: { exclude: ['tmp-*'], topics: ['debt'] },
      fields: {
        web: debt,
        fork: { ...debt, isFork: true },
        old: { ...debt, isArchived: true },
        'tmp-1': debt,
        bare: debt,
      },
    },
  );
  expect(names(await team.run())).toEqual(['acme/web']);
  expect(github.state('acme/web').issues).toHaveLength(1);
});

describe.each(['github', 'board', 'linear'])('on %s', (kind) => {
  const issueCount = ({ team, github }, ...repositories) =>
    kind === 'github' ? repositories.flatMap((name) => github.state(name).issues).length : team.issues().length;

  test('repositories with the same items keep an issue each, through a rename and a lost ledger', async () => {
    const acme = anOrganisation(kind, { web: checklist([cache]), api: checklist([cache]) });
    await acme.team.run();
    acme.github.renameRepository('acme/web', 'storefront');
    const renamed = await acme.team.run();
    expect(names(renamed)).toEqual(['acme/api', 'acme/storefront']);
    expect(renamed.projects.flatMap(({ findings }) => findings)).toEqual([]);
    acme.team.loseLedger();
    expect((await acme.team.run()).mutations).toEqual([]);
    expect(issueCount(acme, 'acme/api', 'acme/storefront')).toBe(2);
  });
});

test('repositories go to the first entry that selects them, and so to different teams', async () => {
  const { team } = anOrganisation('linear', { 'ops-dns': checklist([cache]), web: checklist([retry]) });
  const ops = { ...team.project, name: 'ops', organization: { name: 'acme', include: ['ops-*'] } };
  team.config.projects = [{ ...ops, tracker: { ...ops.tracker, team: 'OPS' } }, team.project];
  await team.run();
  const issues = team.sandbox.state().linear.issues.map(({ identifier, title }) => [identifier, title]);
  expect(Object.fromEntries(issues)).toEqual({ 'OPS-1': cache.title, 'ENG-1': retry.title });
});

test('a repository that drops out of sight is reported for a week, and its issues stay', async () => {
  const { team, github } = anOrganisation('linear', { web: checklist([cache]), api: checklist([retry]) });
  await team.run();
  github.setPermission('bot', 'NONE', 'acme/web');
  const missed = await team.run();
  expect(missed.projects.at(-1)).toMatchObject({ name: 'acme/web', findings: [{ rule: 'repository-gone' }] });
  expect(JSON.stringify(team.sandbox.state().messages.at(-1))).toContain('acme/web');
  await team.nextNight(8);
  await team.run();
  expect(names(await team.run())).toEqual(['acme/api']);
  expect(team.issues().map(({ state }) => state)).toEqual(['open', 'open']);
});

test('a repository that loses its only document is braked, not forgotten', async () => {
  const { team, github } = anOrganisation('github', { web: checklist([cache]) });
  await team.run();
  github.as('maria', 'acme/web').commit({ 'DEBT.md': null });
  for (const _night of [1, 2]) expect((await team.sync()).rules).toContain('brake');
});

test('one broken project never stops the rest, and forty make one digest', async () => {
  const late = checklist([{ ...cache, fields: { Target: '2026-12-01' } }]);
  const repositories = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`app-${at}`, late]));
  const { team, github } = anOrganisation('github', repositories);
  team.sandbox.fail(({ variables }) => JSON.stringify({ variables }).includes('"app-7"'), { times: 1000 });
  const { projects } = await team.run();
  expect(projects.filter(({ error }) => error !== null)).toMatchObject([{ name: 'acme/app-7' }]);
  expect(Object.keys(repositories).flatMap((name) => github.state(`acme/${name}`).issues)).toHaveLength(39);
  expect(team.sandbox.state().messages).toHaveLength(1);
});

test('the limit on a whole run lets projects through night by night', async () => {
  const text = checklist(manyDebts(3));
  const { team } = anOrganisation('linear', { a: text, b: text, c: text }, { config: { limits: { creates: 7 } } });
  const first = await team.run();
  expect(team.issues()).toHaveLength(6);
  expect(first.projects.flatMap(({ findings }) => findings)).toMatchObject([
    { rule: 'brake', message: expect.stringContaining('--allow-creates 9') },
  ]);
  await team.run();
  expect(team.issues()).toHaveLength(9);
});

test("each project's day is that of its own time zone", async () => {
  const team = aTeam('github');
  team.write(checklist([{ ...cache, fields: { Target: '2026-12-24' } }]));
  const inZone = (timezone) => ({ ...team.project, name: timezone, timezone, tracker: null });
  team.config.projects = [inZone('Asia/Tokyo'), inZone('America/Los_Angeles')];
  const { projects } = await team.run();
  expect(projects.map(({ findings }) => findings.map(({ rule }) => rule))).toEqual([['overdue'], ['due-soon']]);
});
