import { describe, expect } from 'vitest';
import { refusal } from '../../sandbox/linear/refusals.js';
import { it } from './it.js';
import { SETTLED, titled } from './workbench.js';

const CACHE = { title: 'Replace the cart cache', body: 'It loses writes.', priority: 'P1', target: '2027-03-31' };

describe('an update', () => {
  it('writes what changed, and leaves all that a person added', async ({ shop, maria, linear }) => {
    await shop.create([CACHE]);
    maria.edit('ENG-1', { labels: ['tech-debt', 'cart'], assignee: 'sam', state: 'In Review' });
    const item = { ...CACHE, priority: 'P0', target: '2026-12-01' };
    expect(await shop.amend('ENG-1', item)).toMatchObject({ needed: true, disputes: [], error: null });
    expect(linear.issue('ENG-1')).toMatchObject({
      priority: 1,
      dueDate: '2026-12-01',
      labels: ['tech-debt', 'cart', 'overdue'],
      assignee: 'sam@example.com',
      state: 'In Review',
    });
    expect(await shop.amend('ENG-1', item)).toMatchObject(SETTLED);
  });

  it('takes back what the document no longer states', async ({ project, workspace, linear }) => {
    workspace.addProject({ name: 'Paydown' });
    const shop = project({ project: 'Paydown' });
    await shop.create([{ ...CACHE, target: '2026-01-31', owners: ['@sam'], milestone: 'v2' }]);
    await shop.amend('ENG-1', { title: CACHE.title });
    const cleared = { priority: 0, dueDate: null, assignee: null, milestone: null, labels: ['tech-debt'] };
    expect(linear.issue('ENG-1')).toMatchObject(cleared);
  });

  it('clears a description with an empty text, since null would keep it', async ({ shop, linear }) => {
    const [{ issue }] = await shop.create([CACHE]);
    const writes = [{ trackerField: 'body', field: 'body', value: null, remove: [], stated: null }];
    await shop.open().update([{ issue, marker: issue.claim.marker, writes }]);
    expect(linear.issue('ENG-1').description).toBeNull();
  });

  it("reports a person's edits as drift or conflict, and keeps them", async ({ shop, maria, linear }) => {
    await shop.create([CACHE]);
    maria.edit('ENG-1', { dueDate: '2027-06-30', priority: 4 });
    expect((await shop.amend('ENG-1', { ...CACHE, priority: 'P0' })).disputes).toEqual([
      'conflict priority',
      'drift dueDate',
    ]);
    expect(linear.issue('ENG-1')).toMatchObject({ dueDate: '2027-06-30', priority: 4 });
  });

  it('writes the issues on both sides of one that Linear refuses, each once', async ({ shop, linear }) => {
    await shop.create(titled(5).map((item) => ({ ...item, target: '2026-01-31' })));
    const written = [];
    linear.beforeMutation = (name, { id }) => {
      if (name !== 'issueUpdate') return;
      if (id === linear.issue('ENG-3').id) throw refusal('No');
      written.push(linear.issue(id).identifier);
    };
    const pairs = titled(5).map((item, at) => [`ENG-${at + 1}`, { ...item, target: '2027-01-31' }]);
    expect((await shop.amendAll(pairs)).map(({ error }) => error?.kind)).toEqual([
      undefined,
      undefined,
      'permanent',
      undefined,
      undefined,
    ]);
    expect(written).toEqual(['ENG-1', 'ENG-2', 'ENG-4', 'ENG-5']);
    linear.beforeMutation = () => {};
    const next = await shop.amendAll(pairs);
    expect(next.map(({ needed }) => needed)).toEqual([false, false, true, false, false]);
    expect(next.flatMap(({ disputes }) => disputes)).toEqual([]);
  });

  it.for([
    ['issueUpdate', { status: 502 }],
    ['issueUpdate', { when: 'after', drop: true }],
    ['attachmentCreate', { drop: true, times: 3 }],
  ])('is pending, not drift, after %s meets %j', async ([field, fault], { shop, sandbox, linear }) => {
    await shop.create([CACHE]);
    const item = { ...CACHE, body: '- See [1] at https://example.com/a_b\n- and notes.md', priority: 'P3' };
    sandbox.fail(field, fault);
    expect((await shop.amend('ENG-1', item)).error.kind).toBe('transient');
    expect(await shop.amend('ENG-1', item)).toMatchObject({ needed: true, disputes: [], error: null });
    expect(await shop.amend('ENG-1', item)).toMatchObject(SETTLED);
    expect(linear.issue('ENG-1').priority).toBe(4);
  });

  it('does not take an edit made just after it for its own', async ({ shop, sandbox, maria }) => {
    await shop.create([CACHE]);
    sandbox.after('issueUpdate', () => maria.edit('ENG-1', { priority: 4 }));
    await shop.amend('ENG-1', { ...CACHE, priority: 'P0' });
    expect((await shop.amend('ENG-1', { ...CACHE, priority: 'P2' })).disputes).toEqual(['conflict priority']);
  });

  it('does not revive an issue that was archived a moment before', async ({ shop, sandbox, maria, linear }) => {
    await shop.create([CACHE]);
    sandbox.before('issueUpdate', () => maria.archive('ENG-1'));
    expect((await shop.amend('ENG-1', { ...CACHE, priority: 'P0' })).error.kind).toBe('permanent');
    expect(linear.issue('ENG-1')).toMatchObject({ archived: true, priority: 2 });
  });

  it('leaves the milestone of an issue that a person took out of the project', async ({
    project,
    workspace,
    maria,
  }) => {
    workspace.addProject({ name: 'Paydown' });
    const shop = project({ project: 'Paydown' });
    await shop.create([{ ...CACHE, milestone: 'v2' }]);
    maria.edit('ENG-1', { projectId: workspace.addProject({ name: 'Checkout' }).id });
    expect(await shop.amend('ENG-1', { ...CACHE, milestone: 'v3' })).toMatchObject(SETTLED);
  });

  it("moves a renamed project's marker to its new address", async ({ shop, project, workspace }) => {
    await shop.create([CACHE]);
    const store = project({ name: 'store' });
    await store.amend('ENG-1', CACHE);
    expect([(await shop.open().listOurs()).length, (await store.open().listOurs()).length]).toEqual([0, 1]);
    expect(workspace.get('Issue', 'ENG-1').attachments).toHaveLength(1);
  });
});

