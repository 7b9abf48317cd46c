import { describe, expect, it } from 'vitest';
import { anItem } from '../../support/items.js';
import { heldFor, QUIET } from '../rig.js';
import { BOARD, githubRig } from './rig.js';

const item = anItem({ priority: 'P1', target: '2027-02-01' });
const started = { ...item, status: 'in_progress' };
const ALL_WORKFLOWS = { itemAdded: true, itemClosed: true, itemReopened: true, autoClose: true, autoAdd: true };

async function boardRig(board = {}, setup = {}) {
  const rig = await githubRig({ board: { ...BOARD, ...board } }, setup);
  const optionsOf = (name) => rig.github.board().fields.find((field) => field.name === name).options;
  return {
    ...rig,
    card: (issue) => rig.shown(issue).board,
    optionsOf: (name) => optionsOf(name).map((option) => option.name),
    profile: async () => (await rig.open()).describe(),
  };
}

describe('cards', () => {
  it('get a status, priority and target, in fields made as needed', async () => {
    const rig = await boardRig();
    const issue = await rig.made(started);
    expect(rig.card(issue)).toEqual({ Status: 'In Progress', Priority: 'P1', Target: '2027-02-01' });
    expect(rig.optionsOf('Priority')).toEqual(['P0', 'P1', 'P2', 'P3', 'P4']);
    expect(await rig.verdict(started, issue)).toEqual(QUIET);
  });

  it('cost seven requests for five issues', async () => {
    const rig = await boardRig();
    await rig.made(item);
    rig.sandbox.requests.length = 0;
    await rig.create(
      ...['a', 'b', 'c', 'd', 'e'].map((title) => anItem({ title, priority: 'P1', target: '2027-02-01' })),
    );
    const describing = 2;
    expect(rig.sandbox.requests).toHaveLength(describing + 7);
  });

  it('lose a value that the document no longer states', async () => {
    const rig = await boardRig();
    const issue = await rig.made(item);
    await rig.update({ ...item, target: null, priority: null }, issue);
    expect(rig.card(issue)).toEqual({ Status: 'Todo' });
  });

  it('are added to issues from before the board was configured', async () => {
    const rig = await githubRig();
    const issue = await rig.made(item);
    rig.entry.board = BOARD;
    await rig.update(item, issue);
    expect(rig.shown(issue).board).toEqual({ Status: 'Todo', Priority: 'P1', Target: '2027-02-01' });
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });

  it("start afresh on another board, such as a user's", async () => {
    const rig = await boardRig();
    const issue = await rig.made(item);
    rig.github.addBoard('bot');
    rig.entry.board = { owner: 'bot', number: 1 };
    expect((await rig.update(item, issue)).error).toBeNull();
    expect(rig.github.board('bot').cards[0].values.size).toBe(3);
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });

  it.each([
    ['archiveCard', { isArchived: true }],
    ['removeCard', null],
  ])('stay as they are after %s', async (act, card) => {
    const rig = await boardRig();
    const issue = await rig.made(item);
    rig.maria[act](issue);
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
    expect((await rig.update({ ...started, priority: 'P0' }, issue)).error).toBeNull();
    expect(rig.shown(issue)).toMatchObject({ card, labels: ['debtsync', 'priority: P0'] });
  });

  it.each([
    ['the card is put back', (maria, issue) => [maria.removeCard(issue), maria.addCard(issue)]],
    ['a field is deleted', (maria) => maria.deleteField('Target')],
    ['a field is made anew', (maria) => [maria.deleteField('Target'), maria.createField('Target', 'DATE')]],
  ])('are filled in again when %s', async (_, act) => {
    const rig = await boardRig();
    const issue = await rig.made(item);
    await rig.clock.sleep(60_000);
    act(rig.maria, issue);
    expect(await rig.verdict(item, issue)).toMatchObject({ needed: true, disputes: [] });
    await rig.update(item, issue);
    expect(rig.card(issue)).toEqual({ Status: 'Todo', Priority: 'P1', Target: '2027-02-01' });
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });

  it('are set, and not set twice, while they are missing from the listings', async () => {
    const rig = await boardRig({}, { github: { lagMs: 600_000 } });
    const issue = await rig.made(item);
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
    await rig.clock.sleep(600_000);
    expect(await heldFor(rig, issue, 'target')).toEqual(['2027-02-01']);
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });

  it('keep a value that a person set on a card which we could not yet see', async () => {
    const rig = await githubRig({}, { github: { lagMs: 600_000 } });
    const issue = await rig.made(item);
    rig.maria.createField('Target', 'DATE');
    rig.maria.setField(issue, 'Target', '2027-06-06');
    rig.entry.board = BOARD;
    await rig.update(item, issue);
    expect(rig.shown(issue).board).toEqual({ Status: 'Todo', Priority: 'P1', Target: '2027-06-06' });
  });

  it.each([
    ['addProjectV2ItemById', 0, ['status', 'priority', 'target']],
    ['updateProjectV2ItemFieldValue', 1, ['priority']],
    ['createProjectV2Field', 1, ['target']],
    ['updateIssue', 0, []],
  ])('are finished by the next run after a failed %s', async (field, skip, writes) => {
    const rig = await boardRig();
    rig.github.failField(field, { skip });
    const [{ issue, error }] = await rig.create(item);
    expect(error.kind).toBe('permanent');
    expect(await rig.verdict(item, issue)).toEqual({ needed: true, writes, disputes: [] });
    await rig.update(item, issue);
    expect(rig.card(issue)).toEqual({ Status: 'Todo', Priority: 'P1', Target: '2027-02-01' });
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });
});

