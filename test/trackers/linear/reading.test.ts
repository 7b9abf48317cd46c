import { describe, expect } from 'vitest';
import { MOST_POINTS } from '../../../src/services/linear/limits.js';
import { PAGE_SIZE } from '../../../src/trackers/linear/reading.js';
import { it } from './it.js';
import { SETTLED, titled } from './workbench.js';

const CACHE = { title: 'Replace the cart cache' };
const refs = (issues) => issues.map(({ ref }) => ref).sort();

async function createMany(project, items) {
  for (let at = 0; at < items.length; at += 50) await project.create(items.slice(at, at + 50));
}

describe('the quiet listing', () => {
  it("costs a request for each hundred of this project's issues, whatever else the team has", async ({
    shop,
    project,
    maria,
    sentBy,
  }) => {
    await createMany(shop, titled(PAGE_SIZE + 1));
    await createMany(project({ name: 'blog' }), titled(100));
    for (const issue of titled(300, 'Feature')) maria.create(issue);
    const sent = await sentBy(async () => expect(await shop.open().listOurs()).toHaveLength(PAGE_SIZE + 1));
    expect(sent).toEqual(['Directory', 'Issues', 'Issues']);
  });

  it('throws when a later page fails, and gives no part of itself', async ({ shop, sandbox }) => {
    await createMany(shop, titled(PAGE_SIZE + 1));
    sandbox.fail('Issues', { skip: 1, times: 3 });
    await expect(shop.open().listOurs()).rejects.toMatchObject({ kind: 'transient' });
  });

  it('throws when a page promises more and gives no cursor', async ({ shop, sandbox }) => {
    const body = { data: { issues: { nodes: [], pageInfo: { hasNextPage: true, endCursor: null } } } };
    sandbox.fail('Issues', { status: 200, body });
    await expect(shop.open().listAll()).rejects.toThrow(/no way to its next page/);
  });

  it('still has an issue whose label was taken off', async ({ shop, maria }) => {
    await shop.create([CACHE]);
    maria.edit('ENG-1', { labels: [] });
    expect(await shop.open().listOurs()).toMatchObject([{ claim: { kind: 'marked' } }]);
    expect(await shop.amend('ENG-1', CACHE)).toMatchObject(SETTLED);
  });

  it.for([
    ['archive', 'archived', 'ENG-1'],
    ['trash', 'trashed', 'ENG-1'],
    ['move', 'moved', 'OPS-1'],
  ])(
    'shows an issue after %s, which is then not written to',
    async ([act, lifecycle, ref], { shop, maria, sentBy }) => {
      await shop.create([CACHE]);
      maria[act]('ENG-1');
      const tracker = shop.open();
      const [issue] = await tracker.listOurs();
      expect(issue).toMatchObject({ lifecycle, ref, claim: { kind: 'marked' } });
      const amendment = { issue, marker: { ...issue.claim.marker, slips: 1 }, writes: [] };
      const refused = async () => expect((await tracker.update([amendment]))[0].error.kind).toBe('permanent');
      expect(await sentBy(refused)).toEqual([]);
    },
  );

  it('stays within the cost that pacing allows for', async ({ shop, linear, sandbox }) => {
    const costs = [];
    const { fetch } = linear;
    linear.fetch = async (request) => {
      const response = await fetch(request);
      costs.push(Number(response.headers.get('x-complexity')));
      return response;
    };
    await shop.create(titled(50));
    await shop.amendAll(titled(50).map((item, at) => [`ENG-${at + 1}`, { ...item, priority: 'P1' }]));
    await shop.open().listOurs();
    expect(sandbox.requests.filter(({ refused }) => refused)).toEqual([]);
    expect(Math.max(...costs)).toBeGreaterThan(MOST_POINTS / 2);
    expect(Math.max(...costs)).toBeLessThanOrEqual(MOST_POINTS);
  });
});

