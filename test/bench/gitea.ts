import { stringify } from 'yaml';
import { startGitea } from '../gitea/server.js';
import { aRepository, populate } from '../gitea/site.js';
import { PEOPLE } from '../gitea/team.js';
import { watchTraffic } from '../gitea/traffic.js';
import { BACKLOG_DAY, backlogOf, backlogText, withOnePercentChanged } from '../support/backlog.js';
import { makeFolder, runCli } from '../support/cli.js';
import { atMost, figure, progress, table } from './figures.js';

const MOST_ITEMS = 1000;

async function threeNights(server, size) {
  const [repository, traffic, folder] = [aRepository(server), watchTraffic(server), makeFolder()];
  const proxy = await traffic.listen();
  const tracker = { type: 'gitea', apiUrl: `${proxy.url}/api/v1`, repository: repository.name };
  const project = { name: 'shop', documents: ['DEBT.md'], tracker, limits: { creates: size, closes: size } };
  folder.write('debtsync.yaml', stringify({ people: PEOPLE, projects: [project] }));

  async function sync(night, items, changes) {
    folder.write('DEBT.md', backlogText(items));
    traffic.requests.length = 0;
    const startedAt = performance.now();
    const options = { cwd: folder.path, env: { GITEA_TOKEN: server.botToken } };
    const { code, stdout, stderr } = await runCli(['sync', '--today', BACKLOG_DAY, '--format', 'json'], options);
    const seconds = (performance.now() - startedAt) / 1000;
    if (code !== 0) throw new Error(`sync exited with ${code}.\n${stderr}${stdout.slice(-2000)}`);
    const made = JSON.parse(stdout).projects[0].changes.length;
    if (made !== changes) throw new Error(`sync made ${made} changes, not ${changes}.`);
    progress(`Gitea, ${figure(size)} items, ${night}: ${traffic.requests.length} requests, ${figure(seconds, 1)} s`);
    return { size, night, requests: traffic.requests.length, seconds };
  }

  try {
    const items = backlogOf(size);
    return [
      await sync('first sync', items, size),
      await sync('unchanged', items, 0),
      await sync('1% changed', withOnePercentChanged(items), Math.ceil(size / 100)),
    ];
  } finally {
    proxy.close();
    folder.remove();
  }
}

/** The built `sync`, with documents on disk, against a real Gitea on the same machine. */
export async function benchGitea({ sizes }) {
  const gitea = await startGitea();
  const nights = [];
  try {
    const server = populate(gitea);
    for (const size of sizes.filter((each) => each <= MOST_ITEMS)) nights.push(...(await threeNights(server, size)));
  } finally {
    await gitea.stop();
  }
  const rows = nights.map(({ size, night, requests, seconds }) => [
    figure(size),
    night,
    figure(requests),
    figure(seconds, 1),
  ]);
  const withinBudget = ({ size, requests }) =>
    atMost(`Requests: Gitea, unchanged night, ${figure(size)} items`, requests, 4 + Math.ceil(size / 50));
  return {
    text: `### A real Gitea\n\n${table(['Items', 'Night', 'Requests', 'Time (s)'], rows)}`,
    targets: nights.filter(({ night }) => night === 'unchanged').map(withinBudget),
  };
}
