import { describe, expect } from 'vitest';
import { issueIdOf, makerOf, scopeOf } from '../../../src/trackers/linear/ids.js';
import { refusal } from '../../sandbox/linear/refusals.js';
import { it } from './it.js';
import { SETTLED, titled } from './workbench.js';

const CACHE = { title: 'Replace the cart cache', body: 'It loses writes under load.', priority: 'P1' };
const refs = (results) => results.map(({ issue }) => issue?.ref ?? null);
const errors = (results) => results.flatMap(({ error }) => error ?? []);

/** As after a crash between the issue and its attachment. */
async function halfMake(sandbox, project, item) {
  const lift = sandbox.fail('attachmentCreate', { times: 9 });
  const [result] = await project.create([item]);
  lift();
  return result;
}

describe('a create', () => {
  it('sets every field, and the next run has nothing to write', async ({ project, linear, workspace }) => {
    workspace.addProject({ name: 'Paydown' });
    const shop = project({ project: 'paydown', labels: ['backend'] });
    const item = {
      ...CACHE,
      status: 'in_progress',
      target: '2026-11-30',
      owners: ['@platform', '@maria'],
      milestone: 'v2',
    };
    expect(await shop.create([item])).toMatchObject([{ issue: { ref: 'ENG-1', listed: true }, error: null }]);
    expect(linear.issue('ENG-1')).toMatchObject({
      title: CACHE.title,
      description: expect.stringContaining(CACHE.body),
      state: 'In Progress',
      priority: 2,
      dueDate: '2026-11-30',
      assignee: 'maria@example.com',
      labels: ['tech-debt', 'backend', 'overdue'],
      milestone: 'v2',
    });
    expect(await shop.amend('ENG-1', item)).toMatchObject(SETTLED);
  });

  it('takes two requests for fifty issues, and answers in the order asked', async ({ shop, sandbox }) => {
    const results = await shop.create(titled(50));
    expect(results.map(({ issue }) => issue.values.title)).toEqual(titled(50).map(({ title }) => title));
    const sent = sandbox.requests.map(({ operation }) => operation);
    expect(sent).toEqual(['Directory', 'issueLabelCreate', 'issueBatchCreate', 'attachmentCreate']);
  });

  it.for([200, 400])(
    'makes nothing the second time, when refusals have status %i',
    async (status, { shop, linear }) => {
      linear.errorStatus = status;
      await shop.create(titled(3));
      expect(refs(await shop.create(titled(4)))).toEqual(['ENG-1', 'ENG-2', 'ENG-3', 'ENG-4']);
      expect(linear.state().issues).toHaveLength(4);
    },
  );

  it('makes one issue when two runs race', async ({ shop, titles }) => {
    const results = (await Promise.all([shop.create([CACHE]), shop.create([CACHE])])).flat();
    expect([refs(results), errors(results), titles()]).toEqual([['ENG-1', 'ENG-1'], [], [CACHE.title]]);
    expect(await shop.amend('ENG-1', CACHE)).toMatchObject(SETTLED);
  });

  it.for([{ when: 'after', drop: true }, { when: 'after', status: 502 }, { truncate: true }, { drop: true }])(
    'finishes after the fault %j',
    async (fault, { shop, sandbox, titles }) => {
      sandbox.fail('issueBatchCreate', fault);
      expect(errors(await shop.create([CACHE]))).toEqual([]);
      expect(titles()).toEqual([CACHE.title]);
      expect(await shop.amend('ENG-1', CACHE)).toMatchObject(SETTLED);
    },
  );

  it('says that it may have landed when a reply is lost and the look for it is refused', async ({ shop, sandbox }) => {
    sandbox.fail('issueBatchCreate', { when: 'after', drop: true });
    sandbox.fail('Issues', { status: 429 });
    expect(await shop.create([CACHE])).toMatchObject([{ issue: null, error: { mayHaveLanded: true } }]);
  });

  it('makes no second issue while the listing lags behind the first', async ({ shop, sandbox, titles }) => {
    const empty = { data: { issues: { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } } } };
    sandbox.fail('issueBatchCreate', { when: 'after', drop: true });
    sandbox.fail('Issues', { status: 200, body: empty, times: 9 });
    expect(refs(await shop.create([CACHE]))).toEqual(['ENG-1']);
    expect(titles()).toHaveLength(1);
  });

  it('lets the rest of a batch through when Linear objects to one item', async ({ shop, titles }) => {
    const results = await shop.create(titled(50).with(17, { title: 'Bad', target: '2026-02-30' }));
    expect(results[17]).toMatchObject({
      issue: null,
      error: { kind: 'permanent', message: expect.stringContaining('dueDate') },
    });
    expect([errors(results).length, titles().length]).toEqual([1, 49]);
  });

  it('stores the other markers when Linear objects to one', async ({ shop, linear }) => {
    linear.beforeMutation = (name, { input }) => {
      if (name === 'attachmentCreate' && input.issueId === linear.issue('ENG-2').id) throw refusal('No');
    };
    const results = await shop.create(titled(3));
    expect(results.map(({ issue }) => issue.claim.kind)).toEqual(['marked', 'orphan', 'marked']);
    expect(errors(results)).toHaveLength(1);
  });

  it("fills the free plan's room, and says plainly why the rest wait", async ({ shop, linear, maria, titles }) => {
    linear.limit({ issues: 7 });
    const results = await shop.create(titled(50));
    expect([titles().length, errors(results).length]).toEqual([7, 43]);
    expect(results[49].error.kind).toBe('permanent');
    expect(results[49].error.message).toMatch(/free plan is 250 issues.*Archive some issues or upgrade/);
    maria.archive('ENG-1');
    expect(refs(await shop.create(titled(50).slice(7, 9)))).toEqual(['ENG-8', null]);
  });

  it('cuts a title and a description that are too long, and then leaves them be', async ({ shop, linear }) => {
    const item = { title: `${'x'.repeat(253)}🎉 and more`, body: 'word '.repeat(60_000) };
    expect(errors(await shop.create([item]))).toEqual([]);
    expect(linear.issue('ENG-1').title).toBe(`${'x'.repeat(253)}…`);
    expect(await shop.amend('ENG-1', item)).toMatchObject(SETTLED);
  });
});

