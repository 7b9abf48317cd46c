import { randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { silentLogger } from '../../../src/model/service.js';
import { FileCacheStore } from '../../../src/state/caches/file.js';
import { RedisCacheStore } from '../../../src/state/caches/redis.js';
import { StoredCache } from '../../../src/state/caches/stored-cache.js';
import { makeFolder } from '../../support/cli.js';
import { startRedis } from '../../support/redis.js';

const BOUND = 20_000;
const sum = (sizes) => sizes.reduce((all, size) => all + size, 0);

const STORES = {
  async files() {
    const { path, remove } = makeFolder();
    onTestFinished(remove);
    const folder = join(path, 'cache');
    const size = async () => sum(readdirSync(folder).map((name) => statSync(join(folder, name)).size));
    return { store: new FileCacheStore(path, BOUND), size };
  },
  async redis() {
    const server = await startRedis();
    const redis = new Redis(server.url);
    onTestFinished(() => redis.quit().then(server.stop));
    const size = async () => sum((await redis.hvalsBuffer('debtsync:cache:entries')).map(({ length }) => length));
    return { store: new RedisCacheStore(redis, BOUND), size };
  },
};

describe.each(Object.keys(STORES))('a cache in %s', (kind) => {
  test('stays within its bound, by dropping what was used longest ago', async () => {
    const { store, size } = await STORES[kind]();
    const cache = new StoredCache(store, silentLogger);
    const kept = new Map([['when', new Date(0)]]);
    await cache.set('in use', kept);
    for (let at = 0; at < 40; at++) {
      await cache.set(`entry ${at}`, randomBytes(1500));
      await setTimeout(5);
      expect(await cache.get('in use')).toEqual(kept);
    }
    expect(await size()).toSatisfy((bytes) => bytes > BOUND / 2 && bytes <= BOUND * 1.05);
    expect([await cache.get('entry 0'), (await cache.get('entry 39')).length]).toEqual([undefined, 1500]);
  });
});

test('a cache that cannot be written warns once, and fails nothing', async () => {
  const { path, remove } = makeFolder({ cache: 'a file in the way' });
  onTestFinished(remove);
  const warnings = [];
  const logger = { ...silentLogger, warn: (_fields, message) => warnings.push(message) };
  const cache = new StoredCache(new FileCacheStore(path, BOUND), logger);
  for (const key of ['one', 'two']) await cache.set(key, 1);
  expect([await cache.get('one'), warnings]).toEqual([undefined, [expect.stringContaining('runs take longer')]]);
});
