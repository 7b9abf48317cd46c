import { describe, expect, test } from 'vitest';
import { checklist, DEBTS, table } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry } = DEBTS;
const TITLE = 'Drop the old exporter';

describe.each(['board', 'linear'])('with writeBack, on %s', (kind) => {
  async function synced(files, { project = {}, config = {} } = {}) {
    const team = aTeam(kind, { project: { writeBack: true, ...project }, config });
    team.write(files);
    await team.sync();
    const { github } = team.sandbox;
    const pull = () => github.state().pullRequests.find(({ state }) => state === 'OPEN');
    const offer = (title = TITLE, label = 'add-to-debt') => {
      const issue = team.person.open(title, 'Nobody calls it.');
      team.person.label(issue, label);
      return issue;
    };
    return { team, person: team.person, pull, offer, merge: () => github.as('maria').mergePullRequest(pull().number) };
  }

  test.each([
    ['a checklist', checklist([cache, retry])],
    ['a table', table([cache, retry])],
    ['a folder', { 'debt/001-cart-cache.md': '# Replace the cart cache\n\nStatus: open\n\nIt loses carts.\n' }],
  ])('a labelled issue is offered to %s, and adopted once that is merged', async (_, files) => {
    const { team, pull, offer, merge } = await synced(files);
    const quiet = await team.sync();
    const { ref } = offer();
    const count = team.issues().length;
    expect(await team.sync()).toMatchObject({ did: [], rules: [] });
    expect(Object.values(pull().files).join()).toContain(TITLE);
    expect((await team.sync()).mutations).toEqual([]);

    merge();
    team.loseLedger();
    const { did, items } = await team.sync();
    expect(did).toEqual(['adopt']);
    expect(items.at(-1)).toMatchObject({ title: TITLE, status: 'open', issue: { ref } });
    expect(team.issues()).toHaveLength(count);
    const after = await team.sync();
    expect(after).toMatchObject({ rules: [], mutations: [], pullRequestUrl: null });
    expect(after.requests).toHaveLength(quiet.requests.length);
  });

  test('the label and the place can be chosen, and taking an offer back closes the pull request', async () => {
    const files = { 'DEBT.md': checklist([cache, retry]), 'docs/TODO.md': '# To do\n\n- [ ] Pin the base image\n' };
    const { team, person, pull, offer } = await synced(files, {
      project: { addTo: { path: 'docs/TODO.md', section: 'Inbox' } },
    });
    team.project.tracker.addToDebtLabel = 'debt?';
    offer('Not this one');
    const issue = offer(TITLE, 'debt?');
    await team.sync();
    expect(pull().files).toEqual({
      'docs/TODO.md': `${files['docs/TODO.md']}\n## Inbox\n\n- [ ] ${TITLE}\n  - Issue: ${issue.ref}\n`,
    });
    person.close(issue);
    await team.sync();
    expect(pull()).toBeUndefined();
  });

  test('an item that was added and later deleted is not offered again', async () => {
    const { team, pull, offer, merge } = await synced(checklist([cache]));
    offer();
    await team.sync();
    merge();
    await team.sync();
    team.write(checklist([cache]));
    await team.sync();
    await team.sync();
    expect(pull()).toBeUndefined();
  });

  test("an issue with an open item's title is a finding", async () => {
    const { team, pull, offer } = await synced(checklist([cache]));
    const { ref } = offer(cache.title);
    expect((await team.sync()).findings).toMatchObject([{ rule: 'write-back', subject: ref }]);
    expect(pull()).toBeUndefined();
  });

  test('the pull request mentions nobody and closes nothing', async () => {
    const { team, pull, offer } = await synced(checklist([cache]));
    offer('Ask @sam, closes #1, fixes ENG-1 <!-- /debtsync:write-back -->');
    await team.sync();
    expect(pull().body).toContain('Ask');
    expect(pull().body).not.toMatch(/@sam|#\d|ENG-1/);
  });

  test('of two projects in one tracker, only the first takes it', async () => {
    const { team, offer } = await synced({ 'a/DEBT.md': checklist([cache]) }, { project: { documents: ['a'] } });
    team.write({ 'b/DEBT.md': checklist([retry]) });
    team.config = { projects: [team.project, { ...team.project, name: 'other', documents: ['b'] }] };
    offer();
    const { projects } = await team.run();
    expect(projects.map(({ pullRequestUrl }) => pullRequestUrl !== null)).toEqual([true, false]);
  });

  describe('a target and an owner that are set only in the tracker', () => {
    async function planned(text, project) {
      const all = await synced(text, { project });
      all.person.schedule(all.team.issues()[0], '2099-06-30');
      all.person.assign(all.team.issues()[0], 'sam');
      await all.team.sync();
      return all;
    }
    const line = (tags = '') => `# Debt\n\n- [ ] ${cache.title}${tags}\n`;

    test.each([
      ['say TBD', checklist([{ ...cache, fields: { Owner: 'TBD', Target: 'TBD' } }]), []],
      ['say TBD in the line', line(' (owner: TBD, due: TBD)'), []],
      ['are empty cells', `| ID | Item | Owner | Due |\n|-|-|-|-|\n| D1 | ${cache.title} | | — |\n`, []],
      ['are required', line(), ['owner', 'target']],
    ])('come home where they %s', async (_, text, require) => {
      const { team, pull, merge } = await planned(text, { fillBlanks: true, require });
      expect(pull().files['DEBT.md']).not.toContain('TBD');
      merge();
      expect(await team.sync()).toMatchObject({ items: [{ target: '2099-06-30', owners: ['@sam'] }], rules: [] });
      expect((await team.sync()).mutations).toEqual([]);
    });

    test.each([
      ['the document has no place for them', line(), true],
      ['it says that there are to be none', checklist([{ ...cache, fields: { Owner: 'N/A', Target: 'N/A' } }]), true],
      ['fillBlanks is off', line(' (owner: TBD, due: TBD)'), false],
    ])("stay the tracker's where %s", async (_, text, fillBlanks) => {
      expect((await planned(text, { fillBlanks })).pull()).toBeUndefined();
    });
  });
});

test("a private tracker's issue stays out of a public pull request", async () => {
  const team = aTeam('linear', { project: { writeBack: true } });
  team.sandbox.github.repository().isPrivate = false;
  team.write(checklist([cache]));
  await team.sync();
  team.person.label(team.person.open('Rotate the leaked key'), 'add-to-debt');
  const { findings } = await team.sync();
  expect(findings).toMatchObject([{ rule: 'write-back', message: expect.stringContaining('would be public') }]);
  expect(team.sandbox.github.state().pullRequests).toEqual([]);
});
