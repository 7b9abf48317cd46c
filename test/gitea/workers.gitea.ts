import { afterAll, beforeAll, expect, it, onTestFailed, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { aFolder } from '../support/checkout.js';
import { runCli, startCli } from '../support/cli.js';
import { checklist, manyDebts } from '../support/documents.js';
import { startRedis } from '../support/redis.js';
import { startGitea } from './server.js';
import { aRepository, populate } from './site.js';
import { watchTraffic } from './traffic.js';

const byText = (a, b) => a.localeCompare(b);
const DEBTS = manyDebts(14);
const TITLES = DEBTS.map(({ title }) => title).sort(byText);
const until = (check) => vi.waitFor(check, { timeout: 200_000, interval: 1000 });

// A server of its own, since one test kills it.
let gitea;
let server;
beforeAll(async () => {
  gitea = await startGitea({ timezone: 'Pacific/Auckland' });
  server = populate(gitea);
});
afterAll(() => gitea?.stop());

/** Built workers that sync every few seconds, with a real Redis, and a proxy between them and Gitea. */
async function aDeployment() {
  const [repository, traffic, redis] = [aRepository(server), watchTraffic(server), await startRedis()];
  const proxy = await traffic.listen();
  const tracker = { type: 'gitea', apiUrl: `${proxy.url}/api/v1` };
  const config = {
    schedule: '*/3 * * * * *',
    server: { port: 0 },
    jobs: { leaseSeconds: 5, backoffSeconds: 0.2, listingLagSeconds: 1 },
    projects: [{ name: 'shop', repository: repository.name, documents: ['DEBT.md'], tracker }],
  };
  const folder = aFolder({ 'debtsync.yaml': stringify(config) });
  const options = {
    cwd: folder.path,
    env: { GITEA_TOKEN: server.botToken, REDIS_URL: redis.url, TMPDIR: folder.path },
  };
  const workers = [];
  const kill = (worker) => {
    worker.child.kill('SIGKILL');
    return worker.done;
  };
  onTestFailed(() => console.log(workers.map(({ output }) => output.stderr.slice(-5000)).join('\n')));
  onTestFinished(async () => {
    await Promise.all(workers.map(kill));
    proxy.close();
    await redis.stop();
  });
  const write = (fields) => repository.commit({ 'DEBT.md': checklist(DEBTS.map((debt) => ({ ...debt, fields }))) });
  const records = () => repository.maria.all(`${repository.path}/issues?state=all`);
  write({ Priority: 'P2', Target: '2099-07-01' });

  return {
    traffic,
    write,
    kill,
    records,
    person: repository.person,
    start: () => workers[workers.push(startCli(['worker'], options)) - 1],
    /** Stops the workers, and says what one more run would change or dispute. */
    leftOver: async () => {
      await Promise.all(workers.map(kill));
      const [{ changes, findings }] = JSON.parse((await runCli(['plan', '--format', 'json'], options)).stdout).projects;
      return [...changes.map(({ type }) => type), ...findings.map(({ rule }) => rule)];
    },
    hasEachOnce: () =>
      expect(
        records()
          .map(({ title }) => title)
          .sort(byText),
      ).toEqual(TITLES),
  };
}

it('a worker killed in mid-import leaves no twin when another takes over', async () => {
  const { traffic, start, kill, records, hasEachOnce, leftOver } = await aDeployment();
  const first = start();
  traffic.after('POST /issues', () => kill(first), { skip: 4 });
  await first.done;
  expect(records()).toHaveLength(5);
  start();
  await until(hasEachOnce);
  expect(await leftOver()).toEqual([]);
  hasEachOnce();
});

it("lost replies make no twin, and lose no person's edit", async () => {
  const { traffic, start, write, records, person, hasEachOnce, leftOver } = await aDeployment();
  let writes = 0;
  traffic.fail(({ mutation }) => mutation && ++writes % 5 === 0, { when: 'after', drop: true, times: Infinity });
  start();
  start();
  await until(hasEachOnce);
  const edited = { ref: '#3' };
  person.prioritise(edited, 'P0');
  person.rewrite(edited, (body) => `A note.\n\n${body}`);
  write({ Priority: 'P2', Target: '2099-01-31' });
  await until(() =>
    expect(records().map((issue) => issue.due_date.slice(0, 10))).toEqual(Array(14).fill('2099-01-31')),
  );
  expect(traffic.requests.filter(({ faulted }) => faulted).length).toBeGreaterThan(4);
  expect((await leftOver()).filter((each) => each !== 'update')).toEqual(['drift']);
  expect(person.issues()[2]).toMatchObject({ priority: 'P0', body: expect.stringMatching(/^A note/) });
  hasEachOnce();
});

it('a server killed in mid-import comes back to one issue for each item', async () => {
  const { traffic, start, records, hasEachOnce, leftOver } = await aDeployment();
  const killed = new Promise((resolve) => {
    traffic.fail('POST /issues', { when: 'after', drop: true, skip: 6 });
    traffic.after('POST /issues', () => gitea.kill().then(resolve), { skip: 6 });
  });
  start();
  await killed;
  await gitea.start();
  expect(records().length).toBeLessThan(TITLES.length);
  await until(hasEachOnce);
  expect(await leftOver()).toEqual([]);
  hasEachOnce();
});