describe('states and priorities', () => {
  it.for([
    ['in_progress', {}, 'In Progress'],
    ['blocked', {}, 'Backlog'],
    ['done', {}, 'Done'],
    ['dropped', {}, 'Canceled'],
    ['blocked', { blocked: 'in review' }, 'In Review'],
    ['in_progress', { open: 'Todo', in_progress: 'Todo' }, 'Todo'],
  ])('%s with states %j is %s', async ([status, states, expected], { project, linear }) => {
    const shop = project({ states });
    await shop.create([CACHE]);
    await shop.amend('ENG-1', { ...CACHE, status });
    expect(linear.issue('ENG-1').state).toBe(expected);
    expect(await shop.amend('ENG-1', { ...CACHE, status })).toMatchObject(SETTLED);
  });

  it('keeps new issues out of Triage, and uses a state named Blocked', async ({ shop, workspace, linear }) => {
    const team = workspace.team('ENG');
    team.defaultIssueState = team.states.find(({ type }) => type === 'triage');
    workspace.addState('Blocked', 'started').position = -1;
    await shop.create(['open', 'in_progress', 'blocked'].map((status) => ({ title: status, status })));
    expect(linear.state().issues.map(({ state }) => state)).toEqual(['Backlog', 'In Progress', 'Blocked']);
  });

  it.for([
    [{}, [1, 2, 3, 4, 4]],
    [{ P0: 'high', P4: 'none' }, [2, 2, 3, 4, 0]],
  ])('maps P0 to P4 under %j with no false drift', async ([priorities, expected], { project, linear }) => {
    const shop = project({ priorities });
    const items = titled(5).map((item, at) => ({ ...item, priority: `P${at}` }));
    await shop.create(items);
    expect(linear.state().issues.map(({ priority }) => priority)).toEqual(expected);
    expect(await shop.amendAll(items.map((item, at) => [`ENG-${at + 1}`, item]))).toMatchObject(
      items.map(() => SETTLED),
    );
  });
});

describe('the one assignee', () => {
  const ownedBy = (...owners) => ({ ...CACHE, owners });

  it('follows the document while it is the one that we set', async ({ shop, linear }) => {
    await shop.create([ownedBy('@maria', '@sam')]);
    expect(linear.issue('ENG-1').assignee).toBe('maria@example.com');
    await shop.amend('ENG-1', ownedBy('@sam'));
    expect(linear.issue('ENG-1').assignee).toBe('sam@example.com');
  });

  it('stays when a person chose it before the document named an owner', async ({ shop, maria, linear }) => {
    await shop.create([CACHE]);
    maria.edit('ENG-1', { assignee: 'sam' });
    for (const item of [ownedBy('@maria'), CACHE]) {
      await shop.amend('ENG-1', item);
      expect(await shop.amend('ENG-1', item)).toMatchObject(SETTLED);
      expect(linear.issue('ENG-1').assignee).toBe('sam@example.com');
    }
  });

  it('is drift when a person replaces ours, until the document is preferred', async ({ shop, maria, linear }) => {
    await shop.create([ownedBy('@maria')]);
    maria.edit('ENG-1', { assignee: 'sam' });
    expect((await shop.amend('ENG-1', ownedBy('@maria'))).disputes).toEqual(['drift assignee']);
    await shop.amend('ENG-1', ownedBy('@maria'), { overrule: true });
    expect(linear.issue('ENG-1').assignee).toBe('maria@example.com');
  });

  it('is never a suspended account', async ({ shop, workspace, linear }) => {
    workspace.users.find(({ displayName }) => displayName === 'maria').active = false;
    await shop.create([ownedBy('@maria', '@sam')]);
    expect(linear.issue('ENG-1').assignee).toBe('sam@example.com');
    expect((await shop.open().describe()).limitations).toEqual([expect.stringMatching(/@maria.*suspended/)]);
  });
});