describe("a person's edit on the board", () => {
  it.each([
    ['Target', '2027-05-05', [['drift', 'target', '2027-05-05']]],
    ['Target', null, [['drift', 'target', null]]],
    ['Priority', 'P3', [['drift', 'priority', 'P3']]],
    ['Status', 'Done', [['drift', 'status', 'done']]],
    ['Status', 'In Progress', []],
  ])('of %s to %s', async (field, value, disputes) => {
    const rig = await boardRig();
    const issue = await rig.made(item);
    rig.maria.setField(issue, field, value);
    expect(await rig.verdict(item, issue)).toEqual({ ...QUIET, disputes });
  });

  it('stands when it is made while our write of that field waits its turn', async () => {
    const rig = await boardRig();
    const issue = await rig.made(item);
    const changed = { ...started, target: '2027-03-03' };
    const { write } = await rig.judge(changed, issue);
    rig.maria.setField(issue, 'Target', '2027-05-05');
    expect((await write()).error.message).toContain("Someone changed the board's Target of #1 just now");
    expect(rig.card(issue)).toMatchObject({ Status: 'In Progress', Target: '2027-05-05' });
    expect((await rig.verdict(changed, issue)).disputes).toEqual([['conflict', 'target', '2027-05-05']]);
  });

  it("into the team's own columns is ordinary work, before the close and after", async () => {
    const rig = await boardRig({ number: 2 });
    const maria = rig.github.as(
      'maria',
      'acme/shop',
      rig.github.addBoard('acme', { statuses: ['Todo', 'QA', 'Live', 'Done'] }),
    );
    const issue = await rig.made(item);
    maria.moveCard(issue, 'QA');
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
    await rig.update({ ...item, status: 'done' }, issue);
    maria.moveCard(issue, 'Live');
    expect(await rig.verdict({ ...item, status: 'done' }, issue)).toEqual(QUIET);
  });
});

