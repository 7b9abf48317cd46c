import { describe, expect, it } from 'vitest';
import { anItem } from '../../support/items.js';
import { PEOPLE, QUIET } from '../rig.js';
import { githubRig } from './rig.js';

const item = anItem({
  body: 'It goes stale after a price change.',
  priority: 'P1',
  owners: ['@maria'],
  target: '2026-12-01',
  exitCriteria: ['Prices are fresh', 'The old cache is gone'],
});
const five = ['a', 'b', 'c', 'd', 'e'].map((name) => anItem({ title: `Task ${name}` }));

describe('creating', () => {
  it('sets text, labels, assignee and milestone in one mutation', async () => {
    const rig = await githubRig();
    const planned = { ...item, milestone: '0.4.0' };
    const issue = await rig.made(planned);
    expect(rig.shown(issue)).toMatchObject({
      title: 'Replace the cart cache',
      labels: ['debtsync', 'priority: P1', 'overdue'],
      assignees: ['maria'],
      milestone: '0.4.0',
    });
    expect(rig.shown(issue).body).toContain('- **Target:** 2026-12-01\n\n**Exit criteria**\n\n- [ ] Prices are fresh');
    expect(rig.sandbox.mutations().flatMap(({ fields }) => fields.filter((name) => name.endsWith('Issue')))).toEqual([
      'createIssue',
    ]);
    expect(await rig.verdict(planned, issue)).toEqual(QUIET);
  });

  it('makes five issues in one request, and four when one is refused', async () => {
    const rig = await githubRig();
    rig.github.failField('createIssue', { skip: 2 });
    const results = await rig.create(...five);
    expect(results.map(({ issue }) => issue?.ref)).toEqual(['#1', '#2', undefined, '#3', '#4']);
    expect(results[2].error).toMatchObject({ kind: 'permanent', mayHaveLanded: false });
    expect(rig.sandbox.requests.filter(({ fields }) => fields.includes('createIssue'))).toHaveLength(1);
  });

  it('uses labels and milestones that exist, whatever their letter case', async () => {
    const rig = await githubRig();
    for (const name of ['DebtSync', 'Priority: p1', 'OVERDUE']) rig.maria.createLabel(name);
    for (let n = 0; n < 120; n++) rig.maria.createMilestone(`Sprint ${n}`);
    const planned = { ...item, milestone: 'sprint 117' };
    const issue = await rig.made(planned);
    expect(rig.shown(issue)).toMatchObject({
      labels: ['DebtSync', 'Priority: p1', 'OVERDUE'],
      milestone: 'Sprint 117',
    });
    expect(await rig.verdict(planned, issue)).toEqual(QUIET);
  });

  it('takes a label or milestone that someone else made a moment earlier', async () => {
    const rig = await githubRig();
    rig.sandbox.before('createLabel', () => rig.maria.createLabel('debtsync'));
    rig.sandbox.before('POST /repos/acme/shop/milestones', () => rig.maria.createMilestone('1.0'));
    const issue = await rig.made(anItem({ milestone: '1.0' }));
    expect(rig.shown(issue)).toMatchObject({ labels: ['debtsync'], milestone: '1.0' });
  });

  it('makes the issue without a milestone that cannot be made, and sets it later', async () => {
    const rig = await githubRig();
    const planned = anItem({ milestone: '1.0' });
    rig.sandbox.fail('POST /repos/acme/shop/milestones', { status: 403, body: { message: 'Not accessible' } });
    const [{ issue, error }] = await rig.create(planned);
    expect(error.kind).toBe('auth');
    expect(await rig.verdict(planned, issue)).toEqual({ needed: true, writes: ['milestone'], disputes: [] });
    await rig.update(planned, issue);
    expect(rig.shown(issue).milestone).toBe('1.0');
  });

  it('makes nothing when our own label cannot be made', async () => {
    const rig = await githubRig();
    rig.github.failField('createLabel');
    await expect(rig.create(item)).rejects.toMatchObject({ kind: 'permanent' });
    expect(rig.github.state().issues).toEqual([]);
  });

  it('follows the configured label names', async () => {
    const rig = await githubRig({ label: 'debt', overdueLabel: false, priorityLabels: { P1: 'soon', P2: 'soon' } });
    const issue = await rig.made({ ...item, priority: 'P2' });
    expect(rig.shown(issue).labels).toEqual(['debt', 'soon']);
    expect(await rig.verdict({ ...item, priority: 'P2' }, issue)).toEqual(QUIET);
  });

  it('cuts a title and a text that GitHub would refuse', async () => {
    const rig = await githubRig();
    const long = anItem({ title: '🧹'.repeat(300), body: '@a '.repeat(30_000) });
    const issue = await rig.made(long);
    expect(rig.shown(issue).title).toBe(`${'🧹'.repeat(127)}…`);
    expect(issue.values.body).toMatch(/…\n\nFrom `DEBT.md`$/);
    expect(await rig.verdict(long, issue)).toEqual(QUIET);
  });
});

