import { describe, expect, test } from 'vitest';
import { runUntilKilled } from '../simulation/events/runs.js';
import { checklist, DEBTS } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry, index, mailer, flaky } = DEBTS;
const list = (...lines) => `# Debt\n\n${lines.map((line) => `- ${line}\n`).join('')}`;
const statesOf = (team) => team.issues().map(({ state }) => state);

describe.each(['github', 'linear'])('on %s, with no ledger and onRemoved: close', (kind) => {
  /** Syncs each version, or act of the team's, on a night of its own. The night after the last must write nothing. */
  async function history(versions, project = {}) {
    const team = aTeam(kind, { project: { onRemoved: 'close', ...project } });
    let last;
    for (const version of versions) {
      if (typeof version === 'function') version(team);
      else team.write(version);
      team.loseLedger();
      last = await team.sync();
      await team.nextNight();
    }
    expect((await team.sync()).mutations).toEqual([]);
    return { team, last };
  }

  describe('an item that is still in its document', () => {
    const titles = [cache, retry, index, mailer, flaky].map(({ title }) => title);
    const [first, ...rest] = titles;

    test('stays when a neighbour is ticked, and follows later edits', async () => {
      const ticked = [`[x] ${first}`, ...rest];
      const reworded = ticked.with(1, `${rest[0]} at last`);
      const { team, last } = await history([list(...titles), list(...ticked), list(...reworded)]);
      expect(last).toMatchObject({ did: ['update'], rules: [] });
      expect(statesOf(team)).toEqual(['done', 'open', 'open', 'open', 'open']);
    });

    test('stays when it gains a sub-task, which gets no issue', async () => {
      const { team, last } = await history([list(...titles), list(`${first}\n  - [ ] pick a library`, ...rest)]);
      expect(last).toMatchObject({ did: ['update'], rules: [] });
      expect(statesOf(team)).toEqual(titles.map(() => 'open'));
    });

    test.each([
      ['an admonition', `!!! warning\n\n    - [ ] ${first}\n`, []],
      ['a code block', `\`\`\`\n- [ ] ${first}\n\`\`\`\n`, ['unread-item']],
      ['a comment', `<!-- - [ ] **${first}** (@maria) -->\n`, ['unread-item']],
    ])('keeps its issue open in %s', async (_name, moved, rules) => {
      const boxes = (...some) => list(...some.map((title) => `[ ] ${title}`));
      const { team, last } = await history([boxes(...titles), `${boxes(...rest)}\nSee below.\n\n${moved}`]);
      expect(last.rules).toEqual(rules);
      expect(statesOf(team)).toEqual(titles.map(() => 'open'));
    });

    test.each([
      ['a mention in a sentence', `We no longer need to ${first.toLowerCase()}.`],
      ['a line of the contents', `- [${first}](#cache)`],
    ])('is not kept by %s', async (_name, text) => {
      const boxes = (...some) => list(...some.map((title) => `[ ] ${title}`));
      const { team } = await history([boxes(...titles), `${boxes(...rest)}\n## Notes\n\n${text}\n`]);
      expect(team.issue(first).state).toBe('done');
    });

    test('is closed as not planned when the user leaves it out', async () => {
      const text = `${checklist([cache, retry])}\n## Someday\n\n${[index, mailer, flaky].map(({ title }) => `- [ ] ${title}\n`).join('')}`;
      const skip = (team) => Object.assign(team.project, { reading: { skipSections: ['Someday'] } });
      const ignored = text.replace(cache.title, '$& <!-- debtsync: ignore -->');
      const { team, last } = await history([text, skip, ignored]);
      expect(last.changes).toMatchObject([{ type: 'close', status: 'dropped' }]);
      expect(statesOf(team)).toEqual(['dropped', 'open', 'dropped', 'dropped', 'dropped']);
    });
  });

  describe('an item that was finished already', () => {
    const api = list('[x] Add unit tests', `[ ] ${retry.title}`);
    const before = { 'api/TODO.md': api, 'web/TODO.md': list('[ ] Add unit tests') };

    test('does not close the issue of one that is reworded', async () => {
      const { team } = await history([before, { 'web/TODO.md': list('[ ] Add more unit tests') }]);
      expect(team.issues()).toMatchObject([{ state: 'open' }, { title: 'Add more unit tests', state: 'open' }]);
    });

    test('does not take an emptied document past its brake', async () => {
      const { team, last } = await history([before, { 'web/TODO.md': '' }]);
      expect(last.did).toEqual(['close held']);
      expect(statesOf(team)).toEqual(['open', 'open']);
    });

    test('closes nothing when it moves into the section of a plain bullet with its title', async () => {
      const bullet = ({ body }, box = '') => `${box}**Add unit tests**\n  ${body}`;
      const open = [`**${index.title}**\n  ${index.body}`, bullet(cache)];
      const { team } = await history([list(...open), list(open[0], bullet(retry, '[x] '), open[1])]);
      expect(statesOf(team)).toEqual(['open', 'open']);
    });

    test('does not swallow a plain bullet of its title that is dropped', async () => {
      const bullet = ({ body }, box = '') => `${box}**Add unit tests**\n  ${body}`;
      const text = (box) => `${list(index.title, bullet(cache, box))}\n## Done\n\n- ${bullet(retry)}\n`;
      expect(statesOf((await history([text(''), text('[-] ')])).team)).toEqual(['open', 'dropped']);
    });

    test('closes nothing in its own document either', async () => {
      const versions = [list('[x] Add unit tests', '[ ] Add unit tests'), list('[x] Add unit tests')];
      const { last } = await history(versions, { onRemoved: 'flag' });
      expect(last).toMatchObject({ did: [], rules: ['removed'] });
    });

    test.each([
      ['in place', { 'web/TODO.md': list('[x] Add unit tests') }],
      ['in another file', { 'web/TODO.md': '# Debt\n', 'web/DONE.md': list('[x] Add unit tests') }],
    ])('does not stop the real one from being ticked %s', async (_name, after) => {
      const { last } = await history([before, after], { onRemoved: 'flag' });
      expect(last.did).toEqual(['close']);
    });
  });

  test("a new item does not reopen another document's finished issue", async () => {
    const web = (...lines) => ({ 'web/TODO.md': list(`[ ] ${retry.title}`, ...lines) });
    const versions = [web('[ ] Add unit tests'), web('[x] Add unit tests'), web()];
    const { team } = await history([...versions, { 'api/TODO.md': list('[ ] Add unit tests') }]);
    expect(statesOf(team)).toEqual(['open', 'done', 'open']);
  });

  test('an emptied document closes nothing, although one of its items has moved', async () => {
    const { team } = await history(
      [
        { 'web/TODO.md': checklist([cache, retry]), 'api/TODO.md': checklist([index]) },
        { 'web/TODO.md': '', 'api/TODO.md': checklist([index, cache]) },
      ],
      { documents: ['*/TODO.md'] },
    );
    expect(statesOf(team)).toEqual(['open', 'open', 'open']);
  });

  test('of two items of one title, the one that is deleted is done, and the one that is left out is not', async () => {
    const entry = ({ body }, comment = '') => `[ ] **Add unit tests**${comment}\n  ${body}`;
    const { team } = await history([
      list(entry(cache), entry(retry)),
      list(entry(retry, ' <!-- debtsync: ignore -->')),
    ]);
    expect(statesOf(team)).toEqual(['done', 'dropped']);
  });

  test('an issue that is closed when it gets its marker back follows its item once it is reopened', async () => {
    const damage = (team) => {
      team.person.deleteMarker(team.issues()[0]);
      team.person.close(team.issues()[0]);
    };
    const reopen = (team) => {
      team.person.reopen(team.issues()[0]);
      team.write(checklist([{ ...cache, title: `${cache.title} at last` }]));
    };
    expect((await history([checklist([cache]), damage, reopen])).last).toMatchObject({ did: ['update'], rules: [] });
  });

  test('a short title in bold that is left out is not closed as done', async () => {
    const text = checklist([{ ...cache, title: 'Cart cache' }, retry]);
    const { team } = await history([text, text.replace('Cart cache**', '$& <!-- debtsync: ignore -->')]);
    expect(statesOf(team)).toEqual(['dropped', 'open']);
  });

  test('an item is ticked as its file is renamed, although one of its title was finished before', async () => {
    const tests = ({ body }, done) => checklist([{ title: 'Add unit tests', body, done }]);
    const before = { 'web/TODO.md': tests(cache, false), 'api/TODO.md': tests(retry, true) };
    const { team } = await history([
      before,
      { 'web/TODO.md': null, 'web/DEBT.md': tests(cache, true), 'api/TODO.md': tests(retry, false) },
    ]);
    expect(statesOf(team)).toEqual(['done', 'open']);
  });

  test('a row cut down to its ID and status leaves the text of its issue', async () => {
    const table = (title, notes) =>
      `# Debt\n\n| ID | Debt | Status | Notes |\n| - | - | - | - |\n| TD-1 | ${title} | Open, not started | ${notes} |\n| TD-2 | ${retry.title} | Open | |\n`;
    const { team } = await history([table(cache.title, cache.body), table('', '')]);
    expect(team.issue(cache.title).body).toContain('process memory');
  });

  test("the close of a removed item's issue does not link the item that took its ID", async () => {
    const [before, after] = [cache, mailer].map((item) => checklist([{ ...item, id: 'TD-1' }]));
    const { team } = await history([before, after]);
    await team.sync({ allowSameTitle: true });
    const { did, items } = await team.sync();
    expect([did, items[0].issue.ref]).toEqual([['close'], team.issue(mailer.title).ref]);
  });

  test('a finished round in other words closes the issue that it names', async () => {
    const round = (box, month) => `[${box}] Rotate the signing keys (due: 2027-0${month}-01)`;
    const reworded = (team) =>
      team.write(list(`[x] New keys (due: 2027-02-01)\n  - Issue: ${team.issues()[1].ref}`, round('x', 1)));
    const { team, last } = await history([list(round(' ', 1)), list(round(' ', 2), round('x', 1)), reworded], {
      onRemoved: 'flag',
    });
    expect([last.rules, statesOf(team)]).toEqual([[], ['done', 'done']]);
  });

  test('each round of a recurring item is its own issue', async () => {
    const round = (box, month) => `[${box}] Rotate the signing keys (due: 2027-0${month}-01)`;
    const { team, last } = await history([
      list(round(' ', 1)),
      list(round(' ', 2), round('x', 1)),
      list(round(' ', 3), round('x', 2)),
      (team) => team.person.close(team.issues()[2]),
      list(round('x', 2), round('x', 3), round(' ', 4)),
    ]);
    expect(last.rules).toEqual([]);
    expect(statesOf(team)).toEqual(['done', 'done', 'done', 'open']);
  });

  test('a round that is ticked among plain bullets is not the next one', async () => {
    const round = (year, box = '') => `${box}**${cache.title}**\n  ${cache.body}\n  - Target: ${year}-03-01`;
    const { team } = await history([list(index.title), list(index.title, round(2029), round(2028, '[x] '))]);
    expect(team.issues().map(({ title }) => title)).toEqual([index.title, cache.title]);
  });

  test('a line cut down to its ID leaves the issue as it is, and can still be ticked', async () => {
    const whole = checklist([cache, retry].map((item, at) => ({ ...item, id: `TD-${at + 1}` })));
    const cut = (box) => whole.replace(/- \[ \] [^\n]*TD-2[\s\S]*/, `- [${box}] TD-2:\n`);
    const { team, last } = await history([whole, cut(' ')]);
    expect(last).toMatchObject({ did: [], rules: ['untitled-item'] });
    team.write(cut('x'));
    await team.sync();
    expect(team.issues()[1]).toMatchObject({
      title: retry.title,
      body: expect.stringContaining(retry.body),
      state: 'done',
    });
  });

  test('an item marked [>] and its copy in the next file are one item', async () => {
    const { team, last } = await history([
      { 'monday.md': list(`[ ] ${cache.title}`) },
      { 'monday.md': list(`[>] ${cache.title}`), 'tuesday.md': list(`[ ] ${cache.title}`) },
      { 'tuesday.md': list(`[x] ${cache.title}`) },
    ]);
    expect(last).toMatchObject({ items: [{ path: 'tuesday.md' }], rules: [] });
    expect(statesOf(team)).toEqual(['done']);
  });

  test('a renamed document takes its removed item along, and holds nothing', async () => {
    const versions = [
      checklist([cache, retry]),
      checklist([retry]),
      { 'DEBT.md': null, 'OWED.md': checklist([retry]) },
    ];
    const { team, last } = await history(versions, { onRemoved: 'flag' });
    expect(last.rules).toEqual(['removed']);
    expect((await team.sync()).findings).toMatchObject([{ rule: 'removed', path: 'OWED.md' }]);
  });
});

