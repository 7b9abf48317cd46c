import { describe, expect, test } from 'vitest';
import { aCheckout } from '../support/checkout.js';
import { ALL, checklist, DEBTS } from '../support/documents.js';
import { aTeam } from '../support/team.js';

const { cache, retry, index } = DEBTS;
const states = (team) => team.issues().map(({ state }) => state);
const brakeIn = ({ findings }) => findings.find(({ rule }) => rule === 'brake')?.message;

describe.each(['github', 'linear'])('on %s', (kind) => {
  async function backlog(project = {}) {
    const team = aTeam(kind, { project: { onRemoved: 'close', ...project } });
    team.write({ 'DEBT.md': checklist(ALL), 'other.md': checklist([{ title: 'Rotate the signing key' }]) });
    await team.sync({ allowCreates: 6 });
    return team;
  }

  test('too many creates are all held, and the rest goes on', async () => {
    const team = aTeam(kind, { project: { limits: { creates: 2 } } });
    team.write(checklist([cache]));
    await team.sync();
    team.write(checklist([{ ...cache, done: true }, ...ALL.slice(1)]));
    const held = await team.sync();
    expect(held.did).toEqual(['close', 'create held', 'create held', 'create held', 'create held']);
    expect(brakeIn(held)).toMatch(/^4 creates are held: the limit is 2 a run.*--allow-creates 4/);
    expect((await team.sync({ allowCloses: 4, allowCreates: 3 })).mutations).toEqual([]);
    expect((await team.sync({ allowCreates: 4 })).did).toEqual(['create', 'create', 'create', 'create']);
  });

  test('too many closes are all held', async () => {
    const team = await backlog({ limits: { closes: 4 } });
    team.write(checklist(ALL.map((item) => ({ ...item, done: true }))));
    const held = await team.sync();
    expect(held.mutations).toEqual([]);
    expect(brakeIn(held)).toContain('--allow-closes 5');
    expect((await team.sync({ allowCloses: 5 })).did).toHaveLength(5);
  });

  test('an item that leaves a backlog closes its issue, and reopens it if it comes back', async () => {
    const team = await backlog();
    team.write(checklist(ALL.slice(1)));
    expect((await team.sync()).did).toEqual(['close']);
    expect(await team.sync()).toMatchObject({ rules: [], mutations: [] });
    team.write(checklist(ALL));
    expect((await team.sync()).did).toEqual(['reopen']);
  });

  test.each([
    ['empty', ''],
    ['missing', null],
    ['cut short', checklist([cache])],
  ])('a document that comes back %s closes nothing until a person says', async (_name, text) => {
    const team = await backlog();
    team.write({ 'DEBT.md': text });
    const held = await team.sync();
    expect(held.mutations).toEqual([]);
    expect(brakeIn(held)).toMatch(/closes are held: DEBT.md .*--allow-lost-documents/);
    await team.sync({ allowLostDocuments: true });
    expect(states(team).slice(1, 5)).toEqual(['done', 'done', 'done', 'done']);
  });

  test.each([
    ['merge markers', `${checklist([cache])}<<<<<<< HEAD\n- [ ] Ours\n=======\n- [ ] Theirs\n>>>>>>> feature\n`],
    ['an unclosed fence', checklist(ALL).replace('## Backlog', '```\n## Backlog')],
    ['binary content', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d, 1, 2, 0, 0])],
  ])('a document with %s never counts as having lost its items', async (_name, text) => {
    const team = await backlog();
    team.write({ 'DEBT.md': text });
    const held = await team.sync({ allowLostDocuments: true });
    expect(held.mutations).toEqual([]);
    expect(held.rules).not.toContain('removed');
    expect(brakeIn(held)).toContain('DEBT.md is not synced');
  });

  describe('a checkout', () => {
    const before = checklist([cache, { ...retry, fields: { Priority: 'P2' } }]);
    const after = checklist([{ ...cache, done: true }, { ...retry, fields: { Priority: 'P0' } }, index]);

    async function upToDate() {
      const checkout = aCheckout({ 'DEBT.md': before }, { at: '2026-12-01T12:00:00Z' });
      const team = aTeam(kind, { root: checkout.path, project: { repository: undefined } });
      await team.sync();
      checkout.commit({ 'DEBT.md': after }, '2026-12-20T12:00:00Z');
      expect((await team.sync()).did).toEqual(['close', 'update', 'create']);
      team.loseLedger();
      return { team, checkout };
    }

    test('that is older than the last sync reopens and reverts nothing', async () => {
      const { team, checkout } = await upToDate();
      checkout.git('reset', '--hard', 'HEAD~');
      const held = await team.sync();
      expect(held).toMatchObject({ did: ['reopen held', 'update held'], rules: ['brake'], mutations: [] });
      expect(brakeIn(held)).toMatch(/older than the one last synced.*--allow-stale/);
      expect((await team.sync({ allowStale: true })).did).toEqual(['reopen', 'update']);
    });

    test('of a feature branch writes nothing, however new its commit', async () => {
      const { team, checkout } = await upToDate();
      checkout.git('checkout', '-b', 'experiment');
      checkout.commit({ 'DEBT.md': before }, '2026-12-24T12:00:00Z');
      const held = await team.sync();
      expect(held.mutations).toEqual([]);
      expect(brakeIn(held)).toContain('on branch experiment');
    });
  });

  test('a revert that is committed anew is meant, and goes through', async () => {
    const team = aTeam(kind);
    for (const done of [false, true, false]) {
      team.write(checklist([{ ...cache, done }]));
      await team.sync();
      expect(states(team)).toEqual([done ? 'done' : 'open']);
    }
  });
});

test.each(['repository', 'board'])('private documents do not go to a public %s unless allowed', async (which) => {
  const team = aTeam('board', { project: { repository: 'acme/secrets' } });
  const { github } = team.sandbox;
  github.addRepository('acme/secrets', { isPrivate: true });
  github.as('maria', 'acme/secrets').commit({ 'DEBT.md': checklist([cache]) });
  if (which === 'board') github.board().public = true;
  else github.repository().isPrivate = false;

  const held = await team.sync();
  expect(held.mutations).toEqual([]);
  expect(brakeIn(held)).toContain('allowPublic');
  team.project.allowPublic = true;
  expect((await team.sync()).did).toEqual(['create']);
});
