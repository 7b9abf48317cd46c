import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { freePort, startRedis } from '../../support/redis.js';
import { projectIn } from '../../support/team.js';
import { aDeployment, DOCUMENT, TITLES, until } from './deployment.js';

const COMPLETE = /The run is complete/;

describe('a worker struck in the middle of its creates loses and duplicates nothing', () => {
  it.for([
    ['with Redis', {}],
    ['without Redis', false],
  ])('when it is killed, %s', async ([, redis], context) => {
    const { start, holdMidway, titles, digests } = await aDeployment(context, { redis });
    const { reached } = holdMidway();
    const first = start('worker', '--run-now');
    await reached;
    await first.stop('SIGKILL');
    expect(titles()).toHaveLength(10);

    const { runId } = await start('worker').logged(COMPLETE);
    expect([titles(), digests().length]).toEqual([TITLES, 1]);
    expect(runId).toBe((await first.logged(/Running shop/)).runId);
  });

  it.for([
    ['restarted', { durable: true }, 'restart'],
    ['flushed', {}, 'flush'],
  ])('when Redis is %s under two replicas', async ([, settings, blow], context) => {
    const { start, holdMidway, titles, digests, redis } = await aDeployment(context, { redis: settings });
    const { reached, release } = holdMidway();
    const replicas = [start('worker'), start('worker', '--run-now')];
    await Promise.all([reached, replicas[0].logged(/is ready/)]);
    await redis[blow]();
    await replicas[1].logged(/restarted or emptied/);
    release();

    await until(() => expect(replicas.map(({ output }) => output.stderr).join('')).toMatch(COMPLETE));
    expect(await Promise.all(replicas.map(({ stop }) => stop()))).toMatchObject([{ code: 0 }, { code: 0 }]);
    expect([titles(), digests().length]).toEqual([TITLES, 1]);
  });

  it('when it gets SIGTERM, on which it finishes the job in hand and exits', async (context) => {
    const { start, holdMidway, titles, digests } = await aDeployment(context);
    const { reached, release } = holdMidway();
    const first = start('worker', '--run-now');
    await reached;
    const stopped = first.stop();
    await first.logged(/Stopping/);
    expect((await first.get('/readyz')).status).toBe(503);
    release();
    expect((await stopped).code).toBe(0);
    expect(await first.logged(/The run is stopped/)).toMatchObject({ done: 10, total: 12 });
    expect([titles().length, digests().length]).toEqual([10, 0]);

    await start('worker').logged(COMPLETE);
    expect([titles(), digests().length]).toEqual([TITLES, 1]);
  });
});

describe('a worker', () => {
  it('runs on its schedule, and shows operators how it went without showing a secret', async (context) => {
    const beats = [];
    const dial = createServer((request, response) => response.end(String(beats.push(request.url))));
    await once(dial.listen(0, '127.0.0.1'), 'listening');
    context.onTestFinished(() => void dial.close());
    const { port } = dial.address();
    // The port is taken, as it is by a second replica on one machine.
    const config = { schedule: '*/2 * * * * *', heartbeatUrlEnv: 'HEARTBEAT_URL', server: { port } };
    const { start, run, sandbox, env, titles, digests } = await aDeployment(context, { redis: false, config });
    const secrets = { GITHUB_TOKEN: 'ghp_verysecret', HEARTBEAT_URL: `http://127.0.0.1:${port}/verysecret` };
    Object.assign(env, secrets, { SLACK_WEBHOOK_URL: `${sandbox.url}/slack/verysecret`, LOG_LEVEL: 'debug' });
    sandbox.github.addToken(secrets.GITHUB_TOKEN, { login: 'bot' });
    sandbox.fail('slack', { status: 503 });

    const worker = start('worker');
    await until(() => expect(beats.slice(0, 2)).toEqual(['/verysecret', '/verysecret']));
    expect([titles(), digests().length]).toEqual([TITLES, 1]);
    expect((await worker.logged(/is ready/)).url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const statuses = await Promise.all(
      ['/healthz', '/readyz', '/other'].map(async (path) => (await worker.get(path)).status),
    );
    expect(statuses).toEqual([200, 200, 404]);
    const metrics = await (await worker.get('/metrics')).text();
    for (const line of [
      /^debtsync_last_success_timestamp_seconds{project="shop"} \d{10}/m,
      /^debtsync_open_items{project="shop"} 12$/m,
      /^debtsync_overdue_items{project="shop"} 2$/m,
      /^debtsync_drifted_items{project="shop"} 0$/m,
      /^debtsync_queue_depth{queue="apply-github-\w+"} 0$/m,
      /^debtsync_requests_total{service="slack",outcome="failed"} 1$/m,
      /^debtsync_requests_total{service="github",outcome="ok"} \d+$/m,
    ]) {
      expect(metrics).toMatch(line);
    }

    sandbox.github.revokeToken(secrets.GITHUB_TOKEN);
    const { runId } = await worker.logged(/The run is incomplete/);
    const { code, stdout, stderr } = await worker.stop();
    expect([code, stdout]).toEqual([0, '']);
    expect(beats).toHaveLength(worker.logs().filter(({ msg }) => COMPLETE.test(msg)).length);
    expect((await worker.logged(/answered HTTP 503/)).runId).toBe((await worker.logged(COMPLETE)).runId);

    const [text, json] = await Promise.all([run('status'), run('status', '--format', 'json')]);
    expect(text.stdout).toMatch(/Next runs\n {2}shop .*12 open, 2 overdue, 0 drifted.*Last complete.*Failed jobs/s);
    expect(JSON.parse(json.stdout).failedJobs.at(-1)).toMatchObject({ runId, kind: 'plan', project: 'shop' });
    expect(stderr + metrics + json.stdout).not.toContain('verysecret');
  });

  it('is not ready while Redis is away, comes back with it, and can be stopped without it', async (context) => {
    const { start, redis } = await aDeployment(context);
    const worker = start('worker');
    const expectStatus = (path, status) => until(async () => expect((await worker.get(path)).status).toBe(status));
    await expectStatus('/readyz', 200);
    await redis.kill();
    await expectStatus('/readyz', 503);
    await Promise.all([expectStatus('/healthz', 200), expectStatus('/metrics', 200)]);
    await redis.start();
    await expectStatus('/readyz', 200);
    await redis.kill();
    await expectStatus('/readyz', 503);
    expect([0, 3]).toContain((await worker.stop()).code);
  });

  it('ends at once, with one line, when Redis is down or a secret is missing', async (context) => {
    const { run, env, folder } = await aDeployment(context, { redis: false });
    env.REDIS_URL = `redis://127.0.0.1:${await freePort()}`;
    expect(await run('worker')).toMatchObject({ code: 3, stderr: expect.stringMatching(/^debtsync: Redis at .*\n$/) });
    Object.assign(env, { REDIS_URL: '', SLACK_WEBHOOK_URL: '' });
    expect(await run('worker')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^debtsync: .*SLACK_WEBHOOK_URL.*\n$/),
    });
    expect(existsSync(join(folder.path, '.debtsync'))).toBe(false);
  });
});