describe.each([
  ['at once', false],
  ['after our writes', true],
])('workflows that run %s', (_, slowWorkflows) => {
  async function automated(more = {}) {
    const rig = await boardRig({}, { github: { slowWorkflows } });
    Object.assign(rig.github.board().automation, ALL_WORKFLOWS, more);
    const night = async (stated, issue) => {
      const { verdict, write } = await rig.judge(stated, issue);
      expect(verdict.disputes).toEqual([]);
      if (verdict.needed) expect((await write()).error).toBeNull();
      rig.github.settle();
    };
    return { ...rig, night };
  }

  it('do not keep a started item in the first column', async () => {
    const rig = await automated();
    const issue = await rig.made(started);
    rig.github.settle();
    await rig.night(started, issue);
    expect(rig.card(issue).Status).toBe('In Progress');
    expect(await rig.verdict(started, issue)).toEqual(QUIET);
  });

  it('cause no drift and no further write through a close, a reopening and a drop', async () => {
    const rig = await automated();
    const issue = await rig.made(item);
    for (const [status, column, stateReason] of [
      ['done', 'Done', 'COMPLETED'],
      ['open', 'Todo', 'REOPENED'],
      ['dropped', 'Done', 'NOT_PLANNED'],
    ]) {
      await rig.night({ ...item, status }, issue);
      expect(rig.shown(issue)).toMatchObject({ stateReason, board: { Status: column } });
      expect(await rig.verdict({ ...item, status }, issue)).toEqual(QUIET);
    }
  });

  it('may archive the card of an issue that we close', async () => {
    const rig = await automated({ autoArchive: true });
    const issue = await rig.made(item);
    await rig.night({ ...item, status: 'done' }, issue);
    await rig.night(item, issue);
    expect(rig.shown(issue)).toMatchObject({ state: 'OPEN', card: { isArchived: true } });
  });

  it("count a close by a card moved to Done as the person's", async () => {
    const rig = await automated();
    const issue = await rig.made(item);
    rig.github.settle();
    rig.maria.moveCard(issue, 'Done');
    rig.github.settle();
    expect((await rig.read(issue)).closure.by).toBe('person');
  });

  it('cannot close as completed an issue that we failed to close as not planned', async () => {
    const rig = await automated();
    const issue = await rig.made(item);
    rig.github.failField('closeIssue');
    await rig.update({ ...item, status: 'dropped' }, issue);
    rig.github.settle();
    expect(rig.shown(issue).state).toBe('OPEN');
  });
});

it('sees no drift in a card left at Done when a person closes and reopens its issue', async () => {
  const rig = await boardRig();
  const issue = await rig.made(item);
  rig.maria.close(issue);
  rig.maria.reopen(issue);
  expect(await rig.verdict(item, issue)).toEqual(QUIET);
});

it('uses the card that a workflow added first, when GitHub refuses a second', async () => {
  const rig = await boardRig({}, { github: { slowWorkflows: true, refuseSecondAdd: true } });
  Object.assign(rig.github.board().automation, ALL_WORKFLOWS);
  rig.sandbox.before('addProjectV2ItemById', () => rig.github.settle());
  expect(rig.card(await rig.made(started))).toMatchObject({ Status: 'In Progress', Priority: 'P1' });
});