describe('an id that is taken', () => {
  it("gives a new item with a renamed item's old title an issue of its own", async ({ shop, titles }) => {
    await shop.create([CACHE]);
    await shop.amend('ENG-1', { ...CACHE, title: 'Move the cart to Redis' });
    expect(refs(await shop.create([CACHE]))).toEqual(['ENG-2']);
    expect(refs(await shop.create([CACHE]))).toEqual(['ENG-2']);
    expect(titles()).toEqual(['Move the cart to Redis', CACHE.title]);
  });

  it('gives a new row its own issue when it takes the ID of one not yet renumbered', async ({ shop }) => {
    await shop.create([{ ...CACHE, id: 'D-1' }]);
    expect(refs(await shop.create([{ title: 'Drop the old exporter', id: 'D-1' }]))).toEqual(['ENG-2']);
  });

  it.for(['archive', 'trash', 'purge', 'move'])(
    'is passed over after a person does %s',
    async (act, { shop, maria }) => {
      await shop.create([CACHE]);
      maria[act]('ENG-1');
      const results = await shop.create([{ title: 'First' }, CACHE, { title: 'Last' }]);
      expect([refs(results), errors(results)]).toEqual([['ENG-2', 'ENG-3', 'ENG-4'], []]);
    },
  );

  it('differs between projects and between teams', async ({ project, titles }) => {
    for (const options of [{}, { name: 'blog' }, { team: 'OPS' }]) await project(options).create([CACHE]);
    expect(titles()).toHaveLength(3);
  });

  it('is derived as it always was, and tells whose it is', () => {
    const [ours, theirs] = [scopeOf('team', 'shop'), scopeOf('team', 'blog')];
    const id = issueIdOf(ours, 'DEBT.md#D-1', 0);
    expect(id).toMatchInlineSnapshot(`"b0626875-3e03-4611-807c-48ced9edfa84"`);
    expect([makerOf(id, ours), makerOf(id, theirs)]).toEqual(['this project', 'another project']);
    expect(makerOf('0b6f2a1c-7d3e-4f58-8a90-1c2d3e4f5a6b', ours)).toBe('someone else');
  });
});

