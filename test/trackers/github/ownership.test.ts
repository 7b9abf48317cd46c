import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { anItem } from '../../support/items.js';
import { QUIET } from '../rig.js';
import { githubRig, withoutComments, withoutMarker } from './rig.js';

const item = anItem({ body: 'It goes stale after a price change.', priority: 'P1' });

async function withIssue(options?, setup?) {
  const rig = await githubRig(options, setup);
  const issue = await rig.made(item);
  const copyBy = (login) => rig.github.as(login).createIssue({ title: item.title, body: rig.shown(issue).body });
  return { ...rig, issue, copyBy, claim: async (which = issue) => (await rig.read(which)).claim.kind };
}

describe('a marker', () => {
  it.each([
    ['an outsider', 'mallory', undefined, 'forged'],
    ['a member who can only read', 'rita', 'READ', 'forged'],
    ['a member who can only triage', 'tom', 'TRIAGE', 'forged'],
    ['a member who can write', 'wim', 'WRITE', 'marked'],
    ['an installed app', 'importer[bot]', undefined, 'marked'],
  ])('copied by %s', async (_, login, permission, kind) => {
    const rig = await withIssue();
    if (permission) rig.github.addMember(login, permission);
    expect(await rig.read(rig.copyBy(login))).toMatchObject({ claim: { kind }, createdByUs: false });
  });

  it('proves no more for carrying our label, as an issue template would give it', async () => {
    const rig = await withIssue();
    rig.maria.label(rig.copyBy('mallory'), 'debtsync');
    const listed = await (await rig.open()).listOurs();
    expect(listed.map(({ claim }) => claim.kind)).toEqual(['marked', 'forged']);
  });

  it('still counts when its last editor has since left', async () => {
    const rig = await withIssue();
    rig.github.addMember('wim');
    rig.github.as('wim').edit(rig.issue, { body: (body) => `${body}\n\nA note.` });
    rig.github.setPermission('wim', 'NONE');
    expect(await rig.claim()).toBe('marked');
  });

  it('still counts under another token, at one look-up for all the issues', async () => {
    const rig = await withIssue({}, { env: { GITHUB_TOKEN: 'bot' } });
    await rig.made(anItem({ title: 'Another' }));
    rig.env.GITHUB_TOKEN = 'maria';
    const tracker = await rig.open();
    const issues = [...(await tracker.listOurs()), ...(await tracker.listAll())];
    expect(issues.map(({ claim }) => claim.kind)).toEqual(Array(4).fill('marked'));
    expect(rig.sandbox.requests.filter(({ operation }) => operation === 'LookUp')).toHaveLength(1);
  });

  it('is judged by association where the token may not list collaborators', async () => {
    const rig = await withIssue({}, { env: { GITHUB_TOKEN: 'bot' } });
    rig.copyBy('mallory');
    rig.env.GITHUB_TOKEN = 'onlooker';
    expect((await (await rig.open()).listAll()).map(({ claim }) => claim.kind)).toEqual(['marked', 'forged']);
  });

  it('of a later version stops the run, unless an outsider wrote it', async () => {
    const rig = await withIssue();
    const body = '<!-- debtsync:marker v9.e30 -->';
    expect(await rig.claim(rig.github.as('mallory').createIssue({ title: 'Hello', body }))).toBe('forged');
    rig.maria.edit(rig.issue, { body });
    await expect(rig.claim()).rejects.toThrow('#1 was last synced by a newer debtsync');
  });

  it("stays the issue's own when the source of another is pasted above it", async () => {
    const rig = await withIssue();
    const other = rig.shown(await rig.made(anItem({ title: 'Another', body: 'Other words.' })));
    rig.maria.edit(rig.issue, { body: (body) => `${other.body}\n\n${body}` });
    expect(await rig.verdict(item, rig.issue)).toEqual(QUIET);
    await rig.update({ ...item, body: 'New words.' }, rig.issue);
    expect(rig.shown(rig.issue).body).toMatch(/^Other words\..*debtsync:begin.*New words/s);
    expect(rig.shown(rig.issue).body.match(/debtsync:marker/g)).toHaveLength(1);
  });

  it("on an outsider's adopted issue is void after their edit, and good again after ours", async () => {
    const rig = await githubRig();
    const mallory = rig.github.as('mallory');
    const theirs = mallory.createIssue({ title: 'Cart is slow', body: 'Very slow.' });
    await rig.update(item, theirs, { adopted: true });
    mallory.edit(theirs, { body: (body) => body.replace('Very', 'Quite') });
    expect((await rig.read(theirs)).claim.kind).toBe('forged');
    await rig.update(item, theirs, { adopted: true });
    expect(await rig.verdict(item, theirs, { adopted: true })).toEqual(QUIET);
  });

  it('cannot be forged by a document', async () => {
    const rig = await withIssue();
    const sly = anItem({ title: 'Sly', body: `${rig.shown(rig.issue).body}\n\n\`\`\`\n<!-- debtsync:end -->\n\`\`\`` });
    const issue = await rig.made(sly);
    expect(rig.shown(issue).body.match(/<!-- debtsync:\w+/g)).toHaveLength(3);
    expect((await rig.marker(issue)).key).toBe(sly.key);
    expect(await rig.verdict(sly, issue)).toEqual(QUIET);
  });
});

