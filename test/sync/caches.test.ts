import { describe, expect, test } from 'vitest';
import { noCache } from '../../src/model/cache.js';
import { createHandlers } from '../../src/sync/create-handlers.js';
import { newRun } from '../../src/sync/handlers.js';
import { readHere } from '../../src/sync/reading/request.js';
import { memoryCache } from '../support/context.js';
import { anOrganization } from '../support/organization.js';
import { aTeam } from '../support/team.js';

const DEBT = `# Technical debt

- [ ] Replace the cart cache
  - Owner: @maria
  - Priority: P2
  - Target: 2027-03-01
- [ ] Rotate the audit logs
- [ ] Upgrade the payment library
`;
const operationsOf = ({ requests }) => requests.map(({ operation }) => operation.replace(/[\da-f]{40}/, 'SHA'));

/** The second night is the first to find the issues settled, and so to keep them. */
async function withWarmCache(kind, entries = new Map()) {
  const team = aTeam(kind);
  team.cache = memoryCache(entries);
  team.write(DEBT);
  for (let nights = 0; nights < 2; nights++) await team.sync().then(() => team.nextNight());
  return team;
}

test('an unchanged night fetches no document and no issue text', async () => {
  const team = await withWarmCache('github');
  expect(operationsOf(await team.sync())).toEqual(['Head', 'Repository', 'IssuesInBrief']);
});

test('a commit of code fetches only the tree, and an edit only its issue', async () => {
  const team = await withWarmCache('github');
  team.write({ 'src/cart.ts': '' });
  const { id } = team.issue('Rotate the audit logs');
  team.person.retitle({ id }, 'Rotate the logs');
  const night = await team.sync();
  expect(operationsOf(night)).toEqual([
    'Head',
    'GET /repos/acme/shop/git/trees/SHA',
    'Repository',
    'IssuesInBrief',
    'IssuesById',
  ]);
  expect([night.requests.at(-1).variables.ids, night.rules]).toEqual([[id], ['drift']]);
});

describe('a night with a warm cache finds what a night without one finds', () => {
  test.each([
    ['a date on the board', (team, issue) => team.person.schedule(issue, '2028-01-15')],
    ['a column on the board', (team, issue) => team.sandbox.github.as('maria').moveCard(issue, 'Done')],
    ['a deleted issue', (team, issue) => team.person.delete(issue)],
    ['a transferred issue', (team, issue) => team.person.transfer(issue)],
    ['a stripped label', (team, issue) => team.person.stripLabel(issue)],
    ['a deleted marker', (team, issue) => team.person.deleteMarker(issue)],
    ['a closed issue', (team, issue) => team.person.close(issue)],
  ])('%s', async (_, edit) => {
    const nightAfter = async (isCached) => {
      const team = await withWarmCache('board');
      if (!isCached) team.cache = noCache;
      edit(team, team.issue('Replace the cart cache'));
      const { did, findings } = await team.sync();
      return { did, findings };
    };
    const cached = await nightAfter(true);
    expect(cached).not.toEqual({ did: [], findings: [] });
    expect(cached).toEqual(await nightAfter(false));
  });
});

test('a second edit within the second of the first is not missed', async () => {
  const team = await withWarmCache('github');
  const issue = team.issue('Rotate the audit logs');
  team.person.label(issue, 'bug');
  expect((await team.sync()).rules).toEqual([]);
  team.person.retitle(issue, 'Rotate the logs');
  expect((await team.sync()).rules).toEqual(['drift']);
});

test('a write follows a fresh read, and a create a whole listing', async () => {
  const team = await withWarmCache('github');
  team.write(`${DEBT.replace('[ ] Rotate', '[x] Rotate')}- [ ] Drop the old exporter\n`);
  const { requests, did } = await team.sync();
  const at = (isIt) => requests.findIndex(isIt);
  const steps = [
    at(({ operation, variables }) => operation === 'Issues' && !variables.filter.labels),
    at(({ operation }) => operation === 'IssuesById'),
    at(({ mutation }) => mutation),
  ];
  expect([did.sort((a, b) => a.localeCompare(b)), steps]).toEqual([
    ['close', 'create'],
    steps.filter((step) => step >= 0).sort((a, b) => a - b),
  ]);
});