describe('an issue that a crash left without its marker', () => {
  it('is an orphan in the quiet listing, and an update mends it', async ({ shop, sandbox }) => {
    expect(await halfMake(sandbox, shop, CACHE)).toMatchObject({
      issue: { ref: 'ENG-1' },
      error: { kind: 'transient' },
    });
    expect(await shop.open().listOurs()).toMatchObject([{ claim: { kind: 'orphan' }, listed: false }]);
    expect(await shop.amend('ENG-1', CACHE)).toMatchObject({ disputes: [], issue: { listed: true } });
    expect(await shop.amend('ENG-1', CACHE)).toMatchObject(SETTLED);
  });

  it("is mended by the create itself, which keeps a person's edits in sight", async ({
    shop,
    sandbox,
    maria,
    titles,
  }) => {
    await halfMake(sandbox, shop, CACHE);
    maria.edit('ENG-1', { title: 'Cart cache', priority: 4 });
    expect(await shop.create([CACHE])).toMatchObject([{ issue: { ref: 'ENG-1', listed: true }, error: null }]);
    expect((await shop.amend('ENG-1', CACHE)).disputes).toEqual(['conflict title', 'conflict priority']);
    expect(titles()).toEqual(['Cart cache']);
  });

  it.for([
    [
      { priority: 'P0', body: 'Reworded.' },
      { priority: 1, description: expect.stringMatching(/^Reworded/) },
    ],
    [{ status: 'done' }, { state: 'Done' }],
  ])('takes the change %j if nobody has touched it since', async ([change, expected], { shop, sandbox, linear }) => {
    await halfMake(sandbox, shop, CACHE);
    expect((await shop.amend('ENG-1', { ...CACHE, ...change })).disputes).toEqual([]);
    expect(linear.issue('ENG-1')).toMatchObject(expected);
  });

  it('is known by most of its text once both title and text were edited', async ({ shop, sandbox, maria, linear }) => {
    await halfMake(sandbox, shop, CACHE);
    maria.edit('ENG-1', { title: 'Urgent', description: `${linear.issue('ENG-1').description}\n\nSeen again today.` });
    expect(refs(await shop.create([CACHE]))).toEqual(['ENG-1']);
    expect((await shop.amend('ENG-1', CACHE)).disputes).toEqual(['conflict title', 'conflict body']);
  });

  it('is not taken by other work that comes under its ID', async ({ shop, sandbox }) => {
    await halfMake(sandbox, shop, { ...CACHE, id: 'D-1' });
    const other = { id: 'D-1', title: 'Drop the old exporter', body: 'Nobody has read its files since spring.' };
    expect(refs(await shop.create([other]))).toEqual(['ENG-2']);
  });

  it('is still found before a create once it has moved to another team', async ({ shop, sandbox, maria, linear }) => {
    await halfMake(sandbox, shop, CACHE);
    maria.move('ENG-1');
    linear.as('bot').create({ title: 'By hand', team: 'OPS' });
    const found = await shop.open().listAll({ titles: [CACHE.title] });
    expect(found).toMatchObject([{ ref: 'OPS-1', lifecycle: 'moved', claim: { kind: 'orphan' } }]);
  });

  it('is not taken by another project of the team', async ({ shop, project, sandbox }) => {
    await halfMake(sandbox, shop, CACHE);
    const blog = project({ name: 'blog' });
    expect(await blog.open().listOurs()).toEqual([]);
    expect(await blog.open().listAll()).toMatchObject([{ claim: { kind: 'none', isAnothers: true } }]);
    expect(refs(await blog.create([CACHE]))).toEqual(['ENG-2']);
    expect((await shop.read('ENG-1')).claim.kind).toBe('orphan');
  });

  it("is not confused with one that the key's owner made by hand", async ({ shop, linear }) => {
    linear.as('bot').create({ title: CACHE.title, labels: ['tech-debt'] });
    expect(await shop.open().listOurs()).toEqual([]);
    expect(await shop.open().listAll()).toMatchObject([{ claim: { kind: 'none' }, createdByUs: false }]);
  });
});

describe('labels and milestones', () => {
  it("uses the workspace's label in any letter case, and never another team's", async ({
    project,
    workspace,
    linear,
  }) => {
    workspace.addLabel({ name: 'Tech-Debt' });
    workspace.addLabel({ name: 'backend', teamId: 'OPS' });
    expect(errors(await project({ labels: ['backend'] }).create([CACHE]))).toEqual([]);
    expect(linear.issue('ENG-1').labels).toEqual(['Tech-Debt', 'backend']);
    expect(workspace.labels).toHaveLength(3);
  });

  it('uses those that someone made a moment before', async ({ project, workspace, sandbox, linear }) => {
    const { id: projectId } = workspace.addProject({ name: 'Paydown' });
    sandbox.before('issueLabelCreate', () => workspace.addLabel({ name: 'TECH-DEBT' }));
    sandbox.before('projectMilestoneCreate', () => workspace.addMilestone({ name: 'V2', projectId }));
    const [shop, item] = [project({ project: 'Paydown' }), { ...CACHE, milestone: 'v2' }];
    await shop.create([item]);
    expect(linear.issue('ENG-1')).toMatchObject({ labels: ['TECH-DEBT'], milestone: 'V2' });
    expect((await shop.amend('ENG-1', item)).disputes).toEqual([]);
  });

  it('has no overdue label when told so, and refuses one that doubles as another', async ({ project, linear }) => {
    await project({ overdueLabel: false }).create([{ ...CACHE, target: '2026-01-31' }]);
    expect(linear.issue('ENG-1').labels).toEqual(['tech-debt']);
    expect(() => project({ overdueLabel: 'Tech-Debt' })).toThrow(/cannot also be the label/);
  });

  it('finds a milestone beyond the first page', async ({ project, workspace, sentBy }) => {
    const { id: projectId } = workspace.addProject({ name: 'Paydown' });
    for (const { title: name } of titled(120, 'Release')) workspace.addMilestone({ name, projectId });
    const sent = await sentBy(() => project({ project: 'Paydown' }).create([{ ...CACHE, milestone: 'Release 0' }]));
    expect(sent).toEqual(['Directory', 'Milestones', 'issueLabelCreate', 'issueBatchCreate', 'attachmentCreate']);
  });
});