test('an item that is put off in the tracker is drift, and is not labelled overdue', async () => {
  const team = aTeam('board');
  team.write(checklist([{ ...cache, fields: { Target: '2026-12-26' } }]));
  await team.sync();
  team.person.schedule(team.issues()[0], '2027-03-01');
  await team.nextNight(5);
  expect(await team.sync()).toMatchObject({ did: [], rules: ['drift'] });
});

test.each([
  ['is deleted', cache, null],
  ['is only ticked if it has gained notes', { ...cache, body: `${cache.body} Ask Sam first.` }, '[x]'],
])('under onRemoved: close, write-back takes an item whose issue was closed, and it %s', async (_name, item, box) => {
  const team = aTeam('github', { project: { onRemoved: 'close', writeBack: true } });
  team.write(checklist([cache, retry]));
  await team.sync();
  team.person.close(team.issues()[0]);
  team.write(checklist([item, retry]));
  await team.sync();
  await team.sync();
  const { github } = team.sandbox;
  github.as('maria').mergePullRequest(github.state().pullRequests[0].number);
  const { items } = await team.sync();
  expect(items.map(({ status, body }) => [status, body])).toEqual([
    ...(box ? [['done', item.body]] : []),
    ['open', retry.body],
  ]);
});

test.each([
  ['a close call', (team) => team.write(list('[ ] Split the billing module')), 'ambiguous-match'],
  [
    "someone's issue of the same title",
    (team) => {
      team.person.open(cache.title);
      team.write({ 'more.md': checklist([cache]) });
    },
    'same-title',
  ],
])('%s does not cost a listing of all issues every night', async (_name, cause, rule) => {
  const team = aTeam('github');
  for (let count = 0; count < 500; count++) team.person.open(`Bug ${count}`);
  team.write(list('[ ] Split the billing module in web', '[ ] Split the billing module in admin'));
  await team.sync();
  const quiet = await team.sync();
  cause(team);
  await team.sync();
  const { rules, requests } = await team.sync();
  expect(rules).toEqual([rule]);
  expect(requests.length).toBeLessThanOrEqual(quiet.requests.length + 1);
});

