import { vi } from 'vitest';
import { stringify } from 'yaml';
import { startSandbox } from '../../sandbox/index.js';
import { makeFolder, runCli, startCli } from '../../support/cli.js';
import { startRedis } from '../../support/redis.js';
import { projectIn, secretsFor } from '../../support/team.js';
import { gate, PATIENTLY } from './scripted-work.js';

/** Half a year away, so that no slot falls inside a test. */
const FAR_OFF = `0 0 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;

export const TITLES = Array.from({ length: 12 }, (_, index) => `Retire shim ${index + 10}`);
export const DOCUMENT = TITLES.map(
  (title, index) => `- [ ] ${title}${index < 2 ? '\n  - Target: 2020-01-15' : ''}\n`,
).join('');

export const until = (check) => vi.waitFor(check, PATIENTLY);

/** The built command, a sandbox over HTTP and, unless `redis` is false, a real Redis: all on loopback. */
export async function aDeployment({ onTestFinished }, { redis: settings = {}, config = {}, env: more = {} } = {}) {
  const [sandbox, redis] = await Promise.all([startSandbox(), settings && startRedis(settings)]);
  const options = {
    schedule: FAR_OFF,
    server: { port: 0 },
    jobs: { leaseSeconds: 3, backoffSeconds: 0.05, listingLagSeconds: 0.1 },
    projects: [projectIn(sandbox.url, 'github')],
    channels: [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }],
    ...config,
  };
  const folder = makeFolder({ 'debtsync.yaml': stringify(options), 'DEBT.md': `# Debt\n\n${DOCUMENT}` });
  const env = { ...secretsFor(sandbox.url), TMPDIR: folder.path, ...(redis ? { REDIS_URL: redis.url } : {}), ...more };
  const workers = [];
  onTestFinished(async () => {
    for (const { child } of workers) child.kill('SIGKILL');
    await Promise.all([...workers.map(({ done }) => done), sandbox.close(), redis && redis.stop()]);
    folder.remove();
  });

  function start(...args) {
    const started = startCli(args, { cwd: folder.path, env });
    const logs = () =>
      started.output.stderr
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    const logged = (pattern) =>
      until(() => {
        const line = logs().find(({ msg }) => pattern.test(msg));
        if (!line) throw new Error(`Nothing like ${pattern} in:\n${started.output.stderr}`);
        return line;
      });
    const get = async (path) => fetch((await logged(/is ready/)).url + path);
    const stop = (signal = 'SIGTERM') => {
      started.child.kill(signal);
      return started.done;
    };
    workers.push(started);
    return { ...started, logs, logged, get, stop };
  }

  /** Holds back the reply to the second batch of creates, which the tracker has by then made. */
  function holdMidway() {
    const [reached, released] = [gate(), gate()];
    const hold = () => {
      reached.open();
      return released.opened;
    };
    sandbox.after('createIssue', hold, { skip: 1 });
    onTestFinished(released.open);
    return { reached: reached.opened, release: released.open };
  }

  return {
    sandbox,
    redis,
    env,
    folder,
    start,
    holdMidway,
    run: (...args) => runCli(args, { cwd: folder.path, env }),
    titles: () =>
      sandbox.github
        .state()
        .issues.map(({ title }) => title)
        .sort((a, b) => a.localeCompare(b)),
    digests: () => sandbox.chat.messages.filter(({ channel }) => channel === 'slack'),
  };
}
