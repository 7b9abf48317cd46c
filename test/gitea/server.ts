import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, copyFileSync, existsSync, readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { makeFolder, ROOT } from '../support/cli.js';
import { freePort } from '../support/redis.js';

const run = promisify(execFile);
const CACHE = join(ROOT, '.cache/gitea');
const NOBODY = { uid: 65_534, gid: 65_534, username: 'nobody' };
export const PASSWORD = 'only-for-these-tests';

/** A real Gitea: from PATH, or else fetched once into the ignored cache. */
export async function findGitea() {
  const folders = [...(process.env.PATH ?? '').split(delimiter), join(CACHE, 'bin')];
  const find = () => folders.map((folder) => join(folder, 'gitea')).find(existsSync);
  if (find()) return find();
  const conda = ['micromamba', 'mamba', 'conda'].find((each) => spawnSync(each, ['--version']).status === 0);
  const args = ['create', '--yes', '--prefix', CACHE, '--override-channels', '-c', 'conda-forge', 'gitea'];
  const failure = conda ? await run(conda, args).catch((error) => error) : new Error('conda is not on PATH either.');
  if (find()) return find();
  throw new Error(
    'These tests need a real Gitea, and none could be fetched. Put gitea on PATH: brew install gitea, ' +
      `conda install -c conda-forge gitea, or the binary from https://dl.gitea.com/gitea/.\n${failure.message ?? ''}`,
  );
}

/** Its time zone is far from UTC, so that a due date which is read in the wrong one lands on the wrong day. */
const settings = ({ folder, port, username, timezone }) => `
RUN_USER = ${username}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[time]
DEFAULT_UI_LOCATION = ${timezone}
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[log]
LEVEL = Warn
logger.router.MODE =
[cron.update_checker]
ENABLED = false
`;

/** A server of its own on loopback, with a token for the administrator `admin`. */
export async function startGitea({ timezone = 'America/Los_Angeles' } = {}) {
  const [found, port, folder] = [await findGitea(), await freePort(), makeFolder()];
  // Gitea refuses to run as root, and another user may not be able to reach the folder that it was installed in.
  const isRoot = process.getuid?.() === 0;
  const { uid, gid, username } = isRoot ? NOBODY : userInfo();
  const program = isRoot ? join(folder.path, 'gitea') : found;
  const config = join(folder.path, 'app.ini');
  folder.write('app.ini', settings({ folder: folder.path, port, username, timezone }));
  if (isRoot) {
    copyFileSync(found, program);
    for (const path of [folder.path, config]) chownSync(path, uid, gid);
  }
  const env = { PATH: process.env.PATH, HOME: folder.path, USER: username, TZ: timezone };
  const options = { cwd: folder.path, env, ...(isRoot && { uid, gid }) };
  const gitea = (...args) => run(program, ['--config', config, ...args], options);
  const url = `http://127.0.0.1:${port}`;

  let child;
  async function start() {
    child = spawn(program, ['--config', config, 'web'], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const started = child;
    process.once('exit', () => started.kill('SIGKILL'));
    let log = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log = (log + text).slice(-5000)));
    while (!(await fetch(`${url}/api/healthz`).catch(() => null))?.ok) {
      if (child.exitCode !== null) throw new Error(`Gitea did not start:\n${log}\n${readFileSync(config, 'utf8')}`);
      await sleep(200);
    }
  }
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };

  await gitea('migrate');
  const account = ['--username', 'admin', '--password', PASSWORD, '--email', 'admin@example.com', '--admin'];
  const { stdout } = await gitea('admin', 'user', 'create', ...account, '--access-token', '--access-token-scopes=all');
  await start();
  return { url, token: /\b[\da-f]{40}\b/.exec(stdout)[0], start, kill, stop: () => kill().then(folder.remove) };
}