describe('the listing before a create', () => {
  it("has people's issues and other projects', and with titles only those that could matter", async ({
    shop,
    project,
    maria,
  }) => {
    await shop.create([CACHE]);
    await project({ name: 'blog' }).create([{ title: 'Shared' }, { title: 'Theirs alone' }]);
    maria.attach(maria.create({ title: 'Open' }).id, { url: 'https://example.com/pull/7', title: 'Fix' });
    maria.create({ title: 'Closed', state: 'Done' });
    maria.archive(maria.create({ title: 'Archived', state: 'Done' }).id);
    maria.create({ title: 'Elsewhere', team: 'OPS' });
    expect(refs(await shop.open().listAll())).toEqual(['ENG-1', 'ENG-2', 'ENG-3', 'ENG-4', 'ENG-5']);
    expect(refs(await shop.open().listAll({ titles: ['Shared'] }))).toEqual(['ENG-1', 'ENG-2', 'ENG-4']);
    expect(refs(await shop.open().listAll({ titles: [] }))).toEqual(['ENG-1', 'ENG-4']);
    const many = titled(300).map(({ title }) => title);
    expect(refs(await shop.open().listAll({ titles: many }))).toEqual(['ENG-1', 'ENG-2', 'ENG-3', 'ENG-4']);
  });

  it('has an old issue that lost its marker, closed and archived though it is', async ({ shop, maria, clock }) => {
    await shop.create([CACHE]);
    maria.deleteAttachments('ENG-1');
    maria.edit('ENG-1', { state: 'Done' });
    maria.archive('ENG-1');
    await clock.sleep(90 * 86_400_000);
    expect(await shop.open().listAll({ titles: [] })).toMatchObject([{ claim: { kind: 'orphan' } }]);
  });

  it('does not repeat the quiet listing, but for issues so new that it may have lagged', async ({ shop, clock }) => {
    await shop.create([{ title: 'Old' }]);
    await clock.sleep(2 * 86_400_000);
    await shop.create([{ title: 'New' }]);
    expect(refs(await shop.open().listAll({ titles: ['Next'] }))).toEqual(['ENG-2']);
  });

  it('can be limited to new issues', async ({ shop, maria, clock }) => {
    maria.create({ title: 'Old' });
    await clock.sleep(60_000);
    const { createdAt } = maria.create({ title: 'New' });
    expect(refs(await shop.open().listAll({ createdSince: createdAt }))).toEqual(['ENG-2']);
  });
});

describe('reading by id and by reference', () => {
  it('leaves out what is purged or was never an id', async ({ shop, maria }) => {
    const ids = (await shop.create(titled(2))).map(({ issue }) => issue.id);
    maria.purge('ENG-1');
    expect(refs(await shop.open().read([...ids, 'I_kwDOA']))).toEqual(['ENG-2']);
  });

  it('resolves keys and addresses of this team and workspace alone', async ({ shop, maria }) => {
    maria.create({ title: 'Ours' });
    maria.create({ title: 'Theirs', team: 'OPS' });
    const good = ['ENG-1', 'eng-1', 'https://linear.app/acme/issue/ENG-1/ours#comment-1'];
    const bad = ['OPS-1', 'ENG-2', '#1', 'https://linear.app/rival/issue/ENG-1', `ENG-${'9'.repeat(30)}`];
    expect([...(await shop.open().resolve([...good, ...bad])).keys()]).toEqual(good);
  });
});

describe('markers', () => {
  const rewrite = (workspace, marker) =>
    Object.assign(workspace.get('Issue', 'ENG-1').attachments[0].metadata, { marker });

  it('mean nothing on a copy of the issue', async ({ shop, maria }) => {
    await shop.create([CACHE]);
    maria.copy('ENG-1');
    expect(refs(await shop.open().listOurs())).toEqual(['ENG-1']);
    expect((await shop.read('ENG-2')).claim.kind).toBe('none');
  });

  it("do not displace the survivor's own when duplicates are merged into it", async ({ shop, maria }) => {
    await shop.create(titled(4));
    for (const ref of ['ENG-2', 'ENG-3', 'ENG-4']) maria.merge(ref, 'ENG-1');
    expect(await shop.amend('ENG-1', { title: 'Item 0' })).toMatchObject(SETTLED);
    expect(await shop.read('ENG-2')).toMatchObject({ claim: { kind: 'orphan' }, closure: { by: 'duplicate' } });
  });

  it('are written anew when damaged', async ({ shop, workspace }) => {
    await shop.create([CACHE]);
    rewrite(workspace, 'v1.bm9uc2Vuc2U');
    expect(await shop.open().listOurs()).toMatchObject([{ claim: { kind: 'orphan' } }]);
    expect((await shop.amend('ENG-1', CACHE)).issue.claim.kind).toBe('marked');
  });

  it('stop the run when a newer version wrote them', async ({ shop, workspace }) => {
    await shop.create([CACHE]);
    rewrite(workspace, 'v99.e30');
    await expect(shop.open().listOurs()).rejects.toThrow(/ENG-1 was last synced by a newer debtsync/);
  });
});

