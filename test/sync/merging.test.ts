import { describe, expect, test } from 'vitest';
import { checklist, DEBTS } from '../support/documents.js';
import { aTeam, TRACKERS } from '../support/team.js';

const { cache, retry } = DEBTS;
const stating = (fields, more = {}) => checklist([{ ...cache, ...more, fields }]);

async function synced(kind, text, options = {}) {
  const team = aTeam(kind, options);
  team.write(text);
  expect((await team.sync()).did).toContain('create');
  return { team, person: team.person, issue: () => team.issues()[0] };
}

describe.each(TRACKERS)('on %s', (kind) => {
  test.each([
    ['P0', null, { did: ['update'], rules: [] }, 'P0'],
    ['P2', 'P1', { did: [], rules: ['drift'] }, 'P1'],
    ['P1', 'P1', { did: ['update'], rules: [] }, 'P1'],
    ['P0', 'P1', { did: [], rules: ['conflict'] }, 'P1'],
  ])('from P2, the document at %s and the tracker at %s give %j', async (stated, edited, outcome, left) => {
    const { team, person, issue } = await synced(kind, stating({ Priority: 'P2' }));
    team.write(stating({ Priority: stated }));
    if (edited) person.prioritise(issue(), edited);
    expect(await team.sync()).toMatchObject(outcome);
    expect(issue().priority).toBe(left);
    expect(await team.sync()).toMatchObject({ rules: outcome.rules, mutations: [] });
  });

  test('drift names the item, its place, both values and both ways out', async () => {
    const { team, person, issue } = await synced(kind, stating({ Priority: 'P2' }));
    person.prioritise(issue(), 'P0');
    const [finding] = (await team.sync()).findings;
    expect(finding).toMatchObject({ rule: 'drift', item: 'DEBT.md#replace-the-cart-cache', path: 'DEBT.md', line: 5 });
    expect(finding.message).toMatch(
      /"Replace the cart cache" has priority P2 in the document, but P0 in .*pull.*--prefer doc/,
    );
  });

  test("a title's drift gives each title once", async () => {
    const { team, person, issue } = await synced(kind, checklist([cache]));
    person.retitle(issue(), 'Keep carts in Redis');
    const [finding] = (await team.sync()).findings;
    expect(finding.message).toMatch(/^"Replace the cart cache" is titled "Keep carts in Redis" in \S+\. To accept/);
  });

  test('--prefer doc settles drift for the one item that it is given', async () => {
    const { team, person } = await synced(kind, checklist([cache, retry]));
    for (const issue of team.issues()) person.close(issue);
    expect(await team.sync({ prefer: 'doc', item: 'DEBT.md:5' })).toMatchObject({ did: ['reopen'], rules: ['drift'] });
    expect(team.issues().map(({ state }) => state)).toEqual(['open', 'done']);
  });

  test('a dropped item closes its issue as not planned', async () => {
    const { team, issue } = await synced(kind, stating({}));
    team.write(stating({ Status: "Won't fix" }));
    expect((await team.sync()).did).toEqual(['close']);
    expect(issue().state).toBe('dropped');
  });

  test('an issue that a person reopens after we closed it stays open', async () => {
    const { team, person, issue } = await synced(kind, stating({}));
    team.write(stating({}, { done: true }));
    await team.sync();
    person.reopen(issue());
    expect(await team.sync()).toMatchObject({ rules: ['drift'], mutations: [] });
  });

  test('the overdue label comes and goes', async () => {
    const { team, issue } = await synced(kind, stating({ Target: '2026-12-25' }));
    expect(issue().labels).not.toContain('overdue');
    await team.nextNight();
    expect((await team.sync()).rules).toEqual(['overdue']);
    expect(issue().labels).toContain('overdue');
    team.write(stating({ Target: '2027-03-01' }));
    await team.sync();
    expect(issue().labels).not.toContain('overdue');
  });

  test('a target that slips again and again is counted with no ledger', async () => {
    const { team } = await synced(kind, stating({ Target: '2027-02-01' }));
    const rules = [];
    for (const month of ['03', '04', '05']) {
      team.write(stating({ Target: `2027-${month}-01` }));
      team.loseLedger();
      rules.push((await team.sync()).rules);
    }
    expect(rules).toEqual([[], [], ['slipping']]);
  });

  test('only those under people are assigned', async () => {
    const { team, issue } = await synced(kind, stating({ Owner: '@maria, @stranger' }));
    expect(issue().owners).toEqual(['maria']);
    team.write(stating({ Owner: '@sam' }));
    await team.sync();
    expect(issue().owners).toEqual(['sam']);
  });

  test('items below minPriority get no issue, and are still reported', async () => {
    const items = [
      { ...cache, fields: { Priority: 'P1' } },
      { ...retry, fields: { Priority: 'P2', Target: '2026-01-01' } },
    ];
    const { team } = await synced(kind, checklist(items), { project: { minPriority: 'P1' } });
    expect(team.issues()).toHaveLength(1);
    expect((await team.sync()).rules).toEqual(['overdue']);
  });

  describe('ordinary work is not drift:', () => {
    test('a field that the document does not state, and labels of their own', async () => {
      const { team, person, issue } = await synced(kind, stating({ Target: 'TBD' }));
      person.prioritise(issue(), 'P0');
      person.assign(issue(), 'sam');
      person.label(issue(), 'bug');
      expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
      team.write(stating({}, { title: 'Replace the old cart cache' }));
      await team.sync();
      expect(issue()).toMatchObject({ priority: 'P0', owners: ['sam'], labels: expect.arrayContaining(['bug']) });
    });

    test('an exit criterion that someone ticked', async () => {
      const fields = { 'Exit criteria': 'Carts survive a deploy' };
      const { team, person, issue } = await synced(kind, stating(fields));
      person.rewrite(issue(), (body) => body.replace('[ ]', '[x]'));
      expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
      team.write(stating(fields, { body: `${cache.body} It happened twice in May.` }));
      expect((await team.sync()).did).toEqual(['update']);
      expect(issue().body).toMatch(/twice in May[\s\S]*\[x\] Carts survive a deploy/i);
    });

    test('a new line number and commit', async () => {
      const { team } = await synced(kind, stating({}));
      team.write(stating({}).replace('\n\n', '\n\nWe review this list monthly.\n\n'));
      expect(await team.sync()).toMatchObject({ items: [{ line: 7 }], mutations: [] });
    });
  });

  test("a person's edit of our text is drift, and stays", async () => {
    const { team, person, issue } = await synced(kind, stating({}));
    person.rewrite(issue(), (body) => body.replace('every deploy', 'only a crash'));
    expect(await team.sync()).toMatchObject({ rules: ['drift'], mutations: [] });
    team.write(stating({}, { body: `${cache.body} Twice in May.` }));
    expect((await team.sync()).rules).toEqual(['conflict']);
    expect(issue().body).toContain('only a crash');
  });

  test('a plan shows what the sync then does, and writes nothing', async () => {
    const { team } = await synced(kind, stating({}));
    team.write(checklist([{ ...cache, done: true }, retry]));
    expect(await team.sync({ dryRun: true })).toMatchObject({
      did: ['close planned', 'create planned'],
      mutations: [],
    });
    expect((await team.sync()).did).toEqual(['close', 'create']);
  });
});

describe.each(['board', 'linear'])('on %s, which has dates and columns', (kind) => {
  test('a card in progress agrees with an open box, and does not stop a close', async () => {
    const { team, person, issue } = await synced(kind, stating({}));
    person.start(issue());
    expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
    team.write(stating({}, { done: true }));
    expect(await team.sync()).toMatchObject({ did: ['close'], rules: [] });
    expect(issue().column).toBe('Done');
  });

  test('a due date set only in the tracker counts for overdue', async () => {
    const { team, person, issue } = await synced(kind, stating({}));
    person.schedule(issue(), '2026-12-01');
    expect((await team.sync()).rules).toEqual(['overdue']);
    expect(issue()).toMatchObject({ target: '2026-12-01', labels: expect.arrayContaining(['overdue']) });
  });
});
