import { join } from 'node:path';
import { Runtime } from '../../jobs/runtime.js';
import { configOf } from '../../src/config/config.js';
import { withDefaults } from '../../src/config/defaults.js';
import { configFile } from '../../src/config/schema.js';
import { MemoryLedger } from '../../src/state/ledgers/memory.js';
import { createHandlers } from '../../src/sync/create-handlers.js';
import { withWatchedCloses } from '../../src/sync/watch/closes.js';
import { createSandbox } from '../sandbox/index.js';
import { fakeClock, memoryCache, serviceContext } from './context.js';
import { githubPerson, linearPerson } from './people.js';

export const TRACKERS = ['github', 'board', 'linear'];
const UNPACED = { writesPerMinute: 1_000_000, createsPerHour: 1_000_000 };
const DAY_MS = 86_400_000;

export const PEOPLE = {
  '@maria': { github: 'maria', linear: 'maria@example.com', slack: 'U024BE7LH' },
  '@sam': { github: 'sam', linear: 'sam@example.com' },
};

/** A project's options for one of `TRACKERS` in the sandbox at `url`, with pacing off. */
export function projectIn(url, kind) {
  const github = { apiUrl: `${url}/github`, ...UNPACED };
  const tracker = {
    github: { type: 'github', repository: 'acme/shop', ...github },
    board: { type: 'github', repository: 'acme/shop', board: { owner: 'acme', number: 1 }, ...github },
    linear: { type: 'linear', team: 'ENG', apiUrl: `${url}/linear/graphql`, ...UNPACED },
  }[kind];
  return { name: 'shop', documents: ['**/*.md'], github, tracker };
}

export const secretsFor = (url) => ({ GITHUB_TOKEN: 'bot', LINEAR_API_KEY: 'bot', SLACK_WEBHOOK_URL: `${url}/slack` });

export const personIn = (sandbox, kind) =>
  kind === 'linear' ? linearPerson(sandbox) : githubPerson(sandbox, kind === 'board');

/**
 * A team whose documents are in the sandbox's repository, and the real jobs and adapters syncing them on a fake clock.
 * The sandbox is called in-process, by taking the place of `fetch`: no request can leave, and one team works at a time.
 */
export function aTeam(
  kind,
  { project = {}, config = {}, root = '.', clock = fakeClock(), sandbox: settings = {} } = {},
) {
  const url = 'http://127.0.0.1:1';
  const sandbox = createSandbox({ clock, ...settings });
  sandbox.github.addMember('sam');
  const person = personIn(sandbox, kind);

  return teamIn(sandbox, {
    person,
    clock,
    config,
    root,
    people: PEOPLE,
    env: secretsFor(url),
    project: { ...projectIn(url, kind), repository: 'acme/shop', ...project },
    commit: (files) => sandbox.github.as('maria').commit(files),
  });
}

/** The same for any server that is reached through `sandbox.fetch`, with its requests in `sandbox.requests`. */
export function teamIn(sandbox, { person, clock, config, root, people, env, project, commit }) {
  const team = {
    sandbox,
    clock,
    person,
    ledger: new MemoryLedger(),
    cache: memoryCache(),
    project,
    config,
    root,
    /** Without the dashboard, which is no item's. */
    issues: () => person.issues().filter(({ title }) => !title.startsWith('Debt dashboard: ')),
    issue: (title) => person.issues().find((issue) => issue.title === title),

    /** Commits text as `DEBT.md`, or files by path. A null deletes its file. */
    write(files) {
      void clock.sleep(60_000);
      commit(typeof files === 'string' ? { 'DEBT.md': files } : files);
    },

    loseLedger() {
      team.ledger = new MemoryLedger();
    },

    nextNight: (days = 1) => clock.sleep(days * DAY_MS),

    /** What a fresh process starts with. */
    setup() {
      globalThis.fetch = sandbox.fetch;
      const file = withDefaults({ projects: [team.project], people, ...team.config });
      const config = configOf(configFile.parse(file), join(team.root, 'debtsync.yaml'), process.cwd());
      return { config, env, ledger: team.ledger, context: serviceContext(clock, team.cache) };
    },

    /** One run. `wrap` may stand between the runner and the jobs. */
    async run({ wrap = (work) => work, dryRun = false, fetch = sandbox.fetch, undoes = '', ...overrides } = {}) {
      const setup = team.setup();
      const { config, ledger, context } = setup;
      globalThis.fetch = fetch;
      const work = withWatchedCloses(createHandlers({ ...setup, dryRun }), setup);
      const runtime = new Runtime({ ledger, context, options: config.runtime });
      const before = sandbox.requests.length;
      const { result, runId } = await runtime.sync(wrap(work), {
        entries: config.entries.map(({ name }) => name),
        overrides,
        undoes: undoes || undefined,
      });
      const requests = sandbox.requests
        .slice(before)
        .filter(({ service }) => ['github', 'linear', 'gitea'].includes(service));
      return { ...result, runId, requests, mutations: requests.filter(({ mutation }) => mutation) };
    },

    /** The same for a single project, with its changes as `type outcome` and the rules of its findings. */
    async sync(options = {}) {
      const { projects, runId, requests, mutations } = await team.run(options);
      const [result] = projects;
      const did = result.changes.map(({ type, outcome }) => (outcome === 'applied' ? type : `${type} ${outcome}`));
      return { ...result, runId, requests, mutations, did, rules: result.findings.map(({ rule }) => rule) };
    },

    /** The process dies once a request that `isLast` has been applied: it hears no reply, and does nothing more. */
    syncUntilKilledAfter(isLast, options = {}) {
      return new Promise((resolve, reject) => {
        const fetch = async (...request) => {
          const response = await sandbox.fetch(...request);
          if (!isLast(sandbox.requests.at(-1))) return response;
          resolve('killed');
          return new Promise(() => {});
        };
        team.run({ ...options, fetch }).then(resolve, reject);
      });
    },
  };
  return team;
}