test("on Linear, new work under an old ID does not take that ID's issue, even if it has no marker", async () => {
  const team = aTeam('linear');
  team.write(checklist([{ ...cache, id: 'TD-1' }]));
  await team.sync();
  team.person.deleteMarker(team.issues()[0]);
  team.write(list('[ ] TD-1: Add unit tests'));
  await team.sync({ allowSameTitle: true });
  expect(team.issues().map(({ title }) => title)).toEqual([cache.title, 'Add unit tests']);
});

test('ticking new work that was asked about does not close the issue whose ID it took', async () => {
  const team = aTeam('github');
  for (const item of [cache, retry, { ...retry, done: true }]) {
    team.write(checklist([{ ...item, id: 'TD-1' }, index]));
    await team.sync();
  }
  expect(await team.sync()).toMatchObject({ did: [], rules: ['ambiguous-match'] });
  expect(statesOf(team)).toEqual(['open', 'open']);
});

test('an item with a link that leads nowhere does not lose its issue to one that names it', async () => {
  const team = aTeam('github');
  const elsewhere = { ...cache, fields: { Issue: 'acme/other#7' } };
  team.write(checklist([elsewhere]));
  await team.sync();
  team.write(checklist([elsewhere, { ...retry, fields: { Issue: '#1' } }]));
  await team.sync();
  expect(team.issues().map(({ title }) => title)).toEqual([cache.title, retry.title]);
});