describe('blocking links', () => {
  const threeIds = async (shop) => (await shop.create(titled(3))).map(({ issue }) => issue.id);
  const blocked = (number, ...blockers) => ({ title: `Item ${number}`, blockers });

  it('run from the blocker, and only ours are taken away', async ({ shop, maria, linear }) => {
    const [first, second] = await threeIds(shop);
    await shop.amend('ENG-3', blocked(2, first));
    maria.relate('ENG-2', 'blocks', 'ENG-3');
    expect(linear.issue('ENG-3').blockedBy).toEqual([first, second]);
    expect(await shop.amend('ENG-3', blocked(2, first))).toMatchObject(SETTLED);
    await shop.amend('ENG-3', blocked(2));
    expect(linear.issue('ENG-3').blockedBy).toEqual([second]);
  });

  it('are drift when a person removes one, and not when the blocker is archived', async ({ shop, maria }) => {
    const [first, second] = await threeIds(shop);
    await shop.amend('ENG-3', blocked(2, first, second));
    maria.archive('ENG-1');
    expect(await shop.amend('ENG-3', blocked(2, first, second))).toMatchObject(SETTLED);
    maria.unrelate('ENG-2', 'ENG-3');
    expect((await shop.amend('ENG-3', blocked(2, first, second))).disputes).toEqual(['drift blockers']);
  });

  it('turn round when the document does', async ({ shop, linear }) => {
    const [first, second] = await threeIds(shop);
    await shop.amend('ENG-2', blocked(1, first));
    await shop.amend('ENG-1', blocked(0, second));
    expect((await shop.amend('ENG-2', blocked(1))).disputes).toEqual([]);
    expect([linear.issue('ENG-1').blockedBy, linear.issue('ENG-2').blockedBy]).toEqual([[second], []]);
  });

  it.for([
    ['ENG-2', 'blocks', 'ENG-1'],
    ['ENG-1', 'duplicate', 'ENG-2'],
  ])("never replace a person's %s %s %s", async ([from, type, to], { shop, maria, workspace }) => {
    const [first] = await threeIds(shop);
    const relation = maria.relate(from, type, to);
    await shop.amend('ENG-2', blocked(1, first));
    expect(workspace.get('Issue', from).relations).toEqual([relation]);
    expect(await shop.amend('ENG-2', blocked(1, first))).toMatchObject(SETTLED);
  });

  it('keep the fields written beside one that fails, and are tried again', async ({ shop, sandbox, linear }) => {
    const [first] = await threeIds(shop);
    const item = { ...blocked(1, first), priority: 'P0' };
    sandbox.fail('issueRelationCreate', { times: 3 });
    expect((await shop.amend('ENG-2', item)).error.kind).toBe('transient');
    expect(Object.keys(await shop.baselines('ENG-2'))).toEqual(['body', 'priority', 'state', 'title']);
    await shop.amend('ENG-2', item);
    expect(linear.issue('ENG-2').blockedBy).toEqual([first]);
  });

  it('are all read when an issue has more than a page of them', async ({ shop }) => {
    const [, ...blockers] = (await shop.create(titled(14))).map(({ issue }) => issue.id);
    await shop.amend('ENG-1', blocked(0, ...blockers));
    expect((await shop.read('ENG-1')).values.blockers.toSorted()).toEqual(blockers.toSorted());
    await shop.amend('ENG-1', { ...blocked(0, ...blockers), priority: 'P0' });
    expect(await shop.amend('ENG-1', { ...blocked(0, ...blockers), priority: 'P0' })).toMatchObject(SETTLED);
  });
});

describe('detach', () => {
  it('takes off the marker and our labels, and keeps all else', async ({ shop, maria, linear, workspace }) => {
    await shop.create([{ ...CACHE, target: '2026-01-31' }]);
    maria.edit('ENG-1', { labels: ['tech-debt', 'overdue', 'cart'] });
    maria.attach('ENG-1', { url: 'https://example.com/pull/7', title: 'Fix' });
    const before = linear.issue('ENG-1');
    await shop.open().detach(await shop.read('ENG-1'));
    expect(linear.issue('ENG-1')).toEqual({ ...before, labels: ['cart'] });
    expect(workspace.get('Issue', 'ENG-1').attachments).toMatchObject([{ title: 'Fix' }]);
    expect((await shop.read('ENG-1')).claim.kind).toBe('none');
  });

  it('leaves an archived issue archived, and as it is', async ({ shop, maria, linear, sentBy }) => {
    await shop.create([CACHE]);
    maria.archive('ENG-1');
    const issue = await shop.read('ENG-1');
    expect(await sentBy(() => shop.open().detach(issue))).not.toContain('issueUpdate');
    expect(linear.issue('ENG-1').archived).toBe(true);
  });
});
