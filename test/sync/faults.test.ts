import { describe, expect, test } from 'vitest';
import { checklist, DEBTS, manyDebts } from '../support/documents.js';
import { aTeam, TRACKERS } from '../support/team.js';

const { cache, retry, index } = DEBTS;
const isCreate = ({ fields }) => fields.some((field) => /^(createIssue|issueCreate|issueBatchCreate)$/.test(field));
const titles = (team) => team.issues().map(({ title }) => title);

async function synced(kind, items = [cache, retry], options = {}) {
  const team = aTeam(kind, options);
  team.write(checklist(items));
  expect((await team.sync()).did).toEqual(items.map(() => 'create'));
  await team.nextNight();
  return team;
}

/** Runs `edit` between the plan and its apply jobs. */
const meanwhile = (edit) => (work) => ({
  ...work,
  async plan(...args) {
    const planned = await work.plan(...args);
    await edit();
    return planned;
  },
});

describe.each(TRACKERS)('on %s', (kind) => {
  describe('a create', () => {
    test('whose reply is lost is found, and not sent twice', async () => {
      const team = aTeam(kind);
      team.write(checklist([cache, retry]));
      team.sandbox.fail(isCreate, { when: 'after', drop: true });
      expect((await team.sync()).did).toEqual(['create', 'create']);
      expect(titles(team)).toEqual([cache.title, retry.title]);
      expect((await team.sync()).mutations).toEqual([]);
    });

    test.each(['kept', 'lost'])('after which the process is killed is healed, with the ledger %s', async (ledger) => {
      const team = aTeam(kind);
      team.write(checklist([{ ...cache, fields: { Priority: 'P1' } }, retry]));
      await team.syncUntilKilledAfter(isCreate);
      expect(titles(team)).toContain(cache.title);
      if (ledger === 'lost') team.loseLedger();

      expect((await team.sync()).rules).toEqual([]);
      expect(titles(team)).toEqual([cache.title, retry.title]);
      expect(team.issue(cache.title)).toMatchObject({
        priority: 'P1',
        column: { github: null, board: 'Todo', linear: 'Backlog' }[kind],
      });
      expect((await team.sync()).mutations).toEqual([]);
    });

    test('that is cut short leaves namesakes each with its own issue', async () => {
      const team = aTeam(kind);
      const namesakes = [cache, retry].map(({ body }) => ({ title: 'Add tests', body }));
      team.write(checklist(namesakes));
      await team.syncUntilKilledAfter(isCreate);
      team.write(checklist(namesakes.toReversed()));
      expect((await team.sync()).rules).toEqual([]);
      const texts = namesakes.map(({ body }) => ({ body: expect.stringContaining(body) }));
      expect(team.issues()).toMatchObject(texts);
    });

    test('that never arrives is made by a later run at the latest', async () => {
      const team = aTeam(kind);
      team.write(checklist([cache]));
      team.sandbox.fail(isCreate, { status: 502 });
      await team.sync();
      await team.sync();
      expect(titles(team)).toEqual([cache.title]);
    });

    test('whose job runs twice makes one issue', async () => {
      const team = aTeam(kind);
      team.write(checklist([cache, retry]));
      const twice = (work) => ({
        ...work,
        apply: async (...args) => (await work.apply(...args)) && work.apply(...args),
      });
      expect((await team.sync({ wrap: twice })).did).toEqual(['create', 'create']);
      expect(team.issues()).toHaveLength(2);
    });

    test('that is still queued when a later run has planned is dropped', async () => {
      const team = aTeam(kind);
      team.write(checklist([cache]));
      const overtaken = await team.sync({ wrap: meanwhile(() => team.sync()) });
      expect(overtaken.changes).toMatchObject([{ outcome: 'failed', reason: expect.stringContaining('later run') }]);
      expect(team.issues()).toHaveLength(1);
    });
  });

  describe('our issue is found', () => {
    test('behind hundreds of newer ones, with its label and the ledger gone', async () => {
      const team = await synced(kind);
      team.person.stripLabel(team.issue(cache.title));
      for (let at = 0; at < 320; at++) team.person.open(`Support request ${at}`);
      team.loseLedger();
      expect((await team.sync()).did).not.toContain('create');
      expect(team.issues()).toHaveLength(322);
    });

    test('when it is closed', async () => {
      const team = await synced(kind);
      team.person.close(team.issue(cache.title));
      team.loseLedger();
      expect(await team.sync()).toMatchObject({ rules: ['drift'], mutations: [] });
    });

    describe.each(['with', 'without'])('%s the ledger, when someone has', (ledger) => {
      test.each([
        ['stripped its label', (person, issue) => person.stripLabel(issue)],
        ['deleted its marker', (person, issue) => person.deleteMarker(issue)],
        [
          'saved its text in a browser',
          (person, issue) => person.rewrite(issue, (body) => body.replaceAll('\n', '\r\n')),
        ],
      ])('%s', async (_name, damage) => {
        const team = await synced(kind);
        damage(team.person, team.issue(cache.title));
        if (ledger === 'without') team.loseLedger();
        expect((await team.sync()).rules).toEqual([]);
        expect((await team.sync()).mutations).toEqual([]);

        team.write(checklist([{ ...cache, done: true }, retry]));
        team.loseLedger();
        expect((await team.sync()).did).toEqual(['close']);
        expect(team.issues().map(({ state }) => state)).toEqual(['done', 'open']);
      });
    });
  });

  test('nothing is created while a page of the listing fails', async () => {
    const team = await synced(kind);
    for (let at = 0; at < 320; at++) team.person.open(`Support request ${at}`);
    team.write(checklist([cache, retry, index]));
    const isLaterPage = ({ variables }) => Boolean(variables?.after ?? variables?.cursor);
    const mend = team.sandbox.fail(isLaterPage, { times: 1000 });
    expect(await team.sync()).toMatchObject({ error: expect.stringContaining('502'), mutations: [] });
    mend();
    expect((await team.sync()).did).toEqual(['create']);
  });

  test.each(['delete', 'transfer'])('an issue lost to a %s is a finding each night, until --recreate', async (act) => {
    const team = await synced(kind);
    team.person[act](team.issue(cache.title));
    for (const _night of [1, 2]) expect(await team.sync()).toMatchObject({ rules: ['issue-gone'], mutations: [] });

    expect((await team.sync({ recreate: true })).did).toEqual(['create']);
    expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
    expect(titles(team)).toEqual([retry.title, cache.title]);
  });

  describe('an edit between plan and apply', () => {
    const reworded = { ...cache, title: 'Replace the old cart cache' };

    test('to the same field stays, and is a conflict the next night', async () => {
      const team = await synced(kind);
      team.write(checklist([reworded, retry]));
      const edit = () => team.person.retitle(team.issue(cache.title), 'Carts vanish');
      expect((await team.sync({ wrap: meanwhile(edit) })).did).toEqual(['update held']);
      expect((await team.sync()).rules).toEqual(['conflict']);
      expect(titles(team)[0]).toBe('Carts vanish');
    });

    test('to something else stays beside our change', async () => {
      const team = await synced(kind);
      team.write(checklist([reworded, retry]));
      const edit = () => {
        team.person.label(team.issue(cache.title), 'bug');
        team.person.rewrite(team.issue(cache.title), (body) => `Seen again on Friday.\n\n${body}`);
      };
      expect((await team.sync({ wrap: meanwhile(edit) })).did).toEqual(['update']);
      expect(team.issue(reworded.title).labels).toContain('bug');
      expect(team.issue(reworded.title).body).toContain('Seen again on Friday.');
    });

    test('is not overruled by a --prefer doc that was planned before it', async () => {
      const team = await synced(kind);
      team.person.retitle(team.issues()[0], 'First thoughts');
      await team.sync({
        prefer: 'doc',
        wrap: meanwhile(() => team.person.retitle(team.issues()[0], 'Second thoughts')),
      });
      expect(titles(team)[0]).toBe('Second thoughts');
    });
  });

  describe('an issue closed', () => {
    test('by a bot has its own finding, and is never written back', async () => {
      const team = await synced(kind, [cache], { project: { writeBack: true } });
      team.person.letGoStale(team.issue(cache.title));
      expect(await team.sync()).toMatchObject({ rules: ['auto-closed'], mutations: [], pullRequestUrl: null });
    });

    test('by a bot agrees with a finished item, and stays open if a person then reopens it', async () => {
      const team = await synced(kind, [cache]);
      team.person.letGoStale(team.issue(cache.title));
      team.write(checklist([{ ...cache, done: true }]));
      expect((await team.sync()).rules).toEqual([]);
      team.person.reopen(team.issue(cache.title));
      expect(await team.sync()).toMatchObject({ rules: ['drift'], mutations: [] });
    });

    test('as a duplicate links its item to the survivor, and ends with it', async () => {
      const team = await synced(kind, [cache]);
      const survivor = team.person.open('Carts vanish on deploy');
      team.person.closeAsDuplicate(team.issue(cache.title), survivor);
      const linked = { items: [{ issue: { ref: survivor.ref } }], mutations: [] };
      expect(await team.sync()).toMatchObject({ ...linked, rules: ['duplicate-issue'] });
      team.person.close(survivor);
      expect(await team.sync()).toMatchObject({ ...linked, rules: ['drift'] });
    });
  });

  describe('a hand-made issue', () => {
    test('is adopted through the issue field, keeps its text, and is not closed when its item leaves', async () => {
      const team = aTeam(kind, { project: { onRemoved: 'close' } });
      const theirs = team.person.open('Carts vanish on deploy', 'Steps to reproduce.');
      team.write(checklist([{ ...cache, fields: { Issue: theirs.ref, Priority: 'P1' } }, retry]));
      expect((await team.sync()).did).toEqual(['adopt', 'create']);
      expect(team.issues()[0]).toMatchObject({ title: theirs.title, priority: 'P1' });
      expect(team.issues()[0].body).toMatch(/^Steps to reproduce\./);
      expect((await team.sync()).mutations).toEqual([]);

      team.write(checklist([retry]));
      expect(await team.sync()).toMatchObject({ rules: ['removed'], mutations: [] });
    });

    test('is not adopted by a passing mention, or closed by an item that was finished already', async () => {
      const team = aTeam(kind);
      const theirs = team.person.open('Carts vanish on deploy');
      team.write(
        checklist([
          { ...cache, body: `Much like ${theirs.ref}.` },
          { ...retry, done: true, fields: { Issue: theirs.ref } },
        ]),
      );
      expect((await team.sync()).did).toEqual(['create']);
      expect(team.issues()[0]).toEqual(theirs);
    });

    test('with the very same title is pointed out before a twin is made', async () => {
      const team = aTeam(kind);
      team.person.open(cache.title);
      team.write(checklist([cache, retry]));
      expect(await team.sync()).toMatchObject({ did: ['create'], rules: ['same-title'] });
      expect((await team.sync({ allowSameTitle: true })).did).toEqual(['create']);
    });
  });
});