describe('a sync by hand', () => {
  it('works the queue itself over TLS with a password, and only if it trusts the certificate', async (context) => {
    const { run, env, folder, titles } = await aDeployment(context, { redis: false });
    const [key, cert, port] = [join(folder.path, 'key.pem'), join(folder.path, 'cert.pem'), await freePort()];
    const request = 'req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'pipe' });
    const tls = ['--tls-port', `${port}`, '--tls-cert-file', cert, '--tls-key-file', key, '--tls-auth-clients', 'no'];
    const redis = await startRedis({ args: [...tls, '--requirepass', 'verysecret'] });
    context.onTestFinished(redis.stop);

    env.REDIS_URL = `rediss://:verysecret@127.0.0.1:${port}`;
    expect(await run('sync')).toMatchObject({ code: 3, stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
    env.NODE_EXTRA_CA_CERTS = cert;
    expect((await run('sync')).code).toBe(0);
    expect(titles()).toEqual(TITLES);
    expect(existsSync(join(folder.path, '.debtsync'))).toBe(false);
  });

  it('finishes the job in hand when it is interrupted, and exits as incomplete', async (context) => {
    const { start, holdMidway, titles } = await aDeployment(context, { redis: false });
    const { reached, release } = holdMidway();
    const sync = start('sync');
    await reached;
    const stopped = sync.stop('SIGINT');
    await until(() => expect(sync.output.stderr).toContain('Stopping'));
    release();
    expect([(await stopped).code, titles().length]).toEqual([3, 10]);
  });
});

describe('between scheduled runs', () => {
  const config = { watchSeconds: 1 };
  const closed = ({ github }) => github.state().issues.filter(({ state }) => state === 'CLOSED').length;

  it.for([
    ['with Redis', {}],
    ['without Redis', false],
  ])('two workers sync a change once, also after the one that polled is killed, %s', async ([, redis], context) => {
    const { start, run, sandbox, folder, digests } = await aDeployment(context, { redis, config });
    const polls = () => sandbox.requests.filter(({ operation }) => operation === 'PollIssues').length;
    await run('sync');
    const first = start('worker');
    await until(() => expect(polls()).toBeGreaterThan(0));
    const second = start('worker');
    await second.logged(/is ready/);

    folder.write('DEBT.md', `# Debt\n\n${DOCUMENT.replace('[ ]', '[x]')}`);
    await first.logged(COMPLETE);
    expect([closed(sandbox), second.output.stderr]).toEqual([1, expect.not.stringContaining('Running')]);
    await first.stop('SIGKILL');
    folder.write('DEBT.md', `# Debt\n\n${DOCUMENT.replace('[ ]', '[x]').replace('[ ]', '[x]')}`);
    await until(() => expect(closed(sandbox)).toBe(2));
    expect([(await second.stop()).code, digests().length]).toEqual([0, 1]);
    const { runs } = JSON.parse((await run('status', '--format', 'json')).stdout);
    expect(new Set(runs.map(({ trigger }) => trigger))).toEqual(new Set(['watch', 'sync']));
  });

  it('sync --defer-digest leaves its news to the next digest', async (context) => {
    const projects = (sandbox) => [{ ...projectIn(sandbox.url, 'github'), onRemoved: 'close' }];
    const { run, sandbox, folder, digests } = await aDeployment(context, { redis: false });
    folder.write(
      'debtsync.yaml',
      stringify({ projects: projects(sandbox), channels: [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }] }),
    );
    await run('sync');
    folder.write('DEBT.md', `# Debt\n\n${DOCUMENT.replace(`- [ ] ${TITLES.at(-1)}\n`, '')}`);
    expect([(await run('sync', '--defer-digest')).code, closed(sandbox), digests().length]).toEqual([0, 1, 1]);
    expect((await run('plan', '--digest')).stdout).toMatch(/Paid off[^]*Retire shim 21/);
    await run('sync');
    expect(JSON.stringify(digests()[1].body)).toMatch(/Paid off.*Retire shim 21/);
  });
});