test.each([
  ['cut short', (values) => values.map((bytes) => bytes.subarray(0, bytes.length >> 1))],
  [
    'with a flipped bit',
    (values) => values.map((bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte))),
  ],
  ["in each other's places", (values) => [...values.slice(1), values[0]]],
])('entries that are %s cost one night of requests', async (_, damage) => {
  const entries = new Map();
  const team = await withWarmCache('github', entries);
  const damaged = damage([...entries.values()]);
  for (const [at, name] of [...entries.keys()].entries()) entries.set(name, damaged[at]);
  const night = await team.sync();
  expect([night.did, night.rules, night.items.length]).toEqual([[], [], 3]);
  expect(operationsOf(night)).toContain('Documents');
  expect((await team.sync()).requests).toHaveLength(3);
});

test('documents are read again only when their text, a linked plan or an option changes', async () => {
  const team = aTeam('github', { project: { documents: ['DEBT.md'] } });
  const table =
    '| ID | Item | Status |\n| --- | --- | --- |\n| TD-1 | [Replace the cart cache](plans/cart.md) | Open |\n';
  team.write({ 'DEBT.md': table, 'plans/cart.md': '# Replace the cart cache\n\nIt is lost on each deploy.\n' });
  async function night() {
    let readings = 0;
    const handlers = createHandlers({ ...team.setup(), read: (request) => (readings++, readHere(request)) });
    const [ref] = (await handlers.discover(['shop'])).projects;
    const { result } = await handlers.plan(newRun(team.clock.now(), null, {}), ref);
    return { isRead: readings > 0, text: result.items[0].body };
  }
  expect([await night(), await night()]).toMatchObject([
    { isRead: true },
    { isRead: false, text: expect.stringContaining('lost') },
  ]);
  team.write({ 'plans/cart.md': '# Replace the cart cache\n\nIt is slow.\n' });
  expect(await night()).toEqual({ isRead: true, text: expect.stringContaining('slow') });
  team.project.reading = { dateOrder: 'dmy' };
  expect((await night()).isRead).toBe(true);
});

describe('many repositories', () => {
  async function synced(count) {
    const files = (at) => ({ 'DEBT.md': `# Debt\n\n- [ ] Retire shim ${at}\n` });
    const repositories = Object.fromEntries(Array.from({ length: count }, (_, at) => [`service-${at}`, files(at)]));
    const acme = anOrganization(repositories, { organization: { onboarding: false }, project: { dashboard: false } });
    await acme.run();
    await acme.team.nextNight();
    return acme;
  }
  const titlesOf = ({ projects }) =>
    projects.map(({ items, error }) => error ?? `${items[0].title} ${items[0].issue.url}`);
  const sizeOf = ({ fields }) => fields.length;

  test('share their requests, and each gets its own answer', async () => {
    const night = await (await synced(20)).run();
    expect(operationsOf(night)).toEqual(['Repositories', 'Head', 'Repository', 'Issues']);
    expect(titlesOf(night)).toEqual(
      titlesOf(night).map((_, at) => `Retire shim ${at} https://github.com/acme/service-${at}/issues/1`),
    );
  });

  test('a batch that runs out of time is halved until it passes, and fails nobody', async () => {
    const acme = await synced(20);
    acme.team.sandbox.fail((request) => request.operation === 'Head' && sizeOf(request) > 5, { times: Infinity });
    const night = await acme.run();
    expect(night.requests.filter(({ operation, faulted }) => operation === 'Head' && !faulted).map(sizeOf)).toEqual([
      5, 5, 5, 5,
    ]);
    expect(night.projects.map(({ error }) => error)).toEqual(Array(20).fill(null));
  });

  test("a project's second plan does not use what a replica fetched for its first", async () => {
    const { team, maria } = await synced(2);
    const [run, replica] = [newRun(team.clock.now(), null, {}), createHandlers(team.setup())];
    const [first, second] = (await replica.discover(['all'])).projects;
    await replica.plan(run, first, [second]);
    maria('service-1').close(1);
    expect((await replica.plan(run, second)).result.findings).toMatchObject([{ rule: 'drift' }]);
  });

  test('one that vanishes after the listing fails alone', async () => {
    const acme = await synced(3);
    acme.team.sandbox.before('Head', () => acme.github.deleteRepository('acme/service-1'));
    expect(titlesOf(await acme.run())).toEqual([
      expect.stringContaining('shim 0'),
      expect.stringContaining('Cannot see acme/service-1'),
      expect.stringContaining('shim 2'),
    ]);
  });
});