describe('on GitHub, which has no idempotent create', () => {
  const lagging = { sandbox: { github: { lagMs: 20_000 } } };

  test('a lost reply and a lagging listing make no twin, though the next run starts at once', async () => {
    const team = aTeam('github', lagging);
    team.write(checklist([cache]));
    team.sandbox.fail(isCreate, { when: 'after', drop: true });
    expect((await team.sync()).did).toEqual(['create failed']);
    expect((await team.sync()).did).toEqual([]);
    expect(titles(team)).toEqual([cache.title]);
  });

  test('an import stops early when no create is answered', async () => {
    const team = aTeam('github');
    team.write(checklist(manyDebts(50)));
    team.sandbox.fail(isCreate, { drop: true, times: 1000 });
    const { did, requests } = await team.sync();
    expect(did).toEqual(Array(50).fill('create failed'));
    expect(requests.filter(isCreate)).toHaveLength(3);
  });

  test('an answered create that the listing does not show yet is read by its id', async () => {
    const team = aTeam('github', lagging);
    team.write(checklist([cache]));
    await team.sync();
    expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
  });

  async function withTwin() {
    const team = aTeam('github', lagging);
    team.write(checklist([cache]));
    await team.sync();
    team.loseLedger();
    await team.sync();
    await team.nextNight();
    return team;
  }

  test('the twin that a lost ledger lets through is closed by the next run, and only once', async () => {
    const team = await withTwin();
    expect((await team.sync()).did).toEqual(['close-twin']);
    expect(team.issues().map(({ state }) => state)).toEqual(['open', 'dropped']);
    expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });

    team.person.reopen(team.issues()[1]);
    expect(await team.sync()).toMatchObject({ rules: ['duplicate-issue'], mutations: [] });
  });

  test('a closed twin does not stand in for the issue that was transferred', async () => {
    const team = await withTwin();
    await team.sync();
    team.person.transfer(team.issues()[0]);
    expect(await team.sync()).toMatchObject({ rules: ['issue-gone'], mutations: [] });
    team.write(checklist([{ title: 'Keep baskets in Redis', body: `${cache.body} Ask Sam.` }]));
    await team.sync();
    expect(await team.sync()).toMatchObject({ rules: ['issue-gone'], mutations: [] });
  });

  test("an outsider's copy of our marker is neither written to nor taken for the item's issue", async () => {
    const team = await synced('github', [cache], {
      project: { allowPublic: true },
      sandbox: { github: { isPrivate: false } },
    });
    const ours = team.issue(cache.title);
    const forged = team.sandbox.github.as('mallory').createIssue({ title: ours.title, body: ours.body });
    team.person.label(forged, 'debtsync');
    const before = team.issues()[1];
    team.person.delete(ours);
    team.loseLedger();
    expect(await team.sync()).toMatchObject({ did: [], rules: ['unclaimed-issue'] });
    expect((await team.sync({ allowSameTitle: true })).did).toEqual(['create']);
    team.write(checklist([{ ...cache, done: true }]));
    await team.sync();
    expect(team.issues()).toMatchObject([before, { state: 'done' }]);
  });
});
