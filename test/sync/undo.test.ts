import { describe, expect, test } from 'vitest';
import { ChangeLog } from '../../src/state/change-log.js';
import { readHistory } from '../../src/sync/history.js';
import { checklist, DEBTS, manyDebts } from '../support/documents.js';
import { aTeam, TRACKERS } from '../support/team.js';

const { cache, retry, index, mailer } = DEBTS;
const planned = { ...cache, fields: { Priority: 'P2', Owner: '@maria', Target: '2027-03-01' } };
const replanned = {
  title: `${cache.title} at once`,
  body: `${cache.body} Badly.`,
  fields: { Priority: 'P0', Owner: '@sam', Target: '2027-01-15' },
};
const shown = (team) =>
  team.issues().map((issue) => ({ ...issue, body: issue.body.replace(/<!--.*?-->/g, '').trim() }));

async function historyOf(team, selection = {}) {
  const log = new ChangeLog(team.ledger);
  return readHistory(log, await log.runs(team.clock.now()), selection);
}

describe.each(TRACKERS)('on %s', (kind) => {
  /** A bad night: it rewrites one issue, closes one, reopens one and creates one. */
  async function badNight(project = {}) {
    const team = aTeam(kind, { project });
    team.write(checklist([planned, retry, index]));
    await team.sync();
    team.write(checklist([planned, retry, { ...index, done: true }]));
    await team.sync();
    const before = shown(team);
    team.write(checklist([replanned, { ...retry, done: true }, index, mailer]));
    const { runId, did } = await team.sync();
    expect(did).toEqual(['update', 'close', 'reopen', 'create']);
    return { team, before, runId };
  }

  test('an undo restores every field, and later nights leave it so until a person says otherwise', async () => {
    const { team, before, runId } = await badNight({ writeBack: true });
    const after = shown(team);
    expect((await team.sync({ undoes: runId, dryRun: true })).mutations).toEqual([]);
    expect(await team.sync({ undoes: runId })).toMatchObject({
      did: ['update', 'reopen', 'close', 'close'],
      rules: [],
    });
    expect(shown(team)).toEqual([...before, expect.objectContaining({ title: mailer.title, state: 'dropped' })]);
    if (kind === 'board') expect(team.issues()[3].column).toBeNull();
    expect(await team.sync({ undoes: runId })).toMatchObject({ mutations: [], rules: [] });

    team.loseLedger();
    const next = await team.sync();
    expect(next.mutations).toEqual([]);
    expect(new Set(next.rules)).toEqual(new Set(['undone']));
    expect(new Set(next.findings.map(({ item }) => item)).size).toBe(4);

    await team.sync({ prefer: 'doc' });
    expect(shown(team)).toEqual(after);
    expect(await team.sync()).toMatchObject({ mutations: [], rules: [] });
  });

  test('what a person changed since is kept and listed, and so is an issue that they worked on', async () => {
    const { team, runId } = await badNight();
    team.person.retitle(team.issues()[0], 'Carts');
    team.person.comment(team.issues()[3], 'I have started on this.');
    const { findings } = await team.sync({ undoes: runId });
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringContaining('the title has changed since'),
      expect.stringContaining('someone has commented on it'),
    ]);
    expect(team.issues()).toMatchObject([{ title: 'Carts', priority: 'P2' }, {}, {}, { state: 'open' }]);
  });

  test('a later edit of the document is followed, and --recreate brings a retracted issue back', async () => {
    const { team, runId } = await badNight();
    await team.sync({ undoes: runId });
    team.write(
      checklist([{ ...planned, title: 'Replace the old cart cache' }, retry, { ...index, done: true }, mailer]),
    );
    expect((await team.sync()).findings).toMatchObject([
      { rule: 'undone', message: expect.stringContaining(mailer.title) },
    ]);
    expect(team.issues()[0].title).toBe('Replace the old cart cache');
    expect(await team.sync({ recreate: true })).toMatchObject({ did: ['reopen'], rules: [] });
  });

  test.each([0, 1, 2])('an undo that dies after write %i is finished by the next', async (last) => {
    const { team, before, runId } = await badNight();
    let count = 0;
    await team.syncUntilKilledAfter(({ mutation }) => mutation && count++ === last, { undoes: runId });
    await team.sync({ undoes: runId });
    expect(shown(team)).toEqual([...before, expect.objectContaining({ state: 'dropped' })]);
    expect(new Set((await team.sync()).rules)).toEqual(new Set(['undone']));
  });

  test('a create whose process died is in the history, and is undone', async () => {
    const team = aTeam(kind);
    team.write(checklist([cache]));
    await team.syncUntilKilledAfter(({ fields }) => /^(createIssue|attachmentCreate)$/.test(fields?.[0]));
    const { runs, changes } = await historyOf(team);
    expect(changes[0]).toMatchObject({ type: 'create', outcome: 'unconfirmed', issue: null });
    expect((await team.sync({ undoes: runs[0].id })).did).toEqual(['close']);
  });

  test('an import is undone in no more writes than it took', async () => {
    const team = aTeam(kind);
    team.write(checklist(manyDebts(40)));
    const night = await team.sync();
    const undo = await team.sync({ undoes: night.runId });
    expect(undo.did).toHaveLength(40);
    expect(undo.mutations.length).toBeLessThanOrEqual(night.mutations.length);
  });

  test('left-out items are retracted with one flag, past the limit, and come back when let in', async () => {
    const team = aTeam(kind, { project: { limits: { closes: 1 } } });
    team.write(`${checklist([cache])}\n## Ideas\n\n- [ ] ${retry.title}\n- [ ] ${index.title}\n`);
    await team.sync();
    team.project.reading = { skipSections: ['Ideas'] };
    expect((await team.sync()).rules).toEqual(['left-out', 'left-out']);
    expect(await team.sync({ retract: true })).toMatchObject({ did: ['close', 'close'], rules: [] });
    expect(team.issues().map(({ state }) => state)).toEqual(['open', 'dropped', 'dropped']);
    team.project.reading = {};
    expect((await team.sync()).did).toEqual(['reopen', 'reopen']);
  });

  test('a close says why once, also after a lost reply, and links to the lines of a deleted item', async () => {
    const team = aTeam(kind, { project: { comments: true, onRemoved: 'close' } });
    team.write(checklist([cache, retry]));
    await team.sync();
    const [{ commit }] = (await historyOf(team)).changes;
    team.write(checklist([retry]));
    team.sandbox.fail(kind === 'linear' ? 'commentCreate' : 'addComment', { when: 'after', drop: true });
    expect((await team.sync()).did).toEqual(['close']);
    const [comment, ...more] = team.person.commentsOn(team.issues()[0]);
    expect(more).toEqual([]);
    expect(comment).toContain('The item was removed from `DEBT.md`.');
    expect(comment).toContain(`/blob/${commit}/DEBT.md?plain=1#L5-L6`);

    team.write(checklist([cache, retry]));
    await team.sync();
    expect(team.person.commentsOn(team.issues()[0])).toEqual([comment, expect.stringContaining('Reopening this.')]);
  });
});

