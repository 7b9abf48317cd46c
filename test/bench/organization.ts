import { backlogOf, backlogText } from '../support/backlog.js';
import { REQUESTS_PER_REPOSITORY } from '../support/budgets.js';
import { buildRelease, RELEASE } from '../support/release.js';
import { projectIn } from '../support/team.js';
import { atLeast, atMost, figure, progress, TIMES, table } from './figures.js';
import { inSandbox, installed, RUNNERS } from './site.js';

/** In all. The more repositories, the fewer in each. */
const ITEMS = 10_000;
const MOST_ITEMS_EACH = 50;
const LATENCY_MS = 100;
/** The release takes minutes to go through more repositories than this one at a time. */
const MOST_IN_TURN = 200;

/** Fills the sandbox with repositories, no two with the same text, and gives the entry that selects them. */
export function addOrganization(sandbox, repositories, items) {
  for (let at = 1; at <= repositories; at++) {
    const own = backlogOf(items).map((item) => ({ ...item, title: `${item.title} in service ${at}` }));
    sandbox.github.addRepository(`acme/service-${at}`, { isPrivate: true });
    sandbox.github.as('maria', `acme/service-${at}`).commit({ 'DEBT.md': backlogText(own) });
  }
  const { github } = projectIn(sandbox.url, 'github');
  const organization = { name: 'acme', include: ['service-*'] };
  return { name: 'acme', organization, documents: ['DEBT.md'], tracker: { type: 'github', ...github } };
}

/** The first installation makes the issues, and each later one starts by finding them. */
async function nightsIn(sandbox, runners, repositories) {
  const items = Math.min(MOST_ITEMS_EACH, Math.ceil(ITEMS / repositories));
  const projects = [addOrganization(sandbox, repositories, items)];
  const nights = [];
  const trial = (runner, isRelease) => async (site) => {
    async function night(name, { latencyMs = LATENCY_MS, changes = 0, ...options } = {}) {
      site.configure({ projects, ...options });
      sandbox.latencyMs = latencyMs;
      const measured = await site.sync(changes);
      nights.push({ runner, isRelease, name, latencyMs, ...measured });
      progress(`${repositories} repositories, ${rowOf(nights.at(-1)).join(', ')}`);
    }
    if (nights.length === 0) {
      await night('first sync', { latencyMs: 0, changes: repositories * items });
      await night('the night after');
    } else await night('no ledger or cache', { latencyMs: 0 });
    await night('unchanged');
    if (isRelease && repositories <= MOST_IN_TURN) await night('one at a time', { concurrency: 1 });
  };
  for (const runner of runners) {
    await installed({ sandbox, runner }, trial(runner, false));
    await installed({ sandbox, runner, build: buildRelease() }, trial(runner, true));
  }
  return { repositories, items, nights };
}

const HEAD = ['Build', 'Runner', 'Night', 'Latency (ms)', 'Requests', 'Time (s)', 'CPU (s)', 'Peak (MB)'];

const rowOf = ({ isRelease, runner, name, latencyMs, requests, seconds, cpuSeconds, peakMb }) => [
  isRelease ? RELEASE : 'this',
  RUNNERS[runner],
  name,
  ...[latencyMs, requests].map((value) => figure(value)),
  ...[seconds, cpuSeconds].map((value) => figure(value, 1)),
  figure(peakMb),
];

function targetsOf({ repositories, nights }, runner) {
  const find = (isRelease, name) =>
    nights.find((each) => each.runner === runner && each.isRelease === isRelease && each.name === name);
  const [ours, released, inTurn] = [find(false, 'unchanged'), find(true, 'unchanged'), find(true, 'one at a time')];
  const subject = `${figure(repositories)} repositories, unchanged, ${RUNNERS[runner]}`;
  return [
    atMost(`${subject}: requests a repository`, ours.requests / repositories, REQUESTS_PER_REPOSITORY, { digits: 2 }),
    atLeast(`${subject}: speed against the release`, released.seconds / ours.seconds, 2, TIMES),
    ...(inTurn
      ? [atLeast(`${subject}: against the release, one at a time`, inTurn.seconds / ours.seconds, 10, TIMES)]
      : []),
  ];
}

export async function benchOrganization({ runners, repositories: counts }) {
  const trials = [];
  for (const count of counts) trials.push(await inSandbox((sandbox) => nightsIn(sandbox, runners, count)));
  const tables = trials.map(
    ({ repositories, items, nights }) =>
      `### ${figure(repositories)} repositories of ${items} items\n\n${table(HEAD, nights.map(rowOf))}`,
  );
  return {
    text: tables.join('\n\n'),
    targets: trials.flatMap((trial) => runners.flatMap((runner) => targetsOf(trial, runner))),
  };
}
