import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { decodeMarker, encodeMarker } from '../../src/trackers/marker-format.js';
import { aCheckout } from '../support/checkout.js';
import { checklist, DEBTS } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry, index, mailer } = DEBTS;
const numbered = (...items) => checklist(items.map((item, at) => ({ ...item, id: `TD-${at + 1}` })));
const ORIGIN = 'https://github.com/acme/shop.git';
const didIn = ({ projects }) => projects.flatMap(({ name, changes }) => changes.map(({ type }) => `${name} ${type}`));
const rulesIn = ({ projects }) => projects.flatMap(({ findings }) => findings.map(({ rule }) => rule));
const openTitles = (team) => team.issues().flatMap(({ state, title }) => (state === 'open' ? title : []));

/** Takes from each GitHub marker what the first release did not write. */
function asFirstRelease(team) {
  const older = (text) => encodeMarker({ ...decodeMarker(text, ''), home: undefined, finishedAlike: undefined });
  for (const issue of team.issues()) {
    team.sandbox.github.as('bot').edit(issue, { body: (body) => body.replace(/v1\.[\w-]+/, older) });
  }
}

describe.each([
  ['github', () => {}],
  ['linear', () => {}],
  ['github, with markers of the first release', asFirstRelease],
])('on %s', (name, age) => {
  const kind = name.split(',')[0];

  /** Syncs from a folder of the checkout, with no ledger. */
  function inCheckout(files) {
    const checkout = aCheckout(files, { origin: ORIGIN });
    const team = aTeam(kind, { project: { repository: undefined, documents: ['TODO.md'], onRemoved: 'close' } });
    const syncIn = (folder) => {
      team.root = join(checkout.path, folder);
      team.loseLedger();
      return team.sync();
    };
    return { checkout, team, syncIn };
  }

  test("two folders' projects of one name leave each other's issues alone", async () => {
    const { team, syncIn } = inCheckout({
      'web/TODO.md': numbered(cache, retry),
      'api/TODO.md': numbered(index, mailer),
    });
    await syncIn('web');
    age(team);
    expect((await syncIn('web')).mutations).toEqual([]);
    expect(await syncIn('api')).toMatchObject({ did: ['create', 'create'], rules: [] });
    expect(await syncIn('web')).toMatchObject({ did: [], rules: [] });
    expect(openTitles(team)).toEqual([cache, retry, index, mailer].map(({ title }) => title));
  });

  test("an issue with no marker is not taken by another folder's item of its title", async () => {
    const { team, syncIn } = inCheckout({
      'web/TODO.md': checklist([cache]),
      'api/TODO.md': checklist([{ ...cache, body: retry.body }]),
    });
    await syncIn('web');
    team.person.deleteMarker(team.issues()[0]);
    expect(await syncIn('api')).toMatchObject({ did: ['create'], rules: [] });
  });

  test.each([
    ['its folder is renamed', (checkout) => checkout.git('mv', 'web', 'site') || 'site'],
    [
      'its repository is renamed',
      (checkout) => checkout.git('remote', 'set-url', 'origin', ORIGIN.replace('shop', 'store')) || 'web',
    ],
    [
      'its configuration moves up',
      (_checkout, team) => Object.assign(team.project, { documents: ['web/TODO.md'] }) && '.',
    ],
  ])('a project keeps its issues when %s', async (_name, move) => {
    const { checkout, team, syncIn } = inCheckout({ 'web/TODO.md': numbered(cache, retry) });
    await syncIn('web');
    age(team);
    const folder = move(checkout, team);
    expect(await syncIn(folder)).toMatchObject({ did: ['update', 'update'], rules: [] });
    expect((await syncIn(folder)).mutations).toEqual([]);
  });

  test('a repository of an organisation takes its issues along to an entry of its own', async () => {
    const team = aTeam(kind);
    const all = { ...team.project, name: 'all', repository: undefined, organization: { name: 'acme' } };
    team.config = { projects: [all] };
    team.write(checklist([cache, retry]));
    await team.run();
    age(team);
    team.write(checklist([cache, { ...retry, title: 'Call again when a webhook fails' }]));
    team.config = { projects: [all, team.project] };
    team.sandbox.github.addRepository('acme/bare');
    expect(didIn(await team.run())).toEqual(['shop update', 'shop update']);
    expect((await team.run()).mutations).toEqual([]);
  });

  test('a repository of an organisation shares its issues out among entries of its own', async () => {
    const team = aTeam(kind);
    team.config = {
      projects: [{ ...team.project, name: 'all', repository: undefined, organization: { name: 'acme' } }],
    };
    team.config.projects[0].documents = ['*/TODO.md'];
    team.write({ 'web/TODO.md': checklist([cache]), 'api/TODO.md': checklist([retry]) });
    await team.run();
    team.write({ 'api/TODO.md': checklist([{ ...retry, title: 'Call again when a webhook fails' }]) });
    team.config = { projects: ['web', 'api'].map((name) => ({ ...team.project, name, documents: [`${name}/*.md`] })) };
    const split = await team.run();
    expect([didIn(split), rulesIn(split)]).toEqual([['web update', 'api update'], []]);
  });

  test("a repository's own entry closes the organisation's issue of an item that is ticked meanwhile", async () => {
    const team = aTeam(kind);
    team.config = {
      projects: [{ ...team.project, name: 'all', repository: undefined, organization: { name: 'acme' } }],
    };
    team.write(checklist([cache]));
    await team.run();
    team.write(checklist([{ ...cache, done: true }]));
    team.config = { projects: [team.project] };
    expect(didIn(await team.run())).toEqual(['shop close']);
  });

  function twoProjects(second) {
    const team = aTeam(kind, { project: { onRemoved: 'close' } });
    const projects = [
      ['web', 'web/*.md'],
      ['api', second],
    ].map(([name, glob]) => ({ ...team.project, name, documents: [glob] }));
    team.config = { projects };
    return team;
  }

  test('of two projects that read one file, the first has its issues', async () => {
    const team = twoProjects('**/*.md');
    team.write({ 'web/TODO.md': checklist([cache]), 'api/TODO.md': checklist([retry]) });
    const first = await team.run();
    expect([didIn(first), rulesIn(first)]).toEqual([['web create', 'api create'], ['shared-document']]);
    age(team);
    expect((await team.run()).mutations).toEqual([]);
  });

  test('an item that moves to another project takes its issue along, and a title in common is no move', async () => {
    const team = twoProjects('api/*.md');
    const tests = { title: 'Add unit tests' };
    team.write({ 'web/TODO.md': checklist([cache, retry, index, tests]), 'api/TODO.md': checklist([mailer, tests]) });
    await team.run();
    age(team);
    team.write({ 'web/TODO.md': checklist([retry, index]), 'api/TODO.md': checklist([mailer, tests, cache]) });
    const moved = await team.run();
    expect([didIn(moved), rulesIn(moved)]).toEqual([['web close', 'api update'], []]);
    expect(openTitles(team).sort()).toEqual([cache, retry, index, mailer, tests].map(({ title }) => title).sort());
    expect((await team.run()).mutations).toEqual([]);
  });
});

