import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startCli } from '../support/cli.js';
import { DOUBTFUL, withTick } from '../support/dashboard.js';
import { atMost, figure, progress, table } from './figures.js';
import { addOrganization } from './organization.js';
import { atSite, RUNNERS } from './site.js';

const WATCH_SECONDS = 5;
const LATENCY_MS = 100;
const SOAK = { polls: 2000, repositories: 50, changeEvery: 20, measuredAt: [500, 1000, 1500, 2000] };
const SOAK_WORKER = fileURLToPath(new URL('soak-worker.ts', import.meta.url));

async function secondsUntil(isDone) {
  const startedAt = performance.now();
  while (!isDone()) {
    if (performance.now() - startedAt > 300_000) throw new Error(`The worker never got to: ${isDone}`);
    await setTimeout(20);
  }
  return (performance.now() - startedAt) / 1000;
}

/** The built worker. Each change is made just after a poll, which is the worst moment. */
function delaysUnder(runner, repositories) {
  return atSite(runner, async ({ sandbox, folder, env, configure, sync }) => {
    const entry = addOrganization(sandbox, repositories, 1);
    const project = { ...entry, organization: { ...entry.organization, onboarding: false }, documents: ['*.md'] };
    configure({
      version: 2,
      watchSeconds: WATCH_SECONDS,
      server: { port: 0 },
      limits: { creates: repositories },
      projects: [project],
    });
    await sync(repositories);
    sandbox.latencyMs = LATENCY_MS;
    // Each poll then takes the share of the allowance that it would take at one a minute.
    sandbox.github.settings.rateLimits = { pointsPerHour: (5000 * 60) / WATCH_SECONDS };
    const { child, done } = startCli(['worker'], { cwd: folder.path, env });
    const maria = sandbox.github.as('maria', 'acme/service-1');
    const issues = () => sandbox.github.state('acme/service-1').issues;
    const dashboard = () => issues().find(({ title }) => title.startsWith('Debt dashboard'));

    /** Waits for a poll that is followed by silence, and gives its requests. */
    async function idlePoll() {
      for (;;) {
        await secondsUntil(() => sandbox.requests.length > 0);
        await setTimeout(WATCH_SECONDS * 300);
        const requests = sandbox.requests.splice(0);
        if (requests.every(({ operation }) => operation.startsWith('Poll'))) return requests.length;
      }
    }
    async function delayOf(change, isDone) {
      await idlePoll();
      await secondsUntil(() => sandbox.requests.length > 0);
      await setTimeout(5 * LATENCY_MS);
      change();
      return secondsUntil(isDone);
    }

    try {
      await idlePoll();
      const requests = await idlePoll();
      const added = { 'TODO.md': '# Debt\n\n- [ ] Drop the old exporter\n', 'NOTES.md': DOUBTFUL.text };
      const has = (title) => () => issues().some((issue) => issue.title === title);
      const commit = await delayOf(() => maria.commit(added), has('Drop the old exporter'));
      await secondsUntil(() => dashboard().body.includes(DOUBTFUL.yes));
      const tick = await delayOf(
        () => maria.edit(dashboard(), { body: (body) => withTick(body, DOUBTFUL.yes) }),
        has(DOUBTFUL.titles[0]),
      );
      return { runner: RUNNERS[runner], repositories, requests, commit, tick };
    } finally {
      child.kill();
      await done;
    }
  });
}

function soakUnder(runner) {
  return atSite(runner, async ({ sandbox, folder, env, configure, sync }) => {
    configure({ watchSeconds: 60, projects: [addOrganization(sandbox, SOAK.repositories, 5)] });
    await sync(SOAK.repositories * 5);
    const child = fork(SOAK_WORKER, [folder.path], { env, execArgv: [...process.execArgv, '--expose-gc'] });
    const exit = new AbortController();
    child.once('exit', () => exit.abort());
    const heaps = [];
    try {
      await once(child, 'message', { signal: exit.signal });
      for (let poll = 1; poll <= SOAK.polls; poll++) {
        const name = `acme/service-${1 + ((poll / SOAK.changeEvery) % SOAK.repositories)}`;
        const isChanged = poll % SOAK.changeEvery === 0;
        if (isChanged)
          sandbox.github
            .as('maria', name)
            .commit({ 'DEBT.md': sandbox.github.files('main', name)['DEBT.md'].replace('[ ]', '[x]') });
        sandbox.requests.length = 0;
        child.send({ isMeasured: SOAK.measuredAt.includes(poll) });
        const [{ heapMb }] = await once(child, 'message', { signal: exit.signal });
        if (isChanged !== sandbox.mutations().length > 0)
          throw new Error(`Poll ${poll} did not sync exactly what had changed.`);
        if (SOAK.measuredAt.includes(poll)) heaps.push(heapMb);
      }
      return { runner: RUNNERS[runner], heaps };
    } finally {
      child.kill('SIGKILL');
    }
  });
}

export async function benchWatch({ runners, repositories: counts }) {
  const delays = [];
  const soaks = [];
  for (const runner of runners) {
    progress(`watching, ${RUNNERS[runner]}`);
    for (const repositories of counts) delays.push(await delaysUnder(runner, repositories));
    soaks.push(await soakUnder(runner));
  }
  const delayTable = table(
    ['Runner', 'Repositories', 'Requests of an idle poll', 'Commit to issue (s)', 'Tick to issue (s)'],
    delays.map(({ runner, repositories, requests, commit, tick }) => [
      runner,
      figure(repositories),
      figure(requests),
      figure(commit, 1),
      figure(tick, 1),
    ]),
  );
  const soakTable = table(
    ['Runner', ...SOAK.measuredAt.map((poll) => `Heap at poll ${figure(poll)} (MB)`)],
    soaks.map(({ runner, heaps }) => [runner, ...heaps.map((heap) => figure(heap, 1))]),
  );
  return {
    text: `### Watching every ${WATCH_SECONDS} seconds\n\n${delayTable}\n\n### A soak\n\n${soakTable}`,
    targets: [
      ...delays.flatMap(({ runner, repositories, requests, commit, tick }) => {
        const subject = `Watching ${figure(repositories)} repositories, ${runner}`;
        return [
          atMost(`${subject}: requests of an idle poll`, requests, repositories / 50 + 2),
          atMost(`${subject}: polls until a change arrives`, Math.max(commit, tick) / WATCH_SECONDS, 2, { digits: 1 }),
        ];
      }),
      ...soaks.map(({ runner, heaps }) =>
        atMost(`Growth of the heap over the last 1,500 polls, ${runner}`, heaps.at(-1) - heaps[0], 3, {
          unit: ' MB',
          digits: 1,
        }),
      ),
    ],
  };
}