test.each([
  ['beside another item', [index]],
  ['alone', []],
])('new work under an old ID in a renamed document closes nothing when ticked: %s', async (_name, others) => {
  const team = aTeam('github');
  team.write(checklist([{ ...cache, id: 'TD-1' }, ...others]));
  await team.sync();
  team.write({ 'DEBT.md': null });
  for (const item of [retry, { ...retry, done: true }]) {
    team.write({ 'BACKLOG.md': checklist([{ ...item, id: 'TD-1' }, ...others]) });
    await team.sync();
  }
  expect(statesOf(team)[0]).toBe('open');
});

test('new work under an old ID is not taken for a closing note on the night its document is renamed', async () => {
  const team = aTeam('github');
  team.write(checklist([{ ...cache, id: 'TD-1' }, index]));
  await team.sync();
  team.write({ 'DEBT.md': null, 'BACKLOG.md': checklist([{ ...retry, id: 'TD-1', done: true }, index]) });
  expect((await team.sync()).rules).toContain('ambiguous-match');
  expect(statesOf(team)).toEqual(['open', 'open']);
});

test('an item whose issue was deleted is asked about when it is shortened, and gets a new one when told to', async () => {
  const team = aTeam('github');
  team.write(list('[ ] Retry failed payment webhooks from the provider, with a growing delay'));
  await team.sync();
  team.person.delete(team.issues()[0]);
  team.write(list(`[ ] ${retry.title}`));
  await team.sync();
  expect(await team.sync()).toMatchObject({ did: [], rules: ['ambiguous-match'] });
  expect((await team.sync({ allowSameTitle: true })).did).toEqual(['create']);
  expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
});