/** With no ledger, and issues whose author has left. */
async function syncedByLeaver(items) {
  const team = aTeam('github');
  const { github } = team.sandbox;
  github.addMember('lena', 'ADMIN');
  team.write(checklist(items));
  const setup = team.setup.bind(team);
  team.setup = () => ({ ...setup(), env: { GITHUB_TOKEN: 'lena' } });
  await team.sync();
  team.setup = setup;
  github.setPermission('lena', 'NONE');
  team.loseLedger();
  return team;
}

test('an item whose issue is untrusted does not write over that of another with its title', async () => {
  const [own, other] = [cache, retry].map(({ body }) => ({ title: 'Add unit tests', body }));
  const team = await syncedByLeaver([own]);
  team.write(checklist([own, other]));
  await team.sync();
  team.write(checklist([own]));
  expect(await team.sync()).toMatchObject({ did: [], rules: ['ambiguous-match'] });
});

test("on Linear, a reused ID is not asked about if the organisation's entry has made its issue", async () => {
  const team = aTeam('linear');
  team.write(numbered(cache));
  await team.sync();
  team.config = { projects: [{ ...team.project, name: 'all', repository: undefined, organization: { name: 'acme' } }] };
  team.write(numbered(retry));
  await team.run();
  team.config = { projects: [team.project] };
  expect(rulesIn(await team.run())).toEqual(['removed']);
});

