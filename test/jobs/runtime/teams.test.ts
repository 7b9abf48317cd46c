import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { DOUBTFUL, readable, withTick } from '../../support/dashboard.js';
import { projectIn } from '../../support/team.js';
import { aDeployment } from './deployment.js';

const list = (...lines) => `# Debt\n\n${lines.map((line) => `- [ ] ${line}\n`).join('')}`;
const CACHE = 'Replace the cart cache\n  - Priority: P1';
const LATE = 'Retry failed webhooks\n  - Target: 2020-01-15';
const FIRST = [CACHE, LATE, 'Split the billing module'];
const LATER = ['Upgrade the database', 'Remove the legacy mailer', 'Index orders by customer'];

it('three teams run everything from their repositories and trackers, with no command but the worker', async (context) => {
  const { sandbox, folder, start, digests } = await aDeployment(context);
  const { github } = sandbox;
  const { tracker, ...project } = projectIn(sandbox.url, 'board');
  const central = {
    ...project,
    name: 'all',
    organization: { name: 'acme', exclude: ['shop'] },
    documents: ['DEBT.md'],
    writeBack: true,
    limits: { creates: 2 },
    tracker: { ...tracker, repository: undefined },
  };
  const config = {
    ...parse(readFileSync(join(folder.path, 'debtsync.yaml'), 'utf8')),
    version: 2,
    projects: [central],
  };
  folder.write('debtsync.yaml', stringify(config));

  function aRepository(name, files) {
    github.addRepository(`acme/${name}`);
    const as = (login) => github.as(login, `acme/${name}`);
    const state = () => github.state(`acme/${name}`);
    const issue = (title) => state().issues.find((each) => each.title.startsWith(title));
    as('maria').commit(files);
    return {
      maria: as('maria'),
      issue,
      onBoard: () => state().issues.flatMap(({ title, board }) => (board.Status ? title : [])),
      pullRequests: () => state().pullRequests,
      dashboard: () => readable(issue('Debt dashboard').body),
      tick: (label, login = 'maria') =>
        as(login).edit(issue('Debt dashboard'), { body: (body) => withTick(body, label) }),
    };
  }
  const web = aRepository('web', { 'DEBT.md': list(...FIRST) });
  const docs = aRepository('docs', { 'DEBT.md': list('Rewrite the tutorial') });
  const api = aRepository('api', { 'notes.md': DOUBTFUL.text, 'debtsync.yaml': '# Ours\ndocumnets: [notes.md]\n' });

  /** Resolves to what it wrote. */
  async function night() {
    const before = sandbox.mutations().length;
    const worker = start('worker', '--run-now');
    await worker.logged(/The run (is (in)?complete|failed)/);
    await worker.stop();
    return sandbox.mutations().slice(before);
  }

  // Nobody has an issue without having agreed. One team is told where its mistake is.
  await night();
  expect([web, docs, api].map((team) => team.pullRequests().length)).toEqual([1, 1, 0]);
  expect([web, docs, api].flatMap((team) => team.onBoard())).toEqual([]);
  expect(api.dashboard()).toContain('debtsync.yaml:2: documnets is not an option');

  // One merges, one closes, and one corrects its file.
  web.maria.mergePullRequest(web.pullRequests()[0].number);
  docs.maria.closePullRequest(docs.pullRequests()[0].number);
  api.maria.commit({ 'debtsync.yaml': '# Ours\ndocuments: [notes.md]\n' });
  await night();
  expect(web.onBoard()).toHaveLength(3);
  expect(web.dashboard()).toContain('## Overdue');
  expect(api.dashboard()).toContain('## Questions');

  // Things come up that need a person.
  web.maria.commit({ 'DEBT.md': list(...FIRST, ...LATER) });
  web.maria.setField(web.issue('Replace the cart cache'), 'Priority', 'P3');
  web.maria.label(web.issue('Retry failed webhooks'), 'snoozed');
  web.maria.createIssue({ title: 'Cache the price list', body: 'It is read on every page.', labels: ['add-to-debt'] });
  api.tick(DOUBTFUL.yes);
  await night();
  expect(web.dashboard()).toMatch(/## Held changes.*## Drift/s);
  expect(web.dashboard()).not.toContain('Overdue');
  expect(JSON.stringify(digests().at(-1).body)).toContain(`acme/web/issues/${web.issue('Debt dashboard').number}`);
  expect(JSON.stringify(digests())).not.toMatch(/debtsync (sync|plan|pull|review)/);

  // An outsider's ticks do nothing.
  github.setPermission('eve', 'WRITE', 'acme/web');
  for (const label of ['Create these 3 issues', "Take the document's value"]) web.tick(label, 'eve');
  github.setPermission('eve', 'READ', 'acme/web');
  api.tick('Create these');
  await night();
  expect(web.onBoard()).toHaveLength(3);
  expect(web.issue('Replace the cart cache').board.Priority).toBe('P3');
  expect(api.onBoard()).toEqual(DOUBTFUL.titles);

  // The team's own do. Then it merges what came home.
  for (const label of ['Create these 3 issues', "Take the document's value"]) web.tick(label);
  await night();
  expect(web.issue('Replace the cart cache').board.Priority).toBe('P1');
  for (const team of [web, api]) team.maria.mergePullRequest(team.pullRequests().at(-1).number);
  await night();
  const titles = [...FIRST, 'Cache the price list', ...LATER].map((line) => line.split('\n')[0]);
  expect(web.onBoard()).toEqual(titles);
  expect(github.files('main', 'acme/web')['DEBT.md']).toMatch(/P1.*Cache the price list/s);
  expect(parse(github.files('main', 'acme/api')['debtsync.yaml']).documents[0].answers).toEqual(DOUBTFUL.answers);
  for (const team of [web, api]) expect(team.dashboard()).toContain('Nothing needs a person.');
  expect(github.state('acme/docs')).toMatchObject({ issues: [], pullRequests: [{ state: 'CLOSED' }] });

  expect(await night()).toEqual([]);
}, 240_000);
