import { expect, test } from 'vitest';
import { isRepositoryPrivate, listRepositories } from '../../../src/sources/github/repositories.js';
import { connect } from './connect.js';

async function organisation(count) {
  const world = await connect();
  for (let index = 1; index < count; index++) world.github.addRepository(`acme/service-${index}`);
  return world;
}

test('lists what an owner has, with the facts that projects are chosen by', async () => {
  const { github, client } = await connect();
  const { id } = github.addRepository('acme/old', { isFork: true, isArchived: true, topics: ['web', 'debt'] });
  github.addRepository('other/thing');
  expect(await listRepositories(client, 'ACME')).toEqual([
    { id: github.repository().id, name: 'acme/shop', topics: [], isFork: false, isArchived: false },
    { id, name: 'acme/old', topics: ['web', 'debt'], isFork: true, isArchived: true },
  ]);
});

test("lists a user's repositories too", async () => {
  const { github, client } = await connect();
  github.addUser('sam');
  github.addRepository('sam/blog');
  expect(await listRepositories(client, 'sam')).toMatchObject([{ name: 'sam/blog' }]);
});

test('takes a request for each hundred, and loses none to a rename between pages', async () => {
  const { sandbox, github, client } = await organisation(250);
  sandbox.after('Repositories', () => github.renameRepository('acme/service-200', 'aardvark'));
  const listed = await listRepositories(client, 'acme');
  expect(new Set(listed.map(({ id }) => id)).size).toBe(250);
  expect(sandbox.requests).toHaveLength(3);
});

test('fails rather than list a part', async () => {
  const { sandbox, client } = await organisation(150);
  sandbox.fail('Repositories', { skip: 1, times: 9 });
  await expect(listRepositories(client, 'acme')).rejects.toMatchObject({ kind: 'transient' });
});

test('names an owner that does not exist', async () => {
  const { client } = await connect();
  await expect(listRepositories(client, 'acne')).rejects.toThrow('no organisation or user "acne"');
});

test('a repository is public only when GitHub says so', async () => {
  const { github, client } = await connect();
  github.addRepository('acme/site', { isPrivate: false });
  const answers = ['acme/site', 'acme/shop', 'acme/unseen'].map((name) => isRepositoryPrivate(client, name));
  expect(await Promise.all(answers)).toEqual([false, true, true]);
});
