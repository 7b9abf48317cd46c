import { describe, expect, it } from 'vitest';
import { anItem } from '../../support/items.js';
import { QUIET } from '../rig.js';
import { BOARD, githubRig, withoutMarker } from './rig.js';

const item = anItem({ priority: 'P1', target: '2027-02-01' });
const APP = { env: { GITHUB_TOKEN: 'debtsync[bot]' } };
const limitationsOf = async (rig) => (await (await rig.open()).describe()).limitations;
const doctorOf = async (rig) =>
  (await (await rig.open()).checkUp()).map(({ verdict, message }) => `${verdict}: ${message}`).join('\n');
const fieldsOf = (rig) =>
  rig.github.board().fields.map(({ name, options }) => [name, options?.map((each) => each.name)]);

it.each(['3.20', '3.21'])('syncs issues and cards on Enterprise Server %s', async (enterpriseServer) => {
  const rig = await githubRig({ board: BOARD }, { github: { enterpriseServer } });
  const issue = await rig.made(item);
  expect(rig.shown(issue).board).toEqual({ Status: 'Todo', Priority: 'P1', Target: '2027-02-01' });
  expect(await rig.verdict(item, issue)).toEqual(QUIET);
  expect(await doctorOf(rig)).toMatch(/^ok: .*only a write can test/);
});

describe("an organisation's issue field on the board", () => {
  async function withIssueFields(options = ['Urgent', 'High', 'Medium', 'Low']) {
    const rig = await githubRig({ board: { ...BOARD, targetField: 'Target date', fields: { Cost: 'Cost' } } });
    rig.github.addIssueField('Priority', 'SINGLE_SELECT', options);
    rig.github.addIssueField('Target date', 'DATE');
    rig.github.addIssueField('Cost', 'NUMBER');
    return rig;
  }

  it('is set, changed and cleared on the issue', async () => {
    const rig = await withIssueFields();
    const issue = await rig.made({ ...item, fields: { Cost: '3' } });
    expect(rig.shown(issue).board).toEqual({ Status: 'Todo', Priority: 'High', 'Target date': '2027-02-01', Cost: 3 });
    const changed = { ...item, priority: 'P4', target: null };
    expect((await rig.update(changed, issue)).error).toBeNull();
    expect(rig.shown(issue).board).toEqual({ Status: 'Todo', Priority: 'Low' });
    expect(await rig.verdict(changed, issue)).toEqual(QUIET);
  });

  it("shows a person's edit as drift", async () => {
    const rig = await withIssueFields();
    const issue = await rig.made(item);
    rig.maria.setField(issue, 'Priority', 'Urgent');
    expect((await rig.verdict(item, issue)).disputes).toEqual([['drift', 'priority', 'P0']]);
  });

  it('gains no option, and doctor says which priorities it cannot hold', async () => {
    const rig = await withIssueFields(['Now', 'Later']);
    const issue = await rig.made(item);
    expect(rig.shown(issue).board.Priority).toBeUndefined();
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
    expect(await doctorOf(rig)).toMatch(/warning: It is an issue field.*P1 is left empty/);
  });
});

