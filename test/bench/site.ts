import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { startSandbox } from '../sandbox/index.js';
import { BACKLOG_DAY } from '../support/backlog.js';
import { makeFolder, ROOT, runCli } from '../support/cli.js';
import { startRedis } from '../support/redis.js';
import { PEOPLE, secretsFor } from '../support/team.js';

export const RUNNERS = { local: 'In-process', redis: 'BullMQ' };
const PROBE = fileURLToPath(new URL('probe.cjs', import.meta.url));

export async function inSandbox(task) {
  const sandbox = await startSandbox();
  sandbox.github.addMember('sam');
  try {
    return await task(sandbox);
  } finally {
    await sandbox.close();
  }
}

export const atSite = (runner, task) => inSandbox((sandbox) => installed({ sandbox, runner }, task));

/** Gives `task` a fresh folder and Redis, and a way to measure the `sync` of a build there. */
export async function installed({ sandbox, runner, build = ROOT }, task) {
  const folder = makeFolder();
  const redis = runner === 'redis' ? await startRedis() : null;
  const env = {
    ...secretsFor(sandbox.url),
    REDIS_URL: redis?.url,
    USAGE_FILE: join(folder.path, 'usage.json'),
    NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}`,
  };

  function configure(config) {
    const channels = [{ type: 'slack', urlEnv: 'SLACK_WEBHOOK_URL' }];
    folder.write('debtsync.yaml', stringify({ people: PEOPLE, channels, ...config }));
  }

  /** A run that does not make exactly `changes` changes is an error: its figures would be those of some other work. */
  async function sync(changes) {
    sandbox.requests.length = 0;
    const args = ['sync', '--today', BACKLOG_DAY, '--format', 'json'];
    const startedAt = performance.now();
    const { code, stdout, stderr } = await runCli(args, {
      cwd: folder.path,
      env,
      bin: join(build, 'dist/src/cli/main.js'),
    });
    const seconds = (performance.now() - startedAt) / 1000;
    if (code !== 0) throw new Error(`sync exited with ${code}.\n${stderr}${stdout.slice(-2000)}`);
    const made = JSON.parse(stdout).projects.flatMap((project) => project.changes).length;
    if (made !== changes) throw new Error(`sync made ${made} changes, not ${changes}.`);
    const requests = sandbox.requests.filter(({ service }) => service !== 'slack').length;
    return { requests, seconds, ...JSON.parse(readFileSync(env.USAGE_FILE, 'utf8')) };
  }

  try {
    return await task({ sandbox, folder, env, write: folder.write, configure, sync });
  } finally {
    await redis?.stop();
    folder.remove();
  }
}
