import { mkdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FileLeases } from '../../../jobs/local/file-leases.js';
import { fileNameOf } from '../../../src/state/state-folder.js';
import { aFolder } from '../../support/checkout.js';
import { aDeployment, TITLES, until } from './deployment.js';

const config = { jobs: { leaseSeconds: 3, busyWaitSeconds: 1, backoffSeconds: 0.05, listingLagSeconds: 0.1 } };
const setLimit = (bytes) => (deployment) => deployment.redis.call('CONFIG', 'SET', 'maxmemory', bytes);
const removeState = ({ folder }) => rmSync(join(folder.path, '.debtsync'), { recursive: true, force: true });

const OUTAGES = [
  { name: 'Redis is down', cause: 'Redis at', begin: ({ redis }) => redis.kill(), end: ({ redis }) => redis.start() },
  { name: 'Redis is frozen', cause: 'answer', begin: ({ redis }) => redis.freeze(), end: ({ redis }) => redis.thaw() },
  { name: 'Redis is full', cause: 'maxmemory', begin: setLimit('1'), end: setLimit('0') },
  {
    name: 'the state folder is unusable',
    cause: 'State cannot be kept',
    redis: false,
    begin: (deployment) => {
      removeState(deployment);
      deployment.folder.write('.debtsync', 'A file is in the way.');
    },
    end: removeState,
  },
];

describe.each(OUTAGES)('when $name', ({ cause, redis = {}, begin, end }) => {
  const messages = ({ digests }, text) => digests().filter((each) => JSON.stringify(each).includes(text));
  const alerts = (deployment) => messages(deployment, 'debtsync cannot run').map((each) => JSON.stringify(each));

  it('a sync ends and alerts the channel, no retry repeats that, and the end of it is told', async (context) => {
    const deployment = await aDeployment(context, { redis, config });
    const { run, sandbox, titles } = deployment;
    sandbox.after('createIssue', () => begin(deployment), { skip: 1 });
    expect([2, 3]).toContain((await run('sync')).code);
    expect(alerts(deployment)).toEqual([expect.stringContaining(cause)]);
    expect([2, 3]).toContain((await run('sync')).code);
    expect(alerts(deployment)).toHaveLength(1);

    await end(deployment);
    await until(async () => expect((await run('sync')).code).toBe(0));
    expect([titles(), messages(deployment, 'can run again').length]).toEqual([TITLES, 1]);
  });

  it('a worker alerts the channel once, and is not ready until it is over', async (context) => {
    const deployment = await aDeployment(context, { redis, config });
    const worker = deployment.start('worker');
    await worker.logged(/is ready/);
    await begin(deployment);
    await until(() => expect(alerts(deployment)).toEqual([expect.stringContaining(cause)]));
    expect((await worker.get('/readyz')).status).toBe(503);

    await end(deployment);
    await until(() => expect(messages(deployment, 'can run again')).toHaveLength(1));
    expect([(await worker.get('/readyz')).status, alerts(deployment).length]).toEqual([200, 1]);
  });

  it('a worker that cannot start alerts the channel', async (context) => {
    const deployment = await aDeployment(context, { redis, config });
    await begin(deployment);
    expect([2, 3]).toContain((await deployment.run('worker')).code);
    expect(alerts(deployment)).toEqual([expect.stringContaining(cause)]);
  });
});

it('a lock that a dead process left on a fast clock lapses like any other', async () => {
  const { path } = aFolder();
  const [lock, nextYear] = [join(path, 'leases', `${fileNameOf('shop')}.lock`), new Date(Date.now() + 3e10)];
  mkdirSync(lock, { recursive: true });
  utimesSync(lock, nextYear, nextYear);
  const leases = new FileLeases(path, 2000);
  expect(await leases.take('shop')).toBeNull();
  await until(async () => (await leases.take('shop')).release());
});