describe('a closed issue', () => {
  it('tells a person from the auto-close rule, also after a reopening', async ({
    shop,
    maria,
    linear,
    clock,
    workspace,
  }) => {
    await shop.create([CACHE]);
    linear.autoClose('ENG-1');
    expect(await shop.read('ENG-1')).toMatchObject({ closure: { by: 'automation' }, values: { state: 'dropped' } });
    const { autoClosedAt } = workspace.get('Issue', 'ENG-1');
    maria.edit('ENG-1', { state: 'Todo' });
    await clock.sleep(86_400_000);
    Object.assign(maria.edit('ENG-1', { state: 'Done' }), { autoClosedAt });
    expect(await shop.read('ENG-1')).toMatchObject({ closure: { by: 'person' }, values: { state: 'done' } });
  });

  it('names the issue that it duplicates, behind any number of other relations', async ({ shop, maria }) => {
    const [twin, survivor] = (await shop.create(titled(6))).map(({ issue }) => issue);
    await shop.open().closeAsDuplicate(twin, survivor);
    for (const ref of ['ENG-3', 'ENG-4', 'ENG-5', 'ENG-6']) maria.relate('ENG-1', 'related', ref);
    maria.edit('ENG-2', { state: 'Done' });
    expect((await shop.read('ENG-1')).closure).toMatchObject({
      by: 'duplicate',
      survivor: { ref: 'ENG-2', status: 'done' },
    });
  });
});

describe('checkUp', () => {
  it('passes a good configuration, warns of an unknown person, and writes nothing', async ({
    project,
    sandbox,
    workspace,
  }) => {
    const crowd = titled(120, 'dev').map(({ title }) => workspace.addUser(title.replace(' ', '')));
    const people = Object.fromEntries(
      [...crowd, { name: 'lee', email: 'lee@example.com' }].map(({ name, email }) => [`@${name}`, { linear: email }]),
    );
    const checkups = await project({ people }).open().checkUp();
    expect(checkups.filter(({ verdict }) => verdict !== 'ok')).toMatchObject([
      { subject: '@lee in Linear', verdict: 'warning' },
    ]);
    expect(sandbox.mutations()).toEqual([]);
  });

  it.for([
    [{ team: 'WEB' }, /no team with the key WEB.*sees ENG and OPS/],
    [{ project: 'Paydown' }, /no project named "Paydown"/],
    [{ project: 'Twice' }, /two projects named "Twice"/],
    [{ states: { open: 'Icebox' } }, /no open state named "Icebox".*Triage, Backlog, Todo/],
    [{ states: { done: 'Todo' } }, /no closed state named "Todo".*Done and Canceled/],
    [{ states: { dropped: 'Duplicate' } }, /no closed state named "Duplicate"/],
    [{ key: 'revoked' }, /refused the key in LINEAR_API_KEY/],
    [{ key: '' }, /LINEAR_API_KEY is not set/],
  ])('fails %j, and says how to mend it', async ([options, message], { project, linear, workspace }) => {
    linear.revoke('revoked');
    workspace.addProject({ name: 'Paydown', teamIds: ['OPS'] });
    for (const name of ['Twice', 'twice']) workspace.addProject({ name });
    expect(await project(options).open().checkUp()).toMatchObject([
      { verdict: 'failed', message: expect.stringMatching(message) },
    ]);
  });
});