test("a comment on a public issue names nothing of a private repository's", async () => {
  const team = aTeam('github', { project: { comments: true, allowPublic: true } });
  const { github } = team.sandbox;
  github.addRepository('acme/open', { isPrivate: false });
  team.project.tracker.repository = 'acme/open';
  team.write(checklist([cache]));
  await team.sync();
  team.write(checklist([{ ...cache, done: true }]));
  await team.sync();
  const [comment] = github.state('acme/open').issues[0].comments;
  expect(comment).toMatch(/^Closing this\. The item is marked done in its document\.\n\ndebtsync, change `[\w-]+`$/);
});

test('the history follows an item through a new title, with each old and new value', async () => {
  const team = aTeam('github');
  team.write(checklist([cache, retry]));
  await team.sync();
  team.write(checklist([{ ...cache, title: 'Replace the old cart cache' }, retry]));
  const { runId } = await team.sync();
  await team.nextNight();
  const undo = await team.sync({ undoes: runId });
  const { runs, changes } = await historyOf(team, { item: 'DEBT.md#replace-the-old-cart-cache' });
  expect(runs.map(({ undoes }) => undoes)).toEqual([runId, null, null]);
  expect(changes.filter(({ field }) => field === 'title')).toMatchObject([
    { run: undo.runId, from: 'Replace the old cart cache', to: cache.title, reason: `Run ${runId} was undone.` },
    { from: cache.title, reason: 'The item changed in DEBT.md.', commit: expect.stringMatching(/^[\da-f]{40}$/) },
    { type: 'create', issue: { ref: '#1' }, from: null, to: cache.title, outcome: 'applied' },
  ]);
  expect((await historyOf(team, { run: 'last' })).runs).toMatchObject([{ id: runId }]);
});