test('an untrusted issue that a person has retitled still holds its item', async () => {
  const team = await syncedByLeaver([{ title: cache.title }]);
  team.person.retitle(team.issues()[0], 'Urgent');
  expect(await team.sync()).toMatchObject({ did: [], rules: ['unclaimed-issue'] });
});

test('an untrusted issue that a person has closed is no earlier round of an item that gains a target', async () => {
  const team = await syncedByLeaver([cache]);
  team.person.close(team.issues()[0]);
  team.write(checklist([{ ...cache, fields: { Target: '2028-03-01' } }]));
  expect(await team.sync()).toMatchObject({ did: [], rules: ['unclaimed-issue'] });
});

test.each([
  ['its own document', 'DEBT.md', { did: [], rules: ['same-title'] }],
  ['another document', 'more.md', { did: ['create'], rules: [] }],
])(
  "on Linear, another project's issue with no marker meets an item of its title in %s",
  async (_name, path, expected) => {
    const team = aTeam('linear');
    team.write(checklist([cache]));
    await team.sync();
    team.person.deleteMarker(team.issues()[0]);
    team.project.name = 'store';
    team.write({ 'DEBT.md': null, [path]: checklist([cache]) });
    expect(await team.sync()).toMatchObject(expected);
  },
);

test("a former project's issue that was closed by hand holds its item in another document", async () => {
  const team = aTeam('github');
  team.write({ 'web/TODO.md': checklist([cache]) });
  await team.sync();
  team.person.close(team.issues()[0]);
  team.project.name = 'store';
  team.write({ 'web/TODO.md': null, 'api/TODO.md': checklist([cache]) });
  expect(await team.sync()).toMatchObject({ did: [], rules: ['unclaimed-issue'] });
});

test('with no ledger, issues whose author has left hold their items until they are reclaimed', async () => {
  const team = await syncedByLeaver([cache, retry]);
  team.write(checklist([cache, { ...retry, title: 'Call again when a webhook fails' }]));

  expect(await team.sync()).toMatchObject({ did: [], rules: ['unclaimed-issue', 'unclaimed-issue'] });
  expect((await team.sync({ reclaim: true })).did).toEqual(['update', 'update']);
  team.loseLedger();
  expect((await team.sync()).mutations).toEqual([]);
  expect(team.issues()).toHaveLength(2);
});