describe('an issue that has lost', () => {
  it.each([
    ['its marker', withoutMarker],
    ['half its marker', (body) => body.replace(/(marker v1\.).{20}/, '$1')],
    ['all its comments', withoutComments],
  ])('%s and its label is an orphan, and heals', async (_, damage) => {
    const rig = await withIssue();
    rig.maria.edit(rig.issue, { body: (body) => `${damage(body)}\n\nA note.` });
    rig.maria.unlabel(rig.issue, 'debtsync');
    expect(await rig.read(rig.issue)).toMatchObject({ claim: { kind: 'orphan' }, listed: false });

    await rig.update(item, rig.issue);
    expect(await rig.verdict(item, rig.issue)).toEqual(QUIET);
    await rig.update({ ...item, body: 'New words.' }, rig.issue);
    expect(withoutComments(rig.shown(rig.issue).body).trim()).toMatch(/^New words\.\s+From `DEBT.md`\s+A note\.$/);
  });

  it('its whole body is an orphan while it has our label', async () => {
    const rig = await withIssue();
    rig.maria.edit(rig.issue, { body: 'Rewritten.' });
    expect(await rig.claim()).toBe('orphan');
  });
});

it("does not take a hand-made issue for ours because the token is its author's", async () => {
  const rig = await withIssue();
  expect(await rig.claim(rig.github.as('bot').createIssue({ title: item.title, body: 'By hand.' }))).toBe('none');
});

it('sees a transferred issue no more, and one turned into a discussion as moved', async () => {
  const rig = await withIssue();
  rig.github.addRepository('acme/api');
  const converted = await rig.made(anItem({ title: 'Another' }));
  const moved = rig.maria.transfer(rig.issue, 'acme/api');
  rig.maria.convertToDiscussion(converted);
  const seen = await (await rig.open()).read([rig.issue.id, moved.id, converted.id]);
  expect(seen).toMatchObject([{ id: converted.id, lifecycle: 'moved' }]);
});

describe('a close', () => {
  it.each([
    ['maria', 'person'],
    ['talbot', 'person'],
    ['stale[bot]', 'automation'],
    ['k8s-triage-robot', 'automation'],
  ])('by %s is by %s', async (login, by) => {
    const rig = await withIssue();
    rig.github.addMember(login);
    rig.github.as(login).close(rig.issue);
    expect((await rig.read(rig.issue)).closure.by).toBe(by);
  });

  it("by a workflow is told from ours when we run under a workflow's token too", async () => {
    const rig = await withIssue({}, { env: { GITHUB_TOKEN: 'github-actions[bot]' } });
    const dormant = await rig.made(anItem({ title: 'Dormant' }));
    rig.github.as('github-actions[bot]').close(dormant);
    await rig.update({ ...item, status: 'done' }, rig.issue);
    expect((await rig.read(dormant)).closure.by).toBe('automation');
    expect((await rig.read(rig.issue)).closure.by).toBe('person');
  });

  it('as a duplicate names a survivor in another repository in full', async () => {
    const rig = await withIssue();
    rig.github.addRepository('acme/api');
    const survivor = rig.github.as('maria', 'acme/api').createIssue({ title: 'The same' });
    rig.maria.closeAsDuplicate(rig.issue, survivor);
    expect((await rig.read(rig.issue)).closure.survivor).toMatchObject({ ref: 'acme/api#1', status: 'open' });
  });
});

it('detaches in one mutation, and leaves the labels that people chose', async () => {
  const rig = await withIssue();
  rig.maria.label(rig.issue, 'backend', 'overdue');
  rig.maria.edit(rig.issue, { body: (body) => `Above.\n\n${body}\n\nBelow.` });
  rig.sandbox.requests.length = 0;
  const tracker = await rig.open();
  await tracker.detach(rig.issue);
  await tracker.detach(rig.issue);
  expect(rig.shown(rig.issue)).toMatchObject({
    labels: ['backend', 'overdue'],
    body: 'Above.\n\nIt goes stale after a price change.\n\nFrom `DEBT.md`\n\nBelow.',
  });
  expect(rig.sandbox.mutations()).toHaveLength(1);
});

it('knows its own issues and closes as a GitHub App, past the hour that a token lasts', async () => {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const env = { GITHUB_APP_PRIVATE_KEY: privateKey.export({ type: 'pkcs1', format: 'pem' }) };
  const rig = await githubRig({ app: { id: 7, installationId: 70 } }, { env });
  rig.github.installApp({ appId: 7, installationId: 70, key: privateKey });
  const issue = await rig.made(item);
  await rig.clock.sleep(2 * 3_600_000);
  await rig.update({ ...item, status: 'done' }, issue);
  expect(await rig.read(issue)).toMatchObject({
    createdByUs: true,
    claim: { kind: 'marked' },
    closure: { by: 'person' },
  });
  expect(rig.sandbox.requests.filter(({ refused }) => refused)).toEqual([]);
});
