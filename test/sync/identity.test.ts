import { describe, expect, test } from 'vitest';
import { ALL, checklist, DEBTS, manyDebts, table } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry, index, mailer, flaky } = DEBTS;
const numbered = (items) => items.map((item, at) => ({ ...item, id: `DEBT-00${at + 1}` }));

describe.each([
  ['github', 'with'],
  ['github', 'without'],
  ['linear', 'with'],
  ['linear', 'without'],
])('on %s, %s the ledger', (kind, ledger) => {
  /** Syncs each version, or act of the team's, on a night of its own, and gives the issue that each item ends up with. */
  async function history(...versions) {
    const team = aTeam(kind);
    const nights = [];
    for (const version of versions) {
      if (typeof version === 'function') version(team);
      else team.write(version);
      if (ledger === 'without') team.loseLedger();
      nights.push(await team.sync());
      await team.nextNight(7);
    }
    expect((await team.sync()).mutations).toEqual([]);
    const last = nights.at(-1);
    const numbers = last.items.map(({ issue }) => issue && Number(issue.ref.replace(/\D/g, '')));
    return { team, nights, last, numbers };
  }

  describe('an item keeps its issue when it is', () => {
    const others = [retry, index];
    test.each([
      ['lightly reworded', [cache], [{ ...cache, title: 'Replace the old cart cache' }]],
      ['reworded, and has no text', [{ title: cache.title }], [{ title: 'Replace the old cart cache' }]],
      [
        'retitled outright while most of its text stays',
        [cache],
        [{ title: 'Keep baskets in Redis', body: `${cache.body} Badly.` }],
      ],
      ['given another number in its title', [{ title: flaky.title }], [{ title: 'Stabilise the 9 checkout tests' }]],
    ])('%s', async (_name, before, after) => {
      const { team, numbers, last } = await history(
        checklist([...before, ...others]),
        checklist([...after, ...others]),
      );
      expect(numbers).toEqual([1, 2, 3]);
      expect(last.did).toEqual(['update']);
      expect(team.issues()[0].title).toBe(after[0].title);
    });

    test.each([
      [
        'moved to another section',
        `${checklist(others)}\n${checklist([cache], 'Later').replace('# Technical debt\n', '')}`,
        [2, 3, 1],
      ],
      ['moved to another file', { 'DEBT.md': checklist(others), 'web/DEBT.md': checklist([cache]) }, [2, 3, 1]],
      ['in a file that is renamed', { 'DEBT.md': null, 'docs/owed.md': checklist([cache, ...others]) }, [1, 2, 3]],
      ['given an ID, with all the others', checklist(numbered([cache, ...others])), [1, 2, 3]],
    ])('%s', async (_name, after, expected) => {
      const { team, numbers, last } = await history(checklist([cache, ...others]), after);
      expect(numbers).toEqual(expected);
      expect(last.rules).toEqual([]);
      expect(team.issues()).toHaveLength(3);
    });

    test('ticked, and its text replaced by a closing note under the same ID', async () => {
      const note = { title: 'Shipped in 2.3', body: 'See the release notes.', done: true };
      const { team, last } = await history(
        checklist(numbered([cache, ...others])),
        checklist(numbered([note, ...others])),
      );
      expect(last.did).toEqual(['close']);
      expect(team.issue(cache.title)).toMatchObject({ state: 'done', body: expect.stringContaining('process memory') });
    });

    test('ticked, with a closing note run on from its title', async () => {
      const list = (first) => `# Debt\n\n- ${first}\n- [ ] ${retry.title}\n`;
      const ticked = `[x] ~~${cache.title}~~ Moved to Redis in release 2.3`;
      const { last } = await history(list(`[ ] ${cache.title}`), list(ticked));
      expect(last).toMatchObject({ did: ['close'], rules: [] });
    });

    test('removed, and put back a week later', async () => {
      const whole = checklist([cache, ...others]);
      const { nights, numbers } = await history(whole, checklist(others), whole);
      expect(nights.map(({ rules }) => rules)).toEqual([[], ['removed'], []]);
      expect(numbers).toEqual([1, 2, 3]);
    });
  });

  describe('an item does not take the issue of', () => {
    test('one on the same subject that leaves as it arrives', async () => {
      const successor = {
        title: 'Add metrics to the cart cache',
        body: 'Nobody can tell the hit rate, so sizing it is guesswork.',
      };
      const { numbers, last } = await history(checklist([cache, retry]), checklist([successor, retry]));
      expect(numbers).toEqual([3, 2]);
      expect(last.rules).toEqual(['removed']);
    });

    test('one with the same title', async () => {
      const [first, second] = [cache, retry].map(({ body }) => ({ title: 'Add tests', body }));
      const { numbers, team } = await history(checklist([first, second]), checklist([second]));
      expect(numbers).toEqual([2]);
      expect(team.issues().map(({ state }) => state)).toEqual(['open', 'open']);
    });

    test('one with the same title and text', async () => {
      const twice = [{ title: 'Add tests' }, { title: 'Add tests' }];
      const { numbers, team } = await history(checklist(twice), checklist([twice[0], { ...twice[1], done: true }]));
      expect(numbers).toEqual([1, 2]);
      expect(team.issues().map(({ state }) => state)).toEqual(['open', 'done']);
    });

    test('one with the same ID in another file', async () => {
      const [here, there] = [numbered([cache]), numbered([retry])];
      const { team } = await history(
        { 'a.md': checklist(here), 'b.md': checklist(there) },
        { 'b.md': checklist([{ ...there[0], title: 'Fixed at last', body: '', done: true }]) },
      );
      expect(team.issues().map(({ title, state }) => [title, state])).toEqual([
        [cache.title, 'open'],
        [retry.title, 'done'],
      ]);
    });

    test('the row whose number it inherits', async () => {
      const { numbers, last } = await history(table(ALL.slice(0, 4)), table([cache, index, mailer, flaky]));
      expect(numbers).toEqual([1, 3, 4, 5]);
      expect(last.findings).toMatchObject([{ rule: 'removed', message: expect.stringContaining(retry.title) }]);
    });

    test('finished work that had a like title', async () => {
      const [old, next] = [{ title: 'Upgrade the build to Node 20' }, { title: 'Upgrade the build to Node 22' }];
      const { numbers, team } = await history(checklist([old]), checklist([{ ...old, done: true }]), checklist([next]));
      expect(numbers).toEqual([2]);
      expect(team.issue(old.title).state).toBe('done');
    });

    test('finished work that had the same title and another text', async () => {
      const [old, next] = [cache, retry].map(({ body }) => ({ title: 'Add tests', body }));
      const versions = [old, { ...old, done: true }, next, { ...next, done: true }, next];
      const { nights, team } = await history(...versions.map((item) => checklist([item])));
      expect(nights.flatMap(({ did }) => did)).toEqual(['create', 'close', 'create', 'close', 'reopen']);
      expect(team.issues().map(({ state }) => state)).toEqual(['done', 'open']);
    });

    test('one that is still there, by naming it', async () => {
      const followUp = (team) => team.write(checklist([cache, { ...retry, fields: { Issue: team.issues()[0].ref } }]));
      const { numbers, last } = await history(checklist([cache]), followUp);
      expect(numbers).toEqual([1, 2]);
      expect(last.rules).toEqual(['bad-issue-link']);
    });

    test('the row whose number and title it inherits', async () => {
      const [first, second] = [cache, retry].map(({ body }) => ({ title: 'Add tests', body }));
      const { numbers } = await history(checklist(numbered([first, second])), checklist(numbered([second])));
      expect(numbers).toEqual([2]);
    });

    test('one with the same short fields and no text', async () => {
      const fields = { Location: '`src/cart/service.ts`', Effort: 'Small' };
      const [old, next] = ['Remove the global lock', 'Validate coupon codes'].map((title) => ({ title, fields }));
      const { numbers } = await history(checklist([old, retry]), checklist([next, retry]));
      expect(numbers).toEqual([3, 2]);
    });

    test.each([
      ['a word', (name) => `Add unit tests for the ${['cart', 'order', 'search'][name]} service`],
      ['a number', (name) => `Migrate shard ${name}`],
    ])('a sibling that leaves as it arrives, when all differ by %s', async (_name, titled) => {
      const [first, second, third] = [0, 1, 2].map((name) => ({ title: titled(name) }));
      const reworded = { title: `${first.title} again` };
      const versions = [
        [first, second],
        [reworded, second],
        [first, second],
        [second, third],
      ];
      const { nights } = await history(...versions.map((items) => checklist(items)));
      expect(nights.slice(1)).toMatchObject([
        { did: ['update'] },
        { did: ['update'] },
        { did: [], rules: ['ambiguous-match'] },
      ]);
    });

    test.each([
      ['Upgrade the build to Node 22', { did: [], rules: ['ambiguous-match'] }],
      ['Upgrade the build to Vite', { did: ['create'], rules: [] }],
    ])('one that was removed and closed by hand, under the like title "%s"', async (title, outcome) => {
      const { last } = await history(
        checklist([{ title: 'Upgrade the build to Node 20' }, retry]),
        checklist([retry]),
        (team) => team.person.close(team.issues()[0]),
        checklist([{ title }, retry]),
      );
      expect(last).toMatchObject(outcome);
    });

    test('finished work whose ID is handed out again', async () => {
      const note = { title: 'Shipped in 2.3', done: true };
      const listing = (...items) => checklist(numbered([cache, ...items]));
      const { team, nights } = await history(
        ...[[retry], [note], [retry], [note], [], [mailer]].map((items) => listing(...items)),
      );
      expect(nights.slice(1).flatMap(({ did }) => did)).toEqual(['close', 'reopen', 'close']);
      expect(nights.at(-1).rules).toEqual(['ambiguous-match']);

      expect((await team.sync({ allowSameTitle: true })).did).toEqual(['create']);
      team.write(listing({ title: 'Gone at last', done: true }));
      expect(await team.sync()).toMatchObject({ did: ['close'], rules: [] });
    });

    test.each([
      ['is removed', [], { did: [], rules: ['removed'] }],
      ['is reworded', [{ title: 'Write unit tests for the cart service' }], { did: ['update'], rules: [] }],
    ])('a sibling that %s, when it was itself finished before the first sync', async (_name, after, outcome) => {
      const old = { title: 'Add unit tests for the order service', done: true };
      const sibling = { title: 'Add unit tests for the cart service' };
      const { last } = await history(checklist([old, sibling, retry]), checklist([old, ...after, retry]));
      expect(last).toMatchObject(outcome);
    });

    test('the last row, whose bare number it inherits', async () => {
      const rows = (...items) => checklist(items.map((item, at) => ({ ...item, fields: { ID: `${at + 1}` } })));
      const { last } = await history(rows(cache, retry), rows(cache, mailer));
      expect(last).toMatchObject({ did: [], rules: ['ambiguous-match'] });
    });

    test('one that it names, on the night that one is reworded', async () => {
      const citing = (parent) => (team) =>
        team.write(checklist([parent, { ...retry, fields: { Issue: team.issues()[0].ref } }]));
      const reworded = { ...cache, title: 'Replace the old cart cache' };
      const { numbers } = await history(checklist([cache]), citing(cache), citing(reworded));
      expect(numbers).toEqual([1, 2]);
    });

    test('one whose old title it reuses', async () => {
      const renamed = { ...cache, title: 'Keep baskets in Redis' };
      const namesake = { title: cache.title, body: retry.body };
      const { numbers } = await history(checklist([cache]), checklist([renamed]), checklist([renamed, namesake]));
      expect(numbers).toEqual([1, 2]);
    });
  });

  test('a close call is a finding, and the issue field settles it', async () => {
    const [left, right] = [
      { title: 'Split the billing module in web' },
      { title: 'Split the billing module in admin' },
    ];
    const merged = { title: 'Split the billing module' };
    const { team, last } = await history(checklist([left, right]), checklist([merged]));
    expect(last).toMatchObject({ did: [], rules: ['ambiguous-match'] });

    team.write(checklist([{ ...merged, fields: { Issue: team.issue(right.title).ref } }]));
    expect(await team.sync()).toMatchObject({ did: ['update'], rules: ['removed'] });
    expect(team.issues().map(({ title }) => title)).toEqual([left.title, merged.title]);
  });

  test('a renamed project is noticed, and takes its issues over when told to', async () => {
    const { team } = await history(checklist([cache, retry]));
    team.project.name = 'store';
    const noticed = await team.sync();
    expect(noticed.did).toEqual(['create held', 'create held']);
    expect(noticed.findings[0].message).toContain('--renamed-from shop');

    expect((await team.sync({ renamedFrom: 'shop' })).did).toEqual(['update', 'update']);
    expect(await team.sync()).toMatchObject({ did: [], rules: [], mutations: [] });
    expect(team.issues()).toHaveLength(2);
  });
});

test('hundreds of items that are all retitled at once keep their issues', async () => {
  const team = aTeam('linear', { project: { limits: { creates: 300 } } });
  const debts = manyDebts(300);
  team.write(checklist(debts));
  const before = await team.sync();
  team.write(checklist(debts.map((debt) => ({ ...debt, title: debt.title.replace('Untangle the', 'Rework every') }))));
  const after = await team.sync({ dryRun: true });
  expect(after.items.map(({ issue }) => issue)).toEqual(before.items.map(({ issue }) => issue));
});