describe('fields', () => {
  it.each([
    [['📋 Backlog', '🏗 In progress', 'On hold', '✅ Done', "Won't do"], {}, [0, 1, 2, 3, 4]],
    [['Todo', 'In Progress', 'Done'], {}, [0, 1, 0, 2, 2]],
    [['Someday', 'Shipped'], {}, [0, 0, 0, 1, 1]],
    [['Offen', 'Läuft', 'Fertig'], { in_progress: 'läuft', done: 'Fertig' }, [0, 1, 0, 2, 2]],
  ])('make do with the columns %j', async (columns, statuses, expected) => {
    const rig = await boardRig({ number: 2, statuses });
    const { statusField } = rig.github.addBoard('acme', { statuses: columns, automation: { itemClosed: false } });
    const issue = await rig.made(item);
    for (const [index, status] of ['open', 'in_progress', 'blocked', 'done', 'dropped'].entries()) {
      await rig.update({ ...item, status }, issue);
      expect(rig.card(issue).Status).toBe(columns[expected[index]]);
      expect(await rig.verdict({ ...item, status }, issue)).toEqual(QUIET);
    }
    expect(statusField.options).toHaveLength(columns.length);
  });

  it('gain an option without any card losing its value, even one added a moment before', async () => {
    const rig = await boardRig();
    rig.maria.createField('Priority', 'SINGLE_SELECT', ['🔥 High', 'Low']);
    const theirs = rig.maria.setField(rig.maria.createIssue({ title: 'Theirs' }), 'Priority', 'Low');
    const high = await rig.made(item);
    const { write } = await rig.judge({ ...item, priority: 'P2' }, high);
    expect(rig.card(high).Priority).toBe('🔥 High');
    await rig.made(anItem({ title: 'Urgent', priority: 'P0' }));
    await write();
    expect(rig.optionsOf('Priority')).toEqual(['🔥 High', 'Low', 'P0', 'P2']);
    expect(rig.card(theirs).Priority).toBe('Low');
  });

  it('mirror any field of the document, in the type that the board has for it', async () => {
    const fields = {
      Effort: 'Points',
      Risk: { name: 'Risk', type: 'select' },
      section: 'Area "A"',
      Seen: { name: 'Seen', type: 'date' },
    };
    const rig = await boardRig({ fields, priorityField: false, targetField: 'Due' });
    rig.maria.createField('points', 'NUMBER');
    const items = [
      { ...item, section: ['Checkout'], fields: { effort: '`3.50`', Risk: '**High**', Seen: '2026-01-02' } },
      anItem({ title: 'Vague', fields: { Effort: 'a lot', Risk: 'high', Seen: 'lately' } }),
    ];
    const issues = (await rig.create(...items)).map(({ issue }) => issue);
    expect(issues.map(rig.card)).toEqual([
      { Status: 'Todo', Due: '2027-02-01', points: 3.5, Risk: 'High', 'Area "A"': 'Checkout', Seen: '2026-01-02' },
      { Status: 'Todo', Risk: 'High' },
    ]);
    for (const [index, issue] of issues.entries()) expect(await rig.verdict(items[index], issue)).toEqual(QUIET);
  });

  it('of the wrong type are named and passed over', async () => {
    const rig = await boardRig({ fields: { Risk: 'Status' } });
    rig.maria.createField('Target', 'NUMBER');
    expect((await rig.profile()).limitations).toEqual([
      expect.stringContaining('"Target" of board acme/1 is of type number, so it does not get the target'),
      expect.stringContaining('"Status" of board acme/1 already mirrors something else'),
    ]);
    expect(rig.card(await rig.made(item))).toEqual({ Status: 'Todo', Priority: 'P1' });
  });
});

describe('a board', () => {
  it.each([
    [
      'a token without the scope',
      (github) => github.addToken('bot', { login: 'bot', scopes: ['repo'] }),
      /"project" scope/,
    ],
    [
      'a token that only reads',
      (github) => github.addToken('bot', { login: 'bot', scopes: ['repo', 'read:project'] }),
      /only be read.*"project" scope/,
    ],
    [
      'a fine-grained token',
      (github) => github.addToken('bot', { login: 'bot', scopes: ['repo'], fineGrained: true }),
      /not found.*write permission/,
    ],
    ['being closed', (github) => Object.assign(github.board(), { closed: true }), /is closed/],
  ])('out of reach through %s is reported, and the issues still sync', async (_, spoil, message) => {
    const rig = await boardRig();
    spoil(rig.github);
    expect((await rig.profile()).limitations).toEqual([expect.stringMatching(message)]);
    const issue = await rig.made(item);
    expect(rig.shown(issue).card).toBeNull();
    expect(await rig.verdict(item, issue)).toEqual(QUIET);
  });

  it('that only fails for now fails the run, and is not taken for missing', async () => {
    const rig = await boardRig();
    const tracker = await rig.open();
    const mend = rig.sandbox.fail('Board', { times: Infinity });
    await expect(tracker.describe()).rejects.toMatchObject({ kind: 'transient' });
    mend();
    expect((await tracker.describe()).limitations).toEqual([]);
  });

  it('that is public makes the tracker public', async () => {
    const rig = await boardRig();
    expect((await rig.profile()).isPublic).toBe(false);
    rig.github.board().public = true;
    expect((await rig.profile()).isPublic).toBe(true);
  });
});
