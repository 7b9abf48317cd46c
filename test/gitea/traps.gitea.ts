import { describe, expect, it, vi } from 'vitest';
import { anItem } from '../support/items.js';
import { heldFor, QUIET } from '../trackers/rig.js';
import { giteaRig, server } from './rig.js';
import { as, tokenFor } from './site.js';

const item = anItem({ priority: 'P1', target: '2027-07-01' });
const other = anItem({ title: 'Retry failed webhooks' });
const refsOf = (issues) => issues.map(({ ref }) => ref);

describe('listings', () => {
  it('go past the cap on a page, leave out pull requests, and start again when an issue leaves meanwhile', async () => {
    const { create, open, repository, person, sandbox } = giteaRig();
    const made = await create(...Array.from({ length: 52 }, (_, n) => anItem({ title: `Task ${n}` })));
    repository.commit({ 'a.md': 'a' });
    repository.maria('POST', `${repository.path}/branches`, { new_branch_name: 'fix' });
    repository.commit({ 'a.md': 'b' }, { branch: 'fix' });
    const { number } = repository.maria('POST', `${repository.path}/pulls`, {
      base: 'main',
      head: 'fix',
      title: 'Fix',
    });
    person.label({ ref: `#${number}` }, 'debtsync');

    const tracker = await open();
    sandbox.after('GET /issues', () => person.delete(made.pop().issue));
    expect(refsOf(await tracker.listOurs())).toEqual(refsOf(made.map(({ issue }) => issue)));
    expect((await tracker.resolve([`#${number}`])).size).toBe(0);
    person.open('By hand');
    sandbox.requests.length = 0;
    await (await open()).listOurs();
    expect(sandbox.requests).toHaveLength(4 + Math.ceil(51 / 50));
  });

  it('are right with no label of our name, and with two', async () => {
    const { open, person, made, repository } = giteaRig();
    person.open('By hand');
    expect(await (await open()).listOurs()).toEqual([]);
    const issue = await made(item);
    repository.maria('POST', `${repository.path}/labels`, { name: 'debtsync', color: '000000' });
    expect(refsOf(await (await open()).listOurs())).toEqual([issue.ref]);
    expect(await (await open()).checkUp()).toContainEqual(expect.objectContaining({ verdict: 'warning' }));
  });

  it('do not take a repository that was lost for issues that were deleted', async () => {
    const { open, made, repository } = giteaRig();
    const [issue, tracker] = [await made(item), await open()];
    await tracker.describe();
    repository.maria('DELETE', repository.path);
    await expect(tracker.read([issue.id])).rejects.toMatchObject({ kind: 'not-found' });
  });
});

describe('writes', () => {
  it('put a due date on its day in summer and in winter, on a server west of UTC', async () => {
    const { made, update, person } = giteaRig();
    const [summer, winter] = [await made(item), await made({ ...other, target: '2027-01-01' })];
    expect(person.issues().map(({ target }) => target)).toEqual(['2027-07-01', '2027-01-01']);
    await update({ ...item, target: '2027-12-31' }, summer);
    await update({ ...other, target: '2027-06-30' }, winter);
    expect(person.issues().map(({ target }) => target)).toEqual(['2027-12-31', '2027-06-30']);
  });

  it.each(['word ', '😀', '漢字'])('cut a long title of %j before Gitea does', async (text) => {
    const { made, verdict, open } = giteaRig();
    const long = anItem({ title: text.repeat(200) });
    const issue = await made(long);
    const title = (await (await open()).describe()).trackerFields.find(({ id }) => id === 'title');
    expect(issue.values.title).toBe(title.shape(long.title));
    expect(await verdict(long, issue)).toEqual(QUIET);
  });

  it('make one label and one milestone when two processes need them at once', async () => {
    const { made, repository, person } = giteaRig();
    await Promise.all([item, other].map((each) => made({ ...each, milestone: '2.0' })));
    expect(repository.maria.all(`${repository.path}/labels`).filter(({ name }) => name === 'debtsync')).toHaveLength(1);
    expect(repository.maria.all(`${repository.path}/milestones`)).toHaveLength(1);
    expect(person.issues()).toMatchObject(
      Array(2).fill({ milestone: '2.0', labels: expect.arrayContaining(['debtsync']) }),
    );
  });

  it('follow a renamed repository, whose redirect would turn them into reads', async () => {
    const { made, repository } = giteaRig();
    const { full_name: name } = repository.maria('PATCH', repository.path, { name: `new-${repository.name.slice(5)}` });
    expect((await made(item)).url).toContain(name);
  });

  it('are refused for a reader, whose labels Gitea would silently drop', async () => {
    const { create, person } = giteaRig({ token: tokenFor(server, 'rita') });
    await expect(create(item)).rejects.toMatchObject({
      kind: 'auth',
      message: expect.stringMatching(/no write access/),
    });
    expect(person.issues()).toEqual([]);
  });

  it('keep what a person changes between the read and the write', async () => {
    const { made, judge, person } = giteaRig();
    const issue = await made(item);
    const { write } = await judge({ ...item, title: 'Ours', priority: 'P0' }, issue);
    person.retitle(issue, 'Theirs');
    person.rewrite(issue, (body) => `A note.\n\n${body}`);
    expect((await write()).error.message).toMatch(/Someone changed the title/);
    expect(person.issues()).toMatchObject([
      { title: 'Theirs', priority: 'P0', body: expect.stringMatching(/^A note/) },
    ]);
  });
});