describe('assignees', () => {
  it('assigns neither a team, nor someone unlisted, nor someone without access', async () => {
    const people = { ...PEOPLE, '@team': { github: 'acme/platform' }, '@lee': { github: 'lee' } };
    const rig = await githubRig({}, { people });
    const owned = anItem({ owners: ['@team', '@lee', '@bot', '@Maria'] });
    const issue = await rig.made(owned);
    expect(rig.shown(issue).assignees).toEqual(['maria']);
    expect(await rig.verdict(owned, issue)).toEqual(QUIET);

    rig.github.addMember('lee');
    await rig.update(owned, issue);
    expect(rig.shown(issue).assignees).toEqual(['maria', 'lee']);
  });

  it('finds people past the first hundred of a large organisation', async () => {
    const rig = await githubRig({}, { people: { '@zed': { github: '@Zed' } } });
    for (let n = 0; n < 150; n++) rig.github.addMember(`member-${n}`);
    rig.github.addMember('zed');
    expect(rig.shown(await rig.made(anItem({ owners: ['@zed'] }))).assignees).toEqual(['zed']);
  });

  it('hands over to a new owner, and leaves whom a person assigned', async () => {
    const rig = await githubRig({}, { people: { ...PEOPLE, '@lee': { github: 'lee' } } });
    for (const login of ['lee', 'sam']) rig.github.addMember(login);
    const issue = await rig.made(item);
    rig.maria.assign(issue, 'sam');
    const handed = { ...item, owners: ['@lee'] };

    rig.github.failField('addAssigneesToAssignable');
    expect((await rig.update(handed, issue)).error).not.toBeNull();
    expect(rig.shown(issue).assignees).toEqual(['maria', 'sam']);
    expect(await rig.verdict(handed, issue)).toEqual({ needed: true, writes: ['owners'], disputes: [] });

    await rig.update(handed, issue);
    expect(rig.shown(issue).assignees).toEqual(['sam', 'lee']);
    expect(await rig.verdict(handed, issue)).toEqual(QUIET);
  });
});

describe('updating', () => {
  it("swaps the priority label and drops the overdue one, among people's own", async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.maria.label(issue, 'backend');
    await rig.update({ ...item, priority: 'P3', target: '2027-03-01' }, issue);
    expect(rig.shown(issue).labels.toSorted()).toEqual(['backend', 'debtsync', 'priority: P3']);
  });

  it('reads the most urgent of several priority labels', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.maria.label(issue, 'priority: P0');
    expect((await rig.verdict(item, issue)).disputes).toEqual([['drift', 'priority', 'P0']]);
    await rig.update(item, issue, { preferDoc: true });
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });

  it('keeps what people wrote around our text, and what they ticked, through a browser edit', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    const inBrowser = (body) => `Read this first.\n\n${body}\n\nSee $& also #9.`.replace('[ ] Prices', '[x] Prices');
    rig.maria.edit(issue, { body: (body) => inBrowser(body).replaceAll('\n', '\r\n') });
    expect(await rig.verdict(item, issue)).toEqual(QUIET);

    const reworded = { ...item, body: 'It goes stale.\n\nCustomers notice.' };
    await rig.update(reworded, issue);
    const { body } = rig.shown(issue);
    expect(body).toMatch(/^Read this first\.\r\n\r\n<!--.*Customers notice.*\[x\] Prices.*See \$& also #9\./s);
    expect(body).not.toMatch(/[^\r]\n/);
    expect(await rig.verdict(reworded, issue)).toEqual(QUIET);
  });

  it('keeps a note and a label that are added while the write waits its turn', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    const { write } = await rig.judge({ ...item, body: 'New words.', priority: 'P2' }, issue);
    rig.maria.edit(issue, { body: (body) => `${body}\n\nA late note.` });
    rig.maria.label(issue, 'late');
    expect((await write()).error).toBeNull();
    expect(rig.shown(issue).body).toMatch(/New words.*A late note/s);
    expect(rig.shown(issue).labels).toContain('late');
  });

  it('gives way to an edit of the same field that is made while the write waits', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    const changed = { ...item, title: 'Ours', body: 'New words.' };
    const { write } = await rig.judge(changed, issue);
    rig.maria.edit(issue, { title: 'Theirs' });
    expect((await write()).error.message).toBe('Someone changed the title of #1 just now, so it was left as it is.');
    expect(rig.shown(issue)).toMatchObject({ title: 'Theirs', body: expect.stringContaining('New words.') });
    expect((await rig.verdict(changed, issue)).disputes).toEqual([['conflict', 'title', 'Theirs']]);
  });

  it('does not close as completed what someone closes as not planned while the write waits', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    const { write } = await rig.judge({ ...item, status: 'done' }, issue);
    rig.maria.close(issue, 'NOT_PLANNED');
    expect((await write()).error.kind).toBe('transient');
    expect(rig.shown(issue).stateReason).toBe('NOT_PLANNED');
  });

  it('says so when the issue is deleted while the write waits', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    const { write } = await rig.judge({ ...item, title: 'Ours' }, issue);
    rig.maria.delete(issue);
    expect((await write()).error).toMatchObject({ kind: 'not-found', message: '#1 was deleted or moved just now.' });
  });

  it('leaves the text alone once someone has taken our delimiters out', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.maria.edit(issue, { body: (body) => `My own words.\n\n${/<!-- debtsync:marker.*/.exec(body)[0]}` });
    await rig.update({ ...item, title: 'Renamed', body: 'New words.' }, issue);
    expect(rig.shown(issue)).toMatchObject({
      title: 'Renamed',
      body: expect.stringMatching(/^My own words\.\n\n<!--[^<]*$/),
    });
  });

  it.each([
    ['closeIssue', { status: 'done' }, ['status']],
    ['removeLabelsFromLabelable', { target: '2027-01-01' }, ['overdue']],
    ['updateIssue', { title: 'Renamed', priority: 'P0' }, ['title', 'priority']],
  ])('leaves pending, not in dispute, what a failed %s was to write', async (field, change, writes) => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.github.failField(field);
    expect((await rig.update({ ...item, ...change }, issue)).error.kind).toBe('permanent');
    expect(await rig.verdict({ ...item, ...change }, issue)).toEqual({ needed: true, writes, disputes: [] });
  });

  it('finishes a write of several requests however low the pace is set', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.entry.writesPerMinute = 2;
    expect((await rig.update({ ...item, status: 'done' }, issue)).error).toBeNull();
  });

  it('removes two blockers over two nights when one removal fails', async () => {
    const rig = await githubRig();
    const [issue, ...blockers] = (await rig.create(...five.slice(0, 3))).map((result) => result.issue);
    await rig.update(five[0], issue, { dependsOn: blockers.map(({ id }) => id) });
    rig.github.failField('removeBlockedBy');
    await rig.update(five[0], issue, { dependsOn: [] });
    const extra = await rig.made(five[3]);
    expect(await rig.verdict(five[0], issue, { dependsOn: [extra.id] })).toMatchObject({ disputes: [] });
    await rig.update(five[0], issue, { dependsOn: [extra.id] });
    expect(rig.shown(issue).blockedBy).toEqual([4]);
  });
});