describe('a rename on the board', () => {
  const started = { ...item, status: 'in_progress', fields: { Risk: 'High' } };
  const board = { ...BOARD, fields: { Risk: { name: 'Risk', type: 'select' } } };

  it.each([
    [['renameField', 'Priority', 'Urgency'], { priorityField: 'Urgency' }, 'priorityField to "Urgency"'],
    [['renameField', 'Target', 'Due'], { targetField: 'Due' }, 'targetField to "Due"'],
    [['renameField', 'Status', 'Stage'], { statusField: 'Stage' }, 'statusField to "Stage"'],
    [['renameField', 'Risk', 'Danger'], { fields: { Risk: 'Danger' } }, 'fields.Risk to "Danger"'],
    [['renameOption', 'Priority', 'P1', 'Next'], { priorities: { P1: 'Next' } }, 'priorities.P1 to "Next"'],
    [
      ['renameOption', 'Status', 'In Progress', 'Building'],
      { statuses: { in_progress: 'Building' } },
      'statuses.in_progress to "Building"',
    ],
  ])('(%j) is reported, and nothing is made again', async ([act, ...names], remedy, advice) => {
    const rig = await githubRig({ board });
    const issue = await rig.made(started);
    rig.maria[act](...names);
    const before = fieldsOf(rig);
    expect(await limitationsOf(rig)).toEqual([expect.stringContaining(`Set tracker.board.${advice}`)]);
    expect(await doctorOf(rig)).toContain(advice);
    expect(await rig.verdict(started, issue)).toEqual(QUIET);
    await rig.made({ ...started, title: 'Another' });
    expect(fieldsOf(rig)).toEqual(before);

    rig.entry.board = { ...board, ...remedy };
    expect(await limitationsOf(rig)).toEqual([]);
    expect(await rig.verdict(started, issue)).toMatchObject({ writes: [], disputes: [] });
  });

  it("of an option in the documents' own words is reported until they follow", async () => {
    const rig = await githubRig({ board });
    const issue = await rig.made(started);
    rig.maria.renameOption('Risk', 'High', 'Severe');
    const before = fieldsOf(rig);
    await rig.made({ ...started, title: 'Another' });
    expect(fieldsOf(rig)).toEqual(before);
    expect(await limitationsOf(rig)).toEqual([expect.stringContaining('"Severe"')]);
    await rig.update({ ...started, fields: { Risk: 'Severe' } }, issue);
    expect(await limitationsOf(rig)).toEqual([]);
  });

  it('of fields that no item uses yet makes no second ones', async () => {
    const rig = await githubRig({ board: BOARD });
    await rig.made(anItem());
    rig.maria.renameField('Priority', 'Urgency');
    rig.maria.renameField('Target', 'Due');
    const before = fieldsOf(rig);
    await rig.made(anItem({ title: 'Another' }));
    expect(fieldsOf(rig)).toEqual(before);
  });

  it("is not suspected of the team's own fields and columns", async () => {
    const rig = await githubRig({ board: { ...BOARD, number: 2 } });
    const maria = rig.github.as(
      'maria',
      'acme/shop',
      rig.github.addBoard('acme', { statuses: ['Todo', 'QA', 'Done'] }),
    );
    maria.createField('Start', 'DATE');
    const issue = await rig.made(started);
    maria.moveCard(issue, 'QA');
    maria.setField(issue, 'Start', '2027-01-01');
    maria.deleteField('Target');
    expect(await limitationsOf(rig)).toEqual([]);
  });
});

it("reads the cards on another owner's board, which the issues do not list", async () => {
  const rig = await githubRig({ board: { owner: 'globex', number: 1 } });
  const maria = rig.github.as('maria', 'acme/shop', rig.github.addBoard('globex'));
  const issue = await rig.made(item);
  expect((await rig.update({ ...item, priority: 'P0' }, issue)).error).toBeNull();
  expect(rig.shown(issue).board.Priority).toBe('P0');
  maria.setField(issue, 'Target', '2027-05-05');
  expect((await rig.verdict({ ...item, priority: 'P0' }, issue)).disputes).toEqual([['drift', 'target', '2027-05-05']]);
  expect(await doctorOf(rig)).toContain('lists all of its cards');
});

describe('an app', () => {
  it('writes to a board that GitHub says it cannot update, and knows its own issue without a marker', async () => {
    const rig = await githubRig({ board: BOARD }, APP);
    const issue = await rig.made(item);
    expect(rig.shown(issue).board.Priority).toBe('P1');
    rig.maria.edit(issue, { body: withoutMarker });
    expect(await rig.read(issue)).toMatchObject({ createdByUs: true, claim: { kind: 'orphan' } });
  });

  it('trusts the markers of a member whose membership is private, and no copy of them', async () => {
    const rig = await githubRig({}, { env: { GITHUB_TOKEN: 'maria' } });
    const issue = await rig.made(item);
    const copy = rig.github.as('outsider').createIssue({ title: 'Copy', body: rig.shown(issue).body });
    Object.assign(rig.env, APP.env);
    expect([(await rig.read(issue)).claim.kind, (await rig.read(copy)).claim.kind]).toEqual(['marked', 'forged']);
    expect(await doctorOf(rig)).not.toContain('private. Give');
    rig.github.addToken('debtsync[bot]', { login: 'debtsync[bot]', denied: ['metadata'] });
    expect(await doctorOf(rig)).toMatch(/warning: .*membership is private/);
  });
});

it.each([
  [{}, 60_000],
  [{ writesPerMinute: 60 }, 20_000],
])('with %j, takes %i ms from the first to the fifth request of five new issues', async (options, ms) => {
  const rig = await githubRig(options);
  const times = [];
  rig.sandbox.before('createIssue', () => void times.push(rig.clock.now()), { times: Infinity });
  const results = await rig.create(...Array.from({ length: 25 }, (_, n) => anItem({ title: `Item ${n}` })));
  expect(results.filter(({ error }) => error)).toEqual([]);
  expect(times.at(-1) - times[0]).toBe(ms);
});