describe('a blocked issue', () => {
  it('is closed by taking our link away, which a reopen brings back', async () => {
    const rig = giteaRig();
    const [issue, blocker] = [await rig.made(item), await rig.made(other)];
    const how = { dependsOn: [blocker.id] };
    await rig.update(item, issue, how);
    expect((await rig.update({ ...item, status: 'done' }, issue, how)).error).toBeNull();
    expect(await rig.verdict({ ...item, status: 'done' }, issue, how)).toEqual(QUIET);
    await rig.update(item, issue, how);
    expect(await heldFor(rig, issue, 'dependsOn')).toEqual([[blocker.id]]);
    expect(await rig.verdict(item, issue, how)).toEqual(QUIET);
  });

  it("stays open behind a person's link, and says why", async () => {
    const { made, update, person, verdict } = giteaRig();
    const issue = await made(item);
    person.block(issue, person.open('First this'));
    const done = { ...item, status: 'done' };
    expect((await update(done, issue)).error.message).toMatch(/will not close #1 while it depends on #2/);
    expect(await verdict(done, issue)).toEqual({ needed: true, writes: ['status'], disputes: [] });
  });
});

describe('a marker', () => {
  it("counts on a writer's issue, and not on a stranger's or a reader's", async () => {
    const { made, person, open } = giteaRig({ repository: { private: false }, token: tokenFor(server, 'maria') });
    await made(item);
    const [{ body }] = person.issues();
    for (const login of ['sam', 'mallory', 'rita']) person.open('Copy', body, login);
    const claims = (await (await open()).listAll()).map(({ claim }) => claim.kind);
    expect(claims).toEqual(['marked', 'marked', 'forged', 'forged']);
  });

  it("counts on a stranger's adopted issue, until they change it or move it to another", async () => {
    const { person, update, read, made, repository } = giteaRig({ repository: { private: false } });
    const theirs = person.open('Cart is slow', 'Very slow.', 'mallory');
    await update(item, theirs, { adopted: true });
    expect((await read(theirs)).claim.kind).toBe('marked');

    await made(other);
    const [{ body }, { body: another }] = person.issues();
    expect((await read(person.open('Copy', body, 'mallory'))).claim.kind).toBe('forged');
    const swapped = body.replace(/v1\.\S+/, /v1\.\S+/.exec(another)[0]);
    as(server, 'mallory')('PATCH', `${repository.path}/issues/1`, { body: swapped });
    expect((await read(theirs)).claim.kind).toBe('forged');
  });
});

it("lets no hostile text notify or refer, by the server's own notifications and timeline", async () => {
  const { person, made, repository, update } = giteaRig();
  // Members watch their team's repositories, and would hear of every issue.
  as(server, 'sam')('DELETE', `${repository.path}/subscription`);
  const target = person.open('Bystander');
  const { webUrl, name } = repository;
  const texts = [
    'Ask @sam, (@sam) and @acme/write. Fixes #1, closes !1',
    `Fixes ${name}#1 and ${name}!1`,
    `${webUrl}/issues/1 <${webUrl}/pulls/1> [a](${webUrl}/issues/1?x) [b](/${name}/issues/1)`,
    `[a][b]\n\n[b]: ${webUrl}/issues/1`,
    'a*b*@sam a<b>@sam</b> a*b*#1',
    'a[^1]\n\n[^1]: b\n\n    @sam #1',
    'Term\n: meaning\n\n    @sam #1',
    'Term\n: ```\n  ```\n\n@sam #1',
    '`@sam #1` and\n\n```\n@sam #1\n```',
  ];
  const issues = [];
  for (const [at, body] of texts.entries()) issues.push(await made(anItem({ title: `\`${at} @sam #1 !1 x\``, body })));
  await update(anItem({ title: 'Now fixes #1, @sam', body: texts.join('\n\n') }), issues[0]);

  // Notifications are queued. Once this one has come, any earlier one would have too.
  const control = person.open('Control', 'Ask @sam about #1');
  const notified = () =>
    as(server, 'sam')('GET', `${repository.path}/notifications`).map(({ subject }) => subject.title);
  await vi.waitFor(() => expect(notified()).toContain(control.title), { timeout: 60_000, interval: 250 });
  expect(notified()).toEqual([control.title]);
  expect(repository.timelineOf(target).map((event) => event.ref_issue?.title)).toEqual([control.title]);

  const [link] = /http\S+%31/.exec(person.issues()[3].body);
  const page = await fetch(link.replace(server.url, `${server.url}/api/v1/repos`), {
    method: 'GET',
    headers: { authorization: `token ${server.botToken}` },
  });
  expect(await page.json()).toMatchObject({ title: target.title, state: 'open' });
});