describe('listing', () => {
  async function crowded() {
    const rig = await githubRig();
    const issue = await rig.made(item);
    for (let n = 0; n < 230; n++) rig.maria.createIssue({ title: `Bug ${n}` });
    const tracker = await rig.open();
    await tracker.describe();
    rig.sandbox.requests.length = 0;
    return { ...rig, issue, tracker };
  }

  it('takes one request for ours, and one a hundred for all', async () => {
    const { tracker, sandbox, issue } = await crowded();
    expect(await tracker.listOurs()).toEqual([issue]);
    expect(await tracker.listAll()).toHaveLength(231);
    expect(sandbox.requests).toHaveLength(1 + 3);
  });

  it('asks for smaller pages when full ones keep timing out', async () => {
    const { tracker, sandbox } = await crowded();
    sandbox.fail(({ variables }) => variables.size === 100 && variables.after !== null, { times: Infinity });
    expect(new Set((await tracker.listAll()).map(({ ref }) => ref)).size).toBe(231);
  });

  it.each([
    ['fails', {}],
    ['is cut short', { truncate: true }],
    [
      'has a hole',
      {
        status: 200,
        body: { data: { node: { issues: { nodes: [null], pageInfo: { hasNextPage: false, endCursor: null } } } } },
      },
    ],
  ])('throws when a page %s', async (_, fault) => {
    const { tracker, sandbox } = await crowded();
    sandbox.fail('Issues', { ...fault, skip: 1, times: Infinity });
    await expect(tracker.listAll()).rejects.toMatchObject({ kind: 'transient' });
  });

  it('does not take an unexplained null for a deleted issue', async () => {
    const { tracker, sandbox, issue } = await crowded();
    sandbox.fail('IssuesById', { status: 200, body: { data: { nodes: [null] } } });
    await expect(tracker.read([issue.id])).rejects.toMatchObject({ kind: 'transient' });
  });

  it('resolves every way of naming an issue of this repository, and no other', async () => {
    const { tracker, sandbox } = await crowded();
    const ours = ['#2', 'GH-2', 'Acme/Shop#2', 'https://github.com/acme/shop/issues/2#issuecomment-1'];
    const others = [
      '#999',
      '#99999999999',
      'acme/api#2',
      'https://example.com/acme/shop/issues/2',
      'ENG-2',
      '#2) { id',
    ];
    const found = await tracker.resolve([...ours, ...others]);
    expect([...found].map(([reference, { ref }]) => [reference, ref])).toEqual(ours.map((each) => [each, '#2']));
    expect(sandbox.requests).toHaveLength(1);
  });
});