test('a finished issue that was deleted does not hold new work of its title', async () => {
  const team = aTeam('github');
  for (const box of ['[ ]', '[x]']) {
    team.write(list(`${box} TD-1: Add unit tests`));
    await team.sync();
  }
  team.person.delete(team.issues()[0]);
  team.write(list('[ ] TD-2: Add unit tests'));
  expect(await team.sync()).toMatchObject({ did: ['create'], rules: [] });
});

test.each([
  ['a past round that is ignored is not the round that left', '2027', true, 'done'],
  ['a round that is ticked and ignored is left out', '2028', true, 'dropped'],
  ['a round that is ignored and brought forward is left out', '2027', false, 'dropped'],
])('%s', async (_, year, done, state) => {
  const team = aTeam('github', { project: { onRemoved: 'close' } });
  const round = (title, at, more) => ({ title, fields: { Target: `${at}-03-01` }, ...more });
  team.write(checklist([cache, round('Rotate the signing keys', '2028')]));
  await team.sync();
  team.write(checklist([cache, round('Rotate the signing keys <!-- debtsync: ignore -->', year, { done })]));
  await team.sync();
  expect(team.issue('Rotate the signing keys').state).toBe(state);
});

test('a round whose issue was deleted gets no other when it is reworded', async () => {
  const team = aTeam('github');
  const round = (year, more) => ({ title: 'Add unit tests', fields: { Target: `${year}-03-01` }, ...more });
  for (const rounds of [[round(2027)], [round(2027, { done: true }), round(2028)]]) {
    team.write(checklist(rounds));
    await team.sync();
  }
  team.person.delete(team.issues()[1]);
  team.write(checklist([round(2027, { done: true }), round(2028, { title: 'Add more unit tests' })]));
  expect(await team.sync()).toMatchObject({ did: [], rules: ['issue-gone'] });
});

test('an issue that has lost its comments follows its text again, although the token has changed', async () => {
  const team = aTeam('github');
  team.write(checklist([cache]));
  await team.sync();
  team.person.deleteMarker(team.issues()[0]);
  team.sandbox.github.addMember('lena', 'ADMIN');
  team.sandbox.github.addToken('bot', { login: 'lena' });
  await team.sync();
  team.write(checklist([{ ...cache, body: `${cache.body} Ask Sam first.` }]));
  expect(await team.sync()).toMatchObject({ did: ['update'], rules: [] });
});

test.each(['with', 'without'])(
  'on Linear, %s the ledger, an issue that a crash left unmarked is reported when its item leaves',
  async (ledger) => {
    const team = aTeam('linear');
    team.write(checklist([cache]));
    await runUntilKilled(team, 2);
    if (ledger === 'without') team.loseLedger();
    team.write(checklist([retry]));
    expect(await team.sync()).toMatchObject({ did: ['create'], rules: ['removed'] });
    expect((await team.sync()).rules).toEqual(['removed']);
  },
);
