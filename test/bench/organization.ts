import { runtimeOptions } from '../../src/config/runtime-options.js';
import { backlogOf, backlogText } from '../support/backlog.js';
import { REQUESTS_PER_REPOSITORY } from '../support/budgets.js';
import { projectIn } from '../support/team.js';
import { atLeast, atMost, figure, progress, TIMES, table } from './figures.js';
import { atSite, RUNNERS } from './site.js';

const ITEMS = 50;
const LATENCY_MS = 100;
const { concurrency: DEFAULT_CONCURRENCY } = runtimeOptions.parse({});

function nightsUnder(runner, repositories) {
  return atSite(runner, async ({ sandbox, configure, sync }) => {
    const text = backlogText(backlogOf(ITEMS));
    for (let at = 1; at <= repositories; at++) {
      sandbox.github.addRepository(`acme/service-${at}`, { isPrivate: true });
      sandbox.github.as('maria', `acme/service-${at}`).commit({ 'DEBT.md': text });
    }
    const { github } = projectIn(sandbox.url, 'github');
    const organization = { name: 'acme', include: ['service-*'] };
    const projects = [{ name: 'acme', organization, documents: ['DEBT.md'], tracker: { type: 'github', ...github } }];

    async function night(name, { changes = 0, latencyMs, concurrency }) {
      progress(`${repositories} repositories, ${RUNNERS[runner]}, ${name}, ${concurrency} at once`);
      configure({ projects, concurrency });
      sandbox.latencyMs = latencyMs;
      return { runner, name, latencyMs, concurrency, ...(await sync(changes)) };
    }
    const concurrency = DEFAULT_CONCURRENCY;
    return {
      first: await night('first sync', { changes: repositories * ITEMS, latencyMs: 0, concurrency }),
      together: await night('unchanged', { latencyMs: LATENCY_MS, concurrency }),
      inTurn: await night('unchanged', { latencyMs: LATENCY_MS, concurrency: 1 }),
    };
  });
}

export async function benchOrganization({ runners, repositories }) {
  const trials = [];
  for (const runner of runners) trials.push(await nightsUnder(runner, repositories));
  const head = ['Runner', 'Night', 'Latency (ms)', 'Projects at once', 'Requests', 'Time (s)', 'CPU (s)', 'Peak (MB)'];
  const rows = trials
    .flatMap((nights) => Object.values(nights))
    .map(({ runner, name, latencyMs, concurrency, requests, seconds, cpuSeconds, peakMb }) => [
      RUNNERS[runner],
      name,
      ...[latencyMs, concurrency, requests].map((value) => figure(value)),
      ...[seconds, cpuSeconds].map((value) => figure(value, 1)),
      figure(peakMb),
    ]);
  const requests = Math.max(...trials.map(({ together }) => together.requests)) / repositories;
  const subject = `${repositories} repositories, unchanged`;
  return {
    text: `### ${repositories} repositories of ${ITEMS} items\n\n${table(head, rows)}`,
    targets: [
      atMost(`${subject}: requests a repository`, requests, REQUESTS_PER_REPOSITORY, { digits: 2 }),
      ...trials.map(({ together, inTurn }) => {
        const name = `${subject}: speed against one at a time, ${RUNNERS[together.runner]}`;
        return atLeast(name, inTurn.seconds / together.seconds, 5, TIMES);
      }),
    ],
  };
}