describe.each(['github', 'linear'])('on %s, among items of one title', (kind) => {
  const tests = (other, more = {}) => ({ title: 'Add unit tests', body: other.body, ...more });

  function withProjects(...globs) {
    const team = aTeam(kind, { project: { onRemoved: 'close' } });
    team.config = { projects: globs.map(([name, glob]) => ({ ...team.project, name, documents: [glob] })) };
    return team;
  }

  test('the one that moves to another project takes its own issue along', async () => {
    const team = withProjects(['web', 'web/*.md'], ['api', 'api/*.md']);
    team.write({ 'web/TODO.md': checklist([tests(cache), tests(retry)]), 'api/TODO.md': checklist([mailer]) });
    await team.run();
    team.write({ 'web/TODO.md': checklist([tests(retry)]), 'api/TODO.md': checklist([mailer, tests(cache)]) });
    expect(didIn(await team.run()).filter((change) => change !== 'web update')).toEqual(['api update']);
    expect(openTitles(team)).toHaveLength(3);
  });

  test.each([
    ['as it is', {}],
    ['reworded', { title: 'Add more unit tests' }],
  ])('one that moves %s into a file which an earlier project also reads keeps its issue', async (_name, edit) => {
    const team = withProjects(['web', 'web/*.md'], ['all', '**/*.md']);
    team.write({ 'web/TODO.md': checklist([mailer]), 'api/TODO.md': checklist([tests(cache), index]) });
    await team.run();
    team.write({ 'web/TODO.md': checklist([mailer, tests(cache, edit)]), 'api/TODO.md': checklist([index]) });
    expect(didIn(await team.run())).toEqual(['all update']);
  });

  test.each([
    ['the later project', 'api/TODO.md', 'all close'],
    ['the earlier project', 'web/TODO.md', 'web close'],
  ])('one that %s loses is not taken for the one that stays', async (_name, path, change) => {
    const team = withProjects(['web', 'web/*.md'], ['all', '**/*.md']);
    for (const project of team.config.projects) project.idInTitle = true;
    const [web, api] = ['TD-1', 'TD-7'].map((id) => ({ id, title: 'Add unit tests' }));
    const stays = { 'web/TODO.md': [mailer], 'api/TODO.md': [index] };
    team.write({ 'web/TODO.md': checklist([mailer, web]), 'api/TODO.md': checklist([index, api]) });
    await team.run();
    await team.nextNight(2);
    team.write({ [path]: checklist(stays[path]) });
    expect(didIn(await team.run())).toEqual([change]);
  });

  test('one that is reworded in a shared file is no close call for the project that lost its own', async () => {
    const team = withProjects(['web', 'web/*.md'], ['all', '**/*.md']);
    team.write({ 'web/TODO.md': checklist([tests(cache)]), 'api/TODO.md': checklist([tests(retry), index]) });
    await team.run();
    const reworded = tests(cache, { title: 'Add more unit tests' });
    team.write({ 'web/TODO.md': checklist([reworded]), 'api/TODO.md': checklist([index]) });
    const run = await team.run();
    expect([didIn(run), rulesIn(run)]).toEqual([['web update', 'all close'], ['shared-document']]);
  });

  test('one that moves to another project is not taken for the one there that has its new ID', async () => {
    const team = withProjects(['web', 'web/*.md'], ['api', 'api/*.md']);
    team.write({ 'web/TODO.md': checklist([mailer]), 'api/TODO.md': numbered(tests(cache), tests(retry)) });
    await team.run();
    team.write({ 'web/TODO.md': numbered(tests(retry), mailer), 'api/TODO.md': numbered(tests(cache)) });
    await team.run();
    expect(team.issues().map(({ state }) => state)).toEqual(['open', 'open', 'open']);
  });

  test('one that moves to another project under a new ID takes its issue along', async () => {
    const team = withProjects(['web', 'web/*.md'], ['api', 'api/*.md']);
    for (const project of team.config.projects) project.idInTitle = true;
    team.write({ 'web/TODO.md': numbered(mailer, index, tests(cache)), 'api/TODO.md': numbered(retry) });
    await team.run();
    team.write({ 'web/TODO.md': numbered(mailer, index), 'api/TODO.md': numbered(retry, tests(cache)) });
    expect(didIn(await team.run())).toEqual(['api update']);
  });

  test('the next round in a shared file is not held by the issue of the round that was ticked', async () => {
    const team = withProjects(['all', '**/*.md']);
    team.write({ 'web/TODO.md': checklist([tests(cache)]) });
    await team.run();
    team.config.projects.unshift({ ...team.project, name: 'web', documents: ['web/*.md'] });
    const round = (year, done) => tests(cache, { done, fields: { Target: `${year}-03-01` } });
    team.write({ 'web/TODO.md': checklist([round(2029), round(2028, true)]) });
    expect(didIn(await team.run())).toEqual(['web create', 'all close']);
  });

  test('one that moves into a shared file, as the one there leaves, keeps its issue', async () => {
    const team = withProjects(['web', 'web/*.md'], ['all', '**/*.md']);
    team.write({ 'web/TODO.md': checklist([tests(cache), mailer]), 'api/TODO.md': checklist([tests(retry), index]) });
    await team.run();
    team.write({ 'web/TODO.md': checklist([tests(retry), mailer]), 'api/TODO.md': checklist([index]) });
    expect(didIn(await team.run())).toEqual(['web close', 'all update']);
  });

  test("the next round in a shared file does not reopen another project's issue of the round before", async () => {
    const team = withProjects(['all', '**/*.md']);
    const round = (year, done) => tests(cache, { done, fields: { Target: `${year}-03-01` } });
    team.write({ 'web/TODO.md': checklist([round(2028)]) });
    await team.run();
    team.config.projects.unshift({ ...team.project, name: 'web', documents: ['web/*.md'] });
    team.write({ 'web/TODO.md': checklist([round(2029), round(2028, true)]) });
    await team.run();
    team.write({ 'web/TODO.md': checklist([round(2029)]) });
    await team.run();
    expect(team.issues().map(({ state }) => state)).toEqual(['done', 'open']);
  });

  test("one whose issue is a former project's does not take that of one that left another file", async () => {
    const team = withProjects(['web', 'web/*.md'], ['all', '**/*.md']);
    const bare = { title: 'Add unit tests' };
    team.write({ 'web/TODO.md': checklist([bare]), 'api/TODO.md': checklist([bare, index]) });
    await team.run();
    team.config.projects.shift();
    team.write({ 'api/TODO.md': checklist([index]) });
    expect(didIn(await team.run())).not.toContain('all update');
    expect(openTitles(team).sort()).toEqual([bare.title, index.title]);
  });

  test.each(['api/*.md', '**/*.md'])(
    'one that moves to a project of %s keeps its issue from the one that comes in its place',
    async (glob) => {
      const team = withProjects(['web', 'web/*.md'], ['api', glob]);
      team.write({ 'web/TODO.md': checklist([tests(cache)]), 'api/TODO.md': checklist([index]) });
      await team.run();
      team.write({ 'web/TODO.md': checklist([tests(retry)]), 'api/TODO.md': checklist([index, tests(cache)]) });
      expect(didIn(await team.run())).toEqual(['web create', 'api update']);
    },
  );

  test("one that is ticked in a renamed, shared file closes no other's issue", async () => {
    const team = withProjects(['web', 'web/*.md'], ['all', '**/*.md']);
    team.write({ 'web/TODO.md': checklist([tests(cache), mailer]), 'api/TODO.md': checklist([tests(retry)]) });
    await team.run();
    team.write({
      'web/TODO.md': null,
      'web/DEBT.md': checklist([tests(cache, { done: true }), mailer]),
      'api/TODO.md': '',
    });
    await team.run();
    expect(openTitles(team).sort()).toEqual(['Add unit tests', mailer.title]);
  });

  test('each reclaims its own issue, and none the finished round before it', async () => {
    const team = aTeam(kind);
    const round = (year, done) => tests(cache, { done, fields: { Target: `${year}-03-01` } });
    team.write({ 'api/TODO.md': checklist([tests(retry)]), 'web/TODO.md': checklist([round(2027, false)]) });
    await team.sync();
    team.write({ 'web/TODO.md': checklist([round(2028, false), round(2027, true)]) });
    await team.sync();
    team.project.name = 'store';
    const { items } = await team.sync({ reclaim: true, item: 'web/TODO.md:5' });
    expect(items.find(({ target }) => target === '2028-03-01').issue.ref).toBe(team.issues()[2].ref);
    expect(team.issues().map(({ state }) => state)).toEqual(['open', 'done', 'open']);
  });
});

test("another project's finished round of a recurring item does not hold the next", async () => {
  const team = aTeam('github');
  const round = (month, done) => ({ ...cache, done, fields: { Target: `2027-0${month}-01` } });
  team.write(checklist([round(1)]));
  await team.sync();
  team.write(checklist([round(1, true)]));
  await team.sync();
  team.config = { projects: [{ ...team.project, name: 'first' }, team.project] };
  team.write(checklist([round(1, true), round(2)]));
  expect(didIn(await team.run())).toEqual(['first create']);
});
